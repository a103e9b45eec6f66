"""A column that varies by rounding alone acts as the constant that it stands for."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import orebench
from algorithms.core.data.rounding import constant_of, varies
from algorithms.core.data.table import NUMERIC, Attribute, Kind
from orebench.samples import load_sample
from tests.support import assert_formulas_hold


def total_share():
    iris = load_sample("iris")
    x = np.array([iris.column(a.name) for a in iris.features(NUMERIC)])
    total = sum(x / sum(x))
    assert total.min() < total.max()
    return total


def iris_with(column):
    return load_sample("iris").with_columns([(Attribute("total", Kind.NUMERIC), column)])


RUNS = [
    *((m, {}) for m in ("k-means", "pca", "dbscan", "hierarchical", "k-medoids", "lda", "cca")),
    *((m, {}) for m in ("knn", "svm", "naive-bayes", "case-based", "fuzzy-rules", "histogram")),
    ("remove-outliers", {}),
    ("distance", {"measure": "mixed"}),
    ("distance", {"scale": "z-score"}),
    ("correlation", {"attributes": ["total", load_sample("iris").attributes[0].name]}),
    ("scatter", {"x": "total"}),
    *(("select-features", {"method": m}) for m in ("gain", "correlation", "backward")),
]


@pytest.mark.parametrize("less", [0, 1])
@pytest.mark.parametrize(("method", "given"), RUNS)
def test_the_result_is_that_of_a_true_constant(method, given, less):
    found = orebench.run(method, iris_with(total_share() - less), **given)
    exact = orebench.run(method, iris_with(np.full(150, 1.0 - less)), **given)
    timeless = {name: v for name, v in exact.values.items() if "seconds" not in name}
    assert {name: found.values[name] for name in timeless} == pytest.approx(timeless, nan_ok=True)
    assert_formulas_hold(found.working)


@pytest.mark.parametrize("method", ["min-max", "z-score", "z-score-mad", "decimal-scaling"])
def test_normalising_leaves_one_value(method):
    outcome = orebench.run("normalize", iris_with(total_share()), method=method)
    assert set(outcome.dataset.column("total")) == {0.1 if method == "decimal-scaling" else 0}
    assert "rounding alone: total" in " ".join(outcome.notes)
    assert_formulas_hold(outcome.working)


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1.7e9, 1.7e9 + 0.001),
        (1.7e15, 1.7e15 + 1),
        (1.7e18, 1.7e18 + 1e6),
        (1.602e-19, 1.603e-19),
        (0, 3e-15),
        (-1e-12, 1e-12),
        (299792458.0001, 299792458.0002),
    ],
)
def test_timestamps_and_tiny_measurements_vary(low, high):
    assert varies(low, high)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 60), st.integers(-30, 12))
def test_shares_that_add_up_never_vary_and_their_parts_always_do(seed, width, power):
    parts = np.random.default_rng(seed).random((width, 50))
    total = sum(parts / sum(parts)) * 10.0**power
    assert not varies(total.min(), total.max())
    assert constant_of(parts[0] * 10.0**power) is None
