"""OPTICS k-Xi against the results of the R package opticskxi, layer by layer."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from textcluster import KXiSearch, cluster_stats, ensemble_metrics, ensemble_models
from textcluster.density.distances import DISTANCES, metric_space
from textcluster.density.ensemble import best_models
from textcluster.density.kxi import kxi_labels
from textcluster.density.metrics import METRICS
from textcluster.density.optics import Ordering, optics_orderings
from textcluster.density.reductions import reduce_dimensions
from textcluster.density.search import PARAMETERS

SYNTHETIC = Path(__file__).parent / "fixtures" / "kxi"
DEFECTS = json.loads((SYNTHETIC / "defects.json").read_text())
CASES = [
    "islands_euclidean_8",
    "multishapes_euclidean_5",
    "multishapes_euclidean_30",
    "multishapes_manhattan_10",
    "psych_cosine_5",
    "psych_cosine_15",
    "psych_euclidean_10",
]
R_NAMES = {"pts": "min_samples", "dist": "metric", "dim_red": "reduction"}
variants = pytest.mark.parametrize(("variant", "compat"), [("fixed", None), ("r", "r")])


def external(name):
    folder = os.environ.get("TEXTCLUSTER_DATA")
    if not folder or not (path := Path(folder, "kxi", name)).exists():
        pytest.skip("needs R's results on its own data sets, in $TEXTCLUSTER_DATA/kxi")
    return path


@cache
def arrays(name, case=""):
    synthetic = case.startswith(("islands", "tiny", "plain", "edge"))
    with np.load(SYNTHETIC / name if synthetic else external(name)) as file:
        prefix = f"{case}__" if case else ""
        return {key.removeprefix(prefix): file[key] for key in file if key.startswith(prefix)}


def points(case):
    if case.startswith("multishapes"):
        return np.loadtxt(external("multishapes.csv.gz"), delimiter=",", skiprows=1)[:, :2]
    if case.startswith("psych"):
        return arrays("psych_embeds.npz")["X"]
    return arrays("l2_optics.npz", "islands")["X"]


def r_ordering(case):
    stored = arrays("l2_optics.npz", case)
    return Ordering(stored["order"], stored["reach"], stored["core"], int(case.split("_")[2]))


def r_models(run):
    genetics = run in ("hla", "crohn")
    name = "l7_genetics_models.csv.gz" if genetics else "l6_vignette_models.csv.gz"
    table = pd.read_csv(external(name), index_col="model_id").rename(columns=R_NAMES)
    table["n_components"] = table["n_dimred_comp"].fillna(0).astype(int)
    table["reduction"] = table["reduction"].str.lower().replace("identity", "none")
    return (table[table["data"] == run] if genetics else table)[PARAMETERS]


def r_votes(run):
    """Return the table that went into R's vote, and the results."""
    stored = json.loads(external("l6_ensemble.json").read_text())[run]
    if run in ("hla", "crohn"):
        scores = arrays("l7_genetics.npz", run)["metrics"]
    else:
        scores = arrays("l6_vignette.npz")["metrics_fixed" if "fixed" in run else "metrics_r"]
    return r_models(run).join(pd.DataFrame(scores, columns=METRICS)).loc[
        stored["row_order"]
    ], stored


def grid_of(models):
    return {name: models[name].unique() for name in PARAMETERS}


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-9, atol=1e-12)


def assert_same_walk(ordering, stored):
    assert_array_equal(ordering.order, stored["order"])
    assert_close(ordering.reachability, stored["reach"])
    assert_close(ordering.core_distances, stored["core"])


def assert_same_models(search, labels, scores):
    assert_array_equal([m.labels_ for m in search.models_.values()], labels)
    assert_close(search.results_[list(METRICS)], scores)


@pytest.mark.parametrize("case", ["plain", "edge"])
@pytest.mark.parametrize("metric", [name for name in DISTANCES if name != "precomputed"])
def test_distances(case, metric):
    stored = arrays("l1_distances.npz", case)
    ours = metric_space(stored["X"], metric).matrix()
    assert_close(ours, stored[metric])
    assert_array_equal(ours, ours.T)


@pytest.mark.parametrize(
    "case", [*CASES, "multishapes_euclidean_5_eps0.1", "multishapes_euclidean_5_epsinf"]
)
def test_optics(case):
    _, metric, size, *radius = case.split("_")
    max_eps = float(radius[0].removeprefix("eps")) if radius else None
    [ordering] = optics_orderings(metric_space(points(case), metric), [int(size)], max_eps)
    assert_same_walk(ordering, arrays("l2_optics.npz", case))


@variants
@pytest.mark.parametrize("case", CASES)
def test_extraction(case, variant, compat):
    stored = arrays("l3_kxi.npz", case)
    ordering = r_ordering(case)
    for (n_xi, size, budget), expected in zip(
        stored["params"], stored[f"labels_{variant}"], strict=True
    ):
        [labels] = kxi_labels(
            ordering, [n_xi], min_cluster_size=size, max_loop=budget, compat=compat
        )
        assert_array_equal(labels, expected)


@variants
@pytest.mark.parametrize("case", DEFECTS["kxi"], ids=lambda case: case["name"])
def test_extraction_where_r_slips(case, variant, compat):
    profile = np.array([np.inf if height is None else height for height in case["profile"]], float)
    ordering = Ordering(np.arange(len(profile)), profile, profile, case["pts"])
    [labels] = kxi_labels(ordering, [case["n_xi"]], max_loop=case["max_loop"], compat=compat)
    assert_array_equal(labels, case[f"labels_{variant}"])


