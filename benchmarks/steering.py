"""Measure seeds, novelty and edits, and write benchmarks/results/steering.json.

Run `python -m benchmarks.steering [PART ...]`. All parts take about eight minutes on one core.
"""

from __future__ import annotations

import argparse
import json
import time
from copy import copy
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.embeddings import cached_embeddings
from textcluster import TextClusterer, evaluate, load_corpus
from textcluster.embed.models import ENGLISH

RESULTS = Path(__file__).parent / "results" / "steering.json"
Rows = list[dict[str, Any]]


def newsgroups() -> pd.DataFrame:
    """Return the posts, each with one of the six subjects on the corpus's home page."""
    posts = load_corpus("newsgroups")
    subject = posts["label"].str.split(".").str[0].replace({"talk": "politics", "misc": "forsale"})
    religious = posts["label"].str.contains("religion|atheism")
    return posts.assign(subject=subject.mask(religious, "religion"))


def seeds() -> Rows:
    """Fit banking77 with and without five random examples a class; score the other texts."""
    table = load_corpus("banking77")
    rows = []
    distinct = sorted(set(table["text"]))
    vectors = cached_embeddings(distinct, ENGLISH, True)[0]
    embeddings = vectors[pd.Index(distinct).get_indexer(table["text"])]
    for seed in range(3):
        examples = table.groupby("label").sample(5, random_state=seed)
        rest = ~table["text"].isin(examples["text"]).to_numpy()
        given = examples.groupby("label")["text"].agg(list).to_dict()
        model = TextClusterer(77, encoder=ENGLISH, random_state=seed)
        free = model.fit(table["text"], embeddings=embeddings).labels_
        model.set_params(seeds=given).fit(table["text"], embeddings=embeddings)
        names = model.describe()["name"].to_numpy()[model.labels_]
        without = evaluate(table["label"][rest], free[rest])["accuracy"]
        # The seeded clusters are scored by their own names, with no matching
        rows.append(
            {"seed": seed, "without": without, "with": (names == table["label"])[rest].mean()}
        )
    return rows


def _without(posts: pd.DataFrame, subjects: tuple[str, ...], seed: int) -> TextClusterer:
    seen = posts[(posts["split"] == "train") & ~posts["subject"].isin(subjects)]
    return TextClusterer(seen["label"].nunique(), encoder="bag", random_state=seed).fit(
        seen["text"]
    )


def novelty() -> Rows:
    """Leave each pair of subjects out of the training split, and score the test split."""
    posts = newsgroups()
    rows = []
    test = posts[posts["split"] == "test"]
    for seed, pair in enumerate(combinations(sorted(set(posts["subject"])), 2)):
        found = _without(posts, pair, seed).assign(test["text"], novelty=True)
        scores = {"novelty": found["novelty"], "confidence": -found["confidence"]}
        auroc = {k: roc_auc_score(test["subject"].isin(pair), v) for k, v in scores.items()}
        rows.append({"left_out": " + ".join(pair), "seed": seed, **auroc})
    return rows


def edits() -> Rows:
    """Time each edit of a model of all the posts, in CPU seconds: the median of three."""
    model = TextClusterer(20, encoder="bag").fit(newsgroups()["text"])
    calls = {"merge": ([0, 1],), "split": (0, 3), "rename": ({0: "Mine"},), "hierarchy": ()}
    rows = []
    for name, arguments in calls.items():
        times = []
        for _ in range(3):
            start = time.process_time()
            getattr(copy(model), name)(*arguments)
            times.append(time.process_time() - start)
        rows.append({"call": name, "seconds": np.median(times)})
    return rows


def main() -> None:
    parts = {part.__name__: part for part in (seeds, novelty, edits)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default: all")
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    for name in parser.parse_args().parts or parts:
        table = pd.DataFrame(parts[name]()).round(4)
        print(table.to_string(index=False), flush=True)
        results[name] = table.to_dict("records")
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
