"""Measure names, tags, tests and new subjects, and write benchmarks/results/findings.json.

`python -m benchmarks.findings` takes about twenty minutes, and needs the field corpora. It also
writes names.md: each name of seed 0 with ten of its texts, for a reader to judge. That file quotes
the corpora, and is not to be committed; the verdicts go in results/names_rated.csv.
"""

from __future__ import annotations

import json
import os
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import field
from benchmarks.embeddings import cached_embeddings
from textcluster import TextClusterer, load_corpus
from textcluster.core.evaluation import coding_f1
from textcluster.embed.embedder import embed
from textcluster.embed.pretrained import load_pretrained
from textcluster.findings.compare import Counting, compare, trends
from textcluster.model.summary import describe_members, phrase_encoder, with_themes

RESULTS = Path(__file__).parent / "results" / "findings.json"
JUDGE = "sentence-transformers/all-mpnet-base-v2"  # No namer uses it
N_JUDGED = 500  # Texts of each corpus
TAGGED = ["restaurants", "patients", "banking77"]
SEEDS = range(3)
N_SHUFFLES = 1000
N_HELD_OUT = 5


def read(corpus: str) -> pd.DataFrame:
    if corpus != "banking77":
        return field.read(corpus)
    table = load_corpus(corpus).query("split == 'test'").reset_index(drop=True)
    return table.assign(codes=table[["label"]].values.tolist())


def nearest_is_own(model: TextClusterer, texts: pd.Series, names: list[str]) -> float:
    """Return how often the name that is nearest to an answer is its own cluster's."""
    some = texts.sample(N_JUDGED, random_state=0)
    vectors = cached_embeddings(some.tolist(), JUDGE, ours=True)[0]
    nearest = model.clusters_[(vectors @ embed(load_pretrained(JUDGE), names).T).argmax(axis=1)]
    labels = model.labels_[some.index]
    return float((nearest == labels)[~np.isin(labels, model.state_.non_answers)].mean())


def naming_seconds(model: TextClusterer) -> float:
    """Return the time for all names, keywords, examples and themes."""
    fitted = model.state_
    answers = np.flatnonzero(~np.isin(fitted.training.labels, fitted.non_answers))
    start = time.process_time()
    describe_members(fitted.training, answers, (), phrase_encoder(fitted.rule.encoding))
    with_themes(fitted)
    return time.process_time() - start


def write_sheet(corpus: str, model: TextClusterer, texts: pd.Series) -> None:
    with Path("names.md").open("a", encoding="utf-8") as sheet:
        for row in model.describe().query("not non_answer").itertuples():
            own = texts[model.labels_ == row.cluster]
            print(f"\n## {corpus}/{row.cluster}: {row.name}", file=sheet)
            for text in own.sample(min(10, len(own)), random_state=0):
                print("-", " ".join(text.split())[:200], file=sheet)


def names_and_tags(corpus: str, seed: int) -> dict[str, object]:
    table = read(corpus)
    texts = table["text"]
    start = time.process_time()
    model = TextClusterer(random_state=seed).fit(texts)
    seconds = time.process_time() - start
    clusters = model.describe()
    row = {
        "corpus": corpus,
        "seed": seed,
        "naming_share": naming_seconds(model) / seconds,
        "distinct": bool(clusters["name"].str.casefold().is_unique),
        "nearest_name": nearest_is_own(model, texts, clusters["name"].tolist()),
        "nearest_keywords": nearest_is_own(
            model, texts, clusters["keywords"].str[:3].map(", ".join).tolist()
        ),
    }
    if corpus in TAGGED:
        tags = model.tags().groupby("row")["cluster"].agg(list)
        row["f1"] = coding_f1(table["codes"], model.labels_)
        row["tags_f1"] = coding_f1(table["codes"], model.labels_, tags)
        row["one_tag"] = float((tags.map(len) == 1).mean())
    if seed == 0:
        write_sheet(corpus, model, texts)
    return row


def error_rates() -> dict[str, float]:
    """Return how often anything is marked by chance, and how often a doubling is marked."""
    rng = np.random.default_rng(0)
    patients = field.read("patients")
    codes, names = pd.factorize(patients["codes"].str[0])
    dates = pd.to_datetime(patients["date"], format="%d/%m/%Y", errors="coerce")
    columns = {"two groups": patients["trust"], "five groups": patients["question"]}
    columns["ratings"] = patients["rating"]
    halves = np.repeat(["a", "b"], 1000)
    months = pd.to_datetime({"year": 2025, "month": 1 + np.arange(2000) * 12 // 2000, "day": 1})
    runs = []
    for _ in range(N_SHUFFLES):
        shuffled = Counting(rng.permutation(codes), pd.Series(names), [], None)
        run = {name: compare(shuffled, by)["significant"].any() for name, by in columns.items()}
        run["dates"] = trends(shuffled, dates)["significant"].any()
        doubled = rng.random(2000) < np.repeat([0.05, 0.1], 1000)
        labels = np.where(doubled, 0, rng.integers(1, 20, 2000))
        planted = Counting(labels, pd.Series(range(20)).astype(str), [], None)
        run["doubled in a group"] = compare(planted, halves)["significant"][0]
        run["doubled in time"] = trends(planted, months)["significant"][0]
        runs.append(run)
    return pd.DataFrame(runs).mean().to_dict()


def new_subjects(seed: int) -> dict[str, object]:
    """Fit on 4,000 training questions without five intents, and discover in the test part."""
    bank = load_corpus("banking77")
    held = np.random.default_rng(seed).choice(sorted(set(bank["label"])), N_HELD_OUT, False)
    known = bank[~bank["label"].isin(held)]
    train = known.query("split == 'train'").sample(frac=1, random_state=seed)
    test = bank.query("split == 'test'")
    model = TextClusterer(random_state=seed).fit(train["text"][:4000])
    proposals = model.discover(test["text"])["proposal"]
    intents = test["label"][proposals >= 0].groupby(proposals).agg(lambda own: own.mode()[0])
    nothing_new = [known.query("split == 'test'"), train[4000:5000]]
    return {
        "found": len(set(intents) & set(held)),
        "other": int((~intents.isin(held)).sum()),
        "false": [int(model.discover(each["text"])["proposal"].max()) + 1 for each in nothing_new],
    }


if __name__ == "__main__":
    os.environ["TEXTCLUSTER_CACHE_MB"] = "0"  # Or a second run's fits would take no time
    Path("names.md").unlink(missing_ok=True)
    corpora = [*field.CORPORA, "banking77"]
    results = {
        "fits": [names_and_tags(corpus, seed) for seed in SEEDS for corpus in corpora],
        "marked": error_rates(),
        "discover": [new_subjects(seed) for seed in SEEDS],
    }
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
