"""The rules of the layout: what may import what, and what a lesson and the site must have."""

import ast
import re
import sys
from configparser import ConfigParser
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml
from fastcore.nbio import read_nb

ROOT = Path(__file__).parents[1]
LESSONS = {path.stem: read_nb(path).cells for path in sorted(ROOT.glob("nbs/[0-9]*.ipynb"))}
NUMBERS = {name[3:]: int(name[:2]) for name in LESSONS}


def imports(path):
    """Yield the full name of each module that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield ".".join(filter(None, ["textcluster" * node.level, node.module]))


def test_imports_run_from_higher_numbers_to_lower():
    assert len(set(NUMBERS.values())) == len(LESSONS)
    upward = [
        (path.stem, name)
        for path in ROOT.glob("textcluster/[a-z]*.py")
        for name in imports(path)
        if name.startswith("textcluster.") and NUMBERS[name.split(".")[1]] >= NUMBERS[path.stem]
    ]
    assert upward == []


def test_dependencies_are_the_imported_packages_and_have_lower_bounds():
    settings = ConfigParser()
    settings.read(ROOT / "settings.ini")
    wanted = " ".join(settings["DEFAULT"][x] for x in ("requirements", "dask_requirements")).split()
    assert [each for each in wanted if ">=" not in each] == []
    used = {name.split(".")[0] for path in ROOT.glob("textcluster/*.py") for name in imports(path)}
    used = used - sys.stdlib_module_names - {"textcluster"} | {"fastcore"}  # The lessons' checks
    owners = packages_distributions()
    needed = {owners[name][0].lower().replace("_", "-") for name in used}
    assert needed == {re.split(r"[\[<>=]", each)[0] for each in wanted}


def test_lessons_end_with_solved_exercises():
    solved = {
        name: sum("code-summary: Solution" in cell.source for cell in cells)
        for name, cells in LESSONS.items()
    }
    assert [name for name, count in solved.items() if count < 2] == []


def test_every_page_is_in_the_sidebar():
    def patterns(entry):
        if isinstance(entry, dict):
            entry = entry.get("contents") or entry.get("href") or entry["auto"]
        return [entry] if isinstance(entry, str) else [p for each in entry for p in patterns(each)]

    sidebar = yaml.safe_load((ROOT / "_quarto.yml").read_text())["website"]["sidebar"]
    listed = {path for pattern in patterns(sidebar) for path in (ROOT / "nbs").glob(pattern)}
    assert listed == {*ROOT.glob("nbs/*.ipynb"), *ROOT.glob("nbs/[a-z]*/*.ipynb")}
