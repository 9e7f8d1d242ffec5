"""Sides, means, groups and headings, against counts that are made without the package."""

import json
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from tests.browsers import Page, chromium
from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.findings.trends import find_ratings
from textcluster.text.samples import make_texts

POSTS = make_texts((150, 90, 60), n_sentences=1)["text"].tolist()
N = len(POSTS)
BOTH = "Roast the garlic in butter, but launch the rocket into orbit"
# Each text's opinion follows its mark, from 1 to 7
MARKS = np.resize(np.arange(1, 8), N)
OPINIONS = ["awful and rude", "awful", "poor", "so so", "good", "great", "great and friendly"]


def reviews(marks):
    return [f"{text} It was {OPINIONS[mark - 1]}." for text, mark in zip(POSTS, marks, strict=True)]


def column(steps):
    return pd.Series(np.resize(np.array(steps, object), N))


@pytest.fixture(scope="module")
def model():
    return TextClusterer(3, encoder="bag").fit(POSTS)


@pytest.fixture(scope="module")
def tagged():
    return TextClusterer(3, encoder="bag").fit([*POSTS, *[BOTH] * 40, *["n/a"] * 20])


def sides(model, rating, **options):
    counts = model.sides(rating, **options).groupby("side")["count"].sum()
    return counts["positive"], counts["negative"]


@pytest.mark.parametrize(
    ("good", "neither", "bad"),
    [
        (["Good", "Very good", "Excellent"], [], []),
        ([], [], ["Poor", "very poor"]),
        (["Satisfied"], ["Neutral", "Don\u2019t know"], ["Very unsatisfied", "Not satisfied"]),
        (["Somewhat agree"], ["Neither agree nor disagree"], ["Somewhat disagree"]),
        (["1 - Very good", "2 - Good"], ["6 - Don't know"], ["5 - Very poor"]),
        ([4, 5], [], []),
        ([4, 5], [3, 99, -1, None], [1, 2]),
        (["4 stars", "5 stars"], ["3 stars"], ["2 stars"]),
        ([], ["5/10"], ["3/10", "4/10"]),
        ([6, 7], [4, 5], [1, 2, 3]),
        ([7, 8, 9, 10], [5, 6], [0, 1, 2, 3, 4]),
        ([7, 8, 9, 10], [5, 6], [1, 2, 3, 4]),
        ([7, 8, 9, 10], [6], []),
        ([1, 2], [0], [-2, -1]),
        ([70, 99], [50], [5, 40]),
    ],
)
def test_a_side_comes_from_what_the_step_means(model, good, neither, bad):
    rating = column([*good, *neither, *bad])
    assert sides(model, rating) == (rating.isin(good).sum(), rating.isin(bad).sum())


@pytest.mark.parametrize(
    ("steps", "scale", "good", "bad"),
    [
        ([1, 2, 3], "1..3", [3], [1]),
        ([1, 2, 3, 4, 5, 9], "1..5", [4, 5], [1, 2]),
        ([*[1, 2, 3, 4, 5, 7] * 9, 6], "1..5", [4, 5], [1, 2]),
        ([1, 2, 3, 4, 5, 6], "1-5", [4, 5], [1, 2]),
        ([0, 1, 2, 3, 4, 5], "0..5", [4, 5], [0, 1, 2]),
        ([1, 2, 3, 4, 5, 85], "1..5", [4, 5], [1, 2]),
        (
            ["Good", "Meh", "Poor", "Grim"],
            "Grim, Poor, Meh, Good, Great",
            ["Good"],
            ["Poor", "Grim"],
        ),
    ],
)
def test_ratings_with_two_readings_need_their_scale(model, steps, scale, good, bad):
    rating = column(steps)
    with pytest.raises(ValueError, match="rating_scale="):
        model.sides(rating)
    expected = (rating.isin(good).sum(), rating.isin(bad).sum())
    assert sides(model, rating, rating_scale=scale) == expected


def test_the_low_end_of_numbered_words_is_the_low_number(model):
    rating = column(["1 - Very good", "2 - Good", "5 - Very poor"])
    assert sides(model, rating, best_rating="low") == (200, 100)


