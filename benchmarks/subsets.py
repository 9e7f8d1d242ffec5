"""Run TextClusterer and four peers on small and skewed draws, and write results/subsets.jsonl.

Install with `pip install -e ".[peers]"`, and run `python -m benchmarks.subsets`. It takes about 20
minutes on one core. Each seed draws other classes and other texts.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.methods import METHODS, Job
from benchmarks.peers import embeddings_for, read
from textcluster import evaluate

RESULTS = Path(__file__).parent / "results" / "subsets.jsonl"
CORPORA = ["stackoverflow", "banking77", "snippets", "thucnews"]
PEERS = ["MiniLM + k-means", "BERTopic + k-means", "BERTopic", "EVoC"]
COMPARED = ["textcluster, k given", "textcluster", *PEERS]
SHAPES = {  # The texts to draw from each class, for as many classes as the corpus has
    "50 texts, 3 classes": [17, 17, 16],
    "300 texts, 5 classes": [60] * 5,
    "skewed, 8 classes": [800 // rank**1.5 for rank in range(1, 9)],
    "2,000 texts, all classes": None,
}


def draw(labels: pd.Series, shape: str, seed: int) -> list[int]:
    """Return the positions of a subset. A class that is too small gives all that it has."""
    shuffled = labels.reset_index(drop=True).sample(frac=1, random_state=seed)
    if (sizes := SHAPES[shape]) is None:
        return list(shuffled.index[:2000])
    classes = np.random.default_rng(seed).permutation(shuffled.unique())
    parts = (shuffled.index[shuffled == c][: int(n)] for c, n in zip(classes, sizes, strict=False))
    return [row for part in parts for row in part]


def cases() -> Iterator[tuple[dict[str, object], Job, pd.Series]]:
    """Yield what each subset is, what a method is given, and the true labels."""
    for corpus in CORPORA:
        table = read(corpus)
        embeddings, _ = embeddings_for(corpus, "textcluster")
        assert embeddings is not None
        for shape, seed in product(SHAPES, range(3)):
            rows = draw(table["label"], shape, seed)
            texts = table["text"].iloc[rows]
            labels = table["label"].iloc[rows]
            job = Job(texts.tolist(), embeddings[rows], labels.nunique(), seed)
            yield {"corpus": corpus, "shape": shape, "seed": seed, "classes": job.k}, job, labels


def main() -> None:
    """Run the methods that the command line asks for, and keep the stored runs of the others."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=COMPARED, default=COMPARED)
    methods = parser.parse_args().methods
    rows = []
    for (case, job, truth), method in product(cases(), methods):
        try:
            labels, _ = METHODS[method].run(job)
        except ValueError:  # BERTopic cannot place its outliers when every text is one
            if method != "BERTopic":
                raise
            labels = np.zeros(len(truth), int)
        scores = evaluate(truth, labels)[["accuracy", "ari"]].round(4).to_dict()
        rows.append(case | {"method": method, "k": METHODS[method].k} | scores)
        rows[-1]["clusters"] = len(set(labels))
        print(rows[-1], flush=True)
    kept = pd.read_json(RESULTS, lines=True).to_dict("records") if RESULTS.exists() else []
    rows += [row for row in kept if row["method"] not in methods]
    pd.DataFrame(rows).to_json(RESULTS, orient="records", lines=True)


if __name__ == "__main__":
    main()
