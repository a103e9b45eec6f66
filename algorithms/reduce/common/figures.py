"""The views that the reductions share."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.encoder import Encoder
from algorithms.core.data.table import MISSING, NUMERIC, Table
from algorithms.core.show.figures import (
    Axis,
    Bars,
    Labels,
    Layer,
    Lines,
    Matrix,
    Picker,
    Plot,
    Points,
    Switchable,
)
from algorithms.core.show.marks import ROWS_LABELLED, class_legend, point_size, row_marks
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.row_tables import rows_table
from algorithms.core.show.text import counted
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored

SCORES = "scores"
ORIGINAL = "original"
COMPONENT = "component"
LEGEND_CLASSES = 30
ARROWS_DRAWN = 8
LINKS_DRAWN = 30_000
BARS_DRAWN = 40
MATRIX_SHOWN = 64


@stored("row-scatter")
class RowScatter(Switchable):
    """The rows in any two of the numeric columns `names`, coloured by class.

    `arrows[i]` has one entry per name and is drawn through `origin`, or from 0, if it is among the
    longest. `links` are pairs of row positions. `colours` stands in for the class codes when few
    are known. A single column is drawn in a strip per class, with a line at `cut`.
    """

    title: str
    data: Table
    names: tuple[str, ...]
    axis_titles: tuple[str, ...] = ()
    first: tuple[int, int] = (0, 1)
    arrows: Floats | None = None
    arrow_names: tuple[str, ...] = ()
    origin: Floats | None = None
    links: Ints | None = None
    colours: Ints | None = None
    cut: float | None = None
    equal_aspect: bool = False

    def pickers(self) -> tuple[Picker, ...]:
        if len(self.names) <= 2:
            return ()
        return Picker("x", self.names, self.first[0]), Picker("y", self.names, self.first[1])

    def draw(self, picked: tuple[int, ...]) -> Plot:
        data, titles = self.data, self.axis_titles or self.names
        codes = data.y if self.colours is None else self.colours
        classes = class_legend(data) if len(data.classes) <= LEGEND_CLASSES else ()
        across, up = picked or (0, 1)
        x = data.column(self.names[across])
        if len(self.names) == 1:
            y, upright = _strips(data.y if classes else np.full(len(x), MISSING), classes)
            layers = self._marks(x, y, codes)
            if self.cut is not None:
                ends = np.full(2, self.cut), np.array(upright.span)
                layers += (Lines(*ends, dashed=True, colour="ink", name="midpoint"),)
            return Plot(self.title, Axis(titles[0]), upright, layers, classes)
        y = data.column(self.names[up])
        layers = (*self._links(x, y), *self._marks(x, y, codes), *self._arrows(x, y, across, up))
        axes = Axis(titles[across]), Axis(titles[up])
        return Plot(self.title, *axes, layers, classes, self.equal_aspect)

    def _marks(self, x: Floats, y: Floats, codes: Ints) -> tuple[Layer, ...]:
        marks = row_marks(self.data, x, y, codes if self.data.classes else "accent")
        known = codes != MISSING
        if self.colours is not None and not known.all():
            at, size = (x[known], y[known]), 1.8 * point_size(len(x))
            ids = self.data.row_ids[known]
            marks.append(Points(*at, "diamond", size, colour=codes[known], subject=ROW, keys=ids))
        return tuple(marks)

    def _links(self, x: Floats, y: Floats) -> tuple[Layer, ...]:
        if self.links is None or len(self.links) > LINKS_DRAWN:
            return ()
        ends = self.links.ravel()
        return (Lines(x[ends], y[ends], pairs=True, width=0.6, colour="muted", name="neighbours"),)

    def _arrows(self, x: Floats, y: Floats, across: int, up: int) -> tuple[Layer, ...]:
        if self.arrows is None:
            return ()
        tips = self.arrows[:, [across, up]]
        lengths = np.hypot(*tips.T)
        drawn = np.argsort(-lengths, kind="stable")[:ARROWS_DRAWN]
        tips = tips[drawn]
        if self.origin is None:
            reach = (np.abs(tips).max(axis=0) / [np.abs(x).max() or 1, np.abs(y).max() or 1]).max()
            tails, tips = np.zeros_like(tips), tips / (reach or 1)
        else:
            tails, tips = self.origin[[across, up]] - tips, self.origin[[across, up]] + tips
        ends = np.stack([tails, tips], axis=1).reshape(-1, 2)
        names = tuple(self.arrow_names[i] for i in drawn)
        return (
            Lines(ends[:, 0], ends[:, 1], pairs=True, colour="ink", width=1.2, tips=names),
            Labels(tips[:, 0], tips[:, 1], names, colour="ink"),
        )


def _strips(codes: Ints, classes: tuple[str, ...]) -> tuple[Floats, Axis]:
    """Heights for rows that have one coordinate: a strip per class, jittered if crowded."""
    names = (*classes, "no class" if classes else "rows") if (codes < 0).any() else classes
    heights = np.where(codes < 0, len(classes), codes).astype(float)
    if len(codes) > ROWS_LABELLED:
        heights += np.random.default_rng(0).uniform(-0.25, 0.25, len(codes))
    return heights, Axis("", names, (-0.6, len(names) - 0.4))


def original_view(data: Table, links: Ints | None = None) -> dict[str, RowScatter]:
    """The rows before the reduction, if they have two numeric features to be drawn in."""
    names = tuple(attribute.name for attribute in data.features(NUMERIC))
    return {ORIGINAL: RowScatter("Before", data, names, links=links)} if len(names) > 1 else {}


def component_bars(title: str, up: str, names: Sequence[str], heights: Floats, kept: int) -> Plot:
    """A bar for each of the first components, muted for those that are dropped."""
    across = "component" if len(heights) <= BARS_DRAWN else f"component (the first {BARS_DRAWN})"
    heights = heights[:BARS_DRAWN]
    x = np.arange(len(heights), dtype=float)
    parts = {"kept": x < kept, "dropped": x >= kept}
    layers = tuple(
        Bars(
            *(x[these] - 0.35, x[these] + 0.35, 0 * x[these], heights[these]),
            colour="accent" if name == "kept" else "muted",
            name=name if kept < len(x) else "",
            subject=COMPONENT,
            keys=np.flatnonzero(these),
        )
        for name, these in parts.items()
        if these.any()
    )
    return Plot(title, Axis(across, tuple(names[: len(x)])), Axis(up), layers)


def by_attribute(title: str, encoder: Encoder, columns: dict[str, Floats]) -> ColumnTable:
    return ColumnTable(title, {"attribute": encoder.names, **columns})


def named_columns(names: Sequence[str], matrix: Floats, suffix: str = "") -> dict[str, Floats]:
    return {name + suffix: column for name, column in zip(names, matrix.T, strict=False)}


def matrix_table(matrix: Matrix) -> ColumnTable:
    columns = named_columns(matrix.column_labels, matrix.values)
    return ColumnTable(matrix.title, {"": matrix.row_labels, **columns})


def reduced(own: Result, names: Sequence[str], after: Table, params: Params) -> Result:
    """A method's own result, with the rows' scores and the count of components added."""
    first = Result(values={"components": len(names)})
    if (params.get("components") or 0) > len(names):
        first |= Result(notes=(f"This data gives only {counted(len(names), 'component')}.",))
    return first | own | Result(tables={SCORES: rows_table("Scores", after)})
