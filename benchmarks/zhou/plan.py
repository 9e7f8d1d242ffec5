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
from benchmarks.zhou.tasks import Result, Task
from textcluster.neural.end_to_end import Recipe

LABELLED = ["20 classes", "4 groups", "imdb"]
WATCH = {"4 groups": watch_clusters, "imdb": watch_pairs, "wikipedia": watch_separation}
PAPER_STEPS = {"20 classes": 1000, "4 groups": 1000, "imdb": 1500, "wikipedia": 300}
NEWS = ["TF-IDF + k-means", "NMF", "LDA", "LSA + k-means"]
BASELINES = {
    "20 classes": NEWS,
    "4 groups": [*NEWS, "GMM", "PLSA"],
    "imdb": ["LSA + k-means", "NMF", "PV + k-means", "LDA"],
}
# From the paper's recipe to ours. Each row keeps the changes above it.
ABLATION: dict[str, dict[str, Any]] = {
    "smaller network": {"word_width": Recipe.word_width, "units": Recipe.units, "layers": 1},
    "no L2": {"l2": 0.0},
    "higher, falling rate": {"learning_rate": Recipe.learning_rate, "decay": True},
    "all pairs of a batch": {"loss": "all_pairs"},
    "standardised": {"standardise": True},
    "equal weights": {"positive": Recipe.positive},
}


class Run(NamedTuple):
    part: str
    method: str
    task: str
    seeds: int
    work: Callable[[Task, int, bool], Result]


def plan(longer: int = 1) -> Iterator[Run]:
    """Yield the runs. The paper's recipe gets `longer` times its usual steps."""

    def network(part: str, method: str, task: str, seeds: int, **settings: Any) -> Run:
        return Run(part, method, task, seeds, partial(run_network, **settings))

    for task in LABELLED:
        yield network("bilstm", "bilstm", task, 3, whole=True, watch=WATCH.get(task))
        # At a rate of 0 no weight moves: ten steps measure the statistics to standardise by.
        yield network("bilstm", "bilstm, step 0", task, 3, learning_rate=0.0, steps=10)
        yield Run("bilstm", "bag + k-means", task, 3, run_words)
    yield network("bilstm", "bilstm", "wikipedia", 1, whole=True, watch=watch_separation)

    changes: dict[str, Any] = {"preset": "paper", "steps": PAPER_STEPS["20 classes"]}
    for method, change in ABLATION.items():
        changes |= change
        yield network("ablation", method, "20 classes", 1, **changes)
        if method == "higher, falling rate":
            yield network("claims", f"{method}, merged", "20 classes", 1, softmax=2, **changes)
    yield network("ablation", "cnn", "20 classes", 1, encoder="cnn")
    yield network("ablation", "ranking loss", "20 classes", 1, loss="ranking")
    for task in LABELLED:
        yield network("ablation", "a fifth for positives", task, 3, positive=0.2)

    for task, steps in PAPER_STEPS.items():
        watch = {"watch": WATCH.get(task), "looks": 30 if task == "imdb" else 10}
        yield network("paper", "paper", task, 1, preset="paper", steps=longer * steps, **watch)

    for task in ("20 classes", "4 groups"):
        yield network("claims", "bilstm, merged", task, 1, softmax=2)
    for noise in (0.25, 0.5, 0.75, 0.9, 1.0):
        yield network("claims", f"noise {noise}", "20 classes", 1, noise=noise)

    for task, methods in BASELINES.items():
        for method in methods:
            yield Run("baselines", method, task, 1, partial(run_baseline, method=method))
    for task in LABELLED:
        yield Run("default", "default", task, 3, run_default)
