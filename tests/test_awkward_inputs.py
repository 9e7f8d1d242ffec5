"""Inputs that break other tools, each with its right result."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from textcluster import TextClusterer, evaluate
from textcluster.text.samples import make_texts

POSTS = make_texts((200, 200, 200))
TEXTS = POSTS["text"].tolist()


def fit(texts, k=3, **settings):
    return TextClusterer(k, encoder="bag", **settings).fit(texts)


@pytest.fixture(scope="module")
def model():
    return fit(TEXTS)


@pytest.mark.parametrize(("n", "k"), [(5, "auto"), (5, 2), (5, 5), (1, "auto"), (1, 1)])
def test_very_few_texts(n, k):
    texts = ["lost card", "card stolen", "high fee", "fee refund", "hello"][:n]
    model = fit(texts, k)
    assert sorted(set(model.labels_)) == list(range(model.n_clusters_))
    assert k in ("auto", model.n_clusters_)
    assert model.predict(texts).tolist() == model.labels_.tolist()
    assert model.describe()["size"].sum() == n


@pytest.mark.parametrize(
    ("texts", "message"),
    [(["a", "b"] * 10, "3 clusters from 2 distinct"), ([], "0 of 0"), ([None, " "], "0 of 2")],
)
def test_too_few_texts(texts, message):
    with pytest.raises(ValueError, match=message):
        fit(texts)


def test_copies_of_one_text():
    assert fit(["Where is my card?"] * 51, "auto").labels_.tolist() == [0] * 51


def test_one_text_floods_the_rest(model):
    labels = fit(TEXTS + [TEXTS[0]] * 5000).labels_
    assert set(labels[600:]) == {labels[0]}
    assert adjusted_rand_score(model.labels_, labels[:600]) == 1


def test_gaps_are_kept_and_counted(model, capsys):
    gaps = [None, np.nan, pd.NA, "", " \n"]
    gapped = fit(gaps + TEXTS, verbose=True)
    assert gapped.labels_.tolist() == [-1] * 5 + model.labels_.tolist()
    assert gapped.confidence_[:5].tolist() == [0] * 5
    assert "no text (label -1): 5" in gapped._repr_html_()
    assert model.predict(gaps).tolist() == [-1] * 5


def test_numbers_are_text():
    labels = fit([*TEXTS, 404, "404", 404.0, 2.5]).labels_[-4:]
    assert labels.min() >= 0
    assert len(set(labels[:3])) == 1


@pytest.mark.parametrize(
    "wrap", [np.array, iter, lambda texts: pd.Series(texts, index=np.arange(1200, 0, -2))]
)
def test_rows_are_read_by_position(model, wrap):
    assert fit(wrap(TEXTS)).labels_.tolist() == model.labels_.tolist()


@pytest.mark.parametrize(
    ("texts", "advice"),
    [("a text", "in a list"), ({"a": "b"}, "values"), ({"a"}, "sorted"), (POSTS, "'text'")],
)
def test_wrong_containers(model, texts, advice):
    for call in (fit, model.predict):
        with pytest.raises(TypeError, match=advice):
            call(texts)


def test_texts_that_say_nothing(model):
    assert model.predict(["zzyzx qwfp", "?!"]).min() >= 0
    assert model.predict_proba(["zzyzx qwfp", "?!"]).max() < 0.5
    mixed = fit([*TEXTS, "???", "it is the", "..."])
    assert mixed.labels_.min() >= 0
    assert mixed.confidence_[-3:].max() < min(0.7, np.median(mixed.confidence_))


@pytest.mark.parametrize("texts", [["the", "it is", "of the", "and so"], ["?", "!!", "...", "-"]])
def test_names_are_never_blank(texts):
    names = fit(texts, 2).describe()["name"]
    assert names.str.strip().str.len().min() > 0
    assert names.is_unique


def test_a_subject_that_comes_late():
    posts = make_texts((40, 40, 40), n_sentences=12)
    openings = make_texts((120,), n_sentences=80, topical=0, seed=1)["text"]
    assert openings.str.split().str.len().min() > 600
    assert evaluate(posts["label"], fit(openings + " " + posts["text"]).labels_)["accuracy"] > 0.95


def test_examples_are_distinct_members():
    texts = TEXTS[:400] + TEXTS[400:430] + [TEXTS[400]] * 50
    model = fit(texts)
    for row in model.describe().itertuples():
        assert len(set(row.examples)) == len(row.examples) > 1
        assert {model.labels_[texts.index(text)] for text in row.examples} == {row.cluster}


def test_limits():
    with pytest.raises(ValueError, match="10,000,000"):
        fit([*TEXTS, "a" * 10_000_001])
    with pytest.raises(ValueError, match="10,000"):
        fit(TEXTS, 10_001)
