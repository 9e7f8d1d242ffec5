"""Measure whether names make the points that people made, and write results/names.jsonl.

Each of the seven surveys of `arguments` is fitted with the defaults. A coded text is a hit if, of
the survey's key points, the one nearest to its cluster's name is among its own. Nearness is the
cosine by a model that the product never uses, after subtracting the mean of the key points.
The corpus must lie in TEXTCLUSTER_DATA/field. Run `python -m benchmarks.names`.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.field import read
from textcluster import TextClusterer
from textcluster.core.arrays import centred
from textcluster.embed.embedder import embed
from textcluster.embed.pretrained import load_pretrained

JUDGE = "sentence-transformers/all-MiniLM-L12-v2"
RESULTS = Path(__file__).parent / "results" / "names.jsonl"
SEEDS = (0, 1, 2)


def hits(names: Sequence[str], codes: Sequence[Sequence[str]]) -> list[bool]:
    """Return whether each coded text's name is nearest to one of its own key points."""
    points = sorted({point for own in codes for point in own})
    distinct = sorted(set(names))
    vectors = embed(load_pretrained(JUDGE), [*points, *distinct])
    vectors = centred(vectors, vectors[: len(points)].mean(axis=0))
    nearest = (vectors[len(points) :] @ vectors[: len(points)].T).argmax(axis=1)
    meant = {name: points[i] for name, i in zip(distinct, nearest, strict=True)}
    return [meant[name] in own for name, own in zip(names, codes, strict=True) if len(own)]


def main() -> None:
    """Write a line for each survey and seed."""
    lines = []
    for question, survey in read("arguments").groupby("question"):
        for seed in SEEDS:
            model = TextClusterer(random_state=seed).fit(survey["text"])
            names = model.describe().set_index("cluster")["name"]
            found = hits(names[model.labels_].tolist(), survey["labels"].tolist())
            lines.append(
                {
                    "question": question,
                    "seed": seed,
                    "clusters": len(names),
                    "coded": len(found),
                    "nearest_own_point": round(float(np.mean(found)), 4),
                }
            )
    RESULTS.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    print(f"{np.mean([line['nearest_own_point'] for line in lines]):.1%}")


if __name__ == "__main__":
    main()
