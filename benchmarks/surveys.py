"""Run the defaults on nine small surveys, and write benchmarks/results/surveys.jsonl.

`python -m benchmarks.surveys` takes about ten minutes, and needs the field corpora.
"""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from benchmarks import field
from textcluster import TextClusterer
from textcluster.core.evaluation import coding_f1
from textcluster.embed.models import ENGLISH

RESULTS = Path(__file__).parent / "results" / "surveys.jsonl"


def surveys() -> dict[str, pd.DataFrame]:
    """Return the answers to each of the nine questions."""
    questions = field.read("arguments").groupby("question")
    found = {str(question): table.reset_index(drop=True) for question, table in questions}
    return found | {name: field.read(name) for name in ("small_signin", "small_shop")}


def run(table: pd.DataFrame, effort: str, seed: int) -> dict[str, object]:
    """Return the figures of one fit, and of k-means with as many clusters."""
    model = TextClusterer(effort=effort, random_state=seed).fit(table["text"])
    peer = field.kmeans(table, ENGLISH, model.n_clusters_, seed)
    return {
        "effort": effort,
        "seed": seed,
        "texts": len(table),
        "clusters": model.n_clusters_,
        "f1": coding_f1(table["codes"], model.labels_),
        "kmeans_f1": coding_f1(table["codes"], peer),
    }


if __name__ == "__main__":
    runs = pd.DataFrame(
        {"survey": name, **run(table, effort, seed)}
        for effort in ("balanced", "best")
        for name, table in surveys().items()
        for seed in field.SEEDS
    )
    print(runs.groupby(["effort", "survey"]).mean().round(3).to_string())
    runs.to_json(RESULTS, orient="records", lines=True, double_precision=4)
