"""Fit with five seeds and the number of clusters left open, and write results/steadiness.jsonl.

`python -m benchmarks.steadiness` takes about half an hour on one core, and needs the field
corpora. Give the names of some corpora to run only those, and to keep the rest as stored.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import field, peers
from textcluster import TextClusterer, evaluate
from textcluster.core.arrays import Indices

RESULTS = Path(__file__).parent / "results" / "steadiness.jsonl"
SEEDS = range(5)
SIZES = (5000, 200)
MANY_CLASSES = ("banking77", "assistant")
FOUR_GROUPS = r"(^comp|^rec|politics|religion|atheism)"


def draws(corpus: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield a corpus and its subsets, each with its name. They are the same for every seed."""
    table = field.read(corpus) if corpus in field.CORPORA else peers.read(corpus)
    if "label" not in table:
        table["label"] = table["codes"].str[0].fillna("none")
    yield "all", table
    shuffled = table.sample(frac=1, random_state=0)
    for size in SIZES:
        if 2 * size <= len(table) and corpus != peers.BARE:
            yield f"{size:,}", shuffled.head(size)
    if corpus in MANY_CLASSES:
        yield "30 a class", shuffled.groupby("label").head(30)
    if corpus == "newsgroups":
        groups = table["label"].str.extract(FOUR_GROUPS)[0].replace("atheism", "religion")
        yield "four groups", table.assign(label=groups).dropna(subset="label")


def runs(table: pd.DataFrame) -> Iterator[dict[str, object]]:
    """Yield the figures of each seed, with its agreement with each earlier one."""
    earlier: list[Indices] = []
    for seed in SEEDS:
        model = TextClusterer(random_state=seed).fit(table["text"])
        yield {
            "seed": seed,
            "classes": table["label"].nunique(),
            "clusters": model.n_clusters_,
            "themes": len(set(model.themes_)),
            "ari": evaluate(table["label"], model.labels_)["ari"],
            "themes_ari": evaluate(table["label"], model.themes_)["ari"],
            "agrees": [evaluate(other, model.labels_)["ari"] for other in earlier],
        }
        earlier.append(model.labels_)


def told(table: pd.DataFrame) -> float:
    """Return the ARI of one fit that is told the number of classes."""
    model = TextClusterer(table["label"].nunique()).fit(table["text"])
    return float(evaluate(table["label"], model.labels_)["ari"])


def main() -> None:
    """Run the corpora that the command line names, or all."""
    for corpus in sys.argv[1:] or [*peers.CORPORA, *field.CORPORA]:
        rows = []
        for name, table in draws(corpus):
            case = {"corpus": corpus, "texts": name}
            broad = name == "four groups" or (corpus, name) == ("snippets", "all")
            rows += (
                pd.DataFrame(case | run for run in runs(table))
                .assign(told_ari=told(table) if broad else None)
                .to_dict("records")
            )
        kept = pd.read_json(RESULTS, lines=True).to_dict("records") if RESULTS.exists() else []
        rows = [row for row in kept if row["corpus"] != corpus] + rows
        pd.DataFrame(rows).to_json(RESULTS, orient="records", lines=True, double_precision=4)


if __name__ == "__main__":
    main()
