"""Change one tuned constant at a time, and write benchmarks/results/ablation.jsonl.

`python -m benchmarks.tuning` takes about ten minutes on one core. It needs the cache of
embeddings to be on, as it is by default.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd

from benchmarks.subsets import draw
from textcluster import evaluate, load_corpus
from textcluster.core.arrays import Indices, Vectors
from textcluster.core.tuning import TUNING
from textcluster.model.settings import Settings
from textcluster.model.train_encoder import encoder_for, train_bag
from textcluster.partition.consensus import kmeans_runs
from textcluster.partition.grouping import find_groups
from textcluster.text.answers import prepare
from textcluster.text.distinct import distinct_texts

RESULTS = Path(__file__).parent / "results" / "ablation.jsonl"
CORPORA = ["newsgroups", "stackoverflow", "banking77", "snippets"]
N_TEXTS = 4000
SEEDS = range(2)
# By the first step that they touch. The steps before it need not run again.
OF_THE_BAG: list[dict[str, Any]] = [
    {"word_width": 32},
    {"subsampling_threshold": 1},  # Keeps every token
    {"bag_learning_rate": 0},  # Leaves the words as LSA made them
    {"temperature": 0.5},
]
OF_THE_SEARCH: list[dict[str, Any]] = [
    {"n_neighbours": 5},
    {"heavy_smoothing": (4, 5)},
    {"n_resamples": 1},
    {"top_share": 1},  # Plain ranks, with no threshold
    {"bandwidth": 0.01},  # No pooling among neighbouring counts
    {"cluster_cost": 1},
    {"cluster_charge": 0},
]
OF_THE_CLUSTERS: list[dict[str, Any]] = [
    {"kmeans_repeats": 1},
    {"average_lead": 1},  # Never average linkage
    {"twin_cosine": 2},  # Never merges near-twins
    {"head_steps": 0},
    {"anchor_weight": 0},
]


def samples() -> Iterator[tuple[str, pd.DataFrame, int | None]]:
    """Yield a name, some rows that are always the same, and the number of clusters if given."""
    for corpus in CORPORA:
        yield corpus, load_corpus(corpus).sample(N_TEXTS, random_state=0), None
    titles = load_corpus("stackoverflow")
    yield "skewed, k given", titles.iloc[draw(titles["label"], "skewed, 8 classes", 0)], 8


def fits(texts: pd.Series, k: int | None, seed: int) -> Iterator[tuple[str, Indices]]:
    """Yield each change, and the label that it gives each row."""
    distinct = distinct_texts(texts)
    cleaner, answers = prepare(distinct, 1)
    settings = Settings(encoder_for(answers.distinct, Settings())[0], seed=seed)

    def encode(change: dict[str, Any]) -> Vectors:
        changed = replace(settings, tuning=replace(TUNING, **change))
        return train_bag(answers.distinct, changed, cleaner).encoded.vectors

    rows = answers.places[distinct.rows]
    usual = encode({})
    found = k
    for change in [{}, *OF_THE_BAG, *OF_THE_SEARCH, *OF_THE_CLUSTERS]:
        vectors = encode(change) if change in OF_THE_BAG else usual
        count = found if change in OF_THE_CLUSTERS else k
        tuning = replace(TUNING, **change)
        grouping = find_groups(vectors, count, seed, tuning=tuning, merge=k is None)
        if grouping.selection and not change:
            found = grouping.selection.n_clusters
        name = ", ".join(f"{field}={value}" for field, value in change.items()) or "none"
        yield name, grouping.head.logits(vectors).argmax(axis=1)[rows]

    def pieces(points: Vectors) -> Indices:
        return kmeans_runs([(points, len(points) // 10)], seed)[0]

    with patch("textcluster.partition.select_k.valleys", pieces):
        head = find_groups(usual, k, seed).head
    yield "k-means in place of k-Xi", head.logits(usual).argmax(axis=1)[rows]


def main() -> None:
    """Write a line for each corpus and change, with means over the seeds."""
    rows = []
    for corpus, table, k in samples():
        first, second = (dict(fits(table["text"], k, seed)) for seed in SEEDS)
        for change in first:
            both = first[change], second[change]
            rows.append(
                {
                    "corpus": corpus,
                    "change": change,
                    "clusters": sum(len(set(labels)) for labels in both) / 2,
                    "ari": sum(evaluate(table["label"], labels)["ari"] for labels in both) / 2,
                    "agree": evaluate(*both)["ari"],
                }
            )
    pd.DataFrame(rows).to_json(RESULTS, orient="records", lines=True, double_precision=4)


if __name__ == "__main__":
    main()
