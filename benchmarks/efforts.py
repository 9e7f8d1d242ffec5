"""Fit at each effort with the number of clusters given, and write benchmarks/results/efforts.jsonl.

`python -m benchmarks.efforts` takes about 40 minutes on one core, and goes on where it stopped.
Only the first seed's time counts, since the others find the embeddings in the cache.
"""

from __future__ import annotations

import json
import os
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from benchmarks.peers import BARE, read
from textcluster import TextClusterer, evaluate
from textcluster.core.tuning import EFFORTS

RESULTS = Path(__file__).parent / "results" / "efforts.jsonl"
CORPORA = ["banking77", "stackoverflow", "snippets", "newsgroups", BARE]


def run(corpus: str, effort: str) -> list[dict[str, object]]:
    """Return the figures of three seeds."""
    table = read(corpus)
    rows: list[dict[str, object]] = []
    earlier = []
    with TemporaryDirectory() as cache, threadpool_limits(1):
        os.environ["TEXTCLUSTER_CACHE"] = cache
        for seed in range(3):
            start = time.process_time()
            model = TextClusterer(table["label"].nunique(), effort=effort, random_state=seed)
            labels = model.fit_predict(table["text"])
            seconds = round(time.process_time() - start, 1)
            scores = evaluate(table["label"], labels)[["accuracy", "ari"]].round(4).to_dict()
            agrees = [round(evaluate(other, labels)["ari"], 3) for other in earlier]
            case = {"corpus": corpus, "effort": effort, "seed": seed}
            rows.append(case | scores | {"seconds": seconds, "agrees": agrees})
            earlier.append(labels)
    return rows


if __name__ == "__main__":
    lines = RESULTS.read_text().splitlines() if RESULTS.exists() else []
    done = {(row["effort"], row["corpus"]) for row in map(json.loads, lines)}
    for effort, corpus in product(EFFORTS, CORPORA):
        if (effort, corpus) not in done:
            text = "".join(f"{json.dumps(row)}\n" for row in run(corpus, effort))
            with RESULTS.open("a") as file:
                file.write(text)
