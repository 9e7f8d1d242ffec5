"""Run a notebook as a student does: every cell in turn, with only the packages of `make lab`."""

import gc
import json
import os
import re
import sys
from configparser import ConfigParser
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools.exercises import SOLUTION, blanks
from tools.notebooks import ROOT


def needed_by(wanted):
    """Return the names of all the distributions that some requirements bring."""
    waiting = list(map(Requirement, wanted))
    seen = set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        # JupyterLab is not installed here. All that a lesson sees of it is its kernel
        name = "ipykernel" if name == "jupyterlab" else name
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                own = map(Requirement, requires(name) or [])
                waiting += [r for r in own if not r.marker or r.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def keep_only_the_lab():
    """Make this process unable to find any other package."""
    settings = ConfigParser()
    settings.read(ROOT / "settings.ini")
    wanted = " ".join(settings["DEFAULT"][key] for key in ("requirements", "lab_requirements"))
    lab = needed_by(wanted.split()) | {"textcluster"}
    hidden = {
        module
        for module, owners in packages_distributions().items()
        if lab.isdisjoint(map(canonicalize_name, owners))
    }

    class LabFinder(PathFinder):
        @classmethod
        def find_spec(cls, name, path=None, target=None):
            return None if name in hidden else super().find_spec(name, path, target)

    sys.meta_path[sys.meta_path.index(PathFinder)] = LabFinder
    for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
        del sys.modules[name]
    os.environ["MPLBACKEND"] = "Agg"


def run_cells(sources, folder):
    """Return the first error, if any. A check that passes before its solution is one."""
    import matplotlib.pyplot as plt
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.reset()
    gc.freeze()  # Or each later collection would walk through all of PyTorch again
    os.chdir(folder)
    try:
        for source, after in zip(sources, [*sources[1:], ""], strict=True):
            if source.startswith(SOLUTION):
                shell.run_cell(blanks(source, after))
                if shell.run_cell(after).success:
                    return f"This check passes with no answer:\n{after}"
            result = shell.run_cell(source)
            if not result.success:
                return f"{result.error_before_exec or result.error_in_exec!r} in\n{source[:300]}"
    finally:
        plt.close("all")
    return None


def run_notebook(path, folder):
    """Run all of a notebook but its slow cells, in a folder that has none of the repository."""
    cells = json.loads(path.read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return run_cells([each for each in sources if not re.search(r"(?m)^#\| slow", each)], folder)
