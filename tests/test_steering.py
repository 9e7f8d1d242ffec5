"""Edits, seeds, new fits and trends, through the estimator and the command line."""

import datetime
import json
from copy import copy
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from textcluster import TextClusterer, load_corpus
from textcluster.cli import main
from textcluster.model.state import FittedWithTexts
from textcluster.text.samples import make_texts

POSTS = make_texts((60, 50, 40, 30, 20), n_sentences=3)
TEXTS = [*POSTS["text"], None, POSTS["text"][0], "zzyzx", "it is the"]
UNSEEN = make_texts((15,) * 6, n_sentences=1, topical=0.3, seed=1)["text"]  # Many near a border


@pytest.fixture(scope="module")
def models():
    bag = TextClusterer(5, encoder="bag").fit(TEXTS)
    return {
        "bag": bag,
        "seeded": TextClusterer(5, encoder="bag", seeds={"Sky": ["orbit comet"]}).fit(TEXTS),
        "network": TextClusterer(5, encoder="cnn").fit(TEXTS),
        "continued": TextClusterer(encoder="bag").fit(
            TEXTS, start_from=TextClusterer(6, encoder="bag").fit(make_texts((30,) * 6)["text"])
        ),
    }


def names_of(model):
    return model.describe().set_index("cluster")["name"].to_dict()


def check_agreement(model):
    table = model.describe()
    labels = model.labels_
    filled = model.labels_ >= 0
    probabilities = model.predict_proba(TEXTS)
    assert model.predict(TEXTS).tolist() == labels.tolist()
    assert model.clusters_[probabilities.argmax(axis=1)][filled].tolist() == labels[filled].tolist()
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert table["cluster"].tolist() == model.clusters_.tolist() == sorted(model.clusters_)
    assert table["size"].tolist() == [(labels == i).sum() for i in model.clusters_]
    assert table["size"].sum() == len(TEXTS) - 1
    assert table["name"].is_unique
    for row in table[table["size"] > 0].itertuples():
        own = {labels[TEXTS.index(text)] for text in row.examples if text in TEXTS}
        assert own == {row.cluster}
    assert len(model.hierarchy()) == model.n_clusters_ - 1
    confidence = model.state_.confidence[filled]
    unknown = np.isnan(confidence).all() and not isinstance(model.state_, FittedWithTexts)
    assert unknown or np.allclose(confidence, probabilities.max(axis=1)[filled], atol=1e-4)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["bag", "seeded", "network", "continued"])
def test_random_edits_keep_everything_in_agreement(models, kind, seed, tmp_path):
    model = copy(models[kind])
    rng = np.random.default_rng([seed, len(kind)])
    used = set(model.clusters_)
    for step, action in enumerate(rng.permutation(["merge", "split", "rename", "reload"] * 3)):
        before = copy(model)
        touched = []
        if action == "merge" and model.n_clusters_ > 1:
            touched = rng.permutation(model.clusters_)[: rng.integers(2, 4)]
            assert model.merge(touched) is model
            assert model.n_clusters_ == before.n_clusters_ - len(touched) + 1
        elif action == "split":
            touched = [rng.choice(model.describe().query("size > 9")["cluster"])]
            n = rng.integers(2, 4)
            model.split(touched[0], n, None if isinstance(model.state_, FittedWithTexts) else TEXTS)
            assert len(set(model.clusters_) - used) == n - 1
        elif action == "rename":
            touched = [rng.choice(model.clusters_)]
            assert names_of(model.rename({touched[0]: f"<{step}>"}))[touched[0]] == f"<{step}>"
        elif action == "reload":
            model.save(tmp_path / "model")
            model = TextClusterer.load(tmp_path / "model")
            pd.testing.assert_frame_equal(model.describe(), before.describe())
            pd.testing.assert_frame_equal(model.hierarchy(), before.hierarchy())
            assert model.novelty(UNSEEN).tolist() == before.novelty(UNSEEN).tolist()
        used |= set(model.clusters_)
        check_agreement(model)
        pairs = (before.labels_, model.labels_), (before.predict(UNSEEN), model.predict(UNSEEN))
        for cluster in set(before.clusters_) - set(touched):
            assert names_of(model)[cluster] == names_of(before)[cluster]
            assert all(np.array_equal(old == cluster, new == cluster) for old, new in pairs)
    page = lxml.html.fromstring(model.report(tmp_path / "report.html", TEXTS).read_bytes())
    data = json.loads(page.get_element_by_id("data").text)
    assert {c["id"]: c["name"] for c in data["clusters"]} == names_of(model)
    assert [c["size"] for c in data["clusters"]] == model.describe()["size"].tolist()
    shown = [data["labels"][text] for text in data["rowTexts"]]
    assert shown == [model.labels_[row - 1] for row in data["rowNumbers"]]


