from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import orebench
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.result import as_picked
from algorithms.core.show.working import Subject
from orebench.files import load_text
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, lines, table


@pytest.mark.parametrize(
    "text",
    [
        "gender,reading,count\nm,fiction,250\nf,fiction,200\nm,other,50\nf,other,1000",
        "gender,reading,people\nm,fiction,250\nf,fiction,200\nm,other,50\nf,other,1000",
        "reading,male,female\nfiction,250,200\nother,50,1000",
        "gender,reading\n"
        + "m,fiction\n" * 250
        + "f,fiction\n" * 200
        + "m,other\n" * 50
        + "f,other\n" * 1000,
    ],
    ids=["counts", "counts by another name", "table", "rows"],
)
def test_the_books_chi_square_however_it_is_typed(text):
    outcome = orebench.run("chi-square", load_text(text, name="typed"))
    assert outcome.values["chi_square"] == pytest.approx(32000 / 63)
    assert outcome.values["p_value"] == pytest.approx(1.78309e-112, rel=1e-5, abs=0)
    assert sorted(outcome.tables["cells"]["expected"]) == [90, 210, 360, 840]
    assert "(250 − 90)²/90" in "".join(lines(outcome.working))


def test_yates_correction():
    outcome = orebench.run("chi-square", load_sample("gender_reading"), yates=True)
    assert outcome.values["chi_square"] == pytest.approx(504.767, abs=1e-3)
    assert_formulas_hold(outcome.working)


@pytest.mark.parametrize("shape", [(2, 2), (2, 5), (4, 3)])
@pytest.mark.parametrize("yates", [False, True])
def test_chi_square_agrees_with_scipy_on_labels_and_few_numbers(shape, yates):
    rng = np.random.default_rng(0)
    a, b = (rng.integers(0, size, 90) for size in shape)
    data = table({"a": [*map(str, a), None, "unused"], "b": [*b, 1, None]})
    outcome = orebench.run("chi-square", data, yates=yates)
    peer = stats.chi2_contingency(stats.contingency.crosstab(a, b).count, correction=yates)
    found = [outcome.values[name] for name in ("chi_square", "p_value", "degrees_of_freedom")]
    assert found == pytest.approx([peer.statistic, peer.pvalue, peer.dof])
    assert (
        outcome.result.rows(Subject("cell", 1)).tolist()
        == np.flatnonzero((a == 0) & (b == 1)).tolist()
    )
    assert_formulas_hold(outcome.working)


def test_measurements_must_be_discretised_first():
    with pytest.raises(Refusal) as refusal:
        orebench.run("chi-square", table({"x": range(40), "c": ["a", "b"] * 20}), first="x")
    assert refusal.value.remedy == "discretize"


def test_the_books_variances():
    spreads = orebench.run("correlation", load_sample("stocks")).tables["attributes"]
    np.testing.assert_allclose(spreads.iloc[:, 1:], [[4, 2, 2.5], [10.8, 32.56, 40.7]])


def test_correlation_of_counts_with_gaps_agrees_with_scipy_on_repeated_rows():
    rng = np.random.default_rng(0)
    x, counts = rng.normal(size=(40, 4)) @ rng.normal(size=(4, 4)), rng.integers(0, 3, 40)
    x[rng.random(x.shape) < 0.15] = np.nan
    frame = pd.DataFrame(np.repeat(x, counts, axis=0), columns=list("abcd"))
    data = table({**dict(zip("abcd", x.T, strict=True)), "n": counts}, weight="n")
    outcome = orebench.run("correlation", data)
    for a, b, r, p, covariance, sample, n in outcome.tables["pairs"].values:
        both = frame[[a, b]].dropna().values.T
        expected = (*stats.pearsonr(*both), np.cov(both, ddof=0)[0, 1], np.cov(both)[0, 1])
        assert (r, p, covariance, sample, n) == pytest.approx(
            (*expected, both.shape[1]), abs=0, rel=1e-6
        )
    assert_formulas_hold(outcome.working)


def test_large_values_lose_no_digits():
    data = table({"a": 1e12 + np.array([6, 5, 4, 3, 2]), "b": [20, 10, 14, 5, 5]})
    assert orebench.run("correlation", data).values["covariance"] == pytest.approx(7)


@pytest.mark.parametrize("a", [[0.1] * 4, [0.1, 0.1, 0.1, 9], [None, None, None, 1]])
def test_r_is_undefined_where_the_shared_rows_do_not_vary(a):
    assert np.isnan(orebench.run("correlation", table({"a": a, "b": [1, 2, 4, None]})).values["r"])


def test_the_covariance_is_checked_by_the_shortcut_unless_that_loses_its_digits():
    def checks(data):
        steps = orebench.run("correlation", data).result.steps()
        return [line for line in lines(steps) if "E(xy)" in line]

    (check,) = checks(load_sample("stocks"))
    assert "− 4 × 10.8 = 7" in check
    far = np.array([2, 4, 9]) + 1e12
    assert not checks(table({"x": far, "y": far[::-1]}))


def test_the_headline_follows_the_pair_and_then_the_divisor():
    x, y, z = [1, 2, 3, 4], [2, 4, 6, 8], [4, 1, 2, 1]
    result = orebench.run("correlation", table({"x": x, "y": y, "z": z})).result
    assert result.headline == {"Strongest": "x and y", "r": "1", "Covariance": "2.5"}
    renamed = replace(result, headline={"Kovarianz": "2.5"})
    retold = as_picked(renamed, {"scatter": (0, 2), "covariance": (1,)})
    assert retold.headline == {"Pair": "x and z", "r": "−0.730", "Covariance (n − 1)": "−1.333"}


def test_a_large_table_compares_the_cells_that_add_most():
    rng = np.random.default_rng(0)
    a, b = rng.choice(list("abcde"), 400), rng.choice(list("vwxyz"), 400)
    bars = orebench.run("chi-square", table({"a": a, "b": b})).result.figures["bars"]
    observed = pd.crosstab(a, b).to_numpy()
    expected = stats.chi2_contingency(observed).expected_freq
    most = np.argsort(-((observed - expected) ** 2 / expected).ravel())[:8]
    assert bars.layers[1].keys.tolist() == most.tolist()
    assert bars.layers[1].top.tolist() == observed.flat[most].tolist()