@pytest.mark.parametrize("case", CASES)
def test_removal_of_oversized_clusters(case):
    stored = arrays("l4_size_cap.npz", case)
    ordering = r_ordering(case)
    params = arrays("l3_kxi.npz", case)["params"][stored["l3_row"]]
    for (n_xi, size, budget), ratio, expected in zip(
        params, stored["ratio"], stored["labels"], strict=True
    ):
        settings = {"min_cluster_size": size, "max_loop": budget, "max_size_ratio": ratio}
        assert_array_equal(kxi_labels(ordering, [n_xi], **settings, compat="r")[0], expected)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("case", CASES)
def test_metrics(case, metric):
    stored = arrays("l5_metrics.npz", case)
    X = points(case)
    assert_close([cluster_stats(X, labels, metric) for labels in stored["labels"]], stored[metric])


def test_metrics_of_degenerate_clusterings():
    stored = arrays("l5_metrics.npz", "tiny")
    assert_close([cluster_stats(stored["X"], x) for x in stored["labels"]], stored["euclidean"])


@variants
def test_smallest_vote(variant, compat):
    case = DEFECTS["ranking"]
    table = ensemble_metrics(pd.DataFrame({"dunn": case["values"]}), compat=compat)
    assert table.index[0] == case[f"{variant}_winner"]
    assert table["dunn"].sort_index().tolist() == case[f"{variant}_points"]


@variants
@pytest.mark.parametrize("run", ["vignette", "vignette_reversed", "hla", "crohn"])
def test_votes(run, variant, compat):
    results, stored = r_votes(run)
    rounds = [(case, None) for case in stored["ensemble_metrics"]]
    if run == "vignette":
        rounds.append((stored["without_entropy_widestgap"], ["entropy", "widestgap"]))
    for case, exclude in rounds:
        table = ensemble_metrics(results, case["n_top"], exclude=exclude, compat=compat)
        assert list(table.index) == case[variant]["model_ids"]
        assert_array_equal(table, case[variant]["scores"])
    for case in stored["ensemble_models"]:
        finalists = ensemble_models(results, case["n_models"], compat=compat)
        assert list(finalists.index) == case[variant]["model_ids"]
        assert list(finalists["votes"]) == case[variant]["votes"]


def test_best_by_each_metric():
    results, stored = r_votes("vignette")
    for metric, expected in stored["best_by_metric"].items():
        assert list(best_models(results, metric, compat="r").index) == expected


@pytest.mark.parametrize("k", [10, 15, 20, 25])
def test_ica_has_the_distances_of_rs_ica(k):
    ours = metric_space(reduce_dimensions(points("psych"), "ica", k), "cosine")
    stored = arrays("l6_vignette.npz")
    assert_close(ours.matrix(), metric_space(stored[f"ica_{k}"], "cosine").matrix())
    for ordering in optics_orderings(ours, [15, 20, 25, 30]):
        expected = arrays("l6_vignette.npz", f"ica{k}_pts{ordering.min_samples}")
        assert_same_walk(ordering, expected)


@variants
def test_the_vignette_from_start_to_finish(variant, compat):
    stored = arrays("l6_vignette.npz")
    models = r_models("vignette")
    search = KXiSearch(grid_of(models), score_metric="cosine", compat=compat, verbose=False)
    search.fit(points("psych"))
    assert_array_equal(
        [m.labels_ for m in search.models_.values()], stored[f"labels_raw_{variant}"]
    )

    search.set_params(max_size_ratio=0.15, n_min_clusters=5).fit(points("psych"))
    kept, votes = r_votes("vignette" if compat else "vignette_fixed_kxi")
    assert search.results_[PARAMETERS].to_dict("index") == kept[PARAMETERS].to_dict("index")
    assert_same_models(search, stored[f"labels_{variant}"][kept.index], kept[list(METRICS)])
    for case in votes["ensemble_metrics"]:
        table = ensemble_metrics(search.results_, case["n_top"], compat=compat)
        assert_array_equal(table, case[variant]["scores"])
    finalists = votes["ensemble_models"][0][variant]["model_ids"]
    assert list(search.best().index) == finalists
    assert_array_equal(search.labels_, stored[f"labels_{variant}"][finalists[0]])


def test_hla_from_start_to_finish():
    stored = arrays("l7_genetics.npz", "hla")
    models = r_models("hla")
    search = KXiSearch(grid_of(models), compat="r", verbose=False).fit(stored["X"])
    assert search.results_[PARAMETERS].equals(models)
    assert_same_models(search, stored["labels"], stored["metrics"])


def test_crohn_from_start_to_finish(monkeypatch):
    stored = arrays("l7_genetics.npz", "crohn")
    models = r_models("crohn")
    alleles = pd.read_csv(external("crohn.csv.gz")).iloc[:, 6:]
    X = (alleles - alleles.mean()) / alleles.std()

    def with_rs_signs(X, reduction, k, seed):  # Axis signs are arbitrary, and correlations see them
        scores = reduce_dimensions(X, reduction, k, seed)
        scores *= np.sign(np.sum(scores * stored["pca"][:, :k], axis=0))
        assert_close(scores, stored["pca"][:, :k])
        return scores

    monkeypatch.setattr("textcluster.density.search.reduce_dimensions", with_rs_signs)
    search = KXiSearch(grid_of(models), compat="r", verbose=False).fit(X)
    # R's order of `n_xi` within a block follows no rule, so match the models by their settings.
    ids = search.results_.merge(models.reset_index(), on=PARAMETERS)["model_id"]
    assert_array_equal(ids // 3, models.index // 3)
    assert_same_models(search, stored["labels"][ids], stored["metrics"][ids])
