"""What TextClusterer promises, for every encoder."""

import os
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from textcluster import TextClusterer, evaluate
from textcluster.embed import cache as embedding_cache
from textcluster.text.samples import make_texts

POSTS = make_texts((50, 40, 30), n_sentences=2, topical=0.35)
TEXTS = [*POSTS["text"], POSTS["text"][0], None, "?!"]
SETTINGS = {
    "auto": {},
    "bag": {"encoder": "bag"},
    "pretrained alone": {"n_clusters": 9, "encoder": "all-MiniLM-L6-v2", "bag_weight": 0},
    "bilstm": {"n_clusters": 3, "encoder": "bilstm"},
    "cnn": {"encoder": "cnn"},
}


@pytest.fixture(scope="module", params=SETTINGS)
def model(request):
    return TextClusterer(**SETTINGS[request.param]).fit(TEXTS)


def test_one_rule_of_assignment(model, tmp_path):
    model.save(tmp_path)
    loaded = TextClusterer.load(tmp_path)
    labels = model.labels_.tolist()
    assert model.predict(TEXTS).tolist() == loaded.predict(TEXTS).tolist() == labels
    assert [loaded.predict([text])[0] for text in TEXTS] == loaded.labels_.tolist() == labels
    chosen = model.clusters_[model.predict_proba(TEXTS[:121]).argmax(axis=1)]
    assert chosen.tolist() == labels[:121]
    assert labels[0] == labels[120]
    assert model.describe()["size"].is_monotonic_decreasing
    assert loaded.get_params() == model.get_params()
    pd.testing.assert_frame_equal(loaded.describe(), model.describe())
    assert model.predict([]).shape == (0,)
    assert model.predict_proba([None]).shape == (1, model.n_clusters_)


def test_order_and_global_random_state(model):
    def states():
        legacy = np.random.get_state()  # noqa: NPY002
        return random.getstate(), legacy[1].tolist(), legacy[2], torch.get_rng_state().tolist()

    order = np.random.default_rng(1).permutation(len(TEXTS))
    before = states()
    shuffled = clone(model).fit([TEXTS[i] for i in order])
    assert shuffled.labels_.tolist() == model.labels_[order].tolist()
    assert states() == before


def test_a_new_process_gives_the_same_labels():
    code = (
        "from textcluster import TextClusterer; "
        "from textcluster.text.samples import make_texts;"
        "print(TextClusterer(7, encoder='bag').fit_predict(make_texts()['text']).tolist())"
    )
    there = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    here = TextClusterer(7, encoder="bag").fit_predict(make_texts()["text"])
    assert there.strip() == str(here.tolist())


def test_scikit_learn():
    model = TextClusterer(3, encoder="bag")
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)
    column = FunctionTransformer(lambda table: table["text"])
    last = make_pipeline(column, model).fit(POSTS, POSTS["label"])
    assert last.predict(POSTS).tolist() == clone(model).fit_predict(POSTS["text"]).tolist()
    middle = make_pipeline(column, clone(model), LogisticRegression())
    assert middle.fit(POSTS, POSTS["label"]).score(POSTS, POSTS["label"]) > 0.9


def test_own_embeddings():
    truth = np.arange(120) % 4
    vectors = np.eye(16)[truth] + np.random.default_rng(0).normal(0, 0.1, (120, 16))
    model = TextClusterer().fit(["same words"] * 120, embeddings=vectors)
    assert evaluate(truth, model.labels_)["accuracy"] == 1
    assert model.predict(["other"] * 120, embeddings=vectors).tolist() == model.labels_.tolist()
    with pytest.raises(ValueError, match="embeddings of 16 numbers"):
        model.predict(["same words"])


@pytest.mark.parametrize(
    "sizes", [(300,), (25, 25), (50, 40), (90, 60, 30), (100, 100), (400, 30, 30, 30), (50,) * 6]
)
def test_the_number_of_topics_is_found(sizes):
    texts = make_texts(sizes)["text"]
    assert TextClusterer(encoder="bag").fit(texts).describe()["size"].tolist() == list(sizes)


@pytest.mark.parametrize("pairs", ["document", "paragraph", "stream", "subsequence"])
def test_each_pair_rule_finds_the_topics(pairs):
    posts = make_texts((80, 80, 80))
    labels = TextClusterer(3, encoder="bag", pairs=pairs).fit_predict(posts["text"])
    assert evaluate(posts["label"], labels)["accuracy"] > 0.95


def test_too_few_distinct_vectors_warn():
    with pytest.warns(UserWarning, match="only 2 of the 3"):
        model = TextClusterer(3, encoder="bag").fit(["lost card", "Lost card!", "high fee"])
    assert model.labels_.tolist() == [0, 0, 1]


def test_a_pretrained_model_knows_more_words():
    model = TextClusterer(3).fit(TEXTS)
    known, gibberish = model.assign(["An astronaut aboard the spacecraft", "zzyzxq"])["confidence"]
    assert gibberish < 0.4 < 0.6 < known


def test_a_missing_encoder_names_the_way_out(tmp_path):
    with pytest.raises(OSError, match='encoder="bag"'):
        TextClusterer(encoder=tmp_path).fit(TEXTS)


def test_the_cache_changes_nothing_and_spares_the_encoder(tmp_path, monkeypatch):
    texts = [*make_texts((120, 120), n_sentences=1)["text"], *["n/a"] * 5]
    cold = TextClusterer(3).fit(texts)
    monkeypatch.setenv("TEXTCLUSTER_CACHE", str(tmp_path))
    monkeypatch.setenv("TEXTCLUSTER_CACHE_MB", "10")
    TextClusterer(2).fit(texts)
    read = set()
    real = embedding_cache.embed

    def counting(model, texts, **options):
        read.update(texts)
        return real(model, texts, **options)

    monkeypatch.setattr(embedding_cache, "embed", counting)
    warm = TextClusterer(3).fit(texts)
    assert np.array_equal(warm.confidence_, cold.confidence_)
    assert np.array_equal(warm.predict(texts[::-1]), cold.labels_[::-1])
    assert len(read.intersection(texts)) < 10  # A few near-ties are read again, each alone
