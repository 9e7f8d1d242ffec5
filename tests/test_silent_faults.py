"""Calls that could give a wrong result with no sign of it, and scikit-learn's conventions."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score
from sklearn.model_selection import GridSearchCV, KFold

from textcluster import OPTICSKXi, TextClusterer, load_corpus
from textcluster.neural.siamese import contrastive_loss
from textcluster.partition import grouping
from textcluster.text.samples import make_texts

POSTS = make_texts((30, 30, 30)).assign(rating=[1, 5] * 45, day=["2025-01-01", "2025-01-02"] * 45)
SORTED = POSTS.sort_values("rating")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    TextClusterer(4, encoder="bag").fit(POSTS["text"]).save(folder)
    return folder


@pytest.mark.parametrize(
    "call",
    [
        lambda m, t: m.trends(by=t["label"]),
        lambda m, t: m.trends(t["day"]),
        lambda m, t: m.trends(POSTS["day"], within=t["label"]),
        lambda m, t: m.compare(t["label"]),
        lambda m, t: m.compare(t["label"], labels=m.assign(POSTS["text"])["cluster"]),
        lambda m, t: m.sides(t["rating"], POSTS["text"]),
        lambda m, t: m.summary(by={"label": t["label"]}),
        lambda m, t: m.summary(by=t[["label"]], new=POSTS["text"]),
        lambda m, t: m.report("report.html", POSTS["text"], columns=t[["label"]]),
        lambda m, t: m.export("rows.csv", t),
        lambda m, t: m.fit(POSTS["text"], known=t["label"]),
        lambda m, t: m.fit(POSTS["text"], ignore=t["rating"]),
        lambda m, t: m.recut(2, POSTS["text"]).compare(t["label"]),
    ],
)
def test_a_sorted_column_is_refused(saved, call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="in another order"):
        call(TextClusterer.load(saved), SORTED)
    assert call(TextClusterer.load(saved), SORTED.loc[POSTS.index]) is not None


def test_confidence_after_a_merge_is_right_or_unknown(saved):
    model = TextClusterer.load(saved).merge([0, 1, 2])
    with pytest.warns(UserWarning, match="unknown"):
        assert np.isnan(model.confidence_).all()
    expected = model.assign(POSTS["text"])["confidence"]
    whole = TextClusterer.load(saved).merge([0, 1, 2], POSTS["text"])
    np.testing.assert_allclose(whole.confidence_, expected)
    assert model.summary()["count"].tolist() == whole.summary()["count"].tolist()


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_sorted_rows_have_no_say(metric):
    points = make_blobs(300, centers=5, cluster_std=2, random_state=1)[0].round(1)
    points = np.unique(points, axis=0)
    found = []
    for seed in range(4):
        order = np.random.default_rng(seed).permutation(len(points))
        data = cdist(points[order], points[order]) if metric == "precomputed" else points[order]
        model = OPTICSKXi(5, min_samples=8, metric=metric, sort_rows=True).fit(data)
        found.append(model.labels_[order.argsort()].tolist())
        nearest = np.sort(cdist(points[order], points))[:, 7]
        np.testing.assert_allclose(model.core_distances_, nearest)
    assert found == [found[0]] * 4 and max(found[0]) > 1


def test_a_weight_that_is_no_number():
    with pytest.raises(ValueError, match="bag_weight"):
        TextClusterer(2, encoder="bag", bag_weight=float("nan")).fit(POSTS["text"])


@pytest.mark.parametrize("temperature", [0.001, 0.01, 0.02, 0.2])
def test_the_contrastive_loss_is_the_cross_entropy(temperature):
    a, noise = torch.randn(2, 16, 8, generator=torch.Generator().manual_seed(0))
    b = a + noise / 2
    mean = torch.cat([a, b]).mean(dim=0)
    scores = torch.cosine_similarity((a - mean)[:, None], b - mean, dim=2) / temperature
    both = [torch.nn.functional.cross_entropy(s, torch.arange(16)) for s in (scores, scores.T)]
    loss = contrastive_loss(a, b, torch.ones(16), temperature)
    assert loss.item() == pytest.approx(sum(both).item() / 2, abs=1e-3)


def test_scikit_learns_conventions(tmp_path):
    texts = POSTS["text"]
    first, second = (
        TextClusterer(3, encoder="bag", random_state=np.random.RandomState(1)).fit(texts)
        for _ in range(2)
    )
    assert first.confidence_.tolist() == second.confidence_.tolist()
    first.save(tmp_path)
    vectors = first.transform(texts)
    expected = silhouette_score(vectors, first.labels_, metric="cosine")
    assert first.score(texts) == pytest.approx(expected, abs=1e-4)
    frame = first.set_output(transform="pandas").transform(texts)
    assert (list(frame), frame.shape) == (list(first.get_feature_names_out()), vectors.shape)
    folds = KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(TextClusterer(encoder="bag"), {"n_clusters": [1, 3, 6]}, cv=folds)
    assert search.fit(texts).best_params_ == {"n_clusters": 3}


def test_very_many_clusters_skip_the_consensus(monkeypatch):
    monkeypatch.setattr(grouping, "best_consensus", None)
    texts = load_corpus("banking77")["text"][::20]
    model = TextClusterer(320, encoder="bag").fit(texts)
    assert model.n_clusters_ > 300 and model.predict(texts).tolist() == model.labels_.tolist()
