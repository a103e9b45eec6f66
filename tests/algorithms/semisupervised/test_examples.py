"""No book works these examples, so their numbers are found here, over scikit-learn's classifier.
Only the random draws are Orebench's: the labels that are given, the folds and the lots."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from algorithms.catalogue import find
from algorithms.core.contract.context import Context
from algorithms.core.data.hidden_labels import hidden_rows
from orebench.samples import load_example
from tests.algorithms.contract import example
from tests.algorithms.semisupervised.support import WINE


def matrix(data):
    return np.array([data.column(each.name) for each in data.features()]).T


def assert_expects(name, **found):
    assert find(name).example.expected == pytest.approx(found, abs=1e-6)


def trained(x, labels):
    """No deviation is below a sixth of the mean gap between values, which is our convention."""
    x, y = x[labels >= 0], labels[labels >= 0]
    model = GaussianNB(var_smoothing=0).fit(x, y)
    floors = np.array([np.diff(np.unique(column)).mean() / 6 for column in x.T])
    model.var_ = np.maximum(model.var_, floors**2)
    return model


def surest_in_turns(model, x, pool, count, least=0):
    """(doubt, row, label) for the surest of each class, in the ratio 3 : 4 : 2 of those given."""
    ranked = np.sort(model.predict_proba(x[pool]))
    doubts = ranked[:, :-1].sum(axis=1)
    offers = sorted(zip(doubts, pool, model.predict(x[pool]), strict=True))
    offers = [offer for offer in offers if 1 - offer[0] >= least]
    turns = [sum(before[2] == offer[2] for before in offers[:i]) for i, offer in enumerate(offers)]
    turns = (np.array(turns) + 0.5) / np.array([3, 4, 2])[[label for *_, label in offers]]
    return [offer for _, offer in sorted(zip(turns, offers, strict=True))][:count]


def nine_labelled_wines():
    hidden = hidden_rows(WINE, 0.95, Context().rng())
    return matrix(WINE), np.where(hidden, -1, WINE.y), hidden


def test_self_training():
    x, labels, hidden = nine_labelled_wines()
    right = []
    for _ in range(30):
        model, pool = trained(x, labels), np.flatnonzero(labels < 0)
        right.append((model.predict(x) == WINE.y)[~hidden].sum())
        if not len(pool):
            break
        for _, row, label in surest_in_turns(model, x, pool, 17, least=0.75):
            labels[row] = label
    kept = np.flatnonzero(np.array(right) >= right[0])[-1]
    accuracy = (labels == WINE.y)[hidden].mean()
    assert_expects("self-training", label_accuracy=accuracy, round_kept=kept)


def test_co_training():
    x, labels, hidden = nine_labelled_wines()
    views, sets, rounds = (x[:, :6], x[:, 6:]), (labels.copy(), labels.copy()), 0
    while len(pool := np.flatnonzero(labels < 0)):
        offers = [
            (*offer, v)
            for v in (0, 1)
            for offer in surest_in_turns(trained(views[v], sets[v]), views[v], pool, 9)
        ]
        for _, row, label, v in sorted(offers):
            if labels[row] in (-1, label):
                labels[row] = sets[1 - v][row] = label
        rounds += 1
    assert_expects("co-training", label_accuracy=(labels == WINE.y)[hidden].mean(), rounds=rounds)


def test_active_learning():
    outcome = example(find("active-learning"))
    x, y, folds = matrix(outcome.data), outcome.data.y, outcome.tables["predictions"]["fold"]
    lots, right = Context().rng().random(len(y)), np.zeros(2)
    for fold in set(folds):
        tested = np.array(folds == fold)
        by_lot = [row for row in lots.argsort() if not tested[row]]
        chosen = [row for c in (0, 1) for row in [row for row in by_lot if y[row] == c][-3:]]
        random = chosen + [row for row in by_lot if row not in chosen][:20]
        for _ in range(20):
            doubt = GaussianNB().fit(x[chosen], y[chosen]).predict_proba(x).min(axis=1)
            chosen.append(max((row for row in by_lot if row not in chosen), key=doubt.item))
        for i, rows in enumerate((chosen, random)):
            right[i] += (GaussianNB().fit(x[rows], y[rows]).predict(x) == y)[tested].sum()
    accuracy, at_random = right / len(y)
    assert_expects("active-learning", accuracy=accuracy, random_queries_accuracy=at_random)


def test_tradaboost():
    target, settings = load_example(find("tradaboost"))
    source, test = settings["source"], settings["test"]
    x = np.vstack([matrix(source), matrix(target)])
    y = np.array(source.cells("state") + target.cells("state"))
    w, beta, lead = np.ones(len(y)), 1 / (1 + np.sqrt(2 * np.log(100) / 10)), 0
    for t in range(1, 11):
        model, share = GaussianNB().fit(x, y, sample_weight=w), w[:100].sum() / w.sum()
        wrong = model.predict(x) != y
        error = np.clip(w[100:] @ wrong[100:] / w[100:].sum(), 0.001, 0.499)
        w *= np.where(np.arange(len(y)) < 100, beta, (1 - error) / error) ** wrong
        if t >= 5:
            right = model.predict(matrix(test)) == test.cells("state")
            lead += np.where(right, 1, -1) * np.log((1 - error) / error)
    assert_expects("tradaboost", beta=beta, source_weight=share, accuracy=(lead > 0).mean())
