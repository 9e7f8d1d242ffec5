"""The defaults on real corpora of topics. A test fails if a change makes the clusters worse.

Each floor is about three points under the lowest of three seeds, since another processor moves a
fit as another seed does. Raise a floor when the method improves; a lower one needs a reason.
"""

import pytest

from benchmarks import field
from textcluster import TextClusterer, evaluate, load_corpus

CASES = {
    # Long posts, which the bag of words reads alone
    "newsgroups": (8000, 20, {"accuracy": 0.695, "ari": 0.565}),
    # Short texts, which need the pretrained model: a few broad classes, and many close ones
    "stackoverflow": (1500, "auto", {"accuracy": 0.71, "ari": 0.585}),
    "banking77": (2000, 77, {"accuracy": 0.64, "ari": 0.54}),
}


def scores(corpus, seed=0):
    n_texts, n_clusters, floors = CASES[corpus]
    table = load_corpus(corpus).sort_values("text")
    table = table.sample(n_texts, random_state=0)
    labels = TextClusterer(n_clusters, random_state=seed).fit_predict(table["text"].tolist())
    return evaluate(table["label"], labels)[list(floors)]


@pytest.mark.parametrize("corpus", CASES)
def test_the_defaults_find_the_publishers_classes(corpus):
    found = scores(corpus)
    floors = CASES[corpus][-1]
    assert all(found[name] >= floor for name, floor in floors.items()), found.to_dict()


def test_the_number_of_many_small_classes_is_found():
    table = load_corpus("banking77").groupby("label").head(30)
    model = TextClusterer().fit(table["text"])
    assert model.n_clusters_ == pytest.approx(77, rel=0.25)
    assert 3 <= len(set(model.themes_)) <= 15


def test_two_seeds_agree_on_a_small_continuum():
    tweets = field.read("airline_tweets")["text"][:200]
    one, other = (TextClusterer(random_state=seed).fit(tweets) for seed in (0, 1))
    assert abs(one.n_clusters_ - other.n_clusters_) <= 1
    assert evaluate(one.labels_, other.labels_)["ari"] > 0.75
