"""The pattern classifier around a learner that wraps another, and inside one."""

import numpy as np
import pytest

import orebench
from algorithms.catalogue import find
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.hidden_labels import with_labels
from algorithms.core.data.table import MISSING
from algorithms.core.show.working import Subject
from algorithms.core.storage.codec import from_bytes, to_bytes
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, outline


def test_two_of_them_keep_their_own_views_and_patterns():
    inner = {"learner": "pattern-classifier", "learner.learner": "knn", "learner.max_patterns": 1}
    result = orebench.run("pattern-classifier", load_sample("iris"), folds=3, **inner).result
    own, inside = result.tables["patterns 2"], result.tables["patterns"]
    assert len(own) > len(inside) == 1
    for table in (own, inside):
        last = len(table) - 1
        name = table.cells("pattern", np.array([last]))[0]
        titles = [step.title for step in result.explain(Subject(table.subject, last))]
        assert titles[1:] == [f"Gain of {name}"]
    assert_formulas_hold(result.steps())
    assert outline(from_bytes(to_bytes(result), find)) == outline(result)


@pytest.mark.parametrize("learner", ["self-training", "co-training"])
def test_unlabelled_rows_reach_a_learner_that_uses_them(learner):
    iris = load_sample("iris")
    few = with_labels(iris, np.where(np.arange(150) % 3, MISSING, iris.y))
    outcome = orebench.run("pattern-classifier", few, learner=learner, folds=3)
    assert outcome.values["labelled"] == 50
    assert outcome.values["self_labelled"] > 0


def test_unlabelled_rows_change_nothing_for_any_other_learner():
    iris = load_sample("iris")
    kept = np.arange(150) % 3 == 0
    some, all_rows = (
        orebench.run("pattern-classifier", data, learner="naive-bayes", evaluation="training")
        for data in (iris.take(kept), with_labels(iris, np.where(kept, iris.y, MISSING)))
    )
    assert some.tables["patterns"].equals(all_rows.tables["patterns"])
    assert some.tables["counts"].equals(all_rows.tables["counts"])


def test_labels_that_chose_the_patterns_cannot_be_hidden_afterwards():
    hiding = {"learner": "self-training", "learner.hide": 0.9, "folds": 3}
    with pytest.raises(Refusal, match="used every label"):
        orebench.run("pattern-classifier", load_sample("iris"), **hiding)


def test_it_can_be_boosted():
    data, source = load_sample("new_orchard"), load_sample("old_orchards")
    inner = {"learner": "pattern-classifier", "learner.learner": "naive-bayes"}
    result = orebench.run("tradaboost", data, source=source, rounds=2, folds=2, **inner).result
    assert result.values["source_rows"] == len(source)
    assert_formulas_hold(result.model.model.explain(data, 0))
