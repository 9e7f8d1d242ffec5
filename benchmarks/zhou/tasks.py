"""The paper's four tasks, on its splits."""

from __future__ import annotations

import platform
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from time import process_time
from typing import Any, NamedTuple, TypeVar

import pandas as pd
import torch
from numpy.typing import NDArray

from textcluster.core.evaluation import evaluate
from textcluster.text.datasets import load_corpus
from textcluster.text.samples import make_texts
from textcluster.text.tokens import split_sentences

T = TypeVar("T")
Result = dict[str, Any]
SAMPLE = 2000  # The test texts that a figure looks at, and that the minor runs are compared on


@dataclass(frozen=True, eq=False)
class Task:
    """Texts to learn from, which come without labels, and texts to be scored on."""

    train: list[str]
    test: pd.DataFrame  # `text` and `label`, in random order
    n_clusters: int
    rule: str = "document"


class Setup(NamedTuple):
    """What the command line says about every run."""

    tiny: bool
    device: str
    word_vectors: str


def describe(device: str) -> str:
    if device != "cpu":
        return torch.cuda.get_device_name(device)
    return f"one {platform.machine()} core, {torch.backends.cpu.get_cpu_capability()}"


def shuffled(table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows in a random order that does not depend on the order they came in."""
    return table.sort_values(["text", "label"]).sample(frac=1, random_state=0)


def newsgroups(groups: bool) -> Task:
    posts = shuffled(load_corpus("newsgroups"))
    if groups:
        posts["label"] = posts["label"].str.split(".").str[0]
        posts = posts[posts["label"].isin(["comp", "rec", "sci", "talk"])]
    train, test = (posts[posts["split"] == split] for split in ("train", "test"))
    return Task(list(train["text"]), test, 4 if groups else 20)


def imdb() -> Task:
    parts = [shuffled(load_corpus(f"imdb_{name}")) for name in ("train", "unsupervised", "test")]
    for part in parts:
        part["text"] = part["text"].str.replace("<br />", "\n")
    return Task([*parts[0]["text"], *parts[1]["text"]], parts[2], 2)


def wikipedia() -> Task:
    """Each sentence is a text, so no boundary is left. It is scored on the same sentences."""
    table = load_corpus("wikitext")
    plain = table["text"].str.replace(r" @(.)@ ", r"\1", regex=True).str.replace("<unk>", "_")
    sentences = table.assign(text=plain.map(split_sentences)).explode("text")
    return Task(list(sentences["text"]), shuffled(sentences), 100, "stream")


TASKS: dict[str, Callable[[], Task]] = {
    "20 classes": lambda: newsgroups(groups=False),
    "4 groups": lambda: newsgroups(groups=True),
    "imdb": imdb,
    "wikipedia": wikipedia,
}


@cache
def load_task(name: str, tiny: bool) -> Task:
    """Return a task or, if `tiny`, a made-up one in its place."""
    if not tiny:
        return TASKS[name]()
    train = make_texts([20] * 3)
    test = shuffled(make_texts([10] * 3, seed=1))
    return Task(list(train["text"]), test, 3, "stream" if name == "wikipedia" else "document")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """Return what `work` returns, and the CPU seconds that it took."""
    start = process_time()
    return work(), process_time() - start


def score(task: Task, labels: NDArray[Any]) -> Result:
    """Score the clusters of the first test texts."""
    true = task.test["label"][: len(labels)]
    return {
        **evaluate(true, labels).round(4),
        "sample_accuracy": round(evaluate(true[:SAMPLE], labels[:SAMPLE])["accuracy"], 4),
        "scored": len(labels),
        "clusters_used": len(set(labels)),
    }
