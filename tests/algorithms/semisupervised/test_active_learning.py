import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.naive_bayes import GaussianNB

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.semisupervised.active_learning import ACTIVE_LEARNING
from algorithms.semisupervised.active_learning.algorithm import STRATEGIES
from algorithms.semisupervised.active_learning.answers import read_answers, write_answers
from tests.algorithms.semisupervised.support import WINE, clouds, fitted, with_classes
from tests.support import assert_formulas_hold, outline, table

UNCERTAINTIES = {
    "least-confidence": lambda p: 1 - p.max(axis=1),
    "margin": lambda p: -np.diff(np.sort(p)[:, -2:])[:, 0],
    "entropy": lambda p: entropy(p, axis=1),
}


def fit(data, **settings):
    return fitted(ACTIVE_LEARNING, data, **settings)


def run(data, **settings):
    return orebench.run("active-learning", data, **{"folds": 2, **settings})


@pytest.mark.parametrize("strategy", UNCERTAINTIES)
def test_each_question_is_the_one_that_scikit_learn_is_least_sure_of(strategy):
    data = WINE.without([each.name for each in WINE.features()[2:]])
    x, known, answers = np.array(data.columns[:2]).T, np.arange(len(data)) % 4 == 0, {}
    few = with_classes(data, np.where(known, data.y, -1))
    for _ in range(4):
        scores = UNCERTAINTIES[strategy](GaussianNB().fit(x[known], data.y[known]).predict_proba(x))
        row = np.where(known, -np.inf, scores).argmax()
        outcome = run(few, learner="naive-bayes", strategy=strategy, answers=answers or None)
        assert outcome.values["next_row"] == row + 1
        known[row], answers[row + 1] = True, data.classes[data.y[row]]
    assert_formulas_hold(outcome.working)


@pytest.mark.parametrize("learner", ["naive-bayes", "knn"])
def test_for_two_classes_the_three_uncertainties_choose_the_same_tuples(learner):
    _, data = clouds(80, labelled=80)
    asked = [fit(data, learner=learner, strategy=each).answers.tolist() for each in UNCERTAINTIES]
    assert asked[0] == asked[1] == asked[2] and len(asked[0]) == 20


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_tuple_is_queried_twice(strategy):
    _, data = clouds(16, labelled=16)
    with_copies = data.take(np.arange(24) % 16)
    rows, labels = fit(with_copies, strategy=strategy, queries=100).answers.T
    assert len(rows) == len(set(rows)) == 14
    assert list(labels) == list(data.y[rows])


def test_a_committee_asks_where_its_votes_are_most_divided():
    outcome = run(WINE, strategy="committee", members=7, queries=3, start=4)
    assert_formulas_hold(outcome.working)
    for query in outcome.result.working[0].queries:
        assert 7 * query.shares == pytest.approx(np.round(7 * query.shares))
        assert query.scores == pytest.approx(entropy(query.shares, base=2, axis=1))
        assert query.scores[0] == pytest.approx(query.scores.max()) and query.scores[0] > 0


def test_labels_that_were_not_asked_for_reach_no_classifier():
    model, start = fit(WINE, queries=8), fit(WINE, queries=0)
    seen = np.isin(WINE.row_ids, model.last.training.row_ids)
    assert seen.sum() == 11
    given = with_classes(
        WINE, np.where(np.isin(WINE.row_ids, start.last.training.row_ids), WINE.y, -1)
    )
    answers = model.answers.tolist()
    for done in (0, 3, 7):
        said = write_answers(answers[:done], WINE.classes) or None
        assert run(given, answers=said).values["next_row"] == answers[done][0] + 1


def test_answers_train_but_are_not_tested_on_and_a_pass_is_not_asked_again():
    _, data = clouds(60, labelled=30)
    first = run(data).values["next_row"]
    outcome = run(data, answers={first: None, 59: "a", 60: "b"})
    assert (outcome.values["tested"], outcome.values["answered"]) == (30, 2)
    assert outcome.values["next_row"] != first
    assert outcome.dataset.cells("class")[-3:] == [None, "a", "b"]
    alone = orebench.run("knn", data, votes="distance", folds=2).values["accuracy"]
    assert outcome.values["labelled_only_accuracy"] == alone


def test_an_answer_about_a_held_out_row_is_not_trained_on():
    training = WINE.take(np.arange(1, len(WINE)))
    settings = {"oracle": "person", "answers": "1=class_2"}
    params = run(WINE, **settings).configured.params
    model = ACTIVE_LEARNING.fit(training, params, Context())
    assert outline(model.last) == outline(model.baseline)


def test_a_large_pool_is_sampled_and_a_resumed_run_asks_the_same():
    _, data = clouds(6000, labelled=10)
    first = run(data).values["next_row"]
    outcome = run(data, answers={first: "a"})
    assert outcome.result.working[0].queries[0].row + 1 == first != outcome.values["next_row"]
    assert "best of 5,000" in " ".join(outcome.notes)


def test_the_curves_start_together_and_meet_when_the_pool_is_spent():
    _, data = clouds(20, labelled=20)
    curve = run(data, queries=50).tables["curve"]
    assert list(curve["queries"]) == list(range(15))
    assert list(curve["chosen"][[0, 14]]) == list(curve["random"][[0, 14]])


@pytest.mark.parametrize("classes", [("a", "b"), ("x, y", "a=b"), ("?", "1"), ("<=50K", ">50K;")])
def test_answers_are_read_as_they_were_written(classes):
    answers = [(11, 0), (3, 1), (40, -1), (0, 1)]
    assert read_answers(write_answers(answers, classes), classes) == answers


@pytest.mark.parametrize(
    ("answers", "words"),
    [("500=class_0", "no row 500"), ("5=rosé", "rosé"), ("5=?, 5=?", "twice"), ("yes", "12=yes")],
)
def test_answers_that_cannot_be_are_refused(answers, words):
    with pytest.raises(SettingError, match=words):
        run(WINE, answers=answers)


def test_the_first_query_lies_midway_between_one_label_of_each_class():
    labels = ["a", *[None] * 9, "b"]
    outcome = orebench.run(
        "active-learning", table({"x": range(11), "class": labels}, "class"), evaluation="training"
    )
    assert outcome.values["next_row"] == 6


def test_one_label_of_each_class_already_beats_the_baseline():
    values = orebench.run("active-learning", orebench.load_sample("wine"), oracle="person").values
    assert values["labelled_only_accuracy"] > values["baseline"] + 0.15
