"""Respondents' weights, against sums made by hand, repeated rows, and simulated surveys."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from textcluster import TextClusterer
from textcluster.findings.compare import Counting, compare, trends
from textcluster.text.samples import make_texts

BOTH = "Roast the garlic in butter, but launch the rocket into orbit"
TEXTS = [*make_texts((150, 90, 60), n_sentences=1)["text"], *[BOTH] * 10, *["n/a"] * 9, None]
N = len(TEXTS)
RNG = np.random.default_rng(0)
WEIGHTS = RNG.integers(0, 5, N)
SITE = RNG.choice(["a", "b", "c"], N)
AGE = RNG.integers(18, 90, N)
DATES = RNG.choice(pd.date_range("2025-01-01", periods=4, freq="MS"), N)
ASKED = {
    "groups": lambda model, rows, **more: model.compare(SITE[rows], **more),
    "means": lambda model, rows, **more: model.compare(AGE[rows], **more),
    "periods": lambda model, rows, **more: model.trends(DATES[rows], **more),
    "within": lambda model, rows, **more: model.trends(DATES[rows], within=SITE[rows], **more),
}


@pytest.fixture(scope="module")
def model():
    return TextClusterer(3, encoder="bag").fit(TEXTS)


@pytest.mark.parametrize("ask", ASKED.values(), ids=ASKED)
def test_a_weight_counts_as_so_many_copies_and_equal_weights_change_nothing(model, ask):
    rows = np.arange(N)
    plain = ask(model, rows)
    equal = ask(model, rows, weights=[250] * N)
    pd.testing.assert_frame_equal(equal.iloc[:, : plain.shape[1]], plain)

    copies = rows.repeat(WEIGHTS)
    keys = list(plain.filter(["time", "group", "cluster"]))
    repeated = ask(model, copies, labels=model.labels_[copies]).set_index(keys).sort_index()
    weighted = ask(model, rows, weights=WEIGHTS).set_index(keys).sort_index()
    figure = "mean" if "mean" in plain else "share"
    pd.testing.assert_series_equal(weighted[figure], repeated[figure])
    assert weighted["count"].sum() == plain["count"].sum()


def test_an_interval_is_that_of_the_effective_sample():
    weights = np.tile([1.0, 3.0], 50)  # Worth 200 ** 2 / 500 = 80 equal respondents
    rows = Counting((np.arange(100) >= 20).astype(int), pd.Series(["x", "y"]), [], None, weights)
    first = compare(rows, ["all"] * 100).iloc[0]
    assert (first["count"], first["total"], first["effective"]) == (20, 100, 80)
    assert [first["low"], first["high"]] == pytest.approx(list(binomtest(16, 80).proportion_ci()))


def test_weights_raise_no_false_alarms_and_hide_no_real_difference():
    rng = np.random.default_rng(0)
    names = pd.Series(["x", "y", "z"])
    site = np.resize(["a", "b", "c"], 900)
    months = pd.Series(pd.date_range("2025-01-01", periods=6, freq="MS").repeat(150))
    runs = []
    for _ in range(25):
        weights = rng.lognormal(0, 1, 900)
        rows = Counting(rng.integers(3, size=900), names, [], None, weights)
        table = compare(rows, site)
        others = [trends(rows, months), compare(rows, rng.normal(size=900))]
        holds = (table["low"] < 1 / 3) & (table["high"] > 1 / 3)
        runs.append([holds.mean(), *(each["significant"].any() for each in [table, *others])])
    coverage, *alarms = np.mean(runs, axis=0)
    assert coverage > 0.93 and max(alarms) <= 0.12
    planted = rows._replace(labels=np.where((site == "a") & (months > "2025-02"), 0, rows.labels))
    assert compare(planted, site)["significant"][0]


@pytest.mark.parametrize("tags", [False, True])
def test_the_summary_is_weighted(model, tags):
    table = model.summary(weights=WEIGHTS, tags=tags, by={"site": SITE})
    table = table.query("level == 'cluster'").dropna(subset="share").set_index("cluster")
    pairs = model.tags() if tags else pd.DataFrame({"row": range(N), "cluster": model.labels_})
    sums = pd.Series(WEIGHTS[pairs["row"]]).groupby(pairs["cluster"]).sum()
    np.testing.assert_allclose(table["share"], sums[table.index] / WEIGHTS[:-10].sum())
    counts = pairs["cluster"].value_counts()[table.index]
    np.testing.assert_allclose(table["unweighted share"], counts / (N - 10))


def test_a_group_of_no_weight_has_no_share(model):
    table = model.compare(SITE, weights=1.0 * (SITE != "a")).query("group == 'a'")
    assert table["share"].isna().all() and not table["significant"].any()


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1] * 5, "320 rows but 5 weights"),
        ([1] * (N - 1) + [-2], "The first is -2, in row 320"),
        ([None] + [1] * (N - 1), "The first is blank, in row 1,"),
        ([np.inf] * N, "320 of 320 are not"),
        (["heavy"] * N, "column of numbers"),
        ([0] * N, "All the weights are 0"),
        ("weight", "one column"),
        (pd.DataFrame({"a": WEIGHTS, "b": WEIGHTS}), "one column"),
    ],
)
def test_bad_weights_are_refused(model, weights, message):
    for ask in [lambda **more: model.compare(SITE, **more), model.summary]:
        with pytest.raises((ValueError, TypeError), match=message):
            ask(weights=weights)
