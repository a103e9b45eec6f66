"""What the methods share: training on some labels, and choosing tuples to label."""

import math
from collections.abc import Iterable

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Configured, Learner
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.hidden_labels import with_labels
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.text import listed, quoted
from algorithms.core.show.working import Step

# A pool up to this size is labelled one tuple at a time, as in the book.
EXERCISE_POOL = 30
USUAL_ROUNDS = 10


def unlabelled(data: Table) -> Table:
    return with_labels(data, np.full(len(data), MISSING))


def labelled(data: Table, labels: Ints) -> Table:
    return with_labels(data, labels).take(labels != MISSING)


class Taught(Classifier):
    """Answers as `last` does, the model that saw the labels added on the way."""

    last: Classifier

    @property
    def work_per_row(self) -> int:
        return self.last.work_per_row

    def probabilities(self, data: Table) -> Floats:
        return self.last.probabilities(data)

    def explain(self, data: Table, position: int) -> Iterable[Step]:
        return self.last.explain(data, position)


def check_learner(data: Table, params: Params) -> None:
    params["learner"].method.check(data, params["learner"].params)


def hidden_note(data: Table, hidden: int, given: int) -> str:
    """Labels cannot be hidden from a step that has already used them."""
    if seen := data.fitted_to_class():
        raise Refusal(
            f"{listed(map(quoted, seen), 4)} came from a step that used every label, and this "
            "experiment hides most of them. Run it on the dataset from before that step."
        )
    return f"For the experiment, {hidden:,} of {hidden + given:,} labels are hidden."


def train(base: Configured, data: Table, labels: Ints, ctx: Context) -> Classifier:
    assert isinstance(base.method, Learner)
    model = base.method.fit(labelled(data, labels), base.params, ctx)
    assert isinstance(model, Classifier)
    return model


def doubt(probabilities: Floats, guesses: Ints) -> Floats:
    """What is left for the other classes, which still tells apart probabilities that round to 1."""
    others = np.arange(probabilities.shape[1]) != guesses[:, None]
    return (probabilities * others).sum(axis=1)


def usual_per_round(pool: int, teachers: int = 1) -> int:
    return 1 if pool <= EXERCISE_POOL else math.ceil(pool / USUAL_ROUNDS / teachers)


def in_turns(guesses: Ints, given: Ints) -> Ints:
    """An order in which the classes take turns, in proportion to the labels that were given."""
    turn = np.empty(len(guesses))
    for c in np.unique(guesses):
        turn[guesses == c] = (np.arange(np.count_nonzero(guesses == c)) + 0.5) / max(given[c], 1)
    return np.argsort(turn, kind="stable")
