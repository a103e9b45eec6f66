"""The blocks of indiscernible tuples as a figure, and the tables of a result."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.classify.common.figures import rule_table
from algorithms.classify.common.items import Items, blocks_of
from algorithms.classify.common.rules import TABLE, class_spread
from algorithms.classify.rough_sets.model import RoughClassifier
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.grouping import first_rows
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Bars, Colour, Labels, Layer, Picker, Plot, Switchable
from algorithms.core.show.result_table import ColumnTable, ResultTable
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored

BLOCK, VIEW = "rough-block", "blocks"
MOST_LABELLED, MOST_TIPS, MOST_NAMED, IN_ONE_ROW = 48, 2000, 12, 5
SHADES: tuple[Colour, ...] = ("accent", "warning", "muted")


@stored("rough-blocks")
class Blocks(Switchable):
    """Blocks are numbered in the order of their first rows."""

    items: Items
    data: Table

    title = "Blocks"

    @cached_property
    def cells(self) -> Ints:
        return self.items.cells(self.data)

    @cached_property
    def of_row(self) -> Ints:
        blocks = blocks_of(self.cells)
        return first_rows(blocks).argsort().argsort()[blocks]

    @cached_property
    def first_rows(self) -> Ints:
        return first_rows(self.of_row)

    @cached_property
    def counts(self) -> Floats:
        counts = np.zeros((len(self.first_rows), len(self.data.classes)))
        np.add.at(counts, (self.of_row, self.data.y), self.data.weights)
        return counts

    @cached_property
    def pure(self) -> Bools:
        return np.count_nonzero(self.counts, axis=1) == 1

    def upper(self, c: int) -> Bools:
        return self.counts[:, c] > 0

    def lower(self, c: int) -> Bools:
        return self.upper(c) & self.pure

    def size(self, blocks: Bools) -> float:
        return float(self.counts[blocks].sum())

    def accuracy(self, c: int) -> float:
        upper = self.size(self.upper(c))
        return self.size(self.lower(c)) / upper if upper else math.nan

    @property
    def dependency(self) -> float:
        return self.size(self.pure) / float(self.counts.sum())

    def members(self, blocks: Bools | int, most: int = MOST_NAMED) -> str:
        inside = self.of_row == blocks if isinstance(blocks, int) else blocks[self.of_row]
        rows = np.flatnonzero(inside)
        names = [self.data.row_name(row) for row in rows[:most].tolist()]
        more = [f"… {len(rows) - most:,} more"] if len(rows) > most else []
        return "{" + ", ".join(names + more) + "}"

    def description(self, block: int) -> str:
        return self.items.text(self.cells[:, self.first_rows[block]]) or "every tuple"

    def spread(self, block: int) -> str:
        return class_spread(self.counts[block], self.data.classes)

    def pickers(self) -> tuple[Picker, ...]:
        return (Picker("Class", self.data.classes),)

    def draw(self, picked: tuple[int, ...]) -> Plot:
        (c,), count = picked, len(self.counts)
        region = np.where(self.lower(c), 0, np.where(self.upper(c), 1, 2))
        across = max(IN_ONE_ROW, math.ceil(math.sqrt(2 * count)))
        down, along = np.divmod(region.argsort(kind="stable").argsort(), across)
        x, y, name = along.astype(float), -down.astype(float), self.data.classes[c]
        regions = (f"lower approximation of {name}", "boundary", "outside")
        layers: list[Layer] = []
        for r, colour in enumerate(SHADES):
            own = np.flatnonzero(region == r)
            described = own.tolist() if count <= MOST_TIPS else []
            tips = tuple(f"{self.description(b)}: {self.spread(b)}" for b in described)
            # A block's label stands above its tile.
            top = 0.15 if count <= MOST_LABELLED else 0.45
            sides = x[own] - 0.45, x[own] + 0.45, y[own] - 0.45, y[own] + top
            said = f"{regions[r]} ({counted(self.size(region == r), 'tuple')})"
            layers.append(
                Bars(*sides, colour=colour, name=said, subject=BLOCK, keys=own, tips=tips)
            )
        if count <= MOST_LABELLED:
            sizes, few = self.counts.sum(axis=1), count <= MOST_NAMED
            texts = [
                self.members(b, 3) if few else counted(sizes[b], "tuple") for b in range(count)
            ]
            layers.append(Labels(x, y + 0.15, tuple(texts), colour="ink"))
        upright = Axis(hidden=True, span=(float(y.min()) - 0.55, 0.55))
        return Plot(self.title, Axis(hidden=True), upright, tuple(layers))


def tables(model: RoughClassifier, blocks: Blocks) -> dict[str, ResultTable]:
    rules, reducts = model.rules, model.reducts
    approximations = [
        (name, blocks.size(blocks.lower(c)), blocks.size(blocks.upper(c)), blocks.accuracy(c))
        for c, name in enumerate(rules.classes)
    ]
    dependency: dict[str, Any] = {
        "attribute": tuple(attribute.name for attribute in rules.items.attributes),
        "γ alone": reducts.alone / rules.total,
        "γ without it": reducts.without / rules.total,
        "in the core": tuple(a in reducts.core for a in range(len(reducts.alone))),
    }
    found = [(model.names(reduct), len(reduct)) for reduct in reducts.found]
    headings = ("class", "lower", "upper", "accuracy")
    return {
        "approximations": ColumnTable.of_rows("Approximations", headings, approximations),
        "dependency": ColumnTable("Dependency", dependency),
        "reducts": ColumnTable.of_rows("Reducts", ("reduct", "attributes"), found),
        TABLE: rule_table(rules, {}),
    }
