"""The import paths of earlier releases still work, and so do the calls behind them.

`fixtures/modules` has every name that each release's modules defined or imported from each other,
with its parameters if it can be called: "*" marks a keyword, and "=" a default.
"""

import inspect
import json
import subprocess
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest

from textcluster.compat.moved import MOVED, OLD_MODULES, RENAMED_ARGUMENTS

RECORDS = sorted(Path(__file__).parent.glob("fixtures/modules/*.json"))
# The fields of a model's internal records that are now passed as arguments. The guide lists them.
PASSED_OPENLY = {
    "fitting.Settings.long_run",
    "piles.Whole.clean",
    "state.Distinct.ignored",
    "state.Distinct.whole",
    "state.Fitted.training",
}


def look_up(path):
    """Return the thing at an old path, or None for a field that only instances have."""
    module, name, *member = path.split(".")
    thing = getattr(import_module(f"textcluster.{module}"), name)
    if not member:
        return thing
    if member[0] in inspect.get_annotations(thing):
        return None
    return attrgetter(member[0])(thing)


def accepts(function, old_parameters):
    """Return whether the old parameters are all there, in their places, under either name."""
    own = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    names = [p.name for p in own]
    passed = set()
    for place, old in enumerate(old_parameters):
        name = old.strip("*=")
        options = {name, *(new for was, new in RENAMED_ARGUMENTS if was == name)}
        if not options.intersection(names if old[0] == "*" else names[place : place + 1]):
            return False
        if old[-1] != "=":
            passed |= options
    named = [p for p in own if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return all(p.name in passed for p in named if p.default is p.empty)


@pytest.mark.parametrize("old", OLD_MODULES)
def test_a_star_import_gets_all_that_the_module_has_become(old):
    module = import_module(f"textcluster.{old}")
    assert set(import_module(f"textcluster.{MOVED[old]}").__all__) <= set(module.__all__)
    assert [name for name in module.__all__ if not hasattr(module, name)] == []


def test_every_moved_name_is_its_target():
    for old, new in MOVED.items():
        if ":" in new:
            path, attribute = new.split(":")
            target = attrgetter(attribute)(import_module(f"textcluster.{path}"))
            assert inspect.unwrap(look_up(old)) is inspect.unwrap(target), old


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.stem)
def test_every_released_name_imports_and_takes_its_old_arguments(record):
    broken = []
    for path, parameters in json.loads(record.read_text()).items():
        if path in PASSED_OPENLY:
            continue
        thing = look_up(path)
        if parameters and callable(thing) and path != "state.Fitted":
            kept = [
                p for p in parameters.split(", ") if f"{path}.{p.strip('=')}" not in PASSED_OPENLY
            ]
            if not accepts(getattr(thing, "py_func", thing), kept):
                broken.append(path)
    assert broken == []


def test_a_break_is_noticed():
    assert accepts(lambda distinct, b=1, *, c=2, d=3: None, ["texts", "b=", "*c="])
    assert not accepts(lambda b, a: None, ["a", "b"])
    assert not accepts(lambda a, b: None, ["a", "b="])
    with pytest.raises(ImportError):
        from textcluster.pairs import nothing_of_the_kind  # noqa: F401


def test_an_old_program_in_a_new_process():
    program = """
import sys
import textcluster
from textcluster import distances
from textcluster.kxi import *

space = distances.metric_space([[0], [1], [2], [10], [11], [12]])
[ordering] = textcluster.optics.optics_orderings(space, [2])
print(kxi_labels(ordering, [2])[0].tolist(), "torch" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-W", "error", "-c", program], text=True)
    assert output == "[0, 0, 0, 1, 1, 1] False\n"


def test_old_fields_and_keywords():
    reading = look_up("encoding.Reading")(vectors="v", telling="t")
    assert (reading.telling, reading.has_content) == ("t", "t")
    team = look_up("teams.Team")(rank=1, size=2)
    assert look_up("fitting.Settings")(team=team).team is team


def test_setting_an_old_name_reaches_the_code(monkeypatch):
    monkeypatch.setattr("textcluster.inputs.MAX_CHARACTERS", 3)
    with pytest.raises(ValueError, match="the limit is 3"):
        look_up("inputs.as_text")("four")
