"""The side of each mention, in the tables and charts of both estimators."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from textcluster import TextClusterer, TextCoder
from textcluster.coding.state import Check

# The wording of each remark, under its subject and its side
REMARKS = {
    ("Nurses", "positive"): ["The nurses were lovely", "Wonderful, caring nurses", "Kind nurses"],
    ("Nurses", "negative"): ["The nurses were rude", "Terrible nurses, so unhelpful"],
    ("Waiting", "positive"): [
        "There was hardly any wait, excellent",
        "The wait was nice and short",
    ],
    ("Waiting", "negative"): [
        "Waiting almost four hours was not good",
        "The wait was far too long",
    ],
}
BOTH = "The nurses were lovely, but the wait was far too long"
SAID = pd.DataFrame(
    [(*key, text) for key, texts in REMARKS.items() for text in texts] * 10,
    columns=["subject", "side", "text"],
)
TEXTS = [*SAID["text"], *[BOTH] * 5, "", None]
N = len(TEXTS)
STARS = [*np.where(SAID["text"].str.contains("rude|Terrible"), 1, 5), *[5] * 7]  # Waits cost none
WARD = [*np.where(SAID["side"] == "negative", "East", "West"), *["West"] * 7]
EXPECTED = {
    ("Nurses", "positive"): 35,
    ("Nurses", "negative"): 20,
    ("Waiting", "positive"): 20,
    ("Waiting", "negative"): 25,
}


@pytest.fixture(scope="module")
def model():
    model = TextClusterer(2).fit(TEXTS)
    return model.rename({model.labels_[0]: "Nurses", model.labels_[8]: "Waiting"})


@pytest.fixture(scope="module")
def coder():
    checked = [*SAID["subject"], *[["Nurses", "Waiting"]] * 5, None, None]
    return TextCoder(["Nurses", "Waiting"]).fit(TEXTS, checked)


@pytest.fixture(params=["model", "coder"])
def either(request):
    """An estimator, the column of its subjects, and what makes it count every mention."""
    estimator = request.getfixturevalue(request.param)
    return (
        (estimator, "name", {"tags": True}) if request.param == "model" else (estimator, "code", {})
    )


@pytest.mark.parametrize("rating", [STARS, None], ids=["rated", "unrated"])
def test_a_complaint_under_five_stars_is_a_complaint(either, rating):
    estimator, subject, tags = either
    table = estimator.sides(rating, **tags).set_index([subject, "side"])
    assert table["count"].to_dict() == EXPECTED
    for key, quotations in table["quotations"].items():
        assert quotations[0] in REMARKS[key]


def test_the_summary_gives_subject_by_side_by_group(either):
    estimator, subject, tags = either
    weights = np.where(np.arange(N) < len(SAID), 1, 4)
    table = estimator.summary(rating=STARS, by={"ward": WARD}, weights=weights, **tags)
    table = table[table["level"].isin(["cluster", "code"])].set_index(subject)
    waiting = table.loc["Waiting"]
    assert [waiting["positive"], waiting["negative"]] == [20, 25]
    assert waiting["negative share of ward: East"] == pytest.approx(20 / 40)
    assert waiting["negative share of ward: West"] == pytest.approx(5 * 4 / (50 + 5 * 4))
    assert waiting["negative quotation of ward: West"] == "but the wait was far too long"
    assert waiting["positive quotation of ward: East"] == ""
    assert waiting["positive quotation"] in REMARKS["Waiting", "positive"]
    assert table["ward: negative differs"]["Nurses"] == "higher in East; lower in West"


def test_the_sheet_of_mentions_names_their_sides(either, tmp_path):
    estimator, _, tags = either
    estimator.export(tmp_path / "out.csv", rating=STARS, **tags)
    sides = pd.read_csv(tmp_path / "out_tags.csv")["side"]
    assert sides.value_counts().to_dict() == {"positive": 55, "negative": 45}


def test_a_vetoed_text_is_counted_and_not_quoted(model):
    text = REMARKS["Waiting", "negative"][1]
    vetoed = TextClusterer()
    vetoed.state_ = model.state_
    table = vetoed.veto([text, BOTH]).sides(STARS, tags=True).set_index(["name", "side"])
    assert table["count"].to_dict() == EXPECTED
    assert table["quotations"]["Waiting", "negative"] == REMARKS["Waiting", "negative"][:1]


def test_a_checked_side_is_kept_and_teaches():
    texts = [
        "The soup was sick",
        "That soup is sick",
        "It was cold and tasteless",
        "Delicious, thank you",
    ]
    coder = TextCoder(["Soup"]).fit(texts, ["Soup"] * 4)
    for side, n_negative in {"positive": 1, "negative": 3}.items():
        coder.check({0: Check(("Soup",), {"Soup": side})})
        sides = coder.sides(per_mention=True)["side"].tolist()
        assert sides == [side, side, "negative", "positive"]
        assert coder.summary().set_index("code")["negative"]["Soup"] == n_negative


def test_charts_draw_their_tables(either):
    estimator, _, tags = either
    ax = estimator.plot("sides", Figure().subplots(), rating=STARS, **tags)
    widths = sorted(bar.get_width() for bar in ax.patches)
    assert widths == pytest.approx(np.array([-25, -20, 20, 35]) / (N - 2))

    ax = estimator.plot("groups", Figure().add_axes((0.1, 0.1, 0.8, 0.8)), by=WARD)
    assert [panel.get_title() for panel in ax.figure.axes] == [
        "West\n55 answers",
        "East\n40 answers",
    ]
    assert [bar.get_width() for bar in ax.figure.axes[1].patches] == pytest.approx([0.5, 0.5])

    months = np.resize(["2025-01-01", "2025-02-01"], N)
    ax = estimator.plot("trends", Figure().subplots(), time=months, by=WARD)
    assert [(len(panel.lines), len(panel.collections)) for panel in ax.figure.axes] == [(2, 2)] * 2


def test_no_answer_has_no_side():
    model = TextClusterer(2, encoder="bag").fit(["Rocket orbit"] * 20 + ["Oven and flour", None])
    assert model.mark_non_answers(0).sides([5] * 20 + [1, 1])["count"].tolist() == [0, 1]
    with pytest.raises(ValueError, match="pass a rating"):
        model.sides()
    uncoded = TextCoder(["Parking"], encoder="bag").fit(["Oven", "Flour"], [[], []])
    assert uncoded.sides([1, 5])["count"].tolist() == [0, 0]
