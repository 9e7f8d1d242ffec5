"""Write the repository's address wherever the notebooks need it: python -m tools.addresses

The one setting is `urls.Repository` in pyproject.toml. Without it the pages speak of a clone.
"""

import json
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def repository() -> str:
    """Return the address, or "" if none is set."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return project.get("urls", {}).get("Repository", "").removesuffix(".git").rstrip("/")


def with_install_line(first_cell: str, address: str) -> str:
    """Return a lesson's title and summary, with what to install under them."""
    title, summary = first_cell.split("\n\n")[:2]
    command = f'`%pip install "textcluster[lab] @ git+{address or "ADDRESS"}"`'
    where = "" if address else ", with the address of the repository"
    line = f"*Outside `make lab`, as in Colab, first run {command} in a cell{where}.*"
    return f"{title}\n\n{summary}\n\n{line}"


def with_clone_line(cell: str, address: str) -> str:
    """Return a cell of the front page, with the line that clones the repository, or without."""
    line = f"git clone {address} textcluster && cd textcluster\n" if address else ""
    return re.sub(r"(?m)^(git clone .*\n)?(?=make demo )", line, cell, count=1)


def how_to_run(lesson: Path, address: str) -> str:
    """Return the line at the top of a lesson's page. `lesson` is its path in the repository."""
    name = f"`{lesson.as_posix()}`"
    if not address:
        return f"This page is the notebook {name}. To run it, use `make lab` in a clone."
    line = f"This page is the notebook [{name}]({address}/blob/main/{lesson.as_posix()}). "
    line += "To run it, use `make lab` in a clone"
    if address.startswith("https://github.com/"):
        colab = address.replace("github.com", "colab.research.google.com/github")
        line += f", or [open it in Colab]({colab}/blob/main/{lesson.as_posix()})"
    return f"{line}."


if __name__ == "__main__":
    address = repository()
    for file in [ROOT / "nbs" / "index.ipynb", *ROOT.glob("nbs/**/[0-9]*.ipynb")]:
        notebook = json.loads(file.read_bytes())
        is_lesson = file.stem != "index"
        for cell in notebook["cells"][: 1 if is_lesson else None]:
            update = with_install_line if is_lesson else with_clone_line
            cell["source"] = update("".join(cell["source"]), address).splitlines(keepends=True)
        text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True)
        if notebook != json.loads(file.read_bytes()):
            file.write_text(f"{text}\n", "utf-8", newline="\n")
