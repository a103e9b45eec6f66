"""Labels on a plot. One moves to another side of its point, or stays away, rather than be cut
or covered."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from algorithms.core.data.arrays import Array, Floats
from algorithms.core.show.figures import Labels, Plot
from gui.views.painting import SMALL, faded, mixed, rounded
from gui.views.plot.frame import Frame
from gui.views.plot.lines import LineMarks
from gui.views.plot.marks import Look, Marks, dim
from gui.views.plot.points import PointMarks
from gui.views.plot.shapes import BarMarks

MOST_LABELS, MOST_AVOIDED = 300, 2000
WAYS = {
    "centre": [(0, 0)],
    "above": [(0, -1), (1, 0), (-1, 0), (0, 1)],
    "right": [(1, 0), (-1, 0), (0, -1), (0, 1)],
}
CORNERS = [(1, -1), (-1, -1), (1, 1), (-1, 1)]
# A line through a label harms it as much as this many points under it.
LINE_COST = 4


class LabelMarks(Marks[Labels]):
    """It keeps clear of the points, lines and bars of the plot's `others`, and of the labels of
    `earlier` layers."""

    cost = 150.0

    def __init__(self, layer: Labels) -> None:
        super().__init__(layer, len(layer.x))
        self.others: Sequence[Marks[Any]] = ()
        self.earlier: Sequence[LabelMarks] = ()
        self._last: tuple[Frame, dict[int, QRectF]] | None = None

    def reach(self) -> tuple[Sequence[Array], Sequence[Array]]:
        return [self.layer.x], [self.layer.y]

    def overhangs(self, side: str) -> list[tuple[float, float]]:
        """For labels on this side of their points: each one's value, and the pixels it needs."""
        marks = range(min(self.count, MOST_LABELS) if self.layer.side == side else 0)
        if side == "right":
            return [(self.layer.x[mark], self._size(mark).width() + 8) for mark in marks]
        return [(self.layer.y[mark], self._size(mark).height() + 6) for mark in marks]

    def placed(self, frame: Frame) -> dict[int, QRectF]:
        if (last := self._last) is None or last[0] != frame:
            last = self._last = frame, self._place(frame)
        return last[1]

    def _place(self, frame: Frame) -> dict[int, QRectF]:
        x, y = frame.across(self.layer.x), frame.down(self.layer.y)
        dots = self._avoided(PointMarks, lambda points: points.boxes(frame))
        bars = self._avoided(BarMarks, lambda bars: bars.boxes(frame))
        lines, placed = self._lines(frame), {}
        ways = WAYS[self.layer.side]
        if len(ways) > 1 and len(lines) and not len(bars):
            ways = ways + CORNERS  # at the tip of an arrow, all four sides may be crossed

        def clutter(place: QRectF) -> int:
            letters = _inner(place)
            return int(_met(letters, dots).sum() + LINE_COST * _crossed(letters, lines).any())

        before = [a.getCoords() for labels in self.earlier for a in labels.placed(frame).values()]
        taken = np.array(before, float).reshape(-1, 4)
        for mark in np.flatnonzero(frame.holds(x, y, 1))[:MOST_LABELS].tolist():
            at, size = QPointF(x[mark], y[mark]), self._size(mark)
            under = dots[_met(QRectF(at, at), dots)]
            gap = min((under[:, 2] - under[:, 0]).max(initial=6) / 2, 12) + 1
            across, down = size.width() / 2 + gap + 1, size.height() / 2 + gap - 1
            centred = QRectF(at - QPointF(size.width(), size.height()) / 2, size)
            usual, *other = (
                _within(centred.translated(i * across, j * down), frame.area) for i, j in ways
            )
            # Moved onto a bar, it would be read as that bar's.
            places = (usual, *(place for place in other if not _met(_inner(place), bars).any()))
            free = [place for place in places if not _met(_inner(place), taken).any()]
            if free and self.layer.texts[mark]:
                placed[mark] = min(free, key=clutter) if clutter(free[0]) else free[0]
                taken = np.vstack([taken, np.array(placed[mark].getCoords())])
        return placed

    def _avoided(self, kind: type[Marks[Any]], rows: Callable[[Any], Floats]) -> Floats:
        few = (each for each in self.others if each.count <= MOST_AVOIDED)
        return np.vstack([np.zeros((0, 4)), *(rows(each) for each in few if type(each) is kind)])

    def _lines(self, frame: Frame) -> Floats:
        return self._avoided(LineMarks, lambda lines: lines.segments(frame))

    def _size(self, mark: int) -> QSizeF:
        lines = self.layer.texts[mark].split("\n")
        return QSizeF(SMALL.widest(lines) + 2, len(lines) * SMALL.height)

    def paint(self, painter: QPainter, frame: Frame, look: Look) -> None:
        colours, chosen = look.theme.colours, self.chosen(look)
        lines = self._lines(frame)
        crowded = any(
            type(each) is PointMarks and each.count > MOST_AVOIDED for each in self.others
        )
        for mark, place in self.placed(frame).items():
            # It may lie on a bar or on a crowd, or have found no place clear of the lines.
            if crowded or self.layer.side == "centre" or _crossed(_inner(place), lines).any():
                rounded(painter, place.adjusted(-2, 0, 2, 0), 3, faded(colours.surface, 0.7))
            colour = mixed(self.colour(look.theme, mark), colours.ink, 0.15)
            colour = colour if chosen is None or chosen[mark] else dim(colour, look.theme)
            SMALL.draw_lines(painter, place, self.layer.texts[mark].split("\n"), colour)

    def find(self, frame: Frame, at: QPointF) -> tuple[float, int] | None:
        placed = self.placed(frame) if self.layer.subject or self.tips else {}
        return next(((0.0, mark) for mark, place in placed.items() if place.contains(at)), None)

    def area(self, frame: Frame, mark: int) -> QRectF:
        at = frame.point(self.layer.x[mark], self.layer.y[mark])
        return self.placed(frame).get(mark, QRectF(at, at))

    def values(self, plot: Plot, mark: int) -> list[str]:
        return [self.layer.texts[mark]]


def _inner(place: QRectF) -> QRectF:
    """Without the blank above and below the letters."""
    return place.adjusted(0, 2, 0, -2)


def _met(place: QRectF, others: Floats) -> Array:
    """`others` are rows of left, top, right and bottom."""
    across = (others[:, 0] < place.right()) & (others[:, 2] > place.left())
    return across & (others[:, 1] < place.bottom()) & (others[:, 3] > place.top())


def _crossed(place: QRectF, lines: Floats) -> Array:
    """A segment crosses the place if their extents meet and it has corners on both its sides."""
    starts, ends = lines[:, :2], lines[:, 2:]
    near = _met(place, np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)]))
    dx, dy = (ends - starts).T
    aside = dx * (place.center().y() - starts[:, 1]) - dy * (place.center().x() - starts[:, 0])
    return near & (2 * abs(aside) < abs(dx) * place.height() + abs(dy) * place.width())


def _within(place: QRectF, area: QRectF) -> QRectF:
    width = min(place.width(), area.width())
    left = max(area.left(), min(place.left(), area.right() - width))
    top = max(area.top(), min(place.top(), area.bottom() - place.height()))
    return QRectF(left, top, width, place.height())
