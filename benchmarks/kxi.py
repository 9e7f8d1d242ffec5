"""Time OPTICS k-Xi beside scikit-learn's OPTICS, and write benchmarks/results/kxi.json.

Run `python -m benchmarks.kxi` on an idle Linux or macOS machine. It takes about three minutes.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from sklearn.cluster import OPTICS
from sklearn.datasets import make_blobs

from textcluster import KXiSearch, OPTICSKXi, cluster_stats
from textcluster.core.arrays import Floats
from textcluster.density.reductions import reduce_dimensions
from textcluster.text.datasets import load_psych_embeddings

Figures = dict[str, float]
MIN_SAMPLES = 30


def blobs(n: int) -> Floats:
    """Return `n` points from ten Gaussian blobs in ten dimensions."""
    points: Floats = make_blobs(n, n_features=10, centers=10, random_state=0)[0]
    return points


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median wall time of `work`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return round(median(times), 4)


def warm_up() -> Figures:
    """Use every kernel once, on a few points."""
    X = blobs(200)
    return {"seconds": seconds(lambda: cluster_stats(X, OPTICSKXi().fit_predict(X)))}


def one_model(n: int) -> Figures:
    """Time one fit by each library. scikit-learn is slow enough to be timed only once."""
    X = blobs(n)
    warm_up()
    return {
        "n": n,
        "seconds": seconds(lambda: OPTICSKXi(10, min_samples=MIN_SAMPLES).fit(X), 3),
        "sklearn_seconds": seconds(lambda: OPTICS(min_samples=MIN_SAMPLES).fit(X)),
    }


def vignette() -> Figures:
    """Time the vignette's whole search, and scikit-learn on a single model of it."""
    X = load_psych_embeddings().to_numpy()
    grid = {"n_xi": range(8, 16), "min_samples": [15, 20, 25, 30], "metric": "cosine"}
    grid |= {"reduction": "ica", "n_components": [10, 15, 20, 25]}
    search = KXiSearch(grid, score_metric="cosine", max_size_ratio=0.15, n_min_clusters=5)
    single = OPTICS(min_samples=20, metric="cosine")
    reduced = reduce_dimensions(X, "ica", 10)
    warm_up()
    return {
        "seconds": seconds(lambda: search.fit(X), 3),
        "sklearn_seconds": seconds(lambda: single.fit(reduced), 3),
    }


def large(n: int) -> Figures:
    """Fit and score one large model, and report the whole process's peak memory."""
    X = blobs(n)
    model = OPTICSKXi(10, min_samples=MIN_SAMPLES)
    warm_up()
    fit = seconds(lambda: model.fit(X))
    stats = seconds(lambda: cluster_stats(X, model.labels_))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mb = round(peak / 1e6 * (1 if sys.platform == "darwin" else 1024))
    return {"n": n, "seconds": fit, "stats_seconds": stats, "peak_mb": peak_mb}


def in_new_process(task: Callable[..., Figures], *args: int, **environment: str) -> Figures:
    """Run one measurement in a process of its own, and print it."""
    with patch.dict(os.environ, environment), ProcessPoolExecutor(1, get_context("spawn")) as pool:
        figures = pool.submit(task, *args).result()
    print(task.__name__, figures, flush=True)
    return figures


def machine() -> dict[str, object]:
    """Describe the hardware and the libraries."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return {
        "processor": names[0] if names else platform.processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
    } | {name: version(name) for name in ("numba", "numpy", "scikit-learn")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 4000, 20_000])
    parser.add_argument("--large", type=int, default=100_000, help="points in the memory run")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "results" / "kxi.json")
    options = parser.parse_args()
    with TemporaryDirectory() as empty:
        first_use = in_new_process(warm_up, NUMBA_CACHE_DIR=empty)
        later_use = in_new_process(warm_up, NUMBA_CACHE_DIR=empty)
    results = {
        "machine": machine(),
        "first_use": first_use,
        "later_use": later_use,
        "vignette": in_new_process(vignette),
        "one_model": [in_new_process(one_model, n) for n in options.sizes],
        "large": in_new_process(large, options.large),
    }
    options.out.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
