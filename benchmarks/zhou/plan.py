"""Every run, by part. A run is named by its method and its task."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from benchmarks.zhou.baselines import run_baseline, run_default
from benchmarks.zhou.networks import (
    run_network,
    run_words,
    watch_clusters,
    watch_pairs,
    watch_separation,
)
from benchmarks.zhou.tasks import Result, Setup, Task

LABELLED = ["20 classes", "4 groups", "imdb"]
WATCH = {"4 groups": watch_clusters, "imdb": watch_pairs}
NEWS = ["TF-IDF + k-means", "NMF", "LDA", "LSA + k-means"]
BASELINES = {
    "20 classes": NEWS,
    "4 groups": [*NEWS, "GMM", "PLSA"],
    "imdb": ["LSA + k-means", "NMF", "PV + k-means", "LDA"],
}


class Run(NamedTuple):
    part: str
    method: str
    task: str
    seeds: int
    work: Callable[[Task, int, Setup], Result]


def plan() -> Iterator[Run]:
    """Yield the runs."""

    def network(part: str, method: str, task: str, seeds: int, **settings: Any) -> Run:
        return Run(part, method, task, seeds, partial(run_network, **settings))

    paper = {"preset": "paper", "pretrained": True}
    for task in LABELLED:
        yield network("paper", "paper", task, 1, **paper, watch=WATCH.get(task))
    yield network(
        "paper",
        "paper, one start",
        "4 groups",
        1,
        **paper,
        starts=1,
        steps=200,
        watch=watch_clusters,
    )

    for task in LABELLED:
        yield network("bilstm", "bilstm", task, 8 if task == "20 classes" else 3)
        yield Run("bilstm", "bag + k-means", task, 3, run_words)
    yield network("bilstm", "bilstm", "wikipedia", 1, watch=watch_separation)
    yield network("bilstm", "cnn", "20 classes", 1, encoder="cnn")
    yield network("bilstm", "ranking loss", "20 classes", 1, loss="ranking")
    for noise in (0.25, 0.5, 0.75, 0.9, 1.0):
        yield network("bilstm", f"noise {noise}", "20 classes", 1, noise=noise)

    for task, methods in BASELINES.items():
        for method in methods:
            yield Run("baselines", method, task, 1, partial(run_baseline, method=method))
    for task in LABELLED:
        yield Run("default", "default", task, 3, run_default)
