"""What the methods share: training on some labels, and choosing tuples to label."""

import math
from collections.abc import Iterable

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Configured, Learner, LearnerChoice
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.hidden_labels import HIDE, with_labels
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.working import Step

# A pool up to this size is labelled one tuple at a time, as in the book.
EXERCISE_POOL = 30
USUAL_ROUNDS = 10


def learner_setting(default: str, role: str) -> LearnerChoice:
    said = f"{role} Its probabilities say how sure it is."
    return LearnerChoice(
        "learner", "Learner", default, requires=(Ability.PROBABILITIES,), help=said
    )


def unlabelled(data: Table) -> Table:
    return with_labels(data, np.full(len(data), MISSING))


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


def labels_rows_itself(base: Configured) -> bool:
    return HIDE in base.method.parameters


def training_rows(base: Configured, data: Table, labels: Ints) -> Table:
    rows = with_labels(data, labels)
    return rows if labels_rows_itself(base) else rows.take(labels != MISSING)


def train(base: Configured, data: Table, labels: Ints, ctx: Context) -> Classifier:
    """A base that is semi-supervised too hides no more labels, unless its own setting says so."""
    assert isinstance(base.method, Learner)
    params = base.params
    if labels_rows_itself(base):
        params = params | {"hide": params["hide"] or 0.0}
    model = base.method.fit(training_rows(base, data, labels), params, ctx)
    assert isinstance(model, Classifier)
    return model


def doubt(probabilities: Floats, guesses: Ints) -> Floats:
    """What is left for the other classes, which still tells apart probabilities that round to 1."""
    others = np.arange(probabilities.shape[1]) != guesses[:, None]
    return (probabilities * others).sum(axis=1)


def usual_per_round(pool: int, teachers: int = 1) -> int:
    return 1 if pool <= EXERCISE_POOL else math.ceil(pool / USUAL_ROUNDS / teachers)


def surest(probabilities: Floats, guesses: Ints, given: Ints, *, in_turns: bool) -> Ints:
    """The tuples from the least doubt to the most; or each class's, with the classes in turns."""
    order = np.argsort(doubt(probabilities, guesses), kind="stable")
    return order[_in_turns(guesses[order], given)] if in_turns else order


def _in_turns(guesses: Ints, given: Ints) -> Ints:
    """An order in which the classes take turns, in proportion to the labels that were given."""
    turn = np.empty(len(guesses))
    for c in np.unique(guesses):
        turn[guesses == c] = (np.arange(np.count_nonzero(guesses == c)) + 0.5) / max(given[c], 1)
    return np.argsort(turn, kind="stable")
