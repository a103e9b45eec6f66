import math
import statistics

import numpy as np
import pytest

import orebench
from algorithms.core.contract.errors import Refusal
from algorithms.core.show.working import Subject
from tests.support import assert_formulas_hold, lines, table

SALARIES = [30, 36, 47, 50, 52, 52, 56, 60, 63, 70, 70, 110]
RULES = ["book", "linear", "halves", "n+1"]


def summary(values, **settings):
    return orebench.run("summary", table({"x": values}), **settings)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("book", (47, 63, 23, 87)),
        ("linear", (49.25, 64.75, 26, 88)),
        ("halves", (48.5, 66.5, 21.5, 93.5)),
        ("n+1", (47.75, 68.25, 17, 99)),
    ],
)
def test_the_salaries_under_each_quartile_rule(rule, expected):
    outcome = summary(SALARIES, quartiles=rule)
    values = outcome.values
    assert tuple(values[name] for name in ("q1", "q3", "lower_fence", "upper_fence")) == expected
    assert (values["lower_whisker"], values["upper_whisker"], values["outliers"]) == (30, 70, 1)
    assert_formulas_hold(outcome.working)


def test_the_working_has_the_formulas_with_the_salaries_in_them():
    written = lines(summary(SALARIES).working)
    assert "x̄ = sum/n = 696/12 = 58" in written
    assert "IQR = Q_3 − Q_1 = 63 − 47 = 16" in written
    assert "σ² = SS/n = 4550/12 = 379.167" in written
    assert any(line.startswith("estimated mode") and line.endswith("= 46") for line in written)


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6, 7, 8, 9, 50, 101])
def test_it_agrees_with_numpy(n):
    x = np.random.default_rng(n).normal(size=n).round(1)
    for rule, method in {"book": "inverted_cdf", "linear": "linear", "n+1": "weibull"}.items():
        outcome = summary(x, quartiles=rule)
        quartiles = [outcome.values["q1"], outcome.values["q3"]]
        assert quartiles == pytest.approx(np.quantile(x, [0.25, 0.75], method=method))
        assert_formulas_hold(outcome.working)
    values, rising = summary(x, quartiles="halves").values, np.sort(x)
    assert values["q1"] == pytest.approx(np.median(rising[: n // 2]))
    assert values["q3"] == pytest.approx(np.median(rising[-(n // 2) :]))
    assert values["median"] == pytest.approx(np.median(x))
    assert values["mean"] == pytest.approx(x.mean())
    assert values["sample_variance"] == pytest.approx(x.var(ddof=1))


@pytest.mark.parametrize("rule", RULES)
def test_a_weight_counts_as_that_many_rows(rule):
    rng = np.random.default_rng(3)
    x, counts = rng.integers(0, 30, 15) ** 2, rng.integers(0, 5, 15)
    weighted = orebench.run("summary", table({"x": x, "w": counts}), weights="w", quartiles=rule)
    repeated = summary(x.repeat(counts), quartiles=rule).values
    del repeated["rows"]
    assert {name: weighted.values[name] for name in repeated} == pytest.approx(repeated)
    assert_formulas_hold(weighted.working)


def test_fractional_weights_give_the_weighted_mean_and_median():
    data = table({"mark": [60, 70, 80, 90], "w": [0.1, 0.2, 0.2, 0.5]}, weight="w")
    values = orebench.run("summary", data).values
    assert (values["weighted_mean"], values["median"], values["q1"]) == pytest.approx((81, 85, 70))
    assert math.isnan(values["sample_variance"])
    with pytest.raises(Refusal, match="not whole numbers"):
        orebench.run("summary", data, quartiles="linear")


def test_a_value_on_a_fence_is_no_outlier():
    # In binary, 0.3 + 1.5 × (0.3 − 0.1) and its like can land just short of the value.
    for low in range(1, 30):
        q1, q3, fence = low / 10, (low + 2) / 10, (low + 5) / 10
        assert summary([q1, q1, q3, q3, fence]).values["outliers"] == 0


def test_a_large_offset_costs_no_digits():
    x = [1e12 + v for v in SALARIES]
    assert summary(x).values["variance"] == pytest.approx(statistics.pvariance(SALARIES), 1e-12)


def test_modes_and_skew():
    assert summary([1, 2, 3]).values["modes"] == "none"
    assert summary([0.1, 0.2, 0.3]).values["skew"] == "none"
    assert summary([1, 8, 9, 9]).values["skew"] == "negative"
    assert summary(SALARIES).tables["modes"]["mode"].tolist() == [52, 70]


def test_nominal_values_are_counted_and_name_their_rows():
    data = table({"x": [1, 2, None, 4], "a": list("ppqp"), "b": ["u", None, "v", "v"]})
    outcome = orebench.run("summary", data)
    counts = outcome.tables["counts"]
    assert counts["count"].tolist() == [3, 1, 1, 2]
    assert counts["mode"].tolist() == [True, False, False, True]
    assert outcome.result.rows(Subject("value", 3)).tolist() == [2, 3]
    assert outcome.tables["centre"].loc[0, ["n", "missing"]].tolist() == [3, 1]


def test_an_attribute_past_the_written_working_is_explained_on_a_click():
    result = orebench.run("summary", table({f"a{i}": [i, i + 2] for i in range(40)})).result
    assert "x̄ = sum/n = 80/2 = 40" in lines(result.explain(Subject("attribute", 39)))


def test_the_variance_is_checked_by_the_shortcut_unless_that_loses_its_digits():
    def checks(values):
        return [line for line in lines(summary(values).result.steps()) if "x̄²" in line]

    (check,) = checks([2, 4, 9])
    assert "(2² + 4² + 9²)/3 − 5² = 8.667" in check
    assert not checks([1e12 + 2, 1e12 + 4, 1e12 + 9])
