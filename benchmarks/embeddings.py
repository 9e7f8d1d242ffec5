"""Embeddings for the benchmarks: computed once, and kept with the CPU time that they took."""

import hashlib
import time
from pathlib import Path

import numpy as np
import pooch
from threadpoolctl import threadpool_limits

from textcluster import __version__
from textcluster.core.arrays import Vectors
from textcluster.embed.embedder import embed
from textcluster.embed.pretrained import load_pretrained


def cached_embeddings(texts: list[str], name: str, ours: bool) -> tuple[Vectors, float]:
    """Return the vectors and their CPU seconds: by our `embed`, or as the peers get them."""
    key = hashlib.sha256(repr((texts, name, ours and __version__)).encode()).hexdigest()[:16]
    file = Path(pooch.os_cache("textcluster"), "embeddings", f"{key}.npz")
    if not file.exists():
        model = load_pretrained(name, int8=ours)
        start = time.process_time()
        with threadpool_limits(1):
            vectors = embed(model, texts) if ours else model.model.encode(texts)
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(file, vectors=vectors, seconds=time.process_time() - start)
    with np.load(file) as kept:
        return kept["vectors"], float(kept["seconds"])
