"""Run the defaults on six corpora of real feedback, and write benchmarks/results/field.jsonl.

The corpora are not ours to pass on. The benchmarks guide names their sources, and the files that
must lie in TEXTCLUSTER_DATA/field. `python -m benchmarks.field` takes about ten minutes.
"""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from benchmarks.embeddings import cached_embeddings
from textcluster import TextClusterer, evaluate
from textcluster.core.evaluation import coding_f1
from textcluster.embed.models import ENGLISH, MULTILINGUAL
from textcluster.text.datasets import DataUnavailableError

RESULTS = Path(__file__).parent / "results" / "field.jsonl"
CORPORA = "airline_tweets restaurants patients anes_attacks assistant requests_mixed".split()
SEEDS = range(3)


def read(corpus: str) -> pd.DataFrame:
    """Return the rows of a corpus that have a text, each with a list of its `codes`."""
    file = Path(os.environ.get("TEXTCLUSTER_DATA", ""), "field", f"{corpus}.parquet")
    if not file.is_file():
        raise DataUnavailableError(f"TEXTCLUSTER_DATA names no folder with field/{file.name}.")
    table = pd.read_parquet(file)
    table["codes"] = (
        table["labels"].map(list) if "labels" in table else table[["label"]].values.tolist()
    )
    return table[table["text"].fillna("").str.strip() != ""].reset_index(drop=True)


def kmeans(table: pd.DataFrame, encoder: str, k: int, seed: int) -> np.ndarray:
    """Return the labels that k-means gives the pretrained vectors of the texts as written."""
    distinct = pd.Index(sorted(set(table["text"])))
    vectors = cached_embeddings(list(distinct), encoder, ours=True)[0]
    return KMeans(k, n_init=10, random_state=seed).fit_predict(
        vectors[distinct.get_indexer(table["text"])]
    )


def commonest_code(codes: pd.Series) -> object:
    """Return the commonest of some codes, or None if no text has one."""
    return codes.mode().get(0)


def run(corpus: str, seed: int) -> dict[str, object]:
    """Return the figures of one fit."""
    table = read(corpus)
    encoder = MULTILINGUAL if corpus == "requests_mixed" else ENGLISH
    model = TextClusterer(random_state=seed).fit(table["text"])
    labels = model.labels_
    k = model.n_clusters_
    codes = table["codes"]
    silent = np.isin(labels, model.state_.non_answers)

    commonest = codes.explode().groupby(labels[codes.explode().index]).agg(commonest_code)
    right = np.array([commonest[label] in own for label, own in zip(labels, codes, strict=True)])
    sure = model.confidence_ > np.median(model.confidence_[~silent])
    row = {
        "clusters": k,
        "themes": len(set(model.themes_)),
        "f1": coding_f1(codes, labels),
        "kmeans_f1": coding_f1(codes, kmeans(table, encoder, k, seed)),
        "non_answers": silent.mean(),
        "right_if_sure": right[sure & ~silent].mean(),
        "right_if_unsure": right[~sure & ~silent].mean(),
    }
    if "labels" in table:  # A text may have several codes
        row["tags_f1"] = coding_f1(codes, labels, model.tags().groupby("row")["cluster"].agg(list))
    if "parent" in table:
        row["themes_ari"] = evaluate(table["parent"], model.themes_)["ari"]
    if "airline" in table:
        blind = TextClusterer(random_state=seed).fit(table["text"], ignore=table["airline"])
        row["airline_ami"] = evaluate(table["airline"], labels)["ami"]
        row["ignored_ami"] = evaluate(table["airline"], blind.labels_)["ami"]
        row["ignored_f1"] = coding_f1(codes, blind.labels_)
    return {"corpus": corpus, "seed": seed, **row}


if __name__ == "__main__":
    runs = pd.DataFrame([run(corpus, seed) for corpus in CORPORA for seed in SEEDS])
    print(runs.groupby("corpus").mean().round(3).T.to_string())
    runs.to_json(RESULTS, orient="records", lines=True, double_precision=4)
