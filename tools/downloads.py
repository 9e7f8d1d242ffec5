"""Add what a reader can take away to the built site: python -m tools.downloads SITE

That is every notebook, the student's copy, and a wheel of the package. So nothing on the site needs
the address of the repository.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from textcluster import __version__
from tools.exercises import write_student_copy
from tools.notebooks import ROOT, pages, runs_alone

WHEEL = f"textcluster-{__version__}-py3-none-any.whl"
INSTALL = f'pip install "./{WHEEL}[lab]"'


def build_wheel(folder: Path) -> None:
    """Build from a copy: in the clone, an earlier build's modules would get into the wheel."""
    with TemporaryDirectory() as source:
        shutil.copytree(ROOT / "textcluster", Path(source, "textcluster"))
        for name in ["pyproject.toml", "setup.py", "settings.ini", "README.md", "LICENSE"]:
            shutil.copy(ROOT / name, source)
        command = ["pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", str(folder), source]
        subprocess.run([sys.executable, "-m", *command], check=True)


def add_install_line(file: Path) -> None:
    """Say, under a notebook's title, what to install."""
    notebook = json.loads(file.read_bytes())
    line = (
        f"*This notebook needs the package. If you lack it, download `{WHEEL}` from the "
        f"notebook's page into the notebook's folder, and run `%{INSTALL}` in a cell.*"
    )
    cell = {"cell_type": "markdown", "id": "install", "metadata": {}, "source": line}
    notebook["cells"].insert(1, cell)
    file.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), "utf-8")


def write_downloads(folder: Path) -> None:
    """Make `folder`, with all the downloads in it."""
    student = folder / "student-copy"
    write_student_copy(student)
    build_wheel(folder)
    shutil.copy(folder / WHEEL, student)
    shutil.make_archive(str(student), "zip", folder, student.name)
    for path in pages():
        place = path.relative_to(ROOT)
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / place)
        if runs_alone(path):
            add_install_line(folder / place)
            add_install_line(student / place)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_downloads(Path(sys.argv[1], "downloads"))
