"""Rows with hardly any values are never the most typical, or the closest."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import orebench
from algorithms.classify.case_based import CASE_BASED
from algorithms.classify.knn import KNN
from algorithms.core.contract.context import Context
from algorithms.core.data.empty_rows import nearly_empty
from algorithms.settings import configure
from tests.support import assert_formulas_hold, table

EMPTY = 6


def blobs(seed):
    """The first rows have only one value, the same in each, and the wrong class."""
    rng = np.random.default_rng(seed)
    group = np.arange(60) % 2
    x = rng.normal(size=(60, 6)) + 8 * group[:, None]
    x[:EMPTY], group[:EMPTY] = [0, *[np.nan] * 5], 1
    columns = {f"x{j}": x[:, j] for j in range(6)}
    return table({**columns, "class": ["ab"[g] for g in group]}, "class")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("method", "given"),
    [
        ("k-medoids", {"k": 2}),
        ("k-medoids", {"k": 2, "algorithm": "clara", "measure": "euclidean"}),
        ("hierarchical", {"k": 2, "linkage": "single"}),
        ("hierarchical", {"k": 2}),
        ("dbscan", {"eps": 5}),
    ],
)
def test_they_get_no_cluster_and_spoil_none(seed, method, given):
    data = blobs(seed)
    outcome = orebench.run(method, data, **given)
    assert outcome.dataset.cells("cluster")[:EMPTY] == [None] * EMPTY
    assert adjusted_rand_score(data.y[EMPTY:], outcome.dataset.y[EMPTY:]) == 1
    assert "6 nearly empty rows" in outcome.result.warnings[0]
    assert_formulas_hold(outcome.working)


def test_a_named_start_is_kept():
    outcome = orebench.run("k-medoids", blobs(0), k=2, start="1, 8")
    assert outcome.values["nearly_empty"] == EMPTY - 1


@pytest.mark.parametrize("seed", range(3))
def test_the_closest_pair_is_that_of_the_full_rows(seed):
    data = blobs(seed)
    x = np.column_stack([data.column(a.name) for a in data.features()])
    x = x[EMPTY:] / (np.nanmax(x, axis=0) - np.nanmin(x, axis=0))
    gower = np.abs(x[:, None] - x).mean(axis=2)[np.triu_indices(len(x), 1)]
    values = orebench.run("distance", data).values
    assert (values["closest"], values["furthest"]) == pytest.approx((gower.min(), gower.max()))
    nearest = orebench.run("distance", data, row="7").tables["nearest"]["to"]
    assert not {f"row {i + 1}" for i in range(EMPTY)} & set(nearest)


@pytest.mark.parametrize(("learner", "given"), [(CASE_BASED, {}), (KNN, {"measure": "mixed"})])
def test_they_do_not_outvote_true_neighbours(learner, given):
    data = blobs(0)
    model = learner.fit(data, configure(learner, given, data).params, Context())
    query = table({f"x{j}": [0.0] for j in range(6)})
    assert model.probabilities(query).tolist() == [[1, 0]]


def test_an_exercise_and_an_evenly_sparse_table_keep_every_row():
    assert not nearly_empty(blobs(0).take(slice(4, 14))).any()
    sparse = np.where(np.eye(40, 8) + np.eye(40, 8, 1) + (np.arange(8) == 7), 1.0, np.nan)
    assert not nearly_empty(table({f"x{j}": sparse[:, j] for j in range(8)})).any()
