"""Race a plain script and BERTopic in wall time, and write benchmarks/results/wall_time.json.

Install with `pip install -e ".[peers]"`, and run `python -m benchmarks.wall_time [PART ...]` on an
idle machine, with the models downloaded. Every run is a fresh process. The parts are:

    commands    whole commands, against a script that only embeds and runs k-means (6 minutes)
    curve       `textcluster fit` on ever more tickets, articles and posts (4 minutes)
    banking77   from texts to labels, against BERTopic (4 minutes)
    newsgroups  the same (20 minutes)
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks import field
from textcluster import load_corpus
from textcluster.core.validation import MAX_CHARACTERS
from textcluster.embed.models import ENGLISH

RESULTS = Path(__file__).parent / "results" / "wall_time.json"
READ = "import sys, time, pandas as pd; texts = pd.read_csv(sys.argv[1])['text'].tolist()"
SCRIPT = f"""{READ}
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
KMeans(20).fit_predict(SentenceTransformer("{ENGLISH}", local_files_only=True).encode(texts))
"""
FITS = {  # What to import, which is not timed, and the work from texts to labels
    "BERTopic": ("from bertopic import BERTopic", "BERTopic().fit_transform(texts)"),
    "balanced": ("import torch; from textcluster import TextClusterer as C", "C().fit(texts)"),
    "fast": (
        "import torch; from textcluster import TextClusterer as C",
        "C(effort='fast').fit(texts)",
    ),
}
SIZES = {
    "banking77": [130, 400, 1300, 4000, 13_000],
    "reuters8": [75, 250, 750, 2500, 7500],
    "newsgroups": [60, 180, 600, 1800, 6000, 18_000],
}


def python(*arguments: object, cache: Path | None = None) -> tuple[float, str]:
    """Return the seconds of a whole process, and what it printed."""
    own = {"TEXTCLUSTER_CACHE": str(cache)} if cache else {"TEXTCLUSTER_CACHE_MB": "0"}
    command = [sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    printed = subprocess.check_output(command, env=os.environ | own, text=True)
    return round(time.perf_counter() - start, 1), printed


def saved(texts: pd.Series, folder: Path) -> Path:
    """Return a file of these texts."""
    texts.rename("text").to_csv(folder / "texts.csv", index=False)
    return folder / "texts.csv"


def script(texts: pd.Series, folder: Path) -> float:
    """Return the seconds that the peer takes."""
    return python("-c", SCRIPT, saved(texts, folder))[0]


def fit(texts: pd.Series, folder: Path, cache: Path | None = None) -> float:
    """Return the seconds that `textcluster fit` takes, with the number of clusters left open."""
    command = ["fit", saved(texts, folder), "--out", folder / "result", "--force", "--quiet"]
    return python("-m", "textcluster", *command, cache=cache)[0]


def commands(folder: Path) -> dict[str, dict[str, float]]:
    """Time whole commands: the median of three turns on the answers, and one turn on the rest."""
    answers = field.read("anes_attacks")["text"].sample(300, random_state=0)
    tickets = load_corpus("banking77")["text"].sample(4050, random_state=0)
    posts = load_corpus("newsgroups")["text"]
    middling = posts[posts.str.split().str.len().between(150, 300)].sample(1500, random_state=0)
    book = pd.Series([" ".join(load_corpus("imdb_train")["text"])[:MAX_CHARACTERS]])
    cache = folder / "cache"
    ours = partial(python, "-m", "textcluster", cache=cache)
    result = folder / "result"

    script(answers, folder)  # Neither side's first run is timed
    fit(answers, folder, cache)
    turns = [
        {
            "script": script(answers, folder),
            "fit": fit(answers, folder),
            "predict": ours("predict", result, folder / "texts.csv", "--quiet", *out)[0],
            "edit": ours("edit", result, "--rename", "0=First", "--quiet")[0],
        }
        for out in [("--force", "--out", folder / "new.csv")] * 3
    ]
    return {
        "300 answers": pd.DataFrame(turns).median().to_dict()
        | {"fit, with a text of 10 MB added": fit(pd.concat([answers, book]), folder)},
        "4,000 tickets": {
            "script": script(tickets[:4000], folder),
            "fit": fit(tickets[:4000], folder, cache),
            "fit again, with 50 rows added": fit(tickets, folder, cache),
        },
        "1,500 posts": {"script": script(middling, folder), "fit": fit(middling, folder)},
    }


def curve(folder: Path) -> dict[str, dict[int, float]]:
    """Time `textcluster fit` on samples of each size."""
    return {
        corpus: {n: fit(texts.sample(n, random_state=0), folder) for n in sizes}
        for corpus, sizes in SIZES.items()
        for texts in [load_corpus(corpus)["text"]]
    }


def texts_to_labels(corpus: str, folder: Path) -> dict[str, float]:
    """Time each fit without its imports."""

    def seconds(texts: pd.Series, imports: str, work: str) -> float:
        code = f"{READ}; {imports}; start = time.time(); {work}; print(time.time() - start)"
        return round(float(python("-c", code, saved(texts, folder))[1].split()[-1]), 1)

    # On its first run with over 4,096 texts, BERTopic compiles code that it then keeps
    seconds(load_corpus("stackoverflow")["text"][:4200], *FITS["BERTopic"])
    return {name: seconds(load_corpus(corpus)["text"], *code) for name, code in FITS.items()}


PARTS: dict[str, Callable[[Path], object]] = {
    "commands": commands,
    "curve": curve,
    "banking77": partial(texts_to_labels, "banking77"),
    "newsgroups": partial(texts_to_labels, "newsgroups"),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        with TemporaryDirectory() as scratch:
            figures = {part: PARTS[part](Path(scratch))}
        print(figures)
        RESULTS.write_text(json.dumps(json.loads(RESULTS.read_text()) | figures, indent=1) + "\n")
