"""Run each notebook's examples and checks against the module that it exports."""

from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from execnb.shell import CaptureShell
from fastcore.nbio import read_nb

NBS = Path(__file__).parents[1] / "nbs"
NOTEBOOKS = sorted(path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
NOT_RUN = {"export", "exports", "exporti", "slow", "eval"}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    shell = CaptureShell()
    for cell in read_nb(path).cells:
        if module := cell.directives.get("default_exp"):
            names = vars(import_module(f"textcluster.{module}"))
            shell.user_ns.update({k: v for k, v in names.items() if not k.startswith("__")})
        if cell.cell_type == "code" and not NOT_RUN & cell.directives.keys():
            shell.run(cell.source)
            if shell.exc:
                raise shell.exc
    plt.close("all")
