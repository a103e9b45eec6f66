"""The database D that the itemset miners scan: baskets, or a table as attribute=value items."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.data.arrays import Ints, by_rows, repeated, row_blocks, take_ragged
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.sequences import item_text
from algorithms.core.storage.stored import stored

ABSENT = -1


@stored("transactions")
class Transactions:
    """Basket i stands for `weights[i]` transactions, or for one without `weights`.
    `notes` say how a table was turned into baskets. In a purchase log, `rows` are the table's row
    ids and `row_baskets` the basket of each. Of attribute=value items, `item_columns` numbers each
    one's column, and `class_items` are those of the target."""

    baskets: Baskets
    weights: Ints | None = None
    notes: tuple[str, ...] = ()
    rows: Ints | None = None
    row_baskets: Ints | None = None
    item_columns: Ints | None = None
    class_items: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.baskets)

    @property
    def items(self) -> tuple[str, ...]:
        return self.baskets.items

    @cached_property
    def written(self) -> tuple[str, ...]:
        """The items as a pattern lists them: “milk, whole” in quotes, or it would read as two.
        The comma of an interval, age=[20, 30), stands within brackets already."""
        return tuple(
            item_text(item) if ", " in item and item[-1] not in ")]" else item
            for item in self.items
        )

    @cached_property
    def copies(self) -> Ints:
        return np.ones(len(self), np.int64) if self.weights is None else self.weights

    @cached_property
    def total(self) -> int:
        return int(self.copies.sum())

    @cached_property
    def owners(self) -> Ints:
        """The basket that each of `baskets.codes` lies in."""
        return repeated(np.arange(len(self), dtype=np.int32), self.baskets.offsets)

    @cached_property
    def item_counts(self) -> Ints:
        counts = np.zeros(len(self.items), np.int64)
        for some, codes, lengths in self._blocks():
            weights = None if self.weights is None else self.weights[some].repeat(lengths)
            counts += np.bincount(codes, weights, len(counts)).astype(np.int64)
        return counts

    def _blocks(self) -> Iterator[tuple[slice, Ints, Ints]]:
        """Some baskets at a time, with their items and their lengths."""
        for some in row_blocks(len(self), len(self.baskets.codes)):
            ends = self.baskets.offsets[some.start : some.stop + 1]
            yield some, self.baskets.codes[ends[0] : ends[-1]], np.diff(ends)

    def sorted_by(self, order: Ints) -> tuple[Ints, Ints]:
        """The baskets cut down to the items of `order`, as ascending places in it; and offsets."""
        bits = len(order).bit_length()
        kind: Any = np.int32 if (len(self) + 1) << bits < 2**31 else np.int64
        place = np.full(len(self.items), ABSENT, kind)
        place[order] = np.arange(len(order))
        members = np.empty(len(self.baskets.codes), np.int32)
        offsets = np.zeros(len(self) + 1, np.int64)
        for some, codes, lengths in self._blocks():
            # One sort orders all these baskets. An absent item's bits are all set: it goes first.
            baskets, done = np.arange(len(lengths) + 1, dtype=kind) << bits, offsets[some.start]
            keys = baskets[:-1].repeat(lengths) | place.take(codes)
            keys.sort()
            keys = keys[np.searchsorted(keys, kind(0)) :]
            offsets[some.start : some.stop + 1] = done + np.searchsorted(keys, baskets)
            members[done : done + len(keys)] = keys & ((1 << bits) - 1)
        return members[: offsets[-1]], offsets

    def containing(self, itemset: Ints) -> Ints:
        """The positions of the baskets that hold all of these items."""
        wanted = np.zeros(len(self.items), bool)
        wanted[itemset] = True
        held = np.bincount(self.owners[wanted[self.baskets.codes]], minlength=len(self))
        return np.flatnonzero(held == len(itemset))

    def bits_held(self, itemset: Ints) -> Ints:
        """For each basket, a number with bit j set if it holds item j of a short itemset."""
        bit = np.zeros(len(self.items), np.int64)
        bit[itemset] = 1 << np.arange(len(itemset))
        held = np.zeros(len(self), np.int64)
        np.add.at(held, self.owners, bit[self.baskets.codes])
        return held

    def row_ids(self, itemset: Ints) -> Ints:
        return self.rows_of(self.containing(itemset))

    def rows_of(self, baskets: Ints) -> Ints:
        if self.rows is None or self.row_baskets is None:
            return self.baskets.row_ids[baskets]
        return self.rows[np.isin(self.row_baskets, baskets)]

    def take(self, positions: Ints) -> Transactions:
        """Some of the baskets. Every item keeps its code."""
        offsets, members = take_ragged(self.baskets.offsets, positions)
        codes, row_ids = by_rows(self.baskets.codes.take, members), self.baskets.row_ids[positions]
        weights = None if self.weights is None else self.weights[positions]
        return Transactions(Baskets(self.items, codes, offsets, row_ids), weights)

    def names(self, itemset: Ints) -> list[str]:
        return [self.written[code] for code in itemset]

    def braced(self, itemset: Ints) -> str:
        """The itemset as the book writes it: {I1, I2}."""
        return "{" + ", ".join(self.names(np.sort(itemset))) + "}"
