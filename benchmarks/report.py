"""Time a report of 50,000 tickets in Chromium, and write benchmarks/results/report.json.

The tickets are pairs of Banking77's questions, so nearly all differ. The peer is a page that holds
only Plotly's script, opened in the same run.
"""

import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from plotly.offline import get_plotlyjs

from tests.browsers import Page, chromium
from textcluster import TextClusterer, load_corpus

RESULTS = Path(__file__).parent / "results" / "report.json"
N_ROWS = 50_000
QUERY = "card not working"
TYPE = """
const [text, done] = arguments;
const start = performance.now();
Object.assign(document.getElementById("search"), { value: text }).dispatchEvent(new Event("input"));
requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
"""


def seconds_to_open(page: Page, path: Path) -> float:
    page.browser.get("about:blank")
    start = time.perf_counter()
    page.open(path)
    return time.perf_counter() - start


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    bank = load_corpus("banking77")
    first = bank.sample(N_ROWS, replace=True, random_state=0)
    second = first.groupby("label")["text"].transform(lambda own: rng.permutation(own.to_numpy()))
    texts = first["text"].to_numpy(object) + " " + second.to_numpy(object)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(365, size=N_ROWS), "D")
    columns = pd.DataFrame({"id": range(N_ROWS), "channel": rng.choice(["web", "phone"], N_ROWS)})
    model = TextClusterer(64, encoder="bag").fit(texts)
    with TemporaryDirectory() as folder, chromium(folder) as browser:
        page = Page(browser, Path(folder))
        report = model.report(
            Path(folder, "r.html"), time=days, by=columns["channel"], columns=columns
        )
        peer = Path(folder, "peer.html")
        peer.write_text(f"<body data-ready=true><script>{get_plotlyjs()}</script>", "utf-8")
        results = {
            "megabytes": report.stat().st_size / 1e6,
            "peer_open": median(seconds_to_open(page, peer) for _ in range(3)),
            "open": median(seconds_to_open(page, report) for _ in range(3)),
        }
        keys = [browser.execute_async_script(TYPE, QUERY[: n + 1]) for n in range(len(QUERY))]
    results |= {"median_key": median(keys), "slowest_key": max(keys)}
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
