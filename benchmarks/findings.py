"""Measure tests and new subjects, and write benchmarks/results/findings.json.

`python -m benchmarks.findings` takes about five minutes, and needs the field corpora. It also
writes names.md: each name of seed 0 with ten of its texts, for a reader to judge. That file quotes
the corpora, and is not to be committed; the verdicts go in results/names_rated.csv.
"""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import field
from benchmarks.surveys import surveys
from textcluster import TextClusterer, load_corpus
from textcluster.findings.compare import Counting, compare, trends

RESULTS = Path(__file__).parent / "results" / "findings.json"
SEEDS = range(3)
N_SHUFFLES = 1000
N_HELD_OUT = 5


def write_sheet(corpus: str, texts: pd.Series) -> None:
    """Add the names of a default fit to names.md, each with ten random texts."""
    model = TextClusterer().fit(texts)
    with Path("names.md").open("a", encoding="utf-8") as sheet:
        for row in model.describe().query("not non_answer").itertuples():
            own = texts[model.labels_ == row.cluster]
            print(f"\n## {corpus}/{row.cluster}: {row.name}", file=sheet)
            for text in own.sample(min(10, len(own)), random_state=0):
                print("-", " ".join(text.split())[:200], file=sheet)


def error_rates() -> dict[str, float]:
    """Return how often anything is marked by chance, and how often a doubling is marked."""
    rng = np.random.default_rng(0)
    patients = field.read("patients")
    codes, names = pd.factorize(patients["codes"].str[0])
    dates = pd.to_datetime(patients["date"], format="%d/%m/%Y", errors="coerce")
    columns = {"two groups": patients["trust"], "five groups": patients["question"]}
    columns["ratings"] = patients["rating"].where(patients["rating"] <= 5)  # 6 and 7 are codes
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
    Path("names.md").unlink(missing_ok=True)
    for corpus in field.CORPORA:
        write_sheet(corpus, field.read(corpus)["text"])
    for name, table in surveys().items():
        write_sheet(name, table["text"])
    results = {
        "marked": error_rates(),
        "discover": [new_subjects(seed) for seed in SEEDS],
    }
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