@pytest.mark.parametrize("seed", range(3))
def test_random_corrections_hold_at_both_levels(models, seed, tmp_path):
    model = copy(models["bag"])
    rng = np.random.default_rng(seed)
    moved = {}
    for action in rng.permutation(["move", "follow", "dissolve", "theme", "silence", "reload"] * 2):
        cluster = int(rng.choice(model.clusters_))
        before = model.labels_
        if action in ("move", "follow"):
            row = int(rng.integers(1, len(POSTS)))
            model.move([row], cluster, TEXTS, follow=action == "follow")
            assert set(np.flatnonzero(model.labels_ != before)) - {row} == set(model.followed_)
            moved[row] = cluster
        elif action == "dissolve" and cluster not in moved.values():
            model.dissolve(cluster, TEXTS)
            assert np.array_equal(model.labels_ != before, before == cluster)
        elif action == "theme":
            model.set_theme(cluster, str(rng.choice(["A", "B"])))
        elif action == "silence" and not model.describe()["non_answer"].any():
            model.mark_non_answers(cluster)
        elif action == "reload":
            model.save(tmp_path / "model")
            model = TextClusterer.load(tmp_path / "model")
        check_agreement(model)
        assert {row: model.labels_[row] for row in moved} == moved
        themes = model.describe(themes=True).set_index("theme")["size"]
        assert (
            themes[themes > 0].to_dict()
            == pd.Series(model.themes_).value_counts().drop(-1).to_dict()
        )
    page = lxml.html.fromstring(model.report(tmp_path / "report.html", TEXTS).read_bytes())
    clusters = json.loads(page.get_element_by_id("data").text)["clusters"]
    shown = [[cluster[key] for key in ("id", "name", "size", "theme")] for cluster in clusters]
    assert shown == model.describe()[["cluster", "name", "size", "theme"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda m: m.merge([0]), "two or more"),
        (lambda m: m.merge([0, 0]), "two or more"),
        (lambda m: m.merge(1), "two or more"),
        (lambda m: m.merge([0, -1]), "no cluster -1"),
        (lambda m: m.merge([0, "1"]), "no cluster '1'"),
        (lambda m: m.split(9), "no cluster 9"),
        (lambda m: m.split(0, 1), "two or more"),
        (lambda m: m.split(0, 500), "Cannot make 500"),
        (lambda m: m.split(0, texts=TEXTS[::-1]), "same order"),
        (lambda m: m.rename({0: " "}), "must be some text"),
        (lambda m: m.rename(lambda keywords, examples: None), "must be some text"),
        (lambda m: m.trends(by=["a"]), "204 rows but 1 group"),
        (lambda m: m.trends(by=TEXTS, labels=[7] * 204), "no cluster 7"),
        (lambda m: m.fit(TEXTS, known=["a"]), "204 texts but 1 known"),
        (lambda m: TextClusterer(2).fit(TEXTS, start_from=m), "at least 5"),
    ],
)
def test_a_refusal_changes_nothing(models, edit, message):
    model = copy(models["bag"])
    with pytest.raises(ValueError, match=message):
        edit(model)
    assert model.state_ is models["bag"].state_


def test_seeds_survive_cloning_saving_and_reordering(models, tmp_path):
    model = models["seeded"]
    assert clone(model).fit(TEXTS[::-1]).labels_[::-1].tolist() == model.labels_.tolist()
    model.save(tmp_path)
    assert TextClusterer.load(tmp_path).seeds == {"Sky": ["orbit comet"]}
    assert model.assign(["a lunar probe"])["cluster_name"].tolist() == ["Sky"]


def test_known_labels_with_own_embeddings():
    codes = POSTS["label"].factorize()[0]
    embeddings = np.eye(5)[codes] + np.random.default_rng(0).normal(0, 0.1, (len(codes), 5))
    known = np.where(POSTS.groupby("label").cumcount() < 2, codes + 10, -1)
    model = TextClusterer(5).fit(POSTS["text"], embeddings=embeddings, known=known)
    found = model.assign(POSTS["text"], embeddings=embeddings)["cluster_name"]
    assert found.tolist() == [str(code + 10) for code in codes]
    with pytest.raises(ValueError, match="your own embeddings"):
        TextClusterer(5, seeds={"Sky": ["orbit"]}).fit(POSTS["text"], embeddings=embeddings)


def test_a_new_fit_keeps_edits_and_reuses_no_id(models, tmp_path):
    copy(models["bag"]).merge([3, 4]).rename({3: "Both"}).save(tmp_path)
    old = TextClusterer.load(tmp_path)
    later = make_texts((40,) * 6, n_sentences=3, seed=3)
    model = TextClusterer(encoder="bag").fit(later["text"], start_from=old)
    assert names_of(model).items() > names_of(old).items()
    found = later.assign(cluster=model.labels_).groupby("label", sort=False)["cluster"]
    assert found.agg(lambda labels: labels.mode()[0]).tolist() == [0, 1, 2, 3, 3, 5]


