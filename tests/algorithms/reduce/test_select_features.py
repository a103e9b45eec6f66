from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2_contingency, entropy
from scipy.stats.contingency import association, crosstab
from sklearn.feature_selection import f_classif

import orebench
from algorithms.core.contract.errors import Refusal
from orebench.samples import load_sample
from tests.support import table


def scores(data, **settings):
    return orebench.run("select-features", data, **settings).dataset.origin.fitted.scores


def kept(data, **settings):
    return [a.name for a in orebench.run("select-features", data, **settings).dataset.features()]


def numeric(seed, classes, rows=80, width=6):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, classes, rows)
    x = rng.normal(size=(rows, width)) + y[:, None] * rng.random(width) + rng.normal(size=(rows, 1))
    columns = {f"x{j}": x[:, j] for j in range(width)}
    return x, y, table({**columns, "class": [f"c{c}" for c in y]}, "class")


def test_the_books_gains():
    data = load_sample("buys_computer")
    assert scores(data) == pytest.approx([0.246750, 0.029223, 0.151836, 0.048127], abs=1e-6)
    assert kept(data, k=2) == ["age", "student"]


def test_a_numeric_gain_is_that_of_the_best_threshold():
    x, y, data = numeric(0, 3)

    def info(labels):
        return len(labels) / len(y) * entropy(np.bincount(labels), base=2)

    best = [max(info(y) - info(y[c <= t]) - info(y[c > t]) for t in np.sort(c)[:-1]) for c in x.T]
    assert scores(data) == pytest.approx(best)


def test_chi_square_agrees_with_scipy_on_quarters():
    x, y, data = numeric(1, 3)
    quarters = x.argsort(axis=0).argsort(axis=0) // 20
    expected = [chi2_contingency(crosstab(q, y).count).statistic for q in quarters.T]
    assert scores(data, method="chi-square") == pytest.approx(expected)


def test_chi_square_still_ranks_when_p_is_too_small_to_hold():
    columns = {"near": list("abab"), "exact": list("aabb"), "class": list("aabb")}
    data = table({**columns, "n": [9000, 100, 100, 9000]}, "class", "n")
    assert kept(data, method="chi-square", k=1) == ["exact"]


def test_correlations_agree_with_the_libraries():
    x, y, data = numeric(2, 4)
    f = f_classif(x, y)[0] * 3 / 76
    assert scores(data, method="correlation") == pytest.approx(np.sqrt(f / (1 + f)))
    regression = table({"a": x[:, 0], "b": -x[:, 1]}, "b")
    assert scores(regression, method="correlation") == pytest.approx(abs(np.corrcoef(x.T)[0, 1]))
    book = load_sample("buys_computer")
    cramer = [association(crosstab(book.column(a.name), book.y).count) for a in book.features()]
    assert scores(book, method="correlation") == pytest.approx(cramer)


@pytest.mark.parametrize("seed", range(4))
def test_the_searches_agree_with_brute_force(seed):
    x, y, data = numeric(seed, 2)
    r, everything = np.abs(np.corrcoef(x.T, y)), set(range(6))

    def merit(subset):
        members = list(subset)
        return r[members, -1].sum() / np.sqrt(r[np.ix_(members, members)].sum())

    def names(subset):
        return [f"x{j}" for j in sorted(subset)]

    subsets = [s for size in range(1, 7) for s in combinations(everything, size)]
    assert kept(data, method="exhaustive") == names(max(subsets, key=merit))
    assert kept(data, method="exhaustive", k=4) == names(
        max(combinations(everything, 4), key=merit)
    )
    grown, shrunk = set(), everything
    for _ in range(3):
        grown = max((grown | {j} for j in everything - grown), key=merit)
        shrunk = max((shrunk - {j} for j in shrunk), key=merit)
    assert kept(data, method="forward", k=3) == names(grown)
    assert kept(data, method="backward", k=3) == names(shrunk)


@pytest.mark.parametrize("method", ["forward", "backward", "exhaustive"])
def test_a_search_passes_over_a_copy(method):
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 400))
    label = np.where(a + b > 0, "p", "n").tolist()
    data = table({"a": a, "copy": 2 * a, "b": b, "noise": noise, "class": label}, "class")
    assert kept(data, method=method) in (["a", "b"], ["copy", "b"])


def test_exhaustive_search_has_a_limit():
    with pytest.raises(Refusal, match="limited to 20"):
        kept(numeric(0, 2, width=21)[2], method="exhaustive")
