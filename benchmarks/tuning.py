"""Change one tuned constant at a time, and write benchmarks/results/ablation.jsonl.

`python -m benchmarks.tuning` takes about an hour on one core, and goes on where it stopped.
It needs the cache of embeddings to be on, as it is by default.
"""

from __future__ import annotations

import json
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.field import read
from textcluster import evaluate, load_corpus
from textcluster.core.tuning import TUNING
from textcluster.model.fitting import fit_model
from textcluster.model.settings import Settings
from textcluster.text.distinct import distinct_texts

# In the package, so that the lesson that draws it runs without a clone
RESULTS = Path(__file__).parent / "results" / "ablation.jsonl"
TOPICS = ["newsgroups", "reuters8", "stackoverflow", "banking77"]
FEEDBACK = ["airline_tweets", "assistant"]  # Those in English that have one label for each text
N_TEXTS = 5000  # Of each corpus, so that several hundred fits take an hour
SEEDS = range(3)
CHANGES: list[dict[str, Any]] = [
    {},
    {"word_width": 32},
    {"subsampling_threshold": 1},  # Keeps every token
    {"bag_learning_rate": 0},  # Leaves the words as LSA made them
    {"temperature": 0.5},
    {"n_neighbours": 5},
    {"heavy_smoothing": (4, 5)},
    {"n_resamples": 1},
    {"top_share": 1},  # Plain ranks, with no threshold
    {"bandwidth": 0.01},  # No pooling among neighbouring counts
    {"cluster_cost": 1},
    {"cluster_charge": 0},
    {"kmeans_repeats": 1},
    {"average_lead": 1},  # Never average linkage
    {"twin_cosine": 2},  # Never merges near-twins
    {"head_steps": 0},
    {"anchor_weight": 0},
]


def sample(corpus: str) -> pd.DataFrame:
    """Return some rows of a corpus, always the same."""
    table = load_corpus(corpus) if corpus in TOPICS else read(corpus)
    return table.sample(min(N_TEXTS, len(table)), random_state=0)


def run(table: pd.DataFrame, change: dict[str, Any], seed: int) -> dict[str, float]:
    """Return the figures of one fit that finds its own number of clusters."""
    settings = Settings(seed=seed, tuning=replace(TUNING, **change))
    fitted = fit_model(distinct_texts(table["text"]), "auto", settings)
    scores = evaluate(table["label"], fitted.labels).round(4)
    return {"clusters": len(fitted.clusters), "ari": scores["ari"], "ami": scores["ami"]}


def main() -> None:
    """Add the runs that the results lack."""
    lines = RESULTS.read_text().splitlines() if RESULTS.exists() else []
    done = {(row["corpus"], row["change"], row["seed"]) for row in map(json.loads, lines)}
    for corpus in [*TOPICS, *FEEDBACK]:
        table = sample(corpus)
        for change, seed in product(CHANGES, SEEDS):
            name = ", ".join(f"{field}={value}" for field, value in change.items()) or "none"
            if (corpus, name, seed) not in done:
                row = {"corpus": corpus, "change": name, "seed": seed} | run(table, change, seed)
                with RESULTS.open("a") as file:
                    print(json.dumps(row), file=file)


if __name__ == "__main__":
    main()
