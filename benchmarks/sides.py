"""Measure the sides of mentions, and write benchmarks/results/sides.jsonl.

`python -m benchmarks.sides` takes about six minutes, and needs the field corpora and IMDB. The
method was tuned on the first 3,000 rows of `patients`, with an eye on the three unrated corpora.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import field
from textcluster import TextClusterer, load_corpus
from textcluster.embed.models import ENGLISH
from textcluster.findings.gather import Findings, gather, with_sides
from textcluster.findings.options import Options
from textcluster.findings.sides import find_sides, from_ratings
from textcluster.findings.trends import read_ratings
from textcluster.text.passages import split_clauses

RESULTS = Path(__file__).parent / "results" / "sides.jsonl"
SIGNS = {"positive": 1, "neutral": 0, "negative": -1}
N_TUNED = 3000
N_CHECKS = 200
N_MIXED = 100
Scored = Iterator[tuple[str, pd.Series, pd.Series]]  # A method, the true sides and those found


def read_patients() -> pd.DataFrame:
    """Return the rows of `patients` that have a text, with the `side` that the staff gave."""
    table = field.read("patients")
    return table.assign(side=field.read("patients_sides")["label"].map(SIGNS))


def on_patients(table: pd.DataFrame, seed: int) -> Scored:
    """Yield the sides of each answer's main mention. A non-answer mentions nothing."""
    model = TextClusterer(random_state=seed).fit(table["text"])
    asked = Options(rating=table["rating"], rating_scale="1..5", best_rating="low", tags=True)
    found = gather(model.state_, asked)
    assert found.mentions is not None
    rating = from_ratings(read_ratings(table["rating"], best="low", given="1..5"))
    pretrained = model.state_.rule.encoding.pretrained
    mentions = found.mentions
    is_main = ~mentions["row"].duplicated()
    truth = mentions["row"].map(table["side"]).where(is_main)
    yield "rating alone", truth, mentions["rated"]
    yield "words and rating", truth, mentions["side"]
    is_rarer = truth * truth.groupby(mentions["cluster"]).transform("mean") < 0
    yield "the same, on a cluster's rarer side", truth[is_rarer], mentions["side"]
    yield "words alone", truth, find_sides(mentions, len(table), pretrained)[0]["side"]
    checked = truth.dropna().sample(N_CHECKS, random_state=seed)
    taught = find_sides(mentions.assign(checked=checked), len(table), pretrained, rating)[0]
    yield f"words, rating and {N_CHECKS} checks", truth.drop(checked.index), taught["side"]
    if seed == 0 and len(table) > N_TUNED:  # It is slow
        classified = find_sides(mentions, len(table), None, sentiment=True)[0]
        yield "film classifier", truth, classified["side"]
    best = mentions[is_main].sort_values("merit", ascending=False).dropna(subset="merit")
    quoted = best[best["remark"] == best["text"]].groupby(["cluster", "side"]).head(1)
    yield "first quotations", truth[quoted.index], quoted["side"]


def on_mixed(table: pd.DataFrame, seed: int) -> Scored:
    """Join one-clause complaints to one-clause praise, under the complainer's rating."""
    texts = table["text"].str.strip(". ")
    plain = table[(texts.map(split_clauses).map(len) == 1) & (texts.str.len() > 15)]
    good, bad = (
        plain[plain["side"] == sign].sample(N_MIXED, random_state=seed).index for sign in (1, -1)
    )
    rest = table.drop([*good, *bad])
    joined = [f"{a}, but {b}" for a, b in zip(texts[good], texts[bad], strict=True)]
    mentions = pd.DataFrame(
        {
            "row": [*range(N_MIXED), *range(N_MIXED + len(rest))],
            "passage": [*texts[good], *("but " + texts[bad]), *rest["text"]],
            "text": [*joined, *joined, *rest["text"]],
        }
    )
    ratings = read_ratings([*table["rating"][bad], *rest["rating"]], best="low", given="1..5")
    pretrained = TextClusterer(1).fit(joined).state_.rule.encoding.pretrained
    mentions = mentions.assign(written=mentions["text"])
    judged = find_sides(mentions, N_MIXED + len(rest), pretrained, from_ratings(ratings))[0]
    truth = pd.Series(np.repeat([1, -1], N_MIXED))
    yield "rating alone", truth, judged["rated"]
    yield "words and rating", truth, judged["side"]


def unrated(texts: pd.Series, truth: pd.Series) -> Scored:
    """Yield the side of each text's main mention, where there is no rating."""
    model = TextClusterer(8, encoder=ENGLISH).fit(texts)
    bare = Findings(model.state_)
    for method, sentiment in {"words alone": False, "film classifier": True}.items():
        found = with_sides(bare, sentiment=sentiment).polarity
        assert found is not None
        yield method, truth, pd.Series(found.sides, truth.index)


def runs() -> Iterator[tuple[str, int, Scored]]:
    """Yield each corpus and seed, with what was found."""
    patients = read_patients()
    others = patients[N_TUNED:].reset_index(drop=True)
    for seed in field.SEEDS:
        yield "patients, first 3,000", seed, on_patients(patients[:N_TUNED], seed)
        yield "patients, the other rows", seed, on_patients(others, seed)
        yield "two remarks in one text", seed, on_mixed(others, seed)
    tweets = field.read("airline_tweets")["text"][-500:]
    yield "airline_tweets", 0, unrated(tweets, pd.Series(-1, tweets.index))
    films = load_corpus("imdb_test").sample(200, random_state=0)
    yield "imdb", 0, unrated(films["text"], films["label"].map({"pos": 1, "neg": -1}))
    requests = field.read("assistant")["text"][-500:]
    yield "assistant", 0, unrated(requests, pd.Series(0, requests.index))


def figures(truth: pd.Series, found: pd.Series) -> dict[str, float]:
    """Return the recall and the precision of each side."""
    truth = truth.dropna()
    is_right = truth == found[truth.index]
    recall = {f"{side}_recall": is_right[truth == sign].mean() for side, sign in SIGNS.items()}
    given = {side: found[truth.index] == sign for side, sign in SIGNS.items()}
    return recall | {f"{side}_precision": is_right[own].mean() for side, own in given.items()}


if __name__ == "__main__":
    results = pd.DataFrame(
        {"corpus": corpus, "method": method, "seed": seed, **figures(truth, found)}
        for corpus, seed, scored in runs()
        for method, truth, found in scored
    )
    means = results.drop(columns="seed").groupby(["corpus", "method"], sort=False).mean()
    print(means.round(3).to_string())
    results.to_json(RESULTS, orient="records", lines=True, double_precision=4)
