"""Exercises, and the student's copy of the course: python -m tools.exercises FOLDER

An exercise is a question, a solution and a check. In the student's copy the solution gives way to
a blank for each name that the check reads, and the check is collapsed. Captions, which only the
site would show, become text under their pictures.
"""

import ast
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from tools.notebooks import NBS, ROOT

SOLUTION = "#| code-fold: true\n#| code-summary: Solution\n"
CHECK = "#| code-fold: true\n#| code-summary: Check\n"
CAPTION = re.compile(r"(?m)^#\| fig-cap: (.*)\n")
UNANSWERED = '"Write your answer in the cell above, and run it."'
UNWRITTEN = 'raise NotImplementedError("Write your answer in place of this line.")'


def names(code: ast.AST, use: type[ast.expr_context]) -> list[str]:
    """Return the names that some code reads (`ast.Load`) or sets (`ast.Store`)."""
    return [n.id for n in ast.walk(code) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


def blanks(solution: str, check: str) -> str:
    """Return the cell that a student starts from."""
    read = names(ast.parse(check), ast.Load)
    lines = []
    for statement in ast.parse(solution).body:
        if isinstance(statement, ast.FunctionDef) and statement.name in read:
            lines.append(f"def {statement.name}({ast.unparse(statement.args)}):\n    return ...")
        elif isinstance(statement, ast.Assign):
            stored = (name for target in statement.targets for name in names(target, ast.Store))
            lines += [f"{name} = ..." for name in stored if name in read]
    return "\n".join(["# Your answer", *dict.fromkeys(lines)])


def students_check(check: str, blank: str) -> str:
    """Return a check that also says when there is no answer yet, and when it is right."""
    lines = ["# Check: run this cell to test your answer"]
    for name in names(ast.parse(blank), ast.Store):
        lines.append(f"assert {name} is not ..., {UNANSWERED}")
    return "\n".join([*lines, check.removeprefix(CHECK), 'print("Right!")'])


def with_captions(cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the cells, with each caption in a cell of its own."""
    shown = []
    for cell in cells:
        shown.append(cell)
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and (caption := CAPTION.search(source)):
            cell["source"] = CAPTION.sub("", source)
            text = {"cell_type": "markdown", "metadata": {}, "source": f"> {caption[1]}"}
            shown.append(text | {"id": f"{cell['id']}-caption"})
    return shown


def remove_solutions(file: Path) -> None:
    """Rewrite a notebook for students."""
    notebook = json.loads(file.read_bytes())
    cells = notebook["cells"]
    for cell, after in zip(cells, [*cells[1:], cells[0]], strict=True):
        source, check = ("".join(each["source"]) for each in (cell, after))
        if source.startswith(SOLUTION):
            blank = blanks(source, check)
            cell.update(source=blank.replace("return ...", UNWRITTEN), outputs=[])
            after.update(source=students_check(check, blank), outputs=[])
            after["metadata"]["jupyter"] = {"source_hidden": True}
    notebook["cells"] = with_captions(cells)
    file.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), "utf-8")


def write_student_copy(folder: Path) -> None:
    """Make `folder`, with every page of the course in it."""
    if folder.exists():
        raise FileExistsError(f"{folder} exists, and may hold a student's work. Name a new folder.")
    site_files = shutil.ignore_patterns(".*", "_*", "*.yml", "*.lua", "*.css", "*.scss")
    shutil.copytree(NBS, folder / "nbs", ignore=site_files)
    shutil.copytree(ROOT / "benchmarks" / "results", folder / "benchmarks" / "results")
    for file in folder.rglob("*.ipynb"):
        remove_solutions(file)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        write_student_copy(Path(sys.argv[1]))
    except OSError as error:
        sys.exit(str(error))
    print(f"Open it with: jupyter lab {Path(sys.argv[1], 'nbs')}")