def test_the_texts_tell_codes_from_a_scale_of_seven(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = "fit in.csv --encoder bag --clusters 3 --by rating --quiet".split()

    def summary():
        table = pd.read_csv("result/clustered_summary.csv").query("level == 'cluster'")
        return table.set_index("cluster").sort_index()

    seven = find_ratings({}, 8 - MARKS, reviews(MARKS))[""]
    assert ((seven.sides() == 1) == (MARKS >= 6)).all()

    felt = np.array([7, 6, 4, 2, 1, 6, 6])[MARKS - 1]  # 1 is best, and 6 and 7 are codes
    pd.DataFrame({"text": reviews(felt), "rating": MARKS}).to_csv("in.csv", index=False)
    with monkeypatch.context() as patch:
        patch.setattr(TextClusterer, "fit", None)
        assert main(command) == 1
    assert "--rating-scale: 1..5 leaves 6 and 7 out" in capsys.readouterr().err
    assert main([*command, "--rating-scale", "1..5"]) == 0
    assert summary()["negative"].sum() == np.isin(MARKS, [4, 5]).sum()
    rated = pd.read_csv("result/clustered.csv").query("rating <= 5")
    np.testing.assert_allclose(
        summary()["rating: mean"], rated.groupby("cluster")["rating"].mean(), atol=1e-3
    )
    assert main("edit result --rename 0=Ours --rating-scale 1..7 --quiet".split()) == 0
    assert summary()[["positive", "negative"]].sum().sum() > len(rated) * 0.9


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("rating", [1, 2, 4, 5, 5, 3, 99], [1, 2, 4, 5, 5, 3, np.nan]),
        ("age", [20, 99, "Don't know"], [20, 99, np.nan]),
        ("operating hours", [1, 2, 3, 4, 5, 9, 99], [1, 2, 3, 4, 5, 9, 99]),
        ("price", ["1.200", "950"], [1200, 950]),
        ("price", ["1,200", "950"], [1200, 950]),
        ("price", ["1.200,5", "950"], [1200.5, 950]),
        ("seconds", ["1.200", "0.950"], [1.2, 0.95]),
    ],
)
def test_means(model, name, written, meant):
    expected = column(meant).astype(float).groupby(model.labels_).mean()
    table = model.summary(by={name: column(written)}).query("level == 'cluster'")
    np.testing.assert_allclose(table.sort_values("cluster")[f"{name}: mean"], expected)
    if not isinstance(written[0], str):
        np.testing.assert_allclose(model.compare(column(written).rename(name))["mean"], expected)


def test_a_number_with_two_readings_is_refused_unless_it_has_a_type(model):
    with pytest.raises(ValueError, match="decimals or thousands"):
        model.summary(by={"price": column(["1.125", "950"])})
    assert "price: mean" in model.summary(by={"price": column([1.125, 950]).astype(float)})


def test_capitals_and_spaces_make_no_new_group(model):
    table = model.compare(column(["north", "North", "North ", "Far  south", "Far south", "NORTH"]))
    assert dict(zip(table["group"], table["total"], strict=True)) == {
        "North": 200,
        "Far  south": 100,
    }


def test_with_tags_a_row_counts_mentions_throughout(tagged):
    half = np.resize(["a", "b"], len(tagged.labels_))
    table = tagged.summary(by={"half": half}, tags=True).dropna(subset="share")
    np.testing.assert_allclose(table["share"], table["mentions"] / (N + 40))
    np.testing.assert_allclose(table["share"], table.filter(like="share of half").mean(axis=1))
    np.testing.assert_allclose(table["share as main subject"], table["count"] / (N + 40))
    same = tagged.summary(new=[*POSTS, *[BOTH] * 40], tags=True).dropna(subset="share")
    np.testing.assert_allclose(same["share as main subject at the fit"], same["count"] / (N + 40))


@pytest.mark.parametrize(
    ("period", "last"),
    [("week", "2026-06-22 to 2026-06-28"), ("quarter", "2026 Q2"), ("year", "2026")],
)
def test_a_heading_covers_its_whole_period(model, tmp_path, period, last):
    days = column(pd.date_range("2026-03-02", "2026-06-28").astype(str))
    path = model.report(tmp_path / "report.html", time=days, period=period)
    page = lxml.html.fromstring(Path(path).read_bytes())
    assert json.loads(page.get_element_by_id("data").text)["figures"][0]["heads"][-1] == last


def test_the_page_heads_its_figures_truly(tagged, tmp_path):
    n = len(tagged.labels_)
    days = np.resize(pd.date_range("2026-06-01", "2026-06-28"), n)
    asked = {"by": {"half": np.resize(["a", "b"], n)}, "time": days, "period": "week", "tags": True}
    with chromium(tmp_path) as browser:
        page = Page(browser, tmp_path)
        page.open(tagged.report(tmp_path / "report.html", **asked))
        page.click("#figures summary")
        page.wait(lambda: page.all("#figures details th"))
        heads = page.texts("#figures thead th")
        lead = page.text("#figures")
        totals = page.texts("#figures section:last-child tbody td:first-of-type small")
    assert any(head.startswith("2026-06-22 to 2026-06-28") for head in heads)
    assert "The two figures are for the time before 2026-06-15" in lead
    assert sum(int(total.split()[0]) for total in totals) == N + 2 * 40


def test_the_number_beside_a_bar_is_its_share(model):
    ax = model.plot("sizes", Figure().subplots())
    shares = [f"{size / N:.1%}" for size in np.bincount(model.labels_)]
    assert [text.get_text() for text in ax.texts] == shares
