"""Race BERTopic and a plain script in wall time, and write benchmarks/results/wall_time.json.

Install with `pip install -e ".[peers]"`, and run `python -m benchmarks.wall_time` on an idle
machine, with the models downloaded. It takes about half an hour. Every run is a fresh process.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from textcluster import load_corpus
from textcluster.embed.models import ENGLISH

RESULTS = Path(__file__).parent / "results" / "wall_time.json"
READ = "import sys, time, pandas as pd; texts = pd.read_csv(sys.argv[1])['text'].tolist()"
SCRIPT = f"""{READ}
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
KMeans(77).fit_predict(SentenceTransformer("{ENGLISH}", local_files_only=True).encode(texts))
"""
FITS = {  # What to import, which is not timed, and the work from texts to labels
    "BERTopic": ("from bertopic import BERTopic", "BERTopic().fit_transform(texts)"),
    "balanced": ("from textcluster import TextClusterer as C", "C().fit(texts)"),
    "fast": ("from textcluster import TextClusterer as C", "C(effort='fast').fit(texts)"),
}


def python(*arguments: object, cache: Path | None = None) -> tuple[float, str]:
    """Return the seconds of a whole process, and what it printed."""
    own = {"TEXTCLUSTER_CACHE": str(cache)} if cache else {"TEXTCLUSTER_CACHE_MB": "0"}
    command = [sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    printed = subprocess.check_output(command, env=os.environ | own, text=True)
    return round(time.perf_counter() - start, 1), printed


def whole_processes(file: Path, folder: Path) -> dict[str, float]:
    """Time the peer's script, and our command in three ways."""
    fit = ["-m", "textcluster", "fit", file, "--out", folder / "out", "--force", "--quiet"]
    return {
        "embed and k-means": python("-c", SCRIPT, file)[0],
        "fit, k given": python(*fit, "--clusters", 77, cache=folder / "cache")[0],
        "again at another k": python(*fit, "--clusters", 40, cache=folder / "cache")[0],
        "fit, k found": python(*fit)[0],
    }


def texts_to_labels(file: Path, imports: str, work: str) -> float:
    """Return the seconds of `work` alone."""
    code = f"{READ}; {imports}; start = time.time(); {work}; print(time.time() - start)"
    return round(float(python("-c", code, file)[1].split()[-1]), 1)


if __name__ == "__main__":
    tickets = load_corpus("banking77")[["text"]]
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "tickets.csv")
        tickets.sample(4000, random_state=0).to_csv(file, index=False)
        turns = [whole_processes(file, Path(scratch, str(turn))) for turn in range(3)]
        tickets.to_csv(file, index=False)
        for code in FITS.values():  # Both sides compile on first use, which must not be timed
            texts_to_labels(file, *code)
        figures = {
            "4,000 tickets": {name: median(turn[name] for turn in turns) for name in turns[0]},
            "banking77": {name: texts_to_labels(file, *code) for name, code in FITS.items()},
        }
        load_corpus("newsgroups")[["text"]].to_csv(file, index=False)
        figures["newsgroups"] = {
            name: texts_to_labels(file, *FITS[name]) for name in ("BERTopic", "balanced")
        }
    print(figures)
    RESULTS.write_text(json.dumps(figures, indent=1) + "\n")
