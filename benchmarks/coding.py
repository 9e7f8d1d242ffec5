"""Let the labels of five corpora check the coder, and write benchmarks/results/coding.jsonl.

The corpora are those of `benchmarks.field`. `python -m benchmarks.coding` takes a few minutes.
"""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from benchmarks.field import read
from textcluster import TextCoder
from textcluster.embed.models import ENGLISH
from textcluster.embed.pins import pin_encoder
from textcluster.embed.second_view import Pretrained

RESULTS = Path(__file__).parent / "results" / "coding.jsonl"
CORPORA = ["patients", "airline_tweets", "restaurants", "anes_attacks", "assistant"]
GROUPS = {"patients": "trust", "airline_tweets": "airline"}
N_ROWS = 3000
CHECKS = [0, 50, 100, 150, 200, 400]  # In all, after each round
SEEDS = range(3)
COMMON = 0.05  # The share from which a code counts as common
Table = NDArray[np.bool_]  # A row for each text, and a column for each code


def f1(true: Table, given: Table, rows: NDArray[np.bool_]) -> float:
    """Return the micro F1 of some rows."""
    return float(f1_score(true[rows], given[rows], average="micro"))


def regression(vectors: NDArray[np.float32], true: Table, count: int, seed: int) -> float:
    """Return the F1 of a logistic regression on random checks. A text gets its best code too."""
    is_checked = np.random.default_rng(seed).permutation(len(true)) < count
    model = OneVsRestClassifier(LogisticRegression(C=30))
    with warnings.catch_warnings(action="ignore"):  # Some codes are in no check
        scores = model.fit(vectors[is_checked], true[is_checked]).predict_proba(vectors)
    return f1(true, (scores > 0.35) | (scores == scores.max(axis=1, keepdims=True)), ~is_checked)


def share_figures(coder: TextCoder, true: Table, groups: pd.Series | None) -> dict[str, float]:
    """Return how near the shares are to the true ones, and how often an interval holds one."""
    answers = ~coder.non_answers_
    share = true[answers].mean(axis=0)
    table = coder.shares()
    is_common = share >= COMMON
    figures = {
        "share_error": (table["share"] - share).abs()[is_common].mean(),
        "count_error": (table["count"] / table["total"] - share).abs()[is_common].mean(),
    }
    if not table["checked"].all():
        return figures
    sample = true[coder.state_.sample]
    alone = [binomtest(k, len(sample)).proportion_ci(method="wilson") for k in sample.sum(axis=0)]
    holds = (table["low"] <= share) & (share <= table["high"])
    figures |= {
        "coverage": holds.mean(),
        "coverage_common": holds[is_common].mean(),
        "width": (table["high"] - table["low"]).mean(),
        "width_alone": np.ptp(alone, axis=1).mean(),
    }
    if groups is not None:
        table = coder.shares(by=groups)
        truth = pd.DataFrame(true[answers]).groupby(groups[answers].to_numpy()).mean()
        within = truth.loc[table["group"].unique()].to_numpy().ravel()
        figures["coverage_groups"] = ((table["low"] <= within) & (within <= table["high"])).mean()
    return figures


def run(corpus: str) -> Iterator[dict[str, object]]:
    """Yield the figures of one corpus, for each seed and each round of checks."""
    table = read(corpus)[:N_ROWS]
    binarizer = MultiLabelBinarizer()
    true = binarizer.fit_transform(table["codes"]).astype(bool)
    groups = table[GROUPS[corpus]] if corpus in GROUPS else None
    vectors = Pretrained(ENGLISH, pin_encoder(ENGLISH)[1]).embed(list(table["text"]))
    vectors = normalize(vectors - vectors.mean(axis=0))
    for seed in SEEDS:
        coder = TextCoder(list(binarizer.classes_), random_state=seed).fit(table["text"])
        is_real = ~coder.non_answers_
        for count in CHECKS:
            rows = coder.to_check(count - len(coder.state_.checks))
            start = time.process_time()
            coder.check({row: table["codes"][row] for row in rows})
            seconds = time.process_time() - start
            given = coder.codes_.to_numpy()
            others = ~coder.state_.is_checked
            yield {
                "corpus": corpus,
                "seed": seed,
                "checks": count,
                "f1": f1(true, given, others),
                "f1_real_answers": f1(true, given, others & is_real),
                "f1_in_base": f1(true, given, others & ~coder.non_answers_),
                "f1_reported": coder.accuracy()["f1"],
                "f1_regression": regression(vectors, true, count, seed) if count else np.nan,
                "seconds": seconds,
                **share_figures(coder, true, groups),
            }


def main() -> None:
    results = pd.DataFrame([row for corpus in CORPORA for row in run(corpus)]).round(4)
    results.to_json(RESULTS, orient="records", lines=True)
    print(results.drop(columns="seed").groupby(["corpus", "checks"]).mean().round(3).to_string())


if __name__ == "__main__":
    main()
