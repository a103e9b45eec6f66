"""Rows with too few values to be compared with others.

A measure that skips gaps finds such a row at distance 0 from all that share its one value, and
filling the gaps puts it in the very middle. Either way it would seem the most typical row.
"""

from collections.abc import Sequence

import numpy as np

from algorithms.core.contract.result import Caution
from algorithms.core.data.arrays import Bools
from algorithms.core.data.table import Attribute, Table
from algorithms.core.show.text import counted, listed

# A table that is worked by hand follows the book's formulas, whatever its gaps.
BY_HAND = 12
ROWS_NAMED = 3


def nearly_empty(data: Table, attributes: Sequence[Attribute] | None = None) -> Bools:
    """The rows that have fewer than half as many values as the median row, among these
    attributes or else the features."""
    known = np.zeros(len(data), np.int32)
    for attribute in data.features() if attributes is None else attributes:
        # In a column of ticks, a gap is a value: it means "absent".
        known += True if len(attribute.values) == 1 else ~data.missing(attribute.name)
    if data.weights.sum() <= BY_HAND or 2 * known.min() >= known.max():
        return np.zeros(len(data), bool)
    tuples = np.bincount(known, data.weights).cumsum()
    return 2 * known < tuples.searchsorted(tuples[-1] / 2, "right")


def empty_notes(data: Table, empty: Bools, fate: str) -> tuple[str, ...]:
    """`fate` opens the sentence: "Not clustered"."""
    rows = np.flatnonzero(empty)
    if not len(rows):
        return ()
    names = [data.row_name(row) for row in rows[:ROWS_NAMED]]
    names += [f"{len(rows) - ROWS_NAMED:,} more"] if len(rows) > ROWS_NAMED else []
    why = "having under half as many values as most"
    amount = counted(len(rows), "nearly empty row")
    return (Caution(f"{fate}: {amount}, {why} ({listed(names)})."),)
