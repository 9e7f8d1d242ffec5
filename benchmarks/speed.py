"""Race the bag against LSA + k-means on 20 Newsgroups, and write benchmarks/results/speed.json.

Run `python -m benchmarks.speed` on an idle Linux machine. It takes about two minutes.
"""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import pandas as pd
import torch
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.methods import Job, lsa
from benchmarks.peers import peak_megabytes
from textcluster import TextClusterer, evaluate, load_corpus

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """Return what `work` returns, and the seconds that it took."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def race(seed: int) -> dict[str, float]:
    """Return the figures of one seed. Call it in a fresh process."""
    posts = load_corpus("newsgroups")
    texts = posts["text"].tolist()
    model, fit = timed(lambda: TextClusterer(20, encoder="bag", random_state=seed).fit(texts))
    megabytes = peak_megabytes()
    (labels, _), lsa_fit = timed(lambda: lsa(Job(texts, None, 20, seed)))
    tfidf = TfidfVectorizer(sublinear_tf=True, min_df=5, max_df=0.5, stop_words="english")
    tfidf.fit(texts)
    return {
        "accuracy": evaluate(posts["label"], model.labels_)["accuracy"],
        "lsa_accuracy": evaluate(posts["label"], labels)["accuracy"],
        "fit": fit,
        "lsa_fit": lsa_fit,
        "predict": timed(lambda: model.predict(texts))[1],
        "tfidf_transform": timed(lambda: tfidf.transform(texts))[1],
        "megabytes": megabytes,
        "threads": torch.get_num_threads(),
    }


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        means = pd.DataFrame(fresh.map(race, range(3))).mean().round(3).to_dict()
    print(means)
    (Path(__file__).parent / "results" / "speed.json").write_text(
        json.dumps(means, indent=1) + "\n"
    )
