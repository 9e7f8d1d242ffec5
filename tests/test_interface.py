"""Every release's calls, flags and imports still work. Run this file to record a new release's."""

import argparse
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import pytest
from fastcore.nbio import read_nb

import textcluster
from textcluster.cli import make_parser

NBS = Path(__file__).parents[1] / "nbs"
RECORDS = Path(__file__).parent / "fixtures" / "interface"
PRIVATE = re.compile(r"_.*|state_|set_\w+_request")  # scikit-learn adds the last


def parameters(function):
    """Return the names that a call may give by position, by keyword, and must give."""
    own = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    named = [p for p in own if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return {
        "positions": [p.name for p in named if p.kind is not p.KEYWORD_ONLY],
        "keywords": [p.name for p in named if p.kind is p.KEYWORD_ONLY],
        "required": [p.name for p in named if p.default is p.empty],
    }


def interface():
    found = {}
    nothing = parameters(lambda: None)
    for name in textcluster.__all__:
        thing = getattr(textcluster, name)
        if not inspect.isclass(thing):
            found[name] = parameters(thing)
            continue
        found[name] = parameters(thing.__init__)
        for member in [*vars(thing), *inspect.get_annotations(thing)]:
            if not PRIVATE.fullmatch(member):
                each = getattr(thing, member, None)
                found[f"{name}.{member}"] = parameters(each) if callable(each) else nothing
    [commands] = [a for a in make_parser()._actions if isinstance(a, argparse._SubParsersAction)]
    for name, command in commands.choices.items():
        found[f"textcluster {name}"] = {
            "positions": [a.dest for a in command._actions if not a.option_strings],
            "keywords": [flag for a in command._actions for flag in a.option_strings],
            "required": [a.dest for a in command._actions if a.required],
        }
    return found


def shown_imports():
    """Return the imports from the package that the pages show, with one name in each."""
    found = set()
    for path in NBS.rglob("[a-z]*.ipynb"):
        for cell in read_nb(path).cells:
            if not re.search(r"(?m)^#\| (hide|echo: false)", cell.source):
                pattern = r"(?m)^from (textcluster\S*) import (\([^)]*|.*)"
                for module, names in re.findall(pattern, cell.source):
                    found |= {f"from {module} import {n}" for n in re.findall(r"\w+", names)}
    return found


def accepts(new, old):
    """Return whether every call that fits the old parameters fits the new ones."""
    return (
        new["positions"][: len(old["positions"])] == old["positions"]
        and set(old["keywords"]) <= {*new["positions"], *new["keywords"]}
        and set(new["required"]) <= set(old["required"])
    )


@pytest.mark.parametrize("record", sorted(RECORDS.glob("*.json")), ids=lambda path: path.stem)
def test_released_calls_still_work(record):
    now = interface()
    then = json.loads(record.read_text())
    assert [name for name in then if name not in now or not accepts(now[name], then[name])] == []


def test_the_reference_has_every_method():
    outputs = [
        o for cell in read_nb(NBS / "reference.ipynb").cells for o in cell.get("outputs", [])
    ]
    shown = "".join("".join(output["data"]["text/markdown"]) for output in outputs)
    members = [name.split(".")[1] for name in interface() if name.startswith("TextClusterer.")]
    assert "set_theme" in members
    assert [name for name in members if not re.search(rf"(## |\| `){name}\b", shown)] == []


@pytest.mark.parametrize("line", (RECORDS / "imports.txt").read_text().splitlines())
def test_an_import_that_a_release_showed_still_works(line):
    _, module, _, name = line.split()
    assert hasattr(import_module(module), name)


def test_this_release_is_recorded():
    assert (RECORDS / f"{textcluster.__version__}.json").is_file()


def test_a_break_is_noticed():
    old = parameters(lambda a, b=1, *, c=2: None)
    assert accepts(parameters(lambda a=0, b=1, c=2, *, d=3: None), old)
    for broken in [
        lambda a, b=1: None,
        lambda a, *, b=1, c=2: None,
        lambda a, d=0, b=1, *, c=2: None,
        lambda a, b, *, c=2: None,
    ]:
        assert not accepts(parameters(broken), old)


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in interface().items()]
    (RECORDS / f"{textcluster.__version__}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    imports = {*(RECORDS / "imports.txt").read_text().splitlines(), *shown_imports()}
    (RECORDS / "imports.txt").write_text("".join(f"{line}\n" for line in sorted(imports)))
