"""Items among which a missing value is a value of its own, and the distinct tuples of a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.classify.common.items import Items, Tuples, fit_items
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.grouping import first_rows, refined
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.text import listed
from algorithms.core.storage.stored import stored

GAP = "?"


@stored("gap-items")
class GapItems(Items):
    """`gaps` gives the place of GAP among the values of each attribute that had one in training."""

    gaps: dict[str, int]

    def values(self, data: Table, name: str) -> Ints:
        values = super().values(data, name)
        return np.where(values == MISSING, self.gaps.get(name, MISSING), values)

    def notes(self, data: Table) -> Iterator[str]:
        yield from super().notes(data)
        yield from gap_notes(list(self.gaps))


def gap_notes(names: list[str]) -> Iterator[str]:
    if names:
        yield f"A missing value counts as a value of its own, {GAP}, in {listed(names)}."


def tuples_with_gaps(data: Table, bins: int | None, ctx: Context) -> Tuples:
    ctx.progress(0.0, "making items")
    data = data.counted_rows()
    plain = fit_items(data, bins)
    gaps = {a.name: len(a.values) for a in plain.attributes if data.missing(a.name).any()}
    attributes = tuple(
        replace(a, values=(*a.values, GAP)) if a.name in gaps else a for a in plain.attributes
    )
    items = GapItems(attributes, plain.cuts, gaps)
    return Tuples(items, items.cells(data), data.classes, data.y, data.weights)


def blocks_of(cells: Ints) -> Ints:
    """Rows that agree on every attribute of attributes × rows get the same number."""
    blocks: Ints = np.zeros(cells.shape[1], np.int64)
    for values in cells:
        stop_if_cancelled()
        blocks = refined(blocks, values)
    return blocks


def distinct(tuples: Tuples) -> tuple[Ints, Floats]:
    """Attributes × blocks of items, and blocks × classes of counts."""
    blocks = blocks_of(tuples.cells)
    first = first_rows(blocks)
    counts = np.zeros((len(first), len(tuples.classes)))
    np.add.at(counts, (blocks, tuples.y), tuples.weights)
    return tuples.cells[:, first], counts
