"""How nbdev turns a notebook's cells into a page. It runs none of them."""

from pathlib import Path

import yaml
from fastcore.nbio import NbCell
from nbdev.process import Processor

from textcluster.compat.moved import MOVED, OLD_MODULES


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


def drop_source_links(cell: NbCell) -> None:
    """Take out the links that `show_doc` makes to a repository: the page holds the source."""
    for output in cell.get("outputs", []):
        if markdown := output.get("data", {}).get("text/markdown"):
            lines = "".join(markdown).splitlines(keepends=True)
            kept = [line for line in lines if not line.startswith("[source](")]
            output["data"]["text/markdown"] = kept


def old_addresses(lesson: Path) -> list[str]:
    """Return where a lesson's page stood when all lessons lay in one folder."""
    module = f"{lesson.parent.name}.{lesson.stem.partition('_')[2]}"
    moved = {old: MOVED[old] for old in OLD_MODULES} | {"experiments": "neural.experiments"}
    return [f"/{old}.html" for old, new in moved.items() if new == module]


class LessonHeader(Processor):
    """Put a lesson's number before its title, and have its old addresses lead to it."""

    def end(self) -> None:
        path = Path(self.nb.path_)
        number = path.name.partition("_")[0]
        if number.isdecimal():
            facts = self.nb.frontmatter_
            facts = facts | {
                "title": f"{number} · {facts['title']}",
                "aliases": old_addresses(path),
            }
            self.nb.cells[0].source = f"---\n{yaml.dump(facts)}---"
