"""Measure large runs, and write benchmarks/results/scale.json.

Run `python -m benchmarks.scale PART...` on Linux; with no part it runs five, in about 40 minutes.
Every run is a fresh process with one thread. The files, about 5 GB, go in the temporary folder.

    race      100,000 and a million sentences, and scikit-learn's streaming pipeline on the million
    curve     300,000, three million and ten million sentences
    paper     the 40 million of Zhou and others; only if named, as it takes an hour and 20 GB
    accuracy  20 Newsgroups in memory, streamed, and trained by two processes under torchrun
    kills     a fit that is killed at random moments and resumed, against one that is left alone
    rates     sentences a second, on the CPU and on a GPU if there is one
"""

from __future__ import annotations

import json
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

# A child's peak memory starts at its parent's, so the libraries are imported only in children.
RESULTS = Path(__file__).parent / "results" / "scale.json"
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1"}
Figures = dict[str, Any]


def measure(*arguments: object) -> Figures:
    """Run Python with these arguments, and return its cost."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"Failed: {command}")
    return {
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "megabytes": round(usage.ru_maxrss * 1024 / 1e6),
    }


def calling(function: Callable[..., object], *arguments: object) -> list[str]:
    """Return arguments that make Python print what a function of this module returns."""
    call = f"scale.{function.__name__}(*{[a if isinstance(a, int) else str(a) for a in arguments]})"
    return ["-c", f"import json; from benchmarks import scale; print(json.dumps({call}))"]


def apart(function: Callable[..., object], *arguments: object) -> Any:
    """Return what a function returns in a fresh process."""
    command = [sys.executable, *calling(function, *arguments)]
    return json.loads(subprocess.check_output(command, env=ENVIRONMENT))


def fit(file: Path, out: Path, k: int, *more: object) -> list[str]:
    """Return the arguments for `textcluster fit` with the bag."""
    options = "--column text --encoder bag --device cpu --quiet --clusters"
    return list(
        map(str, ["-m", "textcluster", "fit", file, "--out", out, *options.split(), k, *more])
    )


def sentences(n: int) -> list[str]:
    """Return the first `n` distinct sentences of the IMDB reviews, or all that there are."""
    from textcluster import load_corpus
    from textcluster.text.tokens import split_sentences

    found: dict[str, None] = {}
    for split in ("unsupervised", "train", "test"):
        for review in load_corpus(f"imdb_{split}")["text"]:
            found.update(dict.fromkeys(split_sentences(review.replace("<br />", " "))))
            if len(found) >= n:
                return list(found)[:n]
    return list(found)


def write_sentences(file: str, n: int) -> None:
    """Write a CSV file. Past the real sentences come numbered copies with shuffled words."""
    import csv

    real = sentences(n)
    rng = random.Random(0)
    with open(file, "w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["id", "text"])
        for row in range(n):
            text = real[row % len(real)]
            if copy := row // len(real):
                text = " ".join([*sorted(text.split(), key=lambda _: rng.random()), f"({copy})"])
            writer.writerow([row, text])


def hashing_pipeline(file: str, out: str) -> None:
    """Label a file with `HashingVectorizer` and `MiniBatchKMeans`, in two passes."""
    import numpy as np
    import pandas as pd
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.feature_extraction.text import HashingVectorizer

    hashed = HashingVectorizer(
        n_features=2**18, stop_words="english", alternate_sign=False, dtype=np.float32
    )
    kmeans = MiniBatchKMeans(100, random_state=0)
    for chunk in pd.read_csv(file, chunksize=10_000, na_filter=False):
        kmeans.partial_fit(hashed.transform(chunk["text"]))
    for number, chunk in enumerate(pd.read_csv(file, chunksize=10_000, na_filter=False)):
        chunk["cluster"] = kmeans.predict(hashed.transform(chunk["text"]))
        chunk.to_csv(out, mode="a", header=not number, index=False)


def sized(folder: Path, n: int) -> Figures:
    """Return the cost of going from `n` sentences to a labelled file, a report and a model."""
    apart(write_sentences, file := folder / f"{n}.csv", n)
    cost = measure(*fit(file, folder / f"out-{n}", 100))
    return cost | {"file_megabytes": round(file.stat().st_size / 1e6)}


def race(folder: Path) -> Figures:
    """Time two sizes, and the peer."""
    ours = {str(n): sized(folder, n) for n in (100_000, 1_000_000)}
    peer = measure(*calling(hashing_pipeline, folder / "1000000.csv", folder / "peer.csv"))
    return ours | {"hashing": peer}


def curve(folder: Path) -> Figures:
    """Time the other sizes."""
    return {str(n): sized(folder, n) for n in (300_000, 3_000_000, 10_000_000)}


def paper(folder: Path) -> Figures:
    """Time the size of the paper's largest run."""
    return {"40000000": sized(folder, 40_000_000)}


