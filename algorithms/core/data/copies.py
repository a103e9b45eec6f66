"""Rows that are equal: whether they are copies, or equal by nature."""

import zlib
from collections.abc import Sequence

import numpy as np

from algorithms.core.contract.cancelling import cancellable
from algorithms.core.data.arrays import Array
from algorithms.core.data.table import Table
from algorithms.core.storage.stored import stored

_COLUMNS_TRIED = 30


def row_hashes(data: Table, names: Sequence[str]) -> Array:
    """Rows that agree on these columns, gaps included, get the same 64-bit number."""
    hashes = np.zeros(len(data), np.uint64)
    for place, name in enumerate(names):
        hashes += _column_hashes(data.column(name), place)
    return hashes


def _column_hashes(column: Array, place: int) -> Array:
    if column.dtype == object:
        texts = (repr(text).encode(errors="replace") for text in cancellable(column))
        column = np.fromiter((zlib.crc32(t) << 31 | zlib.adler32(t) >> 1 for t in texts), np.int64)
    elif column.dtype.kind == "f":
        column = np.where(np.isnan(column), np.nan, column + 0.0).view(np.int64)
    # The mixing steps of SplitMix64.
    bits = column.astype(np.int64).view(np.uint64) + np.uint64(
        (place + 1) * 0x9E3779B97F4A7C15 % 2**64
    )
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def count_repeats(hashes: Array) -> int:
    ordered = np.sort(hashes)
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def are_natural(data: Table, names: Sequence[str], hashes: Array) -> bool:
    """Where a table is so coarse that rows are equal by chance, even more rows differ in just one
    column. Copies have no such near misses."""
    if not count_repeats(hashes):
        return False
    distinct, firsts, times = np.unique(hashes, return_index=True, return_counts=True)
    places = range(0, len(names), max(1, len(names) // _COLUMNS_TRIED))
    enough, near = np.count_nonzero(times > 1) / 2 * len(places) / len(names), 0
    for place in places:
        near += count_repeats(distinct - _column_hashes(data.column(names[place])[firsts], place))
        if near >= enough:
            return True
    return False


@stored("training-rows")
class TrainingRows:
    """The sorted `hashes` of the rows that a model was trained on, by the columns `names`."""

    names: tuple[str, ...]
    hashes: Array
    coarse: bool

    @classmethod
    def of(cls, data: Table, names: Sequence[str]) -> "TrainingRows":
        hashes = row_hashes(data, names)
        return cls(tuple(names), np.sort(hashes), are_natural(data, names, hashes))

    def count_among(self, rows: Table) -> int:
        """In a coarse table any row may equal a training row, so only the whole table counts."""
        hashes = np.sort(row_hashes(rows, self.names))
        places = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        if self.coarse:
            return len(rows) * np.array_equal(hashes, self.hashes)
        return int(np.count_nonzero(self.hashes[places] == hashes))
