"""Run every notebook: the numbered ones as a student does, and the other pages where they stand."""

import builtins
import json
import re
import symtable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import matplotlib.pyplot as plt
import pytest
import student
from execnb.shell import CaptureShell
from fastcore.nbio import read_nb
from IPython.core.inputtransformer2 import TransformerManager

from textcluster.text.samples import make_texts
from tools.exercises import CHECK, SOLUTION, UNWRITTEN, students_check, write_student_copy
from tools.notebooks import NBS, is_lesson, numbered, pages

LESSONS = [path for path in numbered() if is_lesson(path)]
OTHER_PAGES = sorted({*pages()} - {*numbered()})


@pytest.fixture(scope="session")
def lab():
    with ProcessPoolExecutor(1, get_context("spawn"), student.keep_only_the_lab) as process:
        yield process


@pytest.mark.parametrize("path", numbered(), ids=lambda path: path.stem)
def test_notebook(path, lab, tmp_path):
    if error := lab.submit(student.run_notebook, path, tmp_path).result():
        pytest.fail(error)


def test_the_lab_lacks_the_development_packages(lab, tmp_path):
    for package in ("nbdev", "pytest", "gensim"):
        error = lab.submit(student.run_cells, [f"import {package}"], tmp_path).result()
        assert "ModuleNotFoundError" in error


@pytest.mark.parametrize("path", OTHER_PAGES, ids=lambda path: path.stem)
def test_page(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    shell = CaptureShell()
    for cell in read_nb(path).cells:
        if cell.cell_type == "code" and not {"slow", "eval"} & cell.directives.keys():
            shell.run(cell.source)
            if shell.exc:
                raise shell.exc
    plt.close("all")


def shown_code(path):
    """Return the cells of code that a page of the site shows, the slow ones too."""
    cells = (cell.source for cell in read_nb(path).cells if cell.cell_type == "code")
    return [cell for cell in cells if not re.search(r"(?m)^#\| (hide|echo: false)$", cell)]


def global_names(table):
    """Yield each use of a global name in some code, inside its functions too."""
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for inner in table.get_children():
        yield from global_names(inner)


@pytest.mark.parametrize("path", OTHER_PAGES, ids=lambda path: path.stem)
def test_shown_code_needs_no_hidden_cell(path):
    defined = set(dir(builtins))
    for cell in map(TransformerManager().transform_cell, shown_code(path)):
        names = list(global_names(symtable.symtable(cell, path.name, "exec")))
        defined |= {name.get_name() for name in names if name.is_assigned() or name.is_imported()}
        assert {name.get_name() for name in names} - defined <= {"get_ipython"}


def test_the_closing_project(lab, tmp_path):
    survey = make_texts((90, 60, 50))[["text"]]
    survey["trust"] = ["north", "south"] * 100
    survey.to_excel(tmp_path / "survey.xlsx", index=False)
    cells = shown_code(NBS / "guides" / "project.ipynb")
    assert lab.submit(student.run_cells, cells, tmp_path).result() is None


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_solution_has_its_reasoning_its_result_and_a_check(path):
    cells = read_nb(path).cells
    solved = [i for i, cell in enumerate(cells) if cell.source.startswith(SOLUTION)]
    for i in solved:
        assert cells[i].source.startswith(f"{SOLUTION}# ") and cells[i].outputs
        assert cells[i + 1].source.startswith(CHECK)


def test_the_students_copy(tmp_path):
    write_student_copy(tmp_path / "copy")
    for path in LESSONS:
        before, after = (
            {cell["id"]: "".join(cell["source"]) for cell in json.loads(file.read_bytes())["cells"]}
            for file in (path, tmp_path / "copy" / "nbs" / path.relative_to(NBS))
        )
        for key, old in before.items():
            new = after[key]
            if old.startswith(SOLUTION):
                assert new.startswith("# Your answer\n")
                assert all(line.endswith(("...", ":", UNWRITTEN)) for line in new.splitlines()[1:])
            elif old.startswith(CHECK):
                assert old.removeprefix(CHECK) in new
            elif "#| fig-cap: " in old:
                caption = after[f"{key}-caption"].removeprefix("> ")
                assert new == old.replace(f"#| fig-cap: {caption}\n", "") != old
            else:
                assert new == old
    with pytest.raises(FileExistsError):
        write_student_copy(tmp_path / "copy")


def test_a_students_check_says_how_it_went(capsys):
    check = students_check(f"{CHECK}assert total == 4, 'Count again.'", "total = ...")
    for total, message in [(..., "Write your answer"), (5, "Count again")]:
        with pytest.raises(AssertionError, match=message):
            exec(check, {"total": total})
    assert not capsys.readouterr().out
    exec(check, {"total": 4})
    assert capsys.readouterr().out == "Right!\n"
