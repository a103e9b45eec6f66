"""Itemsets as flat arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.core.data.arrays import Array, Bools, Ints, take_ragged
from algorithms.core.storage.stored import stored

# Results up to this size are worth the time to put ties in alphabetical order.
TIDY_LIMIT = 5_000


@stored("itemsets")
class Itemsets:
    """Itemset i is `codes[offsets[i]:offsets[i + 1]]`, in no particular order, and lies in
    `counts[i]` transactions. They are not `complete` if the search stopped at its cap."""

    codes: Ints
    offsets: Ints
    counts: Ints
    complete: bool = True

    @classmethod
    def of_levels(cls, levels: Sequence[tuple[Ints, Ints]], complete: bool = True) -> Itemsets:
        """From pairs of a matrix, with an itemset in each row, and the rows' counts."""
        sizes = [np.full(len(counts), matrix.shape[1]) for matrix, counts in levels]
        return cls(
            np.concatenate([np.empty(0, np.int32), *(matrix.ravel() for matrix, _ in levels)]),
            np.cumsum(np.concatenate([[0], *sizes])),
            np.concatenate([np.empty(0, np.int64), *(counts for _, counts in levels)]),
            complete,
        )

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, position: int) -> Ints:
        return self.codes[self.offsets[position] : self.offsets[position + 1]]

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, positions: Ints) -> Itemsets:
        offsets, members = take_ragged(self.offsets, positions)
        return Itemsets(self.codes[members], offsets, self.counts[positions], self.complete)

    def fold(self, operation: np.ufunc, per_item: Array) -> Array:
        """For each itemset, its items' values combined: their sum, say, or the largest."""
        return operation.reduceat(per_item[self.codes], self.offsets[:-1], dtype=per_item.dtype)

    def holding_any(self, items: Bools) -> Bools:
        return self.fold(np.logical_or, items)

    def sorted_within(self) -> Itemsets:
        """The same itemsets, each with its items in the data's order."""
        keys = np.repeat(np.arange(len(self)) << 32, self.sizes) | self.codes
        return replace(self, codes=np.sort(keys).astype(np.int32))

    def alphabetical_keys(self, items: int) -> Ints:
        """Numbers that sort the itemsets as words sort, by as many leading items as fit in one."""
        bits = items.bit_length()
        position = np.arange(len(self.codes)) - np.repeat(self.offsets[:-1], self.sizes)
        shift = 63 - bits * (position + 1)
        digits = (self.codes.astype(np.int64) + 1) << shift.clip(min=0)
        return np.add.reduceat(np.where(shift >= 0, digits, 0), self.offsets[:-1])

    def texts(self, items: Sequence[str]) -> list[str]:
        """Each itemset as a list of names, such as “I1, I2”."""
        names = [items[code] for code in self.sorted_within().codes.tolist()]
        return [", ".join(names[start:end]) for start, end in pairwise(self.offsets.tolist())]

    def bits_of(self, items: Bools) -> Ints:
        """For each itemset, a number with bit j set if its item j is one of these."""
        members = np.flatnonzero(items[self.codes])
        owners = np.searchsorted(self.offsets, members, side="right") - 1
        bits = np.zeros(len(self), np.int64)
        np.add.at(bits, owners, 1 << (members - self.offsets[owners]).clip(max=62))
        return bits
