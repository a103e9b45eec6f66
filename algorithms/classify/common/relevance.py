"""The order in which a working lists a table's attributes."""

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.shared.ties import settled

TAKEN_IN_AT_ONCE = 12


def leading(merits: Floats) -> list[int]:
    """A few attributes keep the columns' order, as in a book. Of more, the greatest lead."""
    if len(merits) <= TAKEN_IN_AT_ONCE:
        return list(range(len(merits)))
    return np.argsort(-settled(np.nan_to_num(merits)), kind="stable").tolist()
