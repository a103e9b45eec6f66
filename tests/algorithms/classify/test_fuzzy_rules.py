"""Fuzzy rules, against hand calculations and a loop over the tuples."""

from collections import Counter

import numpy as np
import pytest

import orebench
from algorithms.classify.case_based.posing import posed
from algorithms.classify.fuzzy_rules import FUZZY_RULES
from algorithms.classify.fuzzy_rules.sets import FuzzySets
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.settings import configure
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, table


def fitted(data, **settings):
    return FUZZY_RULES.fit(data, configure(FUZZY_RULES, settings, data).params, Context())


def test_60_is_medium_by_08_and_high_by_02_and_the_outer_sets_stay_flat():
    degrees = FuzzySets.even(0, 100, 3).memberships(np.array([60, -50, 150, np.nan]))
    expected = [[0, 0.8, 0.2], [1, 0, 0], [0, 0, 1], [0, 0, 0]]
    assert pytest.approx(np.array(expected)) == degrees.T


def test_with_memberships_of_0_and_1_the_rules_are_crisp():
    rng = np.random.default_rng(0)
    x, colour = rng.random(80) * 10, rng.choice(list("rgb"), 80).tolist()
    labels = rng.choice(list("ab"), 80).tolist()
    data = table({"x": x, "colour": colour, "class": labels}, "class")
    model = fitted(data, sets="x=low(5, 5) high(5, 5)")
    cells = np.array([f"{a < 5}{b}" for a, b in zip(x, colour, strict=True)])
    expected = [np.bincount(data.y[cells == cell], minlength=2).argmax() for cell in cells]
    assert len(model.rules) == 6 and model.predict(data).tolist() == expected


def test_iris_agrees_with_a_loop_over_the_tuples():
    data = load_sample("iris")
    x = np.column_stack([data.column(a.name) for a in data.features()])

    def degrees(row):
        places = 2 * (row - x.min(axis=0)) / np.ptp(x, axis=0)
        return [[round(max(0, 1 - abs(at - peak)), 12) for peak in range(3)] for at in places]

    def strength(rule, memberships):
        return min(each[s] for each, s in zip(memberships, rule, strict=True))

    tuples, case, sums = list(map(degrees, x)), degrees(np.array([5.8, 2.7, 4.2, 1.4])), Counter()
    rules = {tuple(each.index(max(each)) for each in row) for row in tuples}
    for rule in rules:
        totals = np.bincount(data.y, [strength(rule, row) for row in tuples])
        sums[data.classes[totals.argmax()]] += totals.max() / totals.sum() * strength(rule, case)
    values = orebench.run("fuzzy-rules", data, **FUZZY_RULES.example.settings).values
    assert (values["rules"], values["case"]) == (len(rules), sums.most_common(1)[0][0])
    assert values["score"] == pytest.approx(max(sums.values()) / sums.total())


def test_on_many_rows_each_rule_totals_its_strength_in_every_tuple():
    rng = np.random.default_rng(0)
    columns = {"x": rng.random(3000), "y": rng.random(3000), "z": rng.normal(size=3000)}
    labels = {name: rng.choice(list("abc"), 3000).tolist() for name in ("colour", "class")}
    data = table({**columns, **labels}, "class")
    model = fitted(data)
    strengths = model.terms.memberships(data)[model.rules.antecedents].min(axis=1)
    assert model.rules.counts == pytest.approx(strengths @ np.eye(3)[data.y])


def test_when_no_rule_fires_the_nearest_do():
    columns = {"x": [0, 10], "y": [0, 10], "z": [0, 10], "class": ["a", "b"]}
    data = table(columns, "class")
    model, case = fitted(data), posed(data, {"x": "9", "y": "8", "z": "0"})
    inference = model.inference(case)
    assert inference.excused == 1 and inference.sums == pytest.approx([0, 0.6])
    assert_formulas_hold(inference.steps())
    assert model.probabilities(posed(data, {})).tolist() == [[0.5, 0.5]]


def test_a_wide_table_makes_no_more_rules_than_it_has_rows():
    rng = np.random.default_rng(0)
    columns = {f"x{f}": rng.random(20) for f in range(60)}
    assert len(fitted(table({**columns, "class": list("ab") * 10}, "class")).rules) == 20


def test_sets_come_back_from_their_text_and_corners_push_each_other():
    text = "poor(-1.5, 2) so so(0, 2, 3, 5) fair(3, 5, 7) rich(5, 7)"
    sets = FuzzySets.read("x", text)
    assert sets.text() == text
    assert sets.memberships(np.array([2.5, 4.5])).T.tolist() == [[0, 1, 0, 0], [0, 0.25, 0.75, 0]]
    assert sets.moved(1, (0,), 4).corners[1].tolist() == [4, 4, 4, 5]
    assert sets.shifted(0, 0.1).text().startswith("poor(-1.4, 2.1)")


@pytest.mark.parametrize(
    "sets",
    [
        "y=low(0, 1) high(0, 1)",
        "x=low(0, 1)",
        "x=low(1, 0) high(0, 1)",
        "x=low(0, a) high(0, 1)",
        "x=low(0, 1) low(0, 1)",
        "x=low(0, 1) mid(0, 1) high(0, 1)",
    ],
)
def test_wrong_sets_are_refused_with_a_specimen(sets):
    data = table({"x": [0, 1], "class": ["a", "b"]}, "class")
    with pytest.raises(Refusal, match=r"low\(0, 50\)"):
        orebench.run("fuzzy-rules", data, sets=sets)


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_far_better_than_the_commonest_class(name):
    assert orebench.run("fuzzy-rules", load_sample(name)).values["accuracy"] > 0.85
