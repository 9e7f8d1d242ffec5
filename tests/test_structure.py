"""The rules of the layout: the order of imports, what a lesson is, and what the site lists."""

import ast
import re
import subprocess
import sys
from configparser import ConfigParser
from importlib.metadata import packages_distributions

import pytest
import yaml
from fastcore.nbio import read_nb
from IPython.core.inputtransformer2 import TransformerManager

from textcluster.core.extras import EXTRAS
from tools.notebooks import NBS, ROOT, is_lesson, numbered, pages

CELLS = {path: [c for c in read_nb(path).cells if c.cell_type == "code"] for path in numbered()}
NOTEBOOK_OF = {
    f"textcluster.{cell.directives['default_exp']}": path
    for path, cells in CELLS.items()
    for cell in cells
    if "default_exp" in cell.directives
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in ROOT.glob("textcluster/**/[a-z]*.py")
}
PUBLIC = {  # The module behind each name that `from textcluster import ...` offers
    f"textcluster.{node.names[0].name}": f"textcluster.{node.module}"
    for node in ast.parse((ROOT / "textcluster" / "__init__.pyi").read_text()).body
    if isinstance(node, ast.ImportFrom)
}


def imports(tree):
    """Yield the dotted name of all that some code imports, inside functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            yield from (name.value for name in node.args if isinstance(name, ast.Constant))
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "textcluster":
            yield ast.unparse(node)


def notebooks_imported(source):
    """Return the notebooks whose modules a cell imports."""
    names = set(imports(ast.parse(TransformerManager().transform_cell(source))))
    modules = {PUBLIC.get(name, name) for name in names}
    modules |= {name.rpartition(".")[0] for name in names}
    return {NOTEBOOK_OF[module] for module in modules & NOTEBOOK_OF.keys()}


@pytest.mark.parametrize("path", CELLS, ids=lambda path: path.stem)
def test_a_notebook_imports_no_later_one(path):
    used = set().union(*(notebooks_imported(cell.source) for cell in CELLS[path]))
    assert sorted(each.stem for each in used if each.name > path.name) == []


@pytest.mark.parametrize(
    "source",
    [
        "import textcluster.core.evaluation as scores",
        "from textcluster.core import evaluation",
        "from textcluster import evaluate",
        "importlib.import_module('textcluster.core.evaluation')",
        "import textcluster\n%time textcluster.__version__\ntextcluster.evaluate",
        "def f():\n    from textcluster.core.evaluation import evaluate",
    ],
)
def test_every_form_of_import_is_seen(source):
    assert notebooks_imported(source) == {NOTEBOOK_OF["textcluster.core.evaluation"]}


def test_a_notebook_has_its_folders_number_and_its_modules_name():
    assert len({path.name[:3] for path in CELLS}) == len(CELLS)
    assert [path for path in CELLS if path.name[0] != path.parent.name[0]] == []
    assert NOTEBOOK_OF.keys() == MODULES.keys()
    assert [m for m, path in NOTEBOOK_OF.items() if not m.endswith(f".{path.stem[4:]}")] == []


@pytest.mark.parametrize("path", CELLS, ids=lambda path: path.stem)
def test_only_the_course_has_exercises_and_sliders(path):
    if is_lesson(path):
        assert path.parent.name in ("1_pairs", "2_density", "3_method")
    else:
        assert not re.search(r"\binteract(ive)?\(|[#*] ?Exercise", path.read_text("utf-8"))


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
    used = {name.split(".")[0] for tree in MODULES.values() for name in imports(tree)}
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


def test_the_sidebar_has_every_page_and_the_parts_in_order():
    def patterns(entry):
        if isinstance(entry, dict):
            entry = [entry[key] for key in ("href", "contents") if key in entry]
        return [entry] if isinstance(entry, str) else [p for each in entry for p in patterns(each)]

    sidebar = yaml.safe_load((ROOT / "_quarto.yml").read_text())["website"]["sidebar"]
    listed = [path for pattern in patterns(sidebar) for path in sorted(NBS.glob(pattern))]
    assert sorted(listed) == pages()
    assert [path for path in listed if path in CELLS] == numbered()


def test_the_course_page_shows_the_lessons_in_order():
    outputs = [
        out for cell in read_nb(NBS / "course.ipynb").cells for out in cell.get("outputs", [])
    ]
    shown = "".join("".join(out["data"].get("text/markdown", "")) for out in outputs)
    links = re.findall(r"(?m)^\| \d+ \| \[.*?\]\((.*?)\)", shown)
    assert [NBS / link for link in links if is_lesson(NBS / link)] == [*filter(is_lesson, CELLS)]
