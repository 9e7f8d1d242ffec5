"""The rules of the layout: what may import what, and what a lesson and the site must have."""

import ast
import re
import subprocess
import sys
from configparser import ConfigParser
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import yaml
from fastcore.nbio import read_nb

from textcluster.compat.moved import OLD_MODULES
from textcluster.core.extras import EXTRAS
from tools.layout import may_import
from tools.pages import old_addresses

ROOT = Path(__file__).parents[1]
NBS = ROOT / "nbs"
PAGES = [path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]
LESSONS = {
    path: read_nb(path).cells
    for path in sorted(PAGES, key=lambda path: path.name)
    if path.name[0].isdigit()
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in ROOT.glob("textcluster/**/[a-z]*.py")
}


def imports(module):
    """Yield the full name of each module that a module imports, inside functions too."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            inner = [f"{name}.{alias.name}" for alias in node.names]
            yield from [each for each in inner if each in MODULES] or [name]


def package_of(module):
    parts = module.split(".")
    return parts[1] if len(parts) == 3 else "top"


def test_imports_run_one_way():
    graph = {
        module: {name for name in imports(module) if name.startswith("textcluster.")}
        for module in MODULES
    }
    assert set().union(*graph.values()) <= set(MODULES)  # None goes by an old path
    assert graph["textcluster.compat.moved"] == set()  # So the top may use it
    upward = [
        (module, name)
        for module, names in graph.items()
        for name in names - {"textcluster.compat.moved"}
        if package_of(name) not in may_import(package_of(module))
    ]
    assert upward == []
    TopologicalSorter(graph).prepare()  # Raises an error for a cycle within a package


def test_each_module_has_a_notebook_in_the_same_folder():
    exported = {}
    for path, cells in LESSONS.items():
        for cell in cells:
            if module := cell.directives.get("default_exp"):
                exported[f"textcluster.{module}"] = path
    assert exported.keys() == MODULES.keys()
    for module, path in exported.items():
        assert (*path.relative_to(NBS).parent.parts, path.stem[4:]) == tuple(module.split(".")[1:])


def test_unrelated_values_are_not_packed_into_one_assignment():
    def is_packed(node):
        if not isinstance(node, ast.Assign) or not isinstance(node.value, ast.Tuple):
            return False
        [target, *_] = node.targets
        if not isinstance(target, ast.Tuple):
            return False
        return set(map(ast.unparse, target.elts)) != set(
            map(ast.unparse, node.value.elts)
        )  # A swap

    nodes = (node for tree in MODULES.values() for node in ast.walk(tree))
    assert [ast.unparse(node) for node in nodes if is_packed(node)] == []


def requirements(*keys):
    settings = ConfigParser()
    settings.read(ROOT / "settings.ini")
    wanted = " ".join(settings["DEFAULT"][key] for key in keys).split()
    assert [each for each in wanted if ">=" not in each] == []
    return {re.split(r"[\[<>=]", each)[0] for each in wanted}


def test_dependencies_are_the_imported_packages_and_have_lower_bounds():
    used = {name.split(".")[0] for module in MODULES for name in imports(module)}
    used = (used | {"lazy_loader"}) - sys.stdlib_module_names - {"textcluster", *EXTRAS}
    owners = packages_distributions()
    needed = {owners[name][0].lower().replace("_", "-") for name in used}
    assert needed == requirements("requirements", "dask_requirements")
    for extra in set(EXTRAS.values()):
        packages = {package for package in EXTRAS if EXTRAS[package] == extra}
        assert packages == requirements(f"{extra}_requirements")


def test_the_main_job_needs_no_extra(tmp_path):
    absent = [package for package in EXTRAS if package != "fsspec"]  # PyTorch brings that one
    program = f"""
import sys
sys.modules.update(dict.fromkeys({absent}))
from textcluster import *
from textcluster.cli import main
from textcluster.text.samples import make_texts

make_texts().to_csv("posts.csv")
assert main("fit posts.csv --encoder bag --clusters 3 --quiet".split()) == 0
assert {{"onnx", "transformers"}}.isdisjoint(sys.modules)
for call in [lambda: ClusterExplorer(None), lambda: KXiExplorer(None), load_psych_embeddings]:
    try:
        call()
    except ImportError as error:
        print(error, file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert re.findall(rb"\.\[(\w+)\]", done.stderr) == [b"notebook", b"notebook", b"datasets"]


def test_the_sidebar_has_every_page_and_the_lessons_in_order():
    def patterns(entry):
        if isinstance(entry, dict):
            entry = entry.get("contents") or entry["href"]
        return [entry] if isinstance(entry, str) else [p for each in entry for p in patterns(each)]

    sidebar = yaml.safe_load((ROOT / "_quarto.yml").read_text())["website"]["sidebar"]
    listed = [path for pattern in patterns(sidebar) for path in NBS.glob(pattern)]
    assert sorted(listed) == sorted(PAGES)
    assert [path for path in listed if path in LESSONS] == list(LESSONS)
    assert len({path.name[:3] for path in LESSONS}) == len(LESSONS)


def test_the_course_page_shows_the_lessons_in_order():
    outputs = [
        out for cell in read_nb(NBS / "course.ipynb").cells for out in cell.get("outputs", [])
    ]
    shown = "".join("".join(out["data"].get("text/markdown", "")) for out in outputs)
    links = re.findall(r"(?m)^\| \d+ \| \[.*?\]\((.*?)\)", shown)
    assert [NBS / link for link in links] == list(LESSONS)


def test_every_old_page_is_redirected_once():
    addresses = [address for path in LESSONS for address in old_addresses(path)]
    assert sorted(addresses) == sorted(f"/{name}.html" for name in [*OLD_MODULES, "experiments"])
