"""The margin of each machine as a figure, and its multipliers as a table."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from algorithms.classify.svm.machines import Machine
from algorithms.classify.svm.model import SupportVectors
from algorithms.classify.svm.prediction_working import contest_name
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.table import Kind, Table
from algorithms.core.show.coded_table import CodedTable
from algorithms.core.show.figures import Axis, Layer, Lines, Picker, Plot, Switchable
from algorithms.core.show.marks import ROWS_LABELLED, class_legend, row_marks
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored
from algorithms.validation.applying import rows_at_once
from algorithms.validation.class_plane import Plane, clear_of_rings, cross, rings, spread_out

VIEW, TABLE = "margin", "multipliers"
PLACES = ("beyond the margin", "on the margin", "inside the margin", "on the wrong side")
# The optimiser leaves a tuple of the margin this far from it, at most.
SLACK = 2e-3
BATCHES = 3
GRID = 90

Segments = tuple[Floats, Floats]


@stored("svm-margins")
class Margins(Switchable):
    """Two numeric attributes are drawn as they are. Any others are seen edge on, along d(X)."""

    model: SupportVectors
    data: Table
    case: Table | None = None

    title = "Margin"

    def with_case(self, row: Table) -> Margins:
        return replace(self, case=row)

    def pickers(self) -> tuple[Picker, ...]:
        names = tuple(contest_name(each, self.data.classes) for each in self.model.machines)
        return (Picker("Machine", names),) if len(names) > 1 else ()

    def draw(self, picked: tuple[int, ...]) -> Plot:
        machine = self.model.machines[picked[0] if picked else 0]
        rows = self.data.take(np.isin(self.data.y, (machine.negative, machine.positive)))
        attributes = self.model.encoder.attributes
        if [attribute.kind for attribute in attributes] == [Kind.NUMERIC] * 2:
            return self._on_plane(machine, rows, Plane.of(self.data, *attributes, case=self.case))
        return self._edge_on(machine, rows)

    def _on_plane(self, machine: Machine, rows: Table, plane: Plane) -> Plot:
        count = min(GRID, int(np.sqrt(BATCHES * rows_at_once(self.model, rows))) + 2)
        shares = np.linspace(0, 1, count)
        grid = plane.rows_at(np.tile(shares, count), shares.repeat(count))
        d = self.model.decide(machine, grid).reshape(count, count)
        levels = [contour(d, level) / (count - 1) for level in (-1, 0, 1)]
        lines = [(plane.across.at(x), plane.up.at(y)) for x, y in levels]
        layers = self._layers(machine, rows, *plane.places(rows), lines)
        return plane.plot(self.title, [*layers, plane.case_mark()])

    def _edge_on(self, machine: Machine, rows: Table) -> Plot:
        some = rows.take(spread_out(np.arange(len(rows)), BATCHES * rows_at_once(self.model, rows)))
        d, classes = self.model.decide(machine, some), self.data.classes
        up, heights = Axis("row"), some.row_ids + 1.0
        ends = np.array([heights.min() - 0.5, heights.max() + 0.5])
        if len(some) > ROWS_LABELLED:
            # A band for each class, since crowded rings hide the colours inside them.
            up = Axis("class", (classes[machine.negative], classes[machine.positive]))
            shaken = np.random.default_rng(0).uniform(-0.4, 0.4, len(some))
            heights, ends = (some.y == machine.positive) + shaken, np.array([-0.5, 1.5])
        lines = [(np.full(2, float(level)), ends) for level in (-1, 0, 1)]
        across = f"← {classes[machine.negative]}      d(X)      {classes[machine.positive]} →"
        part = f": {len(some):,} of the {len(rows):,} rows" if len(some) < len(rows) else ""
        layers = tuple(self._layers(machine, some, d, heights, lines))
        if self.case is not None:
            layers += (cross(self.model.decide(machine, self.case), ends.mean(keepdims=True)),)
        return Plot(self.title + part, Axis(across), up, layers, class_legend(self.data))

    def _layers(
        self, machine: Machine, rows: Table, x: Floats, y: Floats, lines: list[Segments]
    ) -> list[Layer]:
        """`lines` are the segments of d(X) = −1, 0 and 1."""
        below, boundary, above = lines
        edges = np.append(below[0], above[0]), np.append(below[1], above[1])
        support = self.model.support.row_ids[machine.vectors]
        ringed = np.isin(rows.row_ids, support) & ~np.isnan(x + y)
        points, *names = row_marks(rows, x, y, rows.y)
        marks = rings(x[ringed], y[ringed], len(rows), "support vector")
        return [
            replace(marks, subject=ROW, keys=rows.row_ids[ringed]),
            points,
            *map(clear_of_rings, names),
            Lines(*boundary, pairs=True, width=2.0, colour="ink", name="d(X) = 0"),
            Lines(*edges, pairs=True, width=1.0, colour="muted", name="d(X) = ±1"),
        ]


def contour(values: Floats, level: float) -> Floats:
    """Where values[y, x] passes the level, by marching squares: x and y of segments' ends."""
    cells = np.indices((values.shape[0] - 1, values.shape[1] - 1)).reshape(2, -1, 1)
    y, x = cells + np.array([[[0, 0, 1, 1]], [[0, 1, 1, 0]]])
    corners = np.array([x, y, values[y, x] - level])
    start, end = corners, np.roll(corners, -1, axis=2)
    crossed = (start[2] > 0) != (end[2] > 0)
    start, end = start[:, crossed], end[:, crossed]
    return (start + (end - start) * start[2] / (start[2] - end[2]))[:2]


def places(sides: Floats) -> Ints:
    """Which of `PLACES` a tuple is in, from y d(X)."""
    return (sides <= 1 + SLACK).astype(np.int8) + (sides < 1 - SLACK) + (sides < 0)


def multipliers(model: SupportVectors, data: Table) -> CodedTable:
    """Every row of a lone machine, or the support vectors of several."""
    lone, parts = len(model.machines) == 1, []
    for m, machine in enumerate(model.machines):
        support = model.positions[machine.vectors]
        positions = np.arange(len(data)) if lone else support
        rows, alphas = data.take(positions), np.zeros(len(positions))
        at = np.searchsorted(positions, support)
        alphas[at] = machine.alphas
        y, d = np.where(rows.y == machine.positive, 1, -1), model.decide(machine, rows)
        place = places(y * d)
        place[at[model.are_free(machine)]] = PLACES.index("on the margin")
        parts.append((np.full(len(y), m), rows.row_ids + 1, rows.y, y, alphas, d, place))
    names = ("machine", "row", "class", "y", "α", "d(X)", "place")
    whole = dict(zip(names, map(np.concatenate, zip(*parts, strict=True)), strict=True))
    columns: dict[str, Array | tuple[object, ...]] = {
        name: whole[name] for name in (names[1:] if lone else names)
    }
    contests = tuple(contest_name(machine, data.classes) for machine in model.machines)
    return CodedTable(
        "Multipliers",
        columns,
        subject=ROW,
        keys=whole["row"] - 1,
        labels={"class": data.classes, "place": PLACES} | ({} if lone else {"machine": contests}),
        filtered=("place",) if lone else ("machine", "place"),
    )
