import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import spearmanr
from sklearn.decomposition import KernelPCA
from sklearn.manifold import TSNE, Isomap, LocallyLinearEmbedding, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.reduce import lle
from algorithms.reduce.common import neighbours
from algorithms.reduce.tsne import algorithm as tsne_descent
from orebench.samples import load_sample
from tests.algorithms.reduce.helpers import features, fitted, matrix_table, reduce, same_signs


def curved_sheet(count):
    rng = np.random.default_rng(0)
    u, v = rng.uniform(0, 3, count), rng.uniform(0, 1.5, count)
    return np.column_stack([np.cos(u), np.sin(u), v]) + rng.normal(0, 0.01, (count, 3))


def two_blobs(each):
    points = np.random.default_rng(1).normal(size=(2 * each, 3))
    points[each:] += 30
    return points


PEERS = {
    "rbf": ("kernel-pca", {"sigma": 0.5}, KernelPCA(2, kernel="rbf", gamma=2)),
    "polynomial": (
        "kernel-pca",
        {"kernel": "polynomial", "h": 3},
        KernelPCA(2, kernel="poly", degree=3, gamma=1, coef0=1),
    ),
    "sigmoid": (
        "kernel-pca",
        {"kernel": "sigmoid", "kappa": 0.2, "delta": 0.5},
        KernelPCA(2, kernel="sigmoid", gamma=0.2, coef0=-0.5),
    ),
    "linear": ("kernel-pca", {"kernel": "linear"}, KernelPCA(2)),
    "isomap": ("isomap", {"neighbours": 9}, Isomap(n_neighbors=9)),
    "lle": ("lle", {"neighbours": 9}, LocallyLinearEmbedding(n_neighbors=9, eigen_solver="dense")),
}


@pytest.mark.parametrize("count", [150, 520])
@pytest.mark.parametrize("peer", PEERS)
def test_training_rows_and_new_rows_lie_where_scikit_learn_puts_them(peer, count):
    method, settings, theirs = PEERS[peer]
    points, new = np.split(curved_sheet(count + 10), [count])
    result = reduce(method, matrix_table(points), **settings)
    ours = np.vstack(
        [features(result.dataset), features(fitted(result).apply(matrix_table(new), Context()))]
    )
    expected = np.vstack([theirs.fit_transform(points), theirs.transform(new)])
    scale = np.sqrt(count) if method == "lle" else 1
    assert ours == pytest.approx(scale * same_signs(expected, ours), abs=1e-5)


@pytest.mark.parametrize("method", ["isomap", "lle"])
def test_the_swiss_roll_is_unrolled(method):
    roll = load_sample("swiss_roll")
    first = features(reduce(method, roll).dataset)[:, 0]
    assert abs(spearmanr(first, np.arange(len(roll))).statistic) > 0.99


def test_the_first_kernel_component_separates_the_rings():
    result = reduce("kernel-pca", load_sample("rings"), sigma=1)
    inner, outer = np.split(features(result.dataset)[:, 0], 2)
    assert inner.min() > outer.max() or inner.max() < outer.min()


@pytest.mark.filterwarnings("ignore")
def test_isomap_joins_a_broken_graph_where_its_parts_are_closest():
    points = two_blobs(30)
    result = reduce("isomap", matrix_table(points))
    ours = features(result.dataset)
    assert result.values["parts"] == 2 and "2 parts" in result.notes[0]
    assert ours == pytest.approx(same_signs(Isomap(n_neighbors=8).fit_transform(points), ours))
    assert reduce("isomap", matrix_table(points), neighbours=1).values["parts"] > 10


def test_lle_takes_enough_neighbours_to_join_the_graph_or_says_why_not():
    data = matrix_table(two_blobs(30))
    assert reduce("lle", data).values["neighbours"] == 30
    with pytest.raises(SettingError, match=r"2 separate groups.*at least 30 neighbours"):
        reduce("lle", data, neighbours=10)
    with pytest.raises(SettingError, match="Isomap or t-SNE"):
        reduce("lle", matrix_table(two_blobs(120)))


def test_lle_gives_the_same_in_a_child_process(monkeypatch):
    monkeypatch.setattr(lle, "QUICK_ORDER", 1)
    assert reduce("lle", load_sample("swiss_roll")).values["cost"] == pytest.approx(
        1.585987e-6, 1e-5
    )


@pytest.mark.parametrize("method", ["isomap", "lle"])
def test_copies_of_a_row_do_not_crowd_out_its_neighbours(method):
    points = curved_sheet(100)
    plain = features(reduce(method, matrix_table(points)).dataset)
    copies = np.r_[np.arange(100), np.full(25, 7)]
    assert features(reduce(method, matrix_table(points[copies])).dataset) == pytest.approx(
        plain[copies]
    )


def test_the_neighbour_search_is_exact_and_treats_each_row_alone():
    rng = np.random.default_rng(2)
    for points in (rng.normal(size=(200, 20)), rng.integers(0, 2, (200, 20)) * 0.1):
        points[0, 0] = 1e9
        found, distances = neighbours.nearest(points, points[1:40], 6, Context())
        assert distances == pytest.approx(np.sort(cdist(points[1:40], points))[:, :6])
        alone = [neighbours.nearest(points, points[[i]], 6, Context())[0][0] for i in range(1, 40)]
        assert np.array_equal(found, alone)


def test_tsne_has_the_cost_that_scikit_learn_computes_for_its_map():
    points = curved_sheet(40)
    result = reduce("tsne", matrix_table(points), perplexity=13)
    p = _joint_probabilities(squareform(pdist(points, "sqeuclidean")), 13, 0)
    cost, gradient = _kl_divergence(features(result.dataset).ravel(), p, 1, 40, 2)
    assert result.values["kl_divergence"] == pytest.approx(cost, 1e-3)
    assert np.abs(gradient).max() < 1e-3


def test_tsne_maps_the_digits_as_faithfully_as_scikit_learn():
    points = features(load_sample("digits"))[:120]
    result = reduce("tsne", matrix_table(points), scale="none", rounds=500)
    theirs = TSNE(max_iter=500, method="exact", random_state=0).fit(points)
    # The two descents end in different local minima.
    p = _joint_probabilities(squareform(pdist(points, "sqeuclidean")), 30, 0)
    cost, _ = _kl_divergence(features(result.dataset).ravel(), p, 1, len(points), 2)
    assert cost < 1.2 * theirs.kl_divergence_
    ours = trustworthiness(points, features(result.dataset))
    assert ours > trustworthiness(points, theirs.embedding_) - 0.005


@pytest.mark.parametrize("spread", [1e-4, 1, 12])
def test_the_grid_approximates_the_sums_over_all_pairs(spread):
    y = np.random.default_rng(3).normal(0, spread, (1200, 2))
    push, total = tsne_descent.grid_repulsion()(y)
    offsets = y[:, None] - y
    w = 1 / (1 + (offsets**2).sum(axis=2))
    exact = (w[..., None] ** 2 * offsets).sum(axis=1)
    assert total == pytest.approx(w.sum() - len(y), 0.005)
    assert np.linalg.norm(push - exact) < 0.12 * np.linalg.norm(exact)


def test_tsne_places_no_new_row():
    points = curved_sheet(20)
    with pytest.raises(Refusal, match="cannot place a new row"):
        fitted(reduce("tsne", matrix_table(points))).apply(matrix_table(points + 1), Context())
