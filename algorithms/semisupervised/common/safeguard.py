"""Wrong labels teach further ones. The given labels show when that has happened."""

from dataclasses import dataclass, field

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Params, Switch
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.semisupervised.common.few_labels import EXERCISE_POOL, unlabelled
from algorithms.validation.applying import classify

FALL_BACK = Switch(
    "fall_back",
    "Fall back",
    True,
    advanced=True,
    help="Keep the latest round that gets as many of the given labels right as the start did. "
    f"With this off, or up to {EXERCISE_POOL} unlabelled tuples, the last is kept, as in the book.",
)


@dataclass
class Safeguard:
    """`right` counts the given labels that each round's model gets right, from round 0."""

    rows: Table | None
    given: Ints
    right: list[int] = field(default_factory=list)

    def passes(self, model: Classifier, ctx: Context) -> bool:
        if self.rows is None:
            return True
        self.right.append(int((classify(model, self.rows, ctx)[0] == self.given).sum()))
        return self.right[-1] >= self.right[0]


def safeguard(
    first: Classifier, data: Table, labels: Ints, params: Params, ctx: Context
) -> Safeguard:
    given = labels != MISSING
    applies = params["fall_back"] and np.count_nonzero(~given) > EXERCISE_POOL
    guard = Safeguard(unlabelled(data.take(given)) if applies else None, labels[given])
    guard.passes(first, ctx)
    return guard
