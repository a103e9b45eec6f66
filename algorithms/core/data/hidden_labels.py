"""Hiding labels, for an experiment in learning from few of them."""

import numpy as np

from algorithms.core.contract.parameters import Share
from algorithms.core.data.arrays import Bools, Ints, distinct_ids
from algorithms.core.data.table import MISSING, Table

USUALLY_HIDDEN = 0.9
HIDE = Share(
    "hide",
    "Hide labels",
    maximum=0.999,
    auto="90% unless some are empty",
    help="The share of each class's training labels to hide, for an experiment. Left alone, "
    "90% are hidden if every row has a class, and none if some have not.",
)


def hidden_rows(data: Table, share: float | None, rng: np.random.Generator) -> Bools:
    """Every class keeps at least one label, and copies of a row are hidden together."""
    if share is None:
        share = 0 if (data.y == MISSING).any() else USUALLY_HIDDEN
    hidden, order = [], np.argsort(data.y, kind="stable")
    for rows in np.split(order, data.y[order].searchsorted(range(len(data.classes))))[1:]:
        ids = rng.permutation(distinct_ids(data.row_ids[rows]))
        hidden.append(ids[max(1, round((1 - share) * len(ids))) :])
    return np.isin(data.row_ids, np.concatenate(hidden))


def with_labels(data: Table, labels: Ints) -> Table:
    assert data.target is not None
    return data.with_columns([(data.target, labels.astype(np.int32))])
