import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import orebench
from algorithms.cluster import dbscan
from algorithms.core.contract.errors import Refusal
from algorithms.shared.neighbours import kd_tree as forest
from algorithms.shared.neighbours.kd_tree import Forest
from tests.algorithms.cluster.points import labels, of_matrix


@pytest.mark.parametrize("k", [1, 5, 60])
@pytest.mark.parametrize(
    ("order", "metric"), [(1, "cityblock"), (2, "euclidean"), (np.inf, "chebyshev")]
)
def test_many_trees_find_what_brute_force_finds(monkeypatch, order, metric, k):
    monkeypatch.setattr(forest, "TREE_ROWS", 40)
    points = np.random.default_rng(k).normal(size=(400, 3)).round(1)
    rows = np.arange(0, 400, 2)
    trees, apart = Forest(points, rows, order), cdist(points, points, metric)
    gaps, near = trees.nearest(points, k)
    assert gaps == pytest.approx(np.sort(apart[:, rows])[:, :k])
    assert gaps == pytest.approx(np.take_along_axis(apart, near, 1))
    within = apart[:, rows] <= 0.555
    assert np.array_equal(trees.count_within(points, 0.555), within.sum(axis=1))
    assert sorted(trees.within(points, 0.555)) == sorted(rows[within.nonzero()[1]])


@pytest.mark.parametrize("eps", [0.075, 1000])
def test_dbscan_in_many_trees_agrees_with_scikit_learn(monkeypatch, eps):
    monkeypatch.setattr(forest, "TREE_ROWS", 700)
    matrix = (np.random.default_rng(0).normal(size=(5100, 2)) * 50).round() / 50
    outcome = orebench.run("dbscan", of_matrix(matrix), eps=eps, min_points=6)
    found = DBSCAN(eps, min_samples=6).fit_predict(matrix) if eps < 1 else np.zeros(5100, int)
    assert labels(outcome) == np.where(found >= 0, found, found.max() + 1).tolist()


def test_too_many_rows_are_refused_only_where_every_pair_is_compared(monkeypatch):
    monkeypatch.setattr(dbscan, "MAX_WIDE_ROWS", 49)
    matrix = np.random.default_rng(0).normal(size=(50, 16))
    with pytest.raises(Refusal, match="limit is 49 rows") as refused:
        orebench.run("dbscan", of_matrix(matrix))
    assert refused.value.remedy == "sample"
    assert orebench.run("dbscan", of_matrix(matrix[:, :15]), eps=100).values["k"] == 1
