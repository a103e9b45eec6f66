import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import orebench
from algorithms.core.contract.errors import SettingError
from algorithms.semisupervised.co_training import CO_TRAINING
from tests.algorithms.semisupervised.support import WINE, clouds, fitted, with_classes
from tests.support import assert_formulas_hold, outline

VARIANTS = pytest.mark.parametrize("variant", ["other", "shared"])


def fit(data, **settings):
    return fitted(CO_TRAINING, data, **settings)


def test_the_rounds_are_the_books_with_scikit_learns_classifiers():
    x, data = clouds(36, labelled=16)
    views, sets = (x[:, :1], x[:, 1:]), [{i: i % 2 for i in range(16)} for _ in range(2)]
    pool, round_of = list(range(16, 36)), [0] * 36

    def probabilities(v, rows):
        peer = GaussianNB().fit(views[v][list(sets[v])], list(sets[v].values()))
        return peer.predict_proba(views[v][rows])

    while pool:
        both, number = [probabilities(v, pool) for v in (0, 1)], max(round_of) + 1
        picks = [np.unravel_index(each.argmax(), each.shape) for each in both]
        for v, (place, label) in enumerate(picks):
            if (
                place != picks[1 - v][0]
                or label == picks[1 - v][1]
                or both[v].max() > both[1 - v].max()
            ):
                sets[1 - v][pool[place]], round_of[pool[place]] = label, number
        pool = [row for row in pool if not round_of[row]]

    model = fit(data)
    assert list(model.lessons.rounds.round_of) == round_of
    for v in (0, 1):
        labels = model.lessons.seen_by(v).labels
        assert {i: label for i, label in enumerate(labels) if label >= 0} == sets[v]
    product = probabilities(0, slice(None)) * probabilities(1, slice(None))
    assert model.probabilities(data) == pytest.approx(product / product.sum(axis=1)[:, None])


@VARIANTS
def test_zero_rounds_equals_the_baseline(variant):
    values = orebench.run("co-training", WINE, rounds=0, variant=variant, folds=3).values
    assert values["accuracy"] == values["labelled_only_accuracy"]
    assert values["self_labelled"] == 0


@VARIANTS
def test_the_hidden_labels_change_nothing(variant):
    model = fit(WINE, hide=0.9, variant=variant)
    hidden = model.lessons.rounds.round_of != 0
    # Hiding by hand takes no random numbers, which would move the shared pool.
    emptied = fit(with_classes(WINE, np.where(hidden, -1, WINE.y)), variant=variant, pool=200)
    assert outline(emptied) == outline(fit(WINE, hide=0.9, variant=variant, pool=200))


def test_the_papers_form_takes_one_positive_and_three_negatives_each():
    _, data = clouds(400, labelled=400)
    labels = np.full(400, -1)
    labels[[1, 3, 5]], labels[0:18:2] = 1, 0
    lessons = fit(with_classes(data, labels), variant="shared", rounds=1).lessons
    for taught in lessons.taught:
        assert list(np.bincount(lessons.rounds.labels[taught])) == [3, 1]
    assert list(lessons.seen_by(0).labels) == list(lessons.seen_by(1).labels)


def test_a_classifier_sees_only_its_view():
    model = fit(WINE, first=["hue", "proline"], second=["alcohol"])
    assert [each.gaussians.names for each in model.last.models] == [
        ("hue", "proline"),
        ("alcohol",),
    ]
    assert_formulas_hold(list(model.explain(WINE, 0)))


@pytest.mark.parametrize(
    ("views", "words"),
    [
        ({"first": ["hue"], "second": ["hue", "ash"]}, "must not overlap"),
        ({"first": [each.name for each in WINE.features()]}, "a feature of its own"),
        ({"first": ["class"]}, "class"),
    ],
)
def test_views_that_cannot_be_are_refused(views, words):
    with pytest.raises(SettingError, match=words):
        orebench.run("co-training", WINE, **views)
