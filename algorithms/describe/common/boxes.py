"""Boxplots as a figure: a panel per attribute, a box per group."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from algorithms.core.contract.result import Scalar
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.named_rows import clicked_row
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Boxes, Labels, Plot, Points
from algorithms.core.show.marks import legend_of
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import ROW, Block, Decision, Grid, Step, Subject, Working
from algorithms.core.storage.stored import stored
from algorithms.describe.common.attributes import groups
from algorithms.describe.common.paging import Paged
from algorithms.shared.quartiles import FiveNumbers, ordered
from algorithms.shared.quartiles_working import (
    fence_equations,
    five_number_grid,
    median_blocks,
    outlier_decision,
    quartile_blocks,
    sorted_values,
)

BOX = "box"
VIEW = "boxplot"
_NAMES = {"low": "lower_whisker", "high": "upper_whisker"}


def _annotations(box: FiveNumbers, outliers: Floats) -> Labels:
    """Names beside a lone box, as far as they have room."""
    wanted = [("median", box.median), ("Q1", box.q1), ("Q3", box.q3)]
    wanted += [("whisker", box.low), ("whisker", box.high)]
    wanted += [("outlier", value) for value in np.unique(outliers)[::-1][:20]]
    room, placed = (box.maximum - box.minimum) / 20, dict[float, str]()
    for name, value in wanted:
        if all(abs(value - other) > room for other in placed):
            placed[value] = f"{name} {number(value)}"
    y = np.array(list(placed))
    return Labels(np.full(len(y), 0.32), y, tuple(placed.values()), "right", colour="ink")


@stored("boxplots")
class Boxplots(Paged, Working):
    """Box `attribute * groups + group` has the numbers `boxes[…]`. As a chapter of the working
    it explains a clicked box or outlier."""

    title: str
    data: Table
    names: tuple[str, ...]
    by: str
    rule: str
    boxes: tuple[FiveNumbers, ...]

    @cached_property
    def groups(self) -> list[tuple[str, int, Ints]]:
        return groups(self.data, self.by)

    def page_size(self) -> int:
        count = len(self.groups)
        return 8 if count <= 2 else 6 if count <= 4 else 4 if count <= 10 else 1

    def legend(self) -> tuple[str, ...]:
        return legend_of(self.data, self.by)

    def panel(self, attribute: int) -> Plot:
        name, count = self.names[attribute], len(self.groups)
        keys = np.arange(count) + attribute * count
        keys = keys[[self.boxes[key].n > 0 for key in keys]]
        boxes = [self.boxes[key] for key in keys]
        colours = np.array([colour for _, colour, _ in self.groups])
        parts = np.array([(b.low, b.q1, b.median, b.q3, b.high) for b in boxes]).reshape(-1, 5)
        low, q1, median, q3, high = parts.T
        tips = tuple(map(self._tip, keys.tolist()))
        x = keys % count
        drawn = Boxes(
            x * 1.0, low, q1, median, q3, high, colour=colours[x], subject=BOX, keys=keys, tips=tips
        )
        beyond = [self._outliers(attribute * count + group) for group in range(count)]
        rows = np.concatenate(beyond)
        x = np.repeat(np.arange(count), [len(each) for each in beyond])
        y, ids = self.data.column(name)[rows], self.data.row_ids[rows]
        outliers = Points(x * 1.0, y, "ring", 6.0, colour=colours[x], subject=ROW, keys=ids)
        labels = tuple(label for label, _, _ in self.groups)
        across = Axis(self.by, labels, (-0.6, count - 0.4), hidden=not self.by)
        if len(self.boxes) == 1 and boxes:
            across = replace(across, span=(-1.2, 1.6))
            return Plot(name, across, Axis(), (drawn, outliers, _annotations(boxes[0], y)))
        return Plot(name, across, Axis(), (drawn, outliers))

    def _parts(self, key: int) -> tuple[str, Ints]:
        attribute, group = divmod(key, len(self.groups))
        return self.names[attribute], self.groups[group][2]

    def _outliers(self, key: int) -> Ints:
        name, rows = self._parts(key)
        outside = self.boxes[key].outside(self.data.column(name)[rows])
        return rows[outside & (self.data.weights[rows] > 0)]

    def label(self, key: int) -> str:
        attribute, group = divmod(key, len(self.groups))
        where = f" where {self.by} = {self.groups[group][0]}" if self.by else ""
        return self.names[attribute] + where

    def _tip(self, key: int) -> str:
        box = self.boxes[key]
        return (
            f"{self.label(key)}\n{counted(box.n, 'value')}, {counted(box.outliers, 'outlier')}\n"
            f"Q1 {number(box.q1)}, median {number(box.median)}, Q3 {number(box.q3)}\n"
            f"whiskers {number(box.low)} and {number(box.high)}"
        )

    def step(self, key: int, title: str, blocks: list[Block]) -> Step:
        """A step that turns to this box's page and lights it up."""
        paged = len(self.names) > self.page_size()
        page = (lambda: self.page_of(key // len(self.groups))) if paged else None
        return Step(f"{self.label(key)}: {title}", blocks, VIEW, page, [Subject(BOX, key)])

    def box_steps(self, key: int) -> list[Step]:
        name, rows = self._parts(key)
        box = self.boxes[key]
        if not box.n:
            return [Step(self.label(key), ["Every value is missing, so there is no box."])]
        sample = ordered(self.data.column(name)[rows], self.data.weights[rows])
        median = [sorted_values(sample), *median_blocks(sample, box.median)]
        quartiles = [*quartile_blocks(sample, box, self.rule), five_number_grid(box)]
        fences = [*fence_equations(box), outlier_decision(sample, box)]
        return [
            self.step(key, "the median", median),
            self.step(key, "the quartiles", quartiles),
            self.step(key, "fences and outliers", fences),
        ]

    def explain(self, subject: Subject) -> list[Step]:
        if subject.kind == BOX:
            return self.box_steps(subject.key)
        position = clicked_row(self.data, subject)
        return [] if position is None else self._row_steps(position)

    def _row_steps(self, position: int) -> list[Step]:
        group = next(g for g, (_, _, rows) in enumerate(self.groups) if position in rows)
        keys = range(group, len(self.boxes), len(self.groups))
        values = [self.data.column(name)[position] for name in self.names]
        boxes = [self.boxes[key] for key in keys]
        outlying = [i for i, box in enumerate(boxes) if box.outside(values[i])]
        row = self.data.row_name(position)

        def verdict(i: int) -> Step:
            side = "above the upper" if values[i] > boxes[i].q3 else "below the lower"
            said = f"In {row}, {self.names[i]} is {number(values[i])}: {side} fence, an outlier."
            return Step(
                f"{row}: {self.label(keys[i])}", [*fence_equations(boxes[i]), Decision(said)]
            )

        def entry(i: int) -> tuple[object, ...]:
            value = None if np.isnan(values[i]) else values[i]
            return self.names[i], boxes[i].lower_fence, value, boxes[i].upper_fence

        order = outlying + sorted(set(range(len(boxes))) - set(outlying))
        columns = ("Attribute", "Lower fence", row, "Upper fence")
        grid = Grid.of(columns, len(order), lambda i: entry(order[i]), range(len(outlying))[:30])
        said = f"It is an outlier in {len(outlying):,} of {counted(len(boxes), 'attribute')}."
        return [*map(verdict, outlying[:20]), Step(f"{row} and the fences", [grid, Decision(said)])]

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != BOX:
            return None
        name, rows = self._parts(subject.key)
        return self.data.row_ids[rows[~np.isnan(self.data.column(name)[rows])]]


def heading(name: str) -> str:
    """A value's name at the top of a column."""
    return name.upper() if name in ("q1", "q3", "iqr") else name.replace("_", " ")


def box_values(box: FiveNumbers) -> dict[str, Scalar]:
    return {_NAMES.get(f.name, f.name): getattr(box, f.name) for f in fields(FiveNumbers)}
