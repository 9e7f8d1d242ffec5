"""OPTICS k-Xi as a user meets it: promises, awkward data and bad input."""

import pickle
import subprocess
import sys
import tracemalloc

import matplotlib.pyplot as plt
import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.utils.estimator_checks import parametrize_with_checks

import textcluster as tc
from textcluster import KXiSearch, OPTICSKXi, cluster_stats, ensemble_metrics, ensemble_models
from textcluster.density import search as search_module
from textcluster.density.distances import DISTANCES, metric_space
from textcluster.density.kxi import kxi_labels
from textcluster.density.metrics import METRICS
from textcluster.density.optics import optics_orderings

X, BLOB = make_blobs(200, centers=10 * np.eye(4, 5), random_state=0)
GRID = {"n_xi": [2, 3, 4, 5], "min_samples": 10}
COMPUTED = [name for name in DISTANCES if name != "precomputed"]
WORDS = pd.DataFrame(np.eye(3), index=["a", "b-c", "d + e"])
seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@parametrize_with_checks([OPTICSKXi(), KXiSearch({"n_xi": [2, 3]}, verbose=False)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@seeded
@given(st.integers(0, 10**6), st.integers(1, 60), st.sampled_from([0, 0.5, 3, 20, 100]))
def test_the_vote_ignores_the_order_of_the_models(seed, n, n_top):
    rng = np.random.default_rng(seed)
    scores = rng.choice([-1, 0, 0.3, 0.1 + 0.2, 2, np.inf, np.nan], size=(n, 9))  # Full of ties
    results = pd.DataFrame(scores, columns=METRICS).assign(
        n_xi=np.arange(n) % 7, min_samples=np.arange(n) // 7, n_clusters=rng.integers(6, size=n)
    )
    shuffled = results.sample(frac=1, random_state=seed)
    assert ensemble_metrics(shuffled, n_top).equals(ensemble_metrics(results, n_top))
    assert ensemble_models(shuffled).equals(ensemble_models(results))
    if results["n_clusters"].max() > 1:
        assert results["n_clusters"][ensemble_metrics(shuffled, n_top).index[0]] > 1
        assert ensemble_models(shuffled)["n_clusters"].iloc[0] > 1


@seeded
@given(st.integers(0, 10**6), st.sampled_from(COMPUTED), st.integers(2, 8), st.integers(1, 12))
def test_clusters_are_valid_and_equal_those_from_a_matrix(seed, metric, size, n_xi):
    points = np.random.default_rng(seed).integers(1, 5, size=(60, 3))  # Copies and ties
    model = OPTICSKXi(n_xi, min_samples=size, metric=metric).fit(points)
    assert sorted(model.ordering_) == list(range(60))
    assert (np.bincount(model.labels_ + 1)[1:] >= size).all()
    stored = OPTICSKXi(n_xi, min_samples=size, metric="precomputed")
    assert_array_equal(stored.fit_predict(metric_space(points, metric).matrix()), model.labels_)


def test_a_small_grid_is_decided_by_its_scores():
    search = KXiSearch(GRID).fit(X)
    assert search.best_params_["n_xi"] == 4
    assert adjusted_rand_score(BLOB, search.labels_) == 1
    assert_array_equal(pickle.loads(pickle.dumps(search)).models_[2].labels_, search.labels_)


def test_rank_by_one_metric():
    search = KXiSearch(GRID, rank_by="entropy").fit(X)
    assert search.best_index_ == search.results_["entropy"].idxmax()


def test_the_default_grid_fits_the_data():
    results = KXiSearch(verbose=False).fit(X[:70]).results_
    assert set(results["min_samples"]) == {20, 30}
    assert set(results["n_components"]) == {0, 5}
    assert len(results) == 10 * 2 * 2 * 3


def test_a_single_cluster_never_wins_on_its_zeros():
    results = pd.DataFrame([[0] * 9, [-0.1, 1, 1, -0.1, 0, 1, 0.7, 5, 0]], columns=METRICS)
    for metrics in ("avg.silwidth", "widestgap", None):
        assert list(ensemble_metrics(results, metrics=metrics).index) == [1, 0]


def test_own_metrics_and_a_threshold_below_one():
    results = pd.DataFrame({"mine": [1, 3, 2], "dunn": [3, 1, 2]}, index=[7, 7, 9])
    assert ensemble_metrics(results, 0.3, metrics=["mine"])["mine"].tolist() == [1, 0, 0]
    assert ensemble_models(results, metrics={"mine": 2, "dunn": 1})["mine"].iloc[0] == 3


def test_each_stage_of_a_search_runs_once(monkeypatch):
    calls = []
    for name in ("reduce_dimensions", "optics_orderings"):
        stage = getattr(search_module, name)
        monkeypatch.setattr(
            search_module, name, lambda *a, f=stage: calls.append(f.__name__) or f(*a)
        )
    grid = {"min_samples": [5, 9], "reduction": "ica", "n_components": [2, 3]}
    search = KXiSearch(grid | {"metric": ["cosine", "euclidean"]}, verbose=False).fit(X)
    assert len(search.results_) == 80
    assert (calls.count("reduce_dimensions"), calls.count("optics_orderings")) == (2, 4)


def test_many_cuts_at_once_equal_single_cuts():
    points, _ = make_blobs(1500, n_features=8, centers=150, cluster_std=0.1, random_state=0)
    [ordering] = optics_orderings(metric_space(points), [4])
    cuts = kxi_labels(ordering, [150, 7, 40], max_loop=2000)
    assert list(cuts.max(axis=1) + 1) == [150, 7, 40]
    assert_array_equal(cuts[2], kxi_labels(ordering, [40], max_loop=2000)[0])


@pytest.mark.parametrize("stored", [False, True])
def test_part_of_a_space_is_ordered_like_its_points(stored):
    space = metric_space(X)
    part = np.arange(190, 20, -2)
    [ordering] = optics_orderings((space.tabulated() if stored else space).take(part), [5])
    assert_array_equal(ordering.order, OPTICSKXi(min_samples=5).fit(X[part]).ordering_)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    points = make_blobs(1500, n_features=6, random_state=0)[0].round()
    monkeypatch.setattr("textcluster.core.kernels._STEPS_PER_THREAD", 10_000)
    runs = []
    for threads in (1, 5):
        with monkeypatch.context() as patch:
            patch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
            model = OPTICSKXi(8).fit(points)
            stats = cluster_stats(points, model.labels_)
        runs.append(np.concatenate([model.ordering_, model.reachability_, model.labels_, stats]))
    assert_array_equal(*runs)


def test_no_square_matrix_is_made(monkeypatch):
    points = make_blobs(5000, random_state=0)[0]
    n = 5000
    KXiSearch(GRID).fit(X).fit(X[:50])  # Load the kernels first
    cluster_stats(X, BLOB)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    tracemalloc.start()
    KXiSearch({"n_xi": 3}, verbose=False).fit(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n  # An eighth of the matrix


def test_fitting_needs_no_plotting_library_and_gets_along_with_torch():
    script = """
import sys, numpy as np, textcluster as tc
X = np.random.default_rng(0).normal(size=(1500, 8))
before = tc.KXiSearch({"n_xi": 3}).fit(X).labels_
assert not {"matplotlib", "seaborn", "ipywidgets", "torch"} & set(sys.modules)
import torch
threads = torch.get_num_threads()
assert (torch.ones(500, 500) @ torch.ones(500, 500)).min() == 500
assert (tc.OPTICSKXi(3).fit_predict(X) == before).all() and torch.get_num_threads() == threads
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=300).returncode == 0


@pytest.mark.parametrize("metric", DISTANCES)
@pytest.mark.parametrize("layout", ["C", "F"])
def test_the_input_is_never_modified(metric, layout):
    given = np.array(pairwise_distances(X) if metric == "precomputed" else X, order=layout)
    original = given.copy()
    given.flags.writeable = False
    search = KXiSearch(GRID | {"metric": metric}, score_metric=metric).fit(given)
    model = OPTICSKXi(search.best_params_["n_xi"], min_samples=10, metric=metric).fit(given)
    assert_array_equal(model.labels_, search.labels_)
    expected = search.results_.loc[search.best_index_, list(METRICS)].astype(float)
    assert_array_equal(cluster_stats(given, model.labels_, metric), expected)
    assert_array_equal(given, original)


def test_a_matrix_from_scikit_learn_in_single_precision_is_accepted():
    matrix = pairwise_distances(X.astype(np.float32), metric="cosine")
    labels = OPTICSKXi(4, metric="precomputed").fit_predict(matrix)
    assert adjusted_rand_score(BLOB, labels) == 1


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_angles_survive_extreme_scales(scale):
    assert_allclose(
        metric_space(scale * X, "cosine").matrix(), metric_space(X, "cosine").matrix(), atol=1e-12
    )


AWKWARD = {  # The data, and the groups that must be found
    "copies": (np.repeat(np.eye(3), 20, axis=0), np.repeat([0, 1, 2], 20)),
    "one point": (np.ones((40, 3)), np.zeros(40)),
    "one cloud": (X[BLOB == 0], None),
    "islands": (X + 1e6 * BLOB[:, None], BLOB),
    "one column": (X[:, :1] + 100 * BLOB[:, None], BLOB),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_give_results_and_plots(name):
    points, groups = AWKWARD[name]
    n_xi = 1 if groups is None else len(set(groups))
    search = KXiSearch({"n_xi": [n_xi], "min_samples": 5}).fit(points)
    model = search.models_[search.best_index_]
    assert search.n_clusters_ == n_xi
    assert groups is None or adjusted_rand_score(groups, search.labels_) == 1
    figures = [
        tc.plot_reachability(model).figure,
        tc.plot_best_profiles(search),
        tc.plot_metrics(search),
        tc.plot_components(points, search.labels_),
        tc.plot_contingency(search.labels_, np.arange(len(points)) % 2).figure,
    ]
    for figure in figures:
        figure.canvas.draw()
        assert figure.axes[0].has_data() and np.isfinite(figure.axes[0].axis()).all()
    assert_array_equal(tc.KXiExplorer(model).model.labels_, model.labels_)


def test_all_noise_can_be_scored_and_drawn():
    model = OPTICSKXi(4, max_size_ratio=0.1).fit(X)
    assert model.n_clusters_ == 0
    assert (cluster_stats(X, model.labels_) == 0).all()
    assert np.isfinite(tc.plot_reachability(model).axis()).all()


def test_contingency_goes_by_position_and_skips_unknown_groups():
    groups = pd.Series(
        ["a", None, "b", "b"], index=[9, 3, 1, 0], dtype=pd.CategoricalDtype([*"abc"])
    )
    table = tc.contingency_table([-1, 0, 0, 0], groups)
    assert table["count"].to_dict("index") == {-1: {"a": 1, "b": 0}, 0: {"a": 0, "b": 2}}


def test_words_may_contain_signs():
    assert tc.nearest_words(WORDS, "d + e", 1, keep_query=True).index[0] == "d + e"
    assert list(tc.nearest_words(WORDS, "b-c - a", keep_query=True).index) == ["b-c", "d + e", "a"]


def test_a_second_pass_on_a_matrix_of_distances():
    first = np.minimum(BLOB, 2)
    model = OPTICSKXi(2, metric="precomputed")
    second = tc.recluster(pairwise_distances(X), first, 2, model)
    assert adjusted_rand_score(BLOB, second) == 1
    assert (set(second), first.max()) == ({0, 1, 3, 4}, 2)


ENTRANCES = {
    "OPTICSKXi": lambda X, metric: OPTICSKXi(metric=metric).fit(X),
    "grid": lambda X, metric: KXiSearch(GRID | {"metric": metric}).fit(X),
    "score_metric": lambda X, metric: KXiSearch(GRID, score_metric=metric).fit(X),
    "cluster_stats": lambda X, metric: cluster_stats(X, BLOB, metric),
}


@pytest.mark.parametrize("entrance", ENTRANCES)
@pytest.mark.parametrize(
    ("value", "metric", "message"),
    [
        (np.nan, "euclidean", "NaN"),
        (np.inf, "cosine", "infinity"),
        (1e200, "euclidean", "overflow"),
        (0, "pearson", "undefined"),
        (1, "euclid", "unknown metric 'euclid'"),
        (1, "precomputed", "square matrix|must both be"),
    ],
)
def test_bad_data_is_named(entrance, value, metric, message):
    with pytest.raises(ValueError, match=message):
        ENTRANCES[entrance](np.vstack([X[1:], np.full(5, value)]), metric)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: OPTICSKXi(min_samples=30).fit(X[:30]), "too few rows"),
        (lambda: KXiSearch(GRID).fit(X[:3]), "too few rows"),
        (lambda: KXiSearch().fit(X[:1]), "too few rows"),
        (lambda: OPTICSKXi(0).fit(X), "n_xi"),
        (lambda: OPTICSKXi(2.5).fit(X), "n_xi"),
        (lambda: OPTICSKXi(min_samples=1).fit(X), "min_samples"),
        (lambda: OPTICSKXi(max_loop=0).fit(X), "max_loop"),
        (lambda: optics_orderings(metric_space(X), [5], np.nan), "max_eps"),
        (lambda: OPTICSKXi(max_size_ratio=15).fit(X), "max_size_ratio"),
        (lambda: OPTICSKXi(compat="R").fit(X), "compat"),
        (lambda: OPTICSKXi(metric="precomputed").fit(np.eye(50)), "similarities"),
        (lambda: OPTICSKXi(metric="precomputed").fit(np.eye(50) - 1), "Negative"),
        (lambda: KXiSearch({"pts": [5]}).fit(X), "unknown grid keys"),
        (lambda: KXiSearch({"n_xi": []}).fit(X), "n_xi"),
        (lambda: KXiSearch([]).fit(X), "empty"),
        (lambda: KXiSearch({"reduction": "umap"}).fit(X), "unknown reduction"),
        (lambda: KXiSearch({"reduction": "pca"}).fit(X), "needs n_components"),
        (lambda: KXiSearch({"reduction": "pca", "n_components": 6}).fit(X), "5 columns"),
        (lambda: KXiSearch(GRID, rank_by="silhouette").fit(X), "unknown rank_by"),
        (lambda: KXiSearch(GRID, n_min_clusters=9).fit(X), "most clusters found is 5"),
        (lambda: cluster_stats(X, BLOB[1:]), "one entry"),
        (lambda: cluster_stats(X, BLOB + 0.5), "whole numbers"),
        (lambda: cluster_stats(X, BLOB.astype(str)), "whole numbers"),
        (lambda: ensemble_metrics(pd.DataFrame(columns=METRICS)), "no models"),
        (lambda: ensemble_metrics(pd.DataFrame({"dunn": [1]}), exclude="dunn"), "no metric"),
        (lambda: ensemble_metrics(pd.DataFrame({"dunn": [1]}), -1), "n_top"),
        (lambda: ensemble_models(pd.DataFrame({"dunn": [1]}), metrics={"dunn": -1}), "weights"),
        (lambda: tc.plot_metrics(KXiSearch(GRID).fit(X), "dun"), "metrics must be among"),
        (lambda: tc.plot_best_profiles(KXiSearch(GRID).fit(X), models=[9]), "no model 9"),
        (lambda: tc.nearest_words(WORDS, "a - a"), "zero"),
        (lambda: tc.nearest_words(WORDS.to_numpy(), "a"), "DataFrame"),
        (lambda: tc.nearest_words(pd.concat([WORDS, WORDS]), "a"), "several"),
        (lambda: tc.recluster(X, BLOB, -1, OPTICSKXi()), "no cluster -1"),
    ],
)
def test_bad_settings_are_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_unfitted_models_cannot_be_shown():
    for show in (tc.plot_reachability, tc.KXiExplorer):
        with pytest.raises(NotFittedError):
            show(OPTICSKXi())
    for show in (tc.plot_best_profiles, tc.plot_metrics):
        with pytest.raises(NotFittedError):
            show(KXiSearch())
