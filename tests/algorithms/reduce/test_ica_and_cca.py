import numpy as np
import pytest
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import FastICA

from algorithms.core.contract.errors import Refusal, SettingError
from orebench.samples import load_sample
from tests.algorithms.reduce.helpers import column, correlated, features, matrix_table, reduce
from tests.algorithms.reduce.make_samples import sources
from tests.support import table


def best_matches(ours, theirs):
    return np.abs(np.corrcoef(ours.T, theirs.T)[: ours.shape[1], ours.shape[1] :]).max(axis=0)


def test_ica_recovers_the_signals_that_were_mixed():
    found = features(reduce("ica", load_sample("mixed_signals")).dataset)
    assert best_matches(found, sources().T).min() > 0.99
    assert np.cov(found.T, bias=True) == pytest.approx(np.eye(3))


def test_ica_agrees_with_scikit_learn_whatever_the_seed():
    rng = np.random.default_rng(0)
    hidden = np.column_stack(
        [rng.laplace(size=900), rng.uniform(size=900), rng.exponential(size=900)]
    )
    points = hidden @ rng.normal(size=(3, 5))
    theirs = FastICA(3, tol=1e-12, random_state=0).fit_transform(points)
    first, second = (features(reduce("ica", matrix_table(points), seed=s).dataset) for s in (1, 2))
    assert best_matches(first, theirs) == pytest.approx(np.ones(3))
    assert first == pytest.approx(second, abs=1e-3)


def test_ica_says_that_gaussian_sources_cannot_be_unmixed():
    result = reduce("ica", matrix_table(correlated(np.random.default_rng(1), 500, 3)))
    assert any("nearly Gaussian" in note for note in result.notes)


def test_cca_agrees_with_scikit_learn():
    points = correlated(np.random.default_rng(2), 90, 7)
    result = reduce("cca", matrix_table(points))
    u, v = CCA(3, tol=1e-14, max_iter=9000).fit_transform(points[:, :3], points[:, 3:])
    expected = [np.corrcoef(u[:, k], v[:, k])[0, 1] for k in range(3)]
    assert column(result, "correlations", "correlation") == pytest.approx(expected)
    ours = features(result.dataset)
    assert best_matches(ours[:, 0::2], u) == pytest.approx(np.ones(3))
    assert ours.std(axis=0) == pytest.approx(np.ones(6))
    loading = np.corrcoef(points[:, 4], ours[:, 1])[0, 1]
    assert column(result, "loadings", "loading 1")[4] == pytest.approx(loading)


def test_one_named_group_is_set_against_the_rest():
    points = correlated(np.random.default_rng(3), 40, 4)
    others = np.column_stack([np.ones(40), points[:, [0, 1, 3]]])
    multiple = np.corrcoef(others @ np.linalg.lstsq(others, points[:, 2])[0], points[:, 2])[0, 1]
    for side in ("first", "second"):
        result = reduce("cca", matrix_table(points), **{side: "x2"})
        assert result.values["correlation_1"] == pytest.approx(multiple)


def test_unrelated_groups_are_rarely_called_related():
    rng = np.random.default_rng(4)
    runs = [reduce("cca", matrix_table(rng.normal(size=(30, 4)))) for _ in range(60)]
    assert np.mean([run.values["p_value"] for run in runs]) == pytest.approx(0.5, abs=0.12)


def test_cca_refuses_what_would_correlate_for_no_reason():
    data = matrix_table(np.random.default_rng(5).normal(size=(20, 30)), [0, 1] * 10)
    with pytest.raises(Refusal, match="whatever their values"):
        reduce("cca", data)
    with pytest.raises(SettingError, match="share a column: x1"):
        reduce("cca", data, first="x0,x1", second="x1,x2")
    with pytest.raises(SettingError, match="is the class"):
        reduce("cca", data, first="x0", second="class")
    with pytest.raises(SettingError, match="first group varies"):
        reduce("cca", table({"a": [None] * 5, "b": [1, 2, 4, 3, 9]}))
