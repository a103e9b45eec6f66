import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score

import orebench
from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import ROW, Subject
from tests.algorithms.cluster.points import decisions, eight, labels, of_matrix
from tests.support import outline, table


def test_core_border_and_noise_by_hand():
    outcome = orebench.run("dbscan", eight(), eps=2.5, min_points=3)
    names = [name.removeprefix("cluster ") for name in outcome.dataset.cells("cluster")]
    assert names == ["2", "noise", "1", "2", "1", "1", "noise", "2"]
    drawn = first_drawing(outcome.result.figures["clusters"]).layers[:3]
    kinds = {layer.name: layer.keys.tolist() for layer in drawn}
    assert kinds == {"core": [2, 4, 5, 7], "border": [0, 3], "noise": [1, 6]}
    assert "C2 is core and within ε" in decisions(outcome.result.explain(Subject(ROW, 0)))[0]
    noise = outcome.tables["profiles"].iloc[2]
    assert noise[["cluster", "rows", "x"]].tolist() == ["noise", 2, 1.5]
    assert outcome.result.rows(Subject("cluster", 2)).tolist() == [1, 6]


@pytest.mark.parametrize(
    ("rows", "measure", "eps", "min_points"),
    [
        (300, "euclidean", 0.25, 4),
        (300, "manhattan", 0.15, 1),
        (5100, "euclidean", 0.075, 6),
        (5100, "manhattan", 0.45, 90),
        (5100, "supremum", 0.025, 3),
        (5100, "cosine", 1e-5, 9),
    ],
)
def test_it_agrees_with_scikit_learn(rows, measure, eps, min_points):
    matrix = (np.random.default_rng(rows).normal(size=(rows, 2)) * 50).round() / 50 + 0.01
    eps *= 1.001
    outcome = orebench.run(
        "dbscan", of_matrix(matrix), measure=measure, eps=eps, min_points=min_points
    )
    metric = {"supremum": "chebyshev"}.get(measure, measure)
    peer = DBSCAN(eps, min_samples=min_points, metric=metric).fit(matrix)
    found, clustered = peer.labels_, peer.labels_ >= 0
    assert labels(outcome) == np.where(clustered, found, found.max() + 1).tolist()
    assert outcome.values["core"] == len(peer.core_sample_indices_)
    if rows < 1000:
        expected = silhouette_score(matrix[clustered], found[clustered], metric=metric)
        assert outcome.values["silhouette"] == pytest.approx(expected)


def test_wide_data_with_distances_exactly_at_eps_agrees_with_scikit_learn():
    whole = 1.0 * (np.random.default_rng(0).random((5100, 20)) < 0.25)
    outcome = orebench.run("dbscan", of_matrix(0.3 * whole + 0.1), eps=0.3, min_points=4)
    found = DBSCAN(1.01, min_samples=4).fit_predict(whole)
    assert found.max() > 1
    assert labels(outcome) == np.where(found < 0, found.max() + 1, found).tolist()


def test_a_row_exactly_eps_away_is_a_neighbour():
    outcome = orebench.run("dbscan", table({"x": [0.1, 0.4, 0.7]}), eps=0.3, min_points=3)
    assert (outcome.values["core"], outcome.values["border"]) == (1, 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_default_eps_finds_curved_clusters_and_can_be_typed_in(seed):
    moons = make_moons(600, noise=0.06, random_state=seed)
    for matrix, truth in (moons, make_circles(600, noise=0.04, factor=0.5, random_state=seed)):
        outcome = orebench.run("dbscan", of_matrix(matrix))
        assert adjusted_rand_score(truth, labels(outcome)) > 0.9
        again = orebench.run("dbscan", of_matrix(matrix), eps=outcome.result.headline["ε"])
        assert labels(again) == labels(outcome)


@pytest.mark.parametrize("columns", [{"x": [1, 5, 9]}, {"x": [1, 5, 9], "y": [1, 2, 3]}])
def test_nothing_but_noise_is_a_result(columns):
    outcome = orebench.run("dbscan", table({**columns, "c": list("aab")}, "c"), eps=0.1)
    assert (outcome.values["k"], outcome.values["noise"]) == (0, 3)
    assert "Raise ε" in outcome.notes[0]
    outline(outcome.result)


def test_dense_data_does_not_hold_its_neighbourhoods():
    data = of_matrix(np.random.default_rng(0).random((30_000, 2)))
    tracemalloc.start()
    outcome = orebench.run("dbscan", data, eps=0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # The neighbourhoods together have over 400 million members.
    assert outcome.values["core"] == 30_000 and peak < 100e6
