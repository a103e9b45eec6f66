"""The blocks of indiscernible tuples as a figure, and the tables of a result."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.classify.common.figures import rule_table
from algorithms.classify.common.items import Items, blocks_of
from algorithms.classify.common.rules import TABLE, class_spread
from algorithms.classify.rough_sets.algorithm import DecisionTable, growth
from algorithms.classify.rough_sets.model import RoughClassifier
from algorithms.core.data.arrays import Bools, Floats, Ints
from algorithms.core.data.grouping import first_rows
from algorithms.core.data.table import Table
from algorithms.core.show.figures import (
    Axis,
    Bars,
    Colour,
    Labels,
    Layer,
    Panels,
    Picker,
    Plot,
    Switchable,
)
from algorithms.core.show.result_table import ColumnTable, ResultTable
from algorithms.core.show.text import counted, number
from algorithms.core.storage.stored import stored

BLOCK, VIEW, GROWTH = "rough-block", "blocks", "growth"
MOST_TILES, MOST_NAMED, IN_ONE_ROW, MOST_BARS = 48, 12, 5, 16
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

    @property
    def table(self) -> DecisionTable:
        return DecisionTable(self.cells[:, self.first_rows], self.counts)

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

    def draw(self, picked: tuple[int, ...]) -> Plot | Panels:
        (c,), name = picked, self.data.classes[picked[0]]
        region = np.where(self.lower(c), 0, np.where(self.upper(c), 1, 2))
        if len(region) <= MOST_TILES:
            return self._tiles(region, name)
        return Panels(self.title, (self._regions(region, name), self._largest(region, name)), (), 2)

    def _tips(self, blocks: Ints) -> tuple[str, ...]:
        return tuple(f"{self.description(b)}: {self.spread(b)}" for b in blocks.tolist())

    def _tiles(self, region: Ints, name: str) -> Plot:
        count = len(region)
        across = max(IN_ONE_ROW, math.ceil(math.sqrt(2 * count)))
        down, along = np.divmod(region.argsort(kind="stable").argsort(), across)
        x, y = along.astype(float), -down.astype(float)
        regions = (f"lower approximation of {name}", "boundary", "outside")
        layers: list[Layer] = []
        for r, colour in enumerate(SHADES):
            own = np.flatnonzero(region == r)
            # A block's label stands above its tile.
            sides = x[own] - 0.45, x[own] + 0.45, y[own] - 0.45, y[own] + 0.15
            said = f"{regions[r]} ({counted(self.size(region == r), 'tuple')})"
            layers.append(
                Bars(
                    *sides, colour=colour, name=said, subject=BLOCK, keys=own, tips=self._tips(own)
                )
            )
        sizes, few = self.counts.sum(axis=1), count <= MOST_NAMED
        texts = [self.members(b, 3) if few else counted(sizes[b], "tuple") for b in range(count)]
        layers.append(Labels(x, y + 0.15, tuple(texts), colour="ink"))
        upright = Axis(hidden=True, span=(float(y.min()) - 0.55, 0.55))
        return Plot(self.title, Axis(hidden=True), upright, tuple(layers))

    def _regions(self, region: Ints, name: str) -> Plot:
        x = np.arange(len(SHADES), dtype=float)
        sizes = np.bincount(region, self.counts.sum(axis=1), len(x)).astype(float)
        blocks = np.bincount(region, minlength=len(x))
        bars = (
            Bars(x[[r]] - 0.35, x[[r]] + 0.35, np.zeros(1), sizes[[r]], colour=colour)
            for r, colour in enumerate(SHADES)
        )
        texts = (
            f"{counted(n, 'tuple')}, {counted(b, 'block')}"
            for n, b in zip(sizes, blocks, strict=True)
        )
        labels = Labels(x, sizes, tuple(texts), colour="ink")
        across = Axis("", ("lower approximation", "boundary", "outside"))
        up = Axis("tuples", span=(0.0, 1.15 * float(sizes.max())))
        return Plot(f"The regions of “{name}”", across, up, (*bars, labels))

    def _largest(self, region: Ints, name: str) -> Plot:
        sizes, touching = self.counts.sum(axis=1), np.flatnonzero(region < 2)
        drawn = touching[np.argsort(-sizes[touching], kind="stable")[:MOST_NAMED]][::-1]
        layers = []
        for r, colour in enumerate(SHADES[:2]):
            y = np.flatnonzero(region[drawn] == r)
            own = drawn[y]
            sides = np.zeros(len(y)), sizes[own], y - 0.35, y + 0.35
            layers.append(
                Bars(*sides, colour=colour, subject=BLOCK, keys=own, tips=self._tips(own))
            )
        up = Axis("", tuple(self.members(b, 1) for b in drawn.tolist()))
        return Plot(f"The largest blocks that touch “{name}”", Axis("tuples"), up, tuple(layers))


@stored("rough-growth")
class Growth(Switchable):
    """How much of the table a reduct's attributes settle, as they are taken in one by one."""

    blocks: Blocks
    reduct: tuple[int, ...]

    title = "Growth of γ"

    def pickers(self) -> tuple[Picker, ...]:
        return ()

    def draw(self, picked: tuple[int, ...]) -> Plot:
        grown = growth(self.blocks.table, self.reduct)
        names = [self.blocks.items.attributes[a].name for a, _ in grown]
        gammas = np.array([positive for _, positive in grown]) / self.blocks.counts.sum()
        if len(names) > MOST_BARS:
            names[MOST_BARS - 1 :] = [f"{len(names) - MOST_BARS + 1:,} more"]
            gammas = np.append(gammas[: MOST_BARS - 1], gammas[-1])
        y, before = np.arange(len(names), dtype=float)[::-1], np.append(0.0, gammas[:-1])
        layers = (
            Bars(0 * y, before, y - 0.35, y + 0.35, colour="muted", name="with those above"),
            Bars(before, gammas, y - 0.35, y + 0.35, name="gained by adding it"),
            Labels(gammas, y, tuple(map(number, gammas)), "right", colour="ink"),
        )
        across = Axis("γ, the share of the tuples whose class is certain", span=(0.0, 1.1))
        return Plot(self.title, across, Axis("the reduct", tuple(names[::-1])), layers)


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
