"""How nbdev turns a notebook's cells into a page. It runs none of them."""

import json
import re
from pathlib import Path

import yaml
from fastcore.nbio import NbCell, mk_cell, read_nb
from nbdev.process import Processor

from tools.downloads import INSTALL, WHEEL
from tools.notebooks import NBS, ROOT, is_lesson, numbered, runs_alone


def _only_sets_up(source: str) -> bool:
    lines = filter(None, source.splitlines())
    starts = ("import ", "from ", "use_style()", " ", ")")
    has_checks = "fastcore.test" in source or "use_style" in source
    return has_checks and all(line.startswith(starts) for line in lines)


def fold_source(cell: NbCell) -> None:
    """Drop the hidden cells and the sliders, and fold the code that is not the page's subject."""
    if cell.cell_type != "code" or not cell.source:
        return
    marks = cell.directives_.keys()
    is_slider = "eval: false" in cell.source and "interactive(" in cell.source
    if is_slider or marks & {"hide", "default_exp"}:
        del cell["source"]
    elif marks & {"export", "exporti"}:
        what = "imports" if "from __future__" in cell.source else "code"
        cell.source = f"#| code-fold: true\n#| code-summary: The module's {what}\n{cell.source}"
    elif _only_sets_up(cell.source):
        cell.source = f"#| code-fold: true\n#| code-summary: The page's imports\n{cell.source}"
    elif "code-summary: Solution" in cell.source:  # site.css folds its output too
        cell.source = f"#| classes: answer\n{cell.source}"


def describe_pictures(cell: NbCell) -> None:
    """Give each picture its caption as its alternative text."""
    source = cell.get("source") or ""
    if cell.cell_type == "markdown" and source:
        picture = r"(?m)^!\[(.*)\]\(\S+\)$"
        cell.source = re.sub(picture, lambda m: f"{m[0]}{{fig-alt={json.dumps(m[1])}}}", source)
    elif source and "#| fig-alt:" not in source:
        cell.source = re.sub(r"(?m)^#\| fig-cap:(.*)$", r"\g<0>\n#| fig-alt:\1", source)


def embed_html(cell: NbCell) -> None:
    """Pass HTML outputs as Markdown. Quarto would take them for widgets, and fetch two scripts."""
    for output in cell.get("outputs", []):
        if html := output.get("data", {}).get("text/html"):
            output["data"] = {"text/markdown": [f"```{{=html}}\n{''.join(html)}\n```"]}


def _download(words: str, file: str) -> str:
    return f'[{words}](/downloads/{file}){{download=""}}'


def how_to_run(path: Path) -> str:
    """Return the note at the top of a notebook's page."""
    if path.stem == "course":
        return (
            f"Download {_download('the whole course', 'student-copy.zip')}, without its solutions. "
            f"Unpack it, and in its folder run `{INSTALL}` and then `jupyter lab nbs`."
        )
    place = path.relative_to(ROOT).as_posix()
    files = _download("this notebook", place)
    if not runs_alone(path):
        return f"Download {files}. In a clone it is `{place}`, and `make lab` opens it."
    if is_lesson(path):
        files += f" (or {_download('the same without solutions', f'student-copy/{place}')})"
    return (
        f"Download {files} and {_download('the package', WHEEL)}. In their folder, run "
        f"`{INSTALL}` and then `jupyter lab`. In a clone it is `{place}`, and `make lab` opens it."
    )


class PageFrame(Processor):
    """Number a page's title, say how to run it, and lead from a lesson to the next."""

    def end(self) -> None:
        path = Path(self.nb.path_).resolve()
        if path.stem in ("index", "reference"):
            return
        note = f"::: {{.how-to-run}}\n{how_to_run(path)}\n:::"
        self.nb.cells.insert(1, mk_cell(note, "markdown"))
        if path not in numbered():
            return
        number = path.name[:3]
        title = f"{'Lesson ' if is_lesson(path) else ''}{number} · {self.nb.frontmatter_['title']}"
        facts = self.nb.frontmatter_ | {"title": title, "order": int(number)}
        self.nb.cells[0].source = f"---\n{yaml.dump(facts)}---"
        if is_lesson(path):
            later = (each for each in numbered() if each > path and is_lesson(each))
            after = next(later, NBS / "guides" / "project.ipynb")
            heading = read_nb(after).cells[0].source.splitlines()[0].removeprefix("# ")
            link = f"[{heading}](../{after.relative_to(NBS).as_posix()})"
            self.nb.cells.append(mk_cell(f"**Next in the course:** {link}", "markdown"))
