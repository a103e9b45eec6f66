"""From marks to the subjects they stand for, and back."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.show.working import Subject


def subject_of(kind: str, keys: Ints | None, mark: int) -> Subject | None:
    key = mark if keys is None else int(keys.flat[mark])
    return Subject(kind, key) if kind and key >= 0 else None


def marks_of(subjects: Sequence[Subject], kind: str, keys: Ints | None, count: int) -> Ints:
    """Which of `count` marks stand for one of these subjects."""
    wanted = np.array([subject.key for subject in subjects if subject.kind == kind], np.int64)
    if keys is None or not len(wanted):
        return wanted[(wanted >= 0) & (wanted < count)]
    return np.flatnonzero(np.isin(keys, wanted))


def distinct_rows(row_ids: Ints) -> Ints:
    """Sorted, and far quicker than `np.unique` on a million."""
    return np.flatnonzero(np.bincount(row_ids[row_ids >= 0]))


class RowSet:
    """Row ids, quick to test a million at a time."""

    def __init__(self, row_ids: Ints) -> None:
        ids = np.asarray(row_ids, np.int64)
        # The last place stays false: it answers for −1 and for ids past the end.
        self._held = np.zeros(ids.max(initial=0) + 2, bool)
        self._held[ids] = True

    def holds(self, row_ids: Ints) -> Bools:
        return self._held[np.minimum(row_ids, len(self._held) - 1, dtype=np.int64)]
