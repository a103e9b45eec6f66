import numpy as np
import pytest

import orebench
from algorithms.catalogue import find
from algorithms.core.contract.errors import SettingError
from tests.algorithms.semisupervised.support import clouds, fitted
from tests.support import assert_formulas_hold, outline, subjects

_, DATA = clouds(30, labelled=20)
IRIS = orebench.load_sample("iris")
WRAPPERS = ("self-training", "co-training", "active-learning")


def assert_sound(result):
    outline(result)
    assert result.values["accuracy"] > 0.6
    assert {step.view for step in result.steps()} <= {"", *result.views()}
    assert_formulas_hold(result.steps())
    for subject in subjects(result, 2):
        assert_formulas_hold(result.explain(subject))


@pytest.mark.parametrize("inner", ["self-training", "co-training"])
@pytest.mark.parametrize("outer", WRAPPERS)
def test_it_wraps_another_of_the_family(outer, inner):
    brief = {"queries": 2, "start": 3} if outer == "active-learning" else {"rounds": 2, "hide": 0.5}
    settings = {"learner": inner, "learner.rounds": 2, "folds": 2, **brief}
    assert_sound(orebench.run(outer, IRIS.take(np.arange(0, 150, 4)), **settings).result)


def test_tradaboost_wraps_the_pattern_classifier():
    source, target = (IRIS.take(np.arange(first, 150, 4)) for first in (0, 1))
    settings = {"learner": "pattern-classifier", "learner.learner": "naive-bayes", "rounds": 2}
    assert_sound(orebench.run("tradaboost", target, source=source, folds=2, **settings).result)


@pytest.mark.parametrize("outer", WRAPPERS)
def test_scores_that_are_no_probabilities_cannot_say_which_tuple_is_sure(outer):
    with pytest.raises(SettingError):
        orebench.run(outer, DATA, learner="pattern-classifier")


def test_an_inner_learner_gets_the_unlabelled_rows_and_hides_no_more():
    outer = fitted(find("self-training"), DATA, learner="self-training", min_confidence=0)
    assert outline(outer.first) == outline(fitted(find("self-training"), DATA))
    assert (outer.rounds.labels >= 0).all() and (outer.last.rounds.round_of == 0).all()


def test_the_rounds_shown_are_the_outer_learners():
    settings = {"learner": "self-training", "rounds": 3, "evaluation": "training"}
    outcome = orebench.run("self-training", DATA, **settings)
    assert list(outcome.tables["rounds"]["round"]) == [1, 2, 3]


@pytest.mark.parametrize("inner", ["active-learning", "tradaboost"])
def test_a_learner_that_needs_an_oracle_or_a_source_is_not_wrapped(inner):
    with pytest.raises(SettingError):
        orebench.run("pattern-classifier", DATA, learner=inner)