def write_posts(file: str) -> None:
    """Write 20 Newsgroups."""
    from textcluster import load_corpus

    load_corpus("newsgroups")[["text", "label"]].to_parquet(file)


def score(*results: str) -> list[float]:
    """Return the accuracy of each result."""
    import pandas as pd

    from textcluster import evaluate

    tables = (pd.read_parquet(Path(result, "clustered.parquet")) for result in results)
    return [round(evaluate(t["label"], t["cluster"])["accuracy"], 4) for t in tables]


def accuracy(folder: Path) -> Figures:
    """Score each way of fitting, with three seeds."""
    apart(write_posts, file := folder / "posts.parquet")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = (
        f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    ways = {
        "in memory": ([], []),
        "streamed, sample of 10,000": ([], ["--sample-size", 10_000]),
        "streamed, sample of 4,000": ([], ["--sample-size", 4000]),
        "two processes": (torchrun.split(), ["--distributed"]),
    }
    figures = {}
    for way, (launcher, options) in ways.items():
        outs = [folder / f"{way}-{seed}" for seed in range(3)]
        for seed, out in enumerate(outs):
            measure(*launcher, *fit(file, out, 20, "--seed", seed, *options))
        figures[way] = apart(score, *outs)
        print(way, figures[way], round(mean(figures[way]), 4), flush=True)
    return figures


def kills(folder: Path) -> Figures:
    """Kill a fit at random moments until it ends, and compare its files with an unharmed one's."""
    apart(write_sentences, file := folder / "kills.csv", 150_000)
    alone = folder / "alone"
    out = folder / "killed"
    rng = random.Random(0)
    options = 100, "--sample-size", 30_000, "--resume"
    seconds = measure(*fit(file, alone, *options))["seconds"]
    n_kills = 0
    while not out.exists():
        command = [sys.executable, *fit(file, out, *options)]
        try:  # The allowance grows, so that the run gets through its longest stage in the end
            allowed = seconds * rng.uniform(0.2, 0.3) * (1 + n_kills / 4)
            subprocess.run(
                command, stdout=subprocess.DEVNULL, env=ENVIRONMENT, timeout=allowed, check=True
            )
        except subprocess.TimeoutExpired:  # It was sent SIGKILL
            n_kills += 1
    one, other = ({p.name: p.read_bytes() for p in f.rglob("*.*")} for f in (alone, out))
    return {"kills": n_kills, "identical": one == other}


def sentence_rates() -> Figures:
    """Return the sentences that each encoder trains on, and labels, in a second of its process."""
    import torch

    from textcluster import TextClusterer
    from textcluster.neural.bag import learn_words
    from textcluster.neural.end_to_end import Recipe, fit_network
    from textcluster.text.corpus import build_corpus

    texts = sentences(20_000)
    figures = {}
    corpus = build_corpus(texts, 3, sentences=True)
    stamps = []
    for device in ["cpu", "cuda"][: 1 + torch.cuda.is_available()]:
        clock = time.process_time if device == "cpu" else time.perf_counter
        watched = {"device": device, "callbacks": [lambda _, now=clock: stamps.append(now())]}
        for encoder, size in [("bag", 512), ("bilstm", Recipe.batch_size)]:
            if encoder == "bag":
                learn_words(corpus, **watched)
            else:
                fit_network(corpus, 100, Recipe(steps=60), "subsequence", **watched)
            training = 50 * size / (stamps[-1] - stamps[-51])
            model = TextClusterer(100, encoder=encoder, device=device).fit(texts[:2000])
            start = clock()
            model.predict(texts)
            labelling = len(texts) / (clock() - start)
            figures[f"{encoder}, {device}"] = {
                "training": round(training),
                "labelling": round(labelling),
            }
    return figures


def rates(folder: Path) -> Figures:
    """Measure the encoders on each device."""
    return apart(sentence_rates)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (race, curve, accuracy, kills, rates)}
    names = sys.argv[1:] or list(parts)
    parts["paper"] = paper
    for name in names:
        with TemporaryDirectory() as scratch:
            print(name, found := parts[name](Path(scratch)), flush=True)
        before = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        RESULTS.write_text(json.dumps(before | {name: found}, indent=1) + "\n")
