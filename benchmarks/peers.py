"""Run TextClusterer and its peers on seven corpora, and add to benchmarks/results/peers.jsonl.

Install with `pip install -e ".[peers]"`, and run `python -m benchmarks.peers` on Linux. All of it
takes about two hours on one core. A run that is already in the file is skipped, unless `--again`.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.embeddings import cached_embeddings
from benchmarks.methods import METHODS, Job
from textcluster import evaluate, load_corpus
from textcluster.core.arrays import Indices, Vectors
from textcluster.core.tuning import TUNING
from textcluster.embed.embedder import choose_allowance, within_allowance
from textcluster.embed.models import ENGLISH, MULTILINGUAL
from textcluster.embed.pretrained import load_pretrained
from textcluster.embed.select_encoder import select_encoder
from textcluster.text.distinct import distinct_texts

RESULTS = Path(__file__).parent / "results" / "peers.jsonl"
BARE = "newsgroups, bare"
CORPORA = ["newsgroups", "reuters8", "stackoverflow", "banking77", "snippets", "thucnews", BARE]
RACED = ["newsgroups", "banking77"]  # Here the peers embed for themselves; elsewhere they get ours


def bare(post: str) -> str:
    """Return a post without its subject line, quotations and signature."""
    body = re.split(r"\n-+ *\n(?!.*\n-+ *\n)", post.partition("\n\n")[2], flags=re.DOTALL)[0]
    quoted = re.compile(r"^[>|]|^In article|writes:|wrote:|says:|said:|writes in|^Quoted from")
    return "\n".join(line for line in body.splitlines() if not quoted.search(line)).strip()


def read(corpus: str) -> pd.DataFrame:
    """Return the rows of a corpus that have a text."""
    table = load_corpus(corpus.removesuffix(", bare"))
    if corpus == BARE:
        table["text"] = table["text"].map(bare)
    return table[table["text"].str.strip() != ""]


def embeddings_for(corpus: str, method: str) -> tuple[Vectors | None, float]:
    """Return the embeddings that a method needs, if any, and the CPU seconds that they took."""
    texts = read(corpus)["text"].tolist()
    need = METHODS[method].embeddings
    name = MULTILINGUAL if corpus == "thucnews" else ENGLISH
    if need == "auto":
        name = select_encoder(distinct_texts(texts).plain)[0]
    if need == "never" or name == "bag":
        return None, 0.0
    distinct = pd.Index(sorted(set(texts)))
    shown = list(distinct)
    if need == "auto":
        model = load_pretrained(name, int8=True)
        shown = within_allowance(model, shown, choose_allowance(model, shown, TUNING.token_budget))
    vectors, seconds = cached_embeddings(shown, name, need == "auto" or corpus not in RACED)
    return vectors[distinct.get_indexer(texts)], seconds


def peak_megabytes() -> int:
    """Return the most memory that this process has held."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


def run(
    corpus: str, method: str, seed: int, embeddings: Vectors | None
) -> tuple[dict[str, Any], Indices]:
    """Return the scores and the labels of one run. Call it in a fresh process."""
    table = read(corpus)
    job = Job(table["text"].tolist(), embeddings, table["label"].nunique(), seed)
    start = time.process_time()
    labels, outliers = METHODS[method].run(job)
    seconds = time.process_time() - start
    return {
        **evaluate(table["label"], labels)[["accuracy", "nmi", "ari"]].round(4),
        "classes": job.k,
        "clusters": len(set(labels)),
        "outliers": round(outliers, 3),
        "seconds": round(seconds, 1),
        "megabytes": peak_megabytes(),
    }, labels


def stored() -> list[dict[str, Any]]:
    """Return the runs so far."""
    return [*map(json.loads, RESULTS.read_text().splitlines())] if RESULTS.exists() else []


def measure(corpus: str, method: str) -> None:
    """Run a method on a corpus, and store the result in place of any earlier one."""
    embeddings, embedding_seconds = embeddings_for(corpus, method)
    rows = []
    earlier = []
    for seed in range(3 if method.startswith("textcluster") else 1):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            scores, labels = process.submit(run, corpus, method, seed, embeddings).result()
        key = {"corpus": corpus, "method": method, "k": METHODS[method].k, "seed": seed}
        agree = [round(evaluate(other, labels)["ari"], 3) for other in earlier]
        rows.append(key | scores | {"embedding": round(embedding_seconds, 1), "agrees": agree})
        earlier.append(labels)
        print(rows[-1], flush=True)
    kept = [row for row in stored() if (row["corpus"], row["method"]) != (corpus, method)]
    RESULTS.write_text("".join(json.dumps(row) + "\n" for row in kept + rows))


def main() -> None:
    """Run what the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--again", action="store_true", help="replace stored runs")
    asked = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}  # For the fresh processes
    for corpus in asked.corpora:
        for method in asked.methods:
            done = any((row["corpus"], row["method"]) == (corpus, method) for row in stored())
            unsegmented = corpus == "thucnews" and METHODS[method].embeddings == "never"
            if (asked.again or not done) and not unsegmented:
                measure(corpus, method)


if __name__ == "__main__":
    main()
