"""Sequences of itemsets, as flat arrays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.data.arrays import Floats, Ints, take_ragged
from algorithms.core.data.baskets import Baskets
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored

_MARKS = frozenset(',"()<>[]…')


@stored("sequences")
class Sequences:
    """Sequence i is the elements `offsets[i]` to `offsets[i + 1]`, each a basket with a time.
    Where the file gives no times, an element's time is its position, from 1."""

    elements: Baskets
    times: Floats
    offsets: Ints
    row_ids: Ints
    labels: tuple[str, ...] = ()
    name: str = ""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        sequences: Sequence[Sequence[Iterable[str]]],
        times: Floats | None = None,
        **details: Any,
    ) -> Sequences:
        elements = Baskets.of(element for sequence in sequences for element in sequence)
        offsets = np.cumsum([0, *map(len, sequences)], dtype=np.int64)
        if times is None:
            times = np.arange(1.0, offsets[-1] + 1) - np.repeat(offsets[:-1], np.diff(offsets))
        return cls(elements, times, offsets, np.arange(len(sequences)), **details)

    def __len__(self) -> int:
        return len(self.row_ids)

    def __repr__(self) -> str:
        return f"<Sequences {self.name!r}: {self.size}>"

    @property
    def items(self) -> tuple[str, ...]:
        return self.elements.items

    @property
    def size(self) -> str:
        return f"{counted(len(self), 'sequence')} · {counted(len(self.items), 'item')}"

    def sequence(self, position: int) -> list[list[str]]:
        first, last = self.offsets[position : position + 2]
        return [self.elements.basket(element) for element in range(first, last)]

    @cached_property
    def by_letter(self) -> bool:
        """Whether items can be run together. That depends on all of them: <46> could be 4 then 6
        wherever 46 is an item."""
        return are_letters(self.items)

    def text(self, elements: Sequence[Sequence[str]]) -> str:
        """A sequence or pattern of these items, written as no other is."""
        return sequence_text([list(map(item_text, each)) for each in elements], self.by_letter)

    def row_name(self, position: int) -> str:
        return self.labels[position] if self.labels else f"S{self.row_ids[position] + 1}"

    def take(self, positions: Ints) -> Sequences:
        offsets, members = take_ragged(self.offsets, positions)
        return replace(
            self,
            elements=self.elements.take(members),
            times=self.times[members],
            offsets=offsets,
            row_ids=self.row_ids[positions],
            labels=tuple(self.labels[i] for i in positions) if self.labels else (),
        )


def are_letters(items: Iterable[str]) -> bool:
    return all(len(item) == 1 and item.isalpha() for item in items)


def sequence_text(elements: Sequence[Sequence[str]], by_letter: bool) -> str:
    """The book's notation, <a(bc)d>, or else with commas: <4, (6, 46)>."""
    gap = "" if by_letter else ", "
    parts = (e[0] if len(e) == 1 else f"({gap.join(e)})" for e in elements)
    return f"<{gap.join(parts)}>"


def item_text(item: str) -> str:
    """In quotes, if it could be taken for a part of the notation."""
    plain = item and item == item.strip() and _MARKS.isdisjoint(item)
    return item if plain else '"' + item.replace('"', '""') + '"'
