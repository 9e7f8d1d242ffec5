"""Find the notebooks, and tell a lesson from the rest."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NBS = ROOT / "nbs"


def pages() -> list[Path]:
    """Return every notebook."""
    return sorted(path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)


def numbered() -> list[Path]:
    """Return the notebooks that build the package, in order."""
    return [path for path in pages() if path.name[0].isdigit()]


def is_lesson(path: Path) -> bool:
    """Return whether a notebook has an exercise."""
    return '"#| code-summary: Solution\\n"' in path.read_text("utf-8")


def runs_alone(path: Path) -> bool:
    """Return whether a notebook is tested with only the package, and no file of the repository."""
    return path.name[0].isdigit() or path.stem == "project"
