"""How nbdev turns a notebook's cells into a page. It runs none of them."""

from pathlib import Path

import yaml
from fastcore.nbio import NbCell
from nbdev.process import Processor


def fold_source(cell: NbCell) -> None:
    """Drop the hidden cells, and fold a module's code unless it is the lesson (`exports`)."""
    marks = cell.directives_.keys() if cell.cell_type == "code" else set()
    if marks & {"hide", "default_exp"}:
        del cell["source"]
    elif marks & {"export", "exporti"}:
        what = "imports" if "from __future__" in cell.source else "code"
        cell.source = f"#| code-fold: true\n#| code-summary: The module's {what}\n{cell.source}"


class NumberTitle(Processor):
    """Put a lesson's number before its title, as it stands before the name of its file."""

    def end(self) -> None:
        number, facts = Path(self.nb.path_).name[:2], self.nb.frontmatter_
        if number.isdecimal():
            facts = facts | {"title": f"{number} · {facts['title']}"}
            self.nb.cells[0].source = f"---\n{yaml.dump(facts)}---"