def test_a_small_new_subject_gets_a_cluster_and_old_rows_keep_theirs():
    bank = load_corpus("banking77").sample(frac=1, random_state=0)
    usual = ["change_pin", "exchange_rate", "verify_my_identity", "card_arrival", "request_refund"]
    texts = bank["text"][bank["label"].isin(usual)].tolist()
    unseen = bank["text"][bank["label"] == "age_limit"][:25].tolist()
    old = TextClusterer(9).fit(texts[:300])  # Its borders cut through subjects, so they are frail
    later = TextClusterer().fit(texts[:500] + unseen, start_from=old)
    assert later.labels_[:300].tolist() == old.labels_.tolist()
    assert later.n_clusters_ == 10
    assert (later.labels_[500:] == 9).sum() > 20 > 5 * (later.labels_[:500] == 9).sum()


def test_a_subject_that_has_only_grown_is_not_new(models):
    later = make_texts((10, 10, 10, 10, 200), n_sentences=3, seed=4)["text"]
    assert TextClusterer(encoder="bag").fit(later, start_from=models["bag"]).n_clusters_ == 5


def test_the_kinds_of_non_answers_keep_their_clusters():
    silent = ["n/a", "Nothing", "No idea"]
    texts = [*POSTS["text"], *silent * 20]
    old = TextClusterer(encoder="bag", seeds={"All is well": ["nothing"]}).fit(texts)
    assert old.assign(silent)["cluster_name"].tolist() == ["No answer", "All is well", "Don't know"]
    old.merge(old.predict(silent[1:]))
    later = make_texts((30,) * 5, n_sentences=3, seed=5)["text"]
    model = TextClusterer(encoder="bag").fit([*later, *silent * 9], start_from=old)
    others = ["no comment", "none", "dunno"]
    assert model.predict(others).tolist() == old.predict(silent).tolist()
    assert model.describe()["non_answer"].tolist() == old.describe()["non_answer"].tolist()


@pytest.mark.parametrize(
    "dates",
    [
        ["2025-03-04", "2025-04-25 10:30"],
        ["2025-03-04T10:00:00+01:00", "2025-04-25T10:00:00+02:00"],
        ["04.03.2025", "25.04.2025"],
        ["3/4/2025 9:05", "4/25/2025 17:30"],
        ["4 March 2025", "25 April 2025"],
        ["2025/03/04", "2025/04/05"],
        [20250304, 20250425],
        [datetime.date(2025, 3, 4), datetime.datetime(2025, 4, 5, 9)],
        np.array(["2025-03-04", "2025-04-05"], "datetime64[ns]"),
        pd.period_range("2025-03", periods=2, freq="M"),
    ],
)
def test_forms_of_dates(models, dates):
    table = models["bag"].trends(dates, period="month", labels=[0, 1]).query("count > 0")
    assert table["time"].astype(str).tolist() == ["2025-03-01", "2025-04-01"]


def test_trends_and_novelty_on_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    days = np.where(POSTS["label"] == "space", "01/03/2025", "01/02/2025")
    POSTS.assign(day=days, desk="<img src=x>").to_csv("posts.csv", index=False)
    fit = [
        "fit",
        "posts.csv",
        "--encoder",
        "bag",
        "--clusters",
        "5",
        "--time",
        "day",
        "--by",
        "desk",
    ]
    assert main(fit) == 1
    assert "ambiguous" in capsys.readouterr().err
    assert not Path("result").exists()
    assert main([*fit, "--date-format", "%d/%m/%Y", "--period", "month"]) == 0
    page = lxml.html.fromstring(Path("result/report.html").read_bytes())
    by_time, by_desk = json.loads(page.get_element_by_id("data").text)["figures"]
    assert (by_time["heads"], by_time["totals"]) == (["2025-02", "2025-03"], [150, 50])
    assert (by_desk["column"], by_desk["heads"]) == ("desk", ["<img src=x>"])
    sizes = pd.read_csv("result/clustered.csv")["cluster"].value_counts().sort_index()
    assert [series["count"][0] for series in by_desk["series"]] == sizes.tolist()

    assert main(["predict", "result", "posts.csv", "--novelty", "--out", "new.csv"]) == 0
    expected = TextClusterer.load("result/model").novelty(POSTS["text"])
    assert np.allclose(pd.read_csv("new.csv")["novelty"], expected, atol=1e-3)


def test_texts_that_read_alike_cannot_be_split():
    model = TextClusterer(2, encoder="bag").fit(["lost card", "card lost", "high fee"])
    with pytest.raises(ValueError, match="only 1 group"):
        model.split(0)


def test_a_split_keeps_a_text_whose_scores_are_tied(models):
    model = copy(models["network"])
    [cluster] = model.predict(["Zzyzx"])
    assert np.ptp(model.predict_proba(["Zzyzx"])) < 1e-6
    for n in (2, 3):
        before = set(model.clusters_)
        model.split(cluster, n)
        parts = {cluster} | set(model.clusters_) - before
        [cluster] = model.predict(["Zzyzx"])
        assert cluster in parts
