from itertools import permutations

import numpy as np
import pytest
from scipy.stats.contingency import association, crosstab
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import expected_mutual_information

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.show.working import Subject
from algorithms.reduce.select_features import KINDS
from algorithms.reduce.select_features.chance import shuffled_gain
from algorithms.shared.association import correlations
from algorithms.shared.columns import ATTRIBUTE
from tests.support import assert_formulas_hold, table


def with_codes(seed, values, telling=False, rows=3000):
    rng = np.random.default_rng(seed)
    code = rng.integers(0, values, rows)
    y = code % 2 if telling else rng.integers(0, 2, rows)
    columns = {"code": [f"c{c}" for c in code], "weak": rng.normal(size=rows) + 0.4 * y}
    return table({**columns, "class": ["ab"[c] for c in y]}, "class")


def best(data, method):
    outcome = orebench.run("select-features", data, method=method, k=1)
    assert_formulas_hold([*outcome.working, *outcome.result.explain(Subject(ATTRIBUTE, 0))])
    return outcome.dataset.features()[0].name


@pytest.mark.parametrize("method", KINDS)
@pytest.mark.parametrize(("seed", "values"), [(0, 300), (1, 2000), (2, 10**6)])
def test_many_values_alone_do_not_win(method, seed, values):
    assert best(with_codes(seed, values), method) == "weak"


@pytest.mark.parametrize("method", KINDS)
def test_many_values_that_decide_the_class_do_win(method):
    assert best(with_codes(0, 1000, telling=True), method) == "code"


def test_nor_do_they_win_for_a_numeric_class():
    data = with_codes(0, 2000)
    y = data.column("weak") + np.random.default_rng(1).normal(0, 4, len(data))
    columns = {"code": data.cells("code"), "weak": data.column("weak"), "y": y}
    assert best(table(columns, "y"), "correlation") == "weak"


def test_an_exercise_keeps_the_gain_of_its_day_column():
    data = table({"day": [f"D{i}" for i in range(14)], "play": list("y" * 9 + "n" * 5)}, "play")
    assert orebench.run("select-features", data).values["best_score"] == pytest.approx(0.940286)


def test_the_shuffled_gain_is_the_mean_over_every_shuffle():
    a, y = [0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 1, 2]
    mean = np.mean([mutual_info_score(a, each) for each in set(permutations(y))]) / np.log(2)
    assert shuffled_gain(crosstab(a, y).count * 1.0) == pytest.approx(mean)


@pytest.mark.parametrize("values", [12, 40, 900])
def test_the_shuffled_gain_agrees_with_scikit_learn(values):
    rng = np.random.default_rng(values)
    counts = crosstab(rng.integers(0, values, 2000), rng.choice(3, 2000, p=[0.8, 0.15, 0.05])).count
    expected = expected_mutual_information(counts, 2000) / np.log(2)
    assert shuffled_gain(counts * 1.0) == pytest.approx(expected, rel=0.005)


def test_cramers_v_of_a_huge_table_agrees_with_scipy():
    a, b = np.random.default_rng(0).integers(0, 900, (2, 4000))
    data = table({"a": [f"a{v}" for v in a], "b": [f"b{v}" for v in b]})
    found = correlations(data, data.attributes[0], data.attributes[1:], Context())
    assert found == pytest.approx([association(crosstab(a, b).count)])


@pytest.mark.parametrize("method", ["gain", "correlation"])
def test_a_random_label_seldom_scores_at_all_against_a_rare_class(method):
    rng = np.random.default_rng(0)
    columns = {f"code{j}": [f"c{c}" for c in rng.integers(0, 600, 2000)] for j in range(60)}
    data = table({**columns, "class": rng.choice(["a", "b"], 2000, p=[0.98, 0.02])}, "class")
    scores = orebench.run("select-features", data, method=method).dataset.origin.fitted.scores
    assert np.count_nonzero(scores) <= 2
