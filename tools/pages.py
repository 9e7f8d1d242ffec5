"""How nbdev turns a notebook's cells into a page. It runs none of them."""

import json
import re
from pathlib import Path

import yaml
from fastcore.nbio import NbCell, mk_cell
from nbdev.process import Processor

from tools.addresses import how_to_run, repository


def _only_sets_up(source: str) -> bool:
    lines = filter(None, source.splitlines())
    starts = ("import ", "from ", "use_style()", " ", ")")
    is_lesson = "fastcore.test" in source or "use_style" in source
    return is_lesson and all(line.startswith(starts) for line in lines)


def fold_source(cell: NbCell) -> None:
    """Drop the hidden cells, and fold the code that is not the lesson."""
    if cell.cell_type != "code" or not cell.source:
        return
    marks = cell.directives_.keys()
    if marks & {"hide", "default_exp"}:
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


class LessonHeader(Processor):
    """Number a lesson's title, and say how to run it."""

    def end(self) -> None:
        path = Path(self.nb.path_)
        number = path.name.partition("_")[0]
        if number.isdecimal():
            facts = self.nb.frontmatter_
            facts = facts | {"title": f"{number} · {facts['title']}"}
            self.nb.cells[0].source = f"---\n{yaml.dump(facts)}---"
            in_package = path.parent.name not in ("nbs", "_proc")
            place = Path("nbs", path.parent.name if in_package else "", path.name)
            line = f"::: {{.how-to-run}}\n{how_to_run(place, repository())}\n:::"
            self.nb.cells.insert(1, mk_cell(line, "markdown"))
