"""Case-based reasoning, against hand calculations and a loop over the cases."""

from dataclasses import replace

import numpy as np
import pytest

import orebench
from algorithms.classify.case_based import CASE_BASED
from algorithms.classify.case_based.posing import (
    answers_of,
    case_setting,
    check_retainable,
    posed,
    retained,
)
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.table import Attribute, Kind
from algorithms.settings import configure
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, lines, table

X = {"age": "youth", "income": "medium", "student": "yes", "credit_rating": "fair"}


def fitted(data, **settings):
    return CASE_BASED.fit(data, configure(CASE_BASED, settings, data).params, Context())


def retrieval(data, answers, **settings):
    return fitted(data, **settings).retrieval(posed(data, answers))


def test_the_cases_that_tie_with_the_third_all_vote():
    found = retrieval(load_sample("buys_computer"), X)
    assert found.cases.row_ids.tolist() == [7, 8, 9, 10]
    assert found.similarities.tolist() == [0.75] * 4
    assert dict(zip(found.cases.classes, found.votes, strict=True)) == {"no": 0.75, "yes": 2.25}
    assert lines(found.steps())[-1].endswith("0.75 + 0.75 + 0.75 = 2.25")


@pytest.mark.parametrize("solution", ["no", "a new one"])
def test_a_retained_correction_answers_the_same_query_with_similarity_1(solution):
    data = load_sample("buys_computer")
    revised = retained(data, posed(data, X), solution)
    found = retrieval(revised, X)
    assert (len(data), len(revised)) == (14, 15)
    assert found.direct and found.similarities.tolist() == [1]
    assert revised.classes[found.solution] == solution


def test_identical_cases_that_disagree_vote_and_are_revised_together():
    data = table({"x": [1, 1, 1, 1.1, 1.1, 9], "class": list("abbaaa")}, "class")
    found = retrieval(data, {"x": "1"}, k=5)
    assert found.votes.tolist() == [1, 2] and "disagree" in found.verdict
    assert retained(data, found.query, "a").cells("class") == list("aaaaaa")


def test_a_tied_vote_is_called_a_tie():
    found = retrieval(table({"x": [0, 2], "class": ["a", "b"]}, "class"), {"x": "1"})
    assert found.verdict == "The votes of “a” and “b” tie, so predict the first, “a”."


def test_similarity_stops_at_0_outside_the_range_and_leaves_gaps_out():
    data = table({"x": [0, 10], "y": [0, None], "z": ["p", "p"], "class": ["a", "b"]}, "class")
    query = posed(data, {"x": "15", "y": "0", "z": "p"})
    assert fitted(data).similarities(query)[0] == pytest.approx([2 / 3, 1.5 / 2])
    assert fitted(data, importance="x=2").similarities(query)[0] == pytest.approx([2 / 4, 2 / 3])
    assert_formulas_hold(fitted(data).explain(query, 0))


def test_ranks_are_compared_by_distance_and_sets_by_jaccard():
    def with_features(*columns):
        made = [(attribute, np.array(codes, np.int32)) for attribute, codes in columns]
        return table({"class": ["a", "b"]}, "class").with_columns(made)

    ranks = with_features((Attribute("size", Kind.ORDINAL, values=tuple("smlx")), [0, 1]))
    assert fitted(ranks).similarities(ranks)[0, 1] == pytest.approx(2 / 3)
    item = Attribute("", Kind.ASYMMETRIC_BINARY, values=("no", "yes"))
    held = {"p": [1, 1], "q": [1, 0], "r": [0, 1], "s": [0, 0]}
    sets = with_features(*((replace(item, name=name), codes) for name, codes in held.items()))
    assert fitted(sets).similarities(sets)[0, 1] == pytest.approx(1 / 3)


def test_a_problem_like_no_case_gets_the_commonest_solution():
    found = retrieval(load_sample("buys_computer"), {})
    assert not len(found.cases) and found.cases.classes[found.solution] == "yes"


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_a_loop_over_the_cases(seed):
    rng = np.random.default_rng(seed)
    rows = [
        [None if rng.random() < 0.1 else v for v in (*rng.integers(0, 9, 2).tolist(), str(label))]
        for label in rng.choice(list("rgb"), 60)
    ]
    labels = rng.choice(list("abc"), 60).tolist()
    data = table({**dict(zip("xyz", zip(*rows, strict=True), strict=True)), "c": labels}, "c")
    ranges = [np.ptp([row[f] for row in rows[:40] if row[f] is not None]) for f in (0, 1)]

    def similarity(one, other):
        local = [
            a == b if f == 2 else max(0, 1 - abs(a - b) / ranges[f])
            for f, (a, b) in enumerate(zip(one, other, strict=True))
            if None not in (a, b)
        ]
        return round(sum(local) / max(len(local), 1), 12)

    ours = fitted(data.take(np.arange(40))).probabilities(data.take(np.arange(40, 60)))
    for query, shares in zip(rows[40:], ours, strict=True):
        say = [float(row == query) for row in rows[:40]]
        if not any(say):
            # A case with one value of the three is nearly empty, and like nothing else.
            alike = [similarity(query, row) * (row.count(None) < 2) for row in rows[:40]]
            say = [each * (each >= sorted(alike)[-3]) for each in alike]
        votes = np.bincount(data.y[:40], say if any(say) else None, 3)
        assert shares == pytest.approx(votes / votes.sum())


def test_a_table_fitted_to_its_rows_takes_no_new_case_and_names_none_in_raw_values():
    raw = load_sample("iris")
    scaled = orebench.run("normalize", raw).dataset
    with pytest.raises(Refusal, match="fitted to the old ones"):
        check_retainable(scaled)
    assert case_setting(scaled, posed(scaled, answers_of(scaled))) is None
    assert case_setting(raw, posed(raw, {"petal width (cm)": "0.25"})) == "petal width (cm)=0.25"


@pytest.mark.parametrize("importance", ["height=2", "age=-1", "age=much"])
def test_a_wrong_importance_is_refused(importance):
    with pytest.raises(Refusal, match="name=weight pairs"):
        orebench.run("case-based", load_sample("buys_computer"), importance=importance)
