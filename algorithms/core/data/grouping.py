"""Finding the rows that agree, one attribute after another."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.contract.cancelling import cancellable, stop_if_cancelled
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.schema_edits import labelled
from algorithms.core.data.table import Table


def refined(groups: Ints, codes: Ints) -> Ints:
    """Each row's group, numbered from 0, once the rows of a group must also share a code."""
    pairs = groups.astype(np.int64) * (int(codes.max(initial=0)) + 2) + codes + 1
    if pairs.max(initial=0) > 16 * len(pairs):
        return np.unique(pairs, return_inverse=True)[1]
    return (np.cumsum(np.bincount(pairs) > 0) - 1)[pairs]  # the same, without a sort


def first_rows(groups: Ints) -> Ints:
    """The position of each group's first row. No group is empty."""
    firsts = np.full(groups.max(initial=-1) + 1, len(groups))
    np.minimum.at(firsts, groups, np.arange(len(groups)))
    return firsts


def equal_points(points: Floats) -> Ints:
    """Each row's group of equal rows, numbered in the order of their coordinates."""
    groups: Ints = np.zeros(len(points), np.int64)
    for column in cancellable(points.T):
        codes = np.unique(column, return_inverse=True)[1]
        stop_if_cancelled()
        groups = refined(groups, codes)
        if groups.max() + 1 == len(points):
            break
    return groups


def group_rows(data: Table, names: Sequence[str]) -> tuple[Ints, Ints]:
    """Rows that agree on these columns, in the order of their values: the position of each
    group's first row, and each row's group. Missing values agree, and come last."""
    groups: Ints = np.zeros(len(data), np.int64)
    for name in names:
        column = data.column(name)
        if column.dtype == object or data.attribute(name).is_categorical:
            labels, codes = labelled(data, name)
            codes = codes % (len(labels) + 1)
        else:
            known = ~data.missing(name)  # NumPy sorts several times faster without NaN
            distinct, places = np.unique(column[known], return_inverse=True)
            codes = np.full(len(data), len(distinct))
            codes[known] = places
        stop_if_cancelled()
        groups = refined(groups, codes)
        if groups.max(initial=-1) + 1 == len(data):
            break
    return first_rows(groups), groups
