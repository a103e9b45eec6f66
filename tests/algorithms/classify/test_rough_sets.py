"""Rough sets, against Pawlak's flu table and the definitions worked with Python's sets."""

from itertools import combinations, product

import numpy as np
import pytest

import orebench
from algorithms.classify.case_based.posing import posed
from algorithms.classify.rough_sets import algorithm as reducts
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, table


def run(data, **settings):
    return orebench.run("rough-sets", data, evaluation="training", **settings).result


def noisy(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, [2, 2, 2, 3, 3, 2], (24, 6))
    y = (x[:, 0] + x[:, 3] + (rng.random(24) < 0.2)) % 3
    columns = {f"a{f}": [f"v{v}" for v in column] for f, column in enumerate(x.T)}
    return x, y, table({**columns, "class": [f"c{c}" for c in y]}, "class")


def blocks_by_hand(x, attributes):
    keys = [tuple(row[list(attributes)]) for row in x]
    return [{i for i, key in enumerate(keys) if key == each} for each in set(keys)]


def positive(x, y, attributes):
    return sum(len(b) for b in blocks_by_hand(x, attributes) if len(set(y[list(b)])) == 1)


def test_the_flu_table():
    data = load_sample("rough_flu")
    result = run(data)
    blocks, model = result.figures["blocks"], result.model.model
    yes, no = data.classes.index("yes"), data.classes.index("no")
    assert [blocks.members(b) for b in range(5)] == ["{p1}", "{p2, p5}", "{p3}", "{p4}", "{p6}"]
    assert blocks.members(blocks.lower(yes)) == "{p1, p3, p6}"
    assert blocks.members(blocks.upper(yes)) == "{p1, p2, p3, p5, p6}"
    assert blocks.members(blocks.lower(no)) == "{p4}"
    assert blocks.members(blocks.upper(no)) == "{p2, p4, p5}"
    assert (blocks.accuracy(yes), blocks.accuracy(no)) == pytest.approx((0.6, 1 / 3))
    assert result.values["core"] == "{temperature}"
    found = [model.names(reduct) for reduct in model.reducts.found]
    assert found == ["{headache, temperature}", "{muscle_pain, temperature}"]
    [step] = [step for step in result.steps() if step.title == "Find the reducts"]
    assert step.blocks[1].rows == [
        ("{temperature}", "3/6 = 0.5", "no"),
        *((reduct, "4/6 = 0.667", "yes") for reduct in found),
    ]


@pytest.mark.parametrize(
    ("attributes", "gamma"),
    [(None, 4 / 6), (["temperature"], 3 / 6), (["headache", "muscle_pain"], 1 / 6)],
)
def test_the_flu_tables_dependencies(attributes, gamma):
    result = run(load_sample("rough_flu"), attributes=attributes)
    assert result.values["dependency"] == pytest.approx(gamma)


@pytest.mark.parametrize("seed", range(8))
def test_a_class_lies_between_its_approximations(seed):
    x, y, data = noisy(seed)
    blocks = run(data, attributes=["a0", "a1", "a3"]).figures["blocks"]
    for c in range(3):
        own, by_hand = set(np.flatnonzero(y == c)), blocks_by_hand(x, (0, 1, 3))
        lower = set(np.flatnonzero(blocks.lower(c)[blocks.of_row]))
        upper = set(np.flatnonzero(blocks.upper(c)[blocks.of_row]))
        assert lower <= own <= upper
        assert lower == set().union(*(b for b in by_hand if b <= own))
        assert upper == set().union(*(b for b in by_hand if b & own))


@pytest.mark.parametrize("greedy", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_reduct_keeps_gamma_and_has_no_attribute_to_spare(seed, greedy, monkeypatch):
    monkeypatch.setattr(reducts, "MOST_ENUMERATED", 0 if greedy else 12)
    x, y, data = noisy(seed)
    whole = positive(x, y, range(6))
    expected = {
        subset
        for size in range(7)
        for subset in combinations(range(6), size)
        if positive(x, y, subset) == whole
        and all(positive(x, y, set(subset) - {a}) < whole for a in subset)
    }
    ours = run(data).model.model.reducts
    assert ours.found and (set(ours.found) <= expected if greedy else set(ours.found) == expected)
    assert set(ours.core) == set.intersection(*map(set, expected))


def test_the_greedy_search_does_not_stall_on_xor(monkeypatch):
    monkeypatch.setattr(reducts, "MOST_ENUMERATED", 0)
    p, q, noise = zip(*product("ft", repeat=3), strict=True)
    xor = [str(a != b) for a, b in zip(p, q, strict=True)]
    data = table({"noise": noise, "p": p, "p2": p, "q": q, "q2": q, "class": xor}, "class")
    values = run(data).values
    assert (values["core"], values["reduct"], values["accuracy"]) == ("{}", "{p, q}", 1)


@pytest.mark.parametrize("seed", range(8))
def test_rules_count_their_tuples_and_get_the_positive_region_right(seed):
    _, _, data = noisy(seed)
    result = run(data)
    model, blocks = result.model.model, result.figures["blocks"]
    for counts, rows in zip(model.rules.counts, model.rules.matches(data), strict=True):
        assert counts.tolist() == np.bincount(data.y[rows], minlength=3).tolist()
    certain = blocks.pure[blocks.of_row]
    assert (model.probabilities(data)[np.arange(24), data.y][certain] == 1).all()


def test_the_nearest_rules_vote_when_none_matches():
    columns = {"p": list("ffttt"), "q": list("ftfft"), "class": list("abbba")}
    data = table(columns, "class")
    model = run(data).model.model
    partial, blank = posed(data, {"p": "t"}), posed(data, {})
    assert model.votes(partial).tolist() == [[1, 2]]
    assert "fail 1 condition" in next(model.explain(partial, 0)).blocks[0]
    assert_formulas_hold(model.explain(partial, 0))
    assert model.probabilities(blank)[0] == pytest.approx([2 / 5, 3 / 5])


def test_an_identifier_is_called_a_reduct_that_predicts_nothing():
    data = table({"name": [f"n{i}" for i in range(12)], "class": list("ab") * 6}, "class")
    assert any("differs in every row" in note for note in run(data).notes)


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_far_better_than_the_commonest_class(name):
    assert orebench.run("rough-sets", load_sample(name)).values["accuracy"] > 0.85
