"""Lines: one curve, loose segments, or thousands of rows in parallel coordinates."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from algorithms.core.data.arrays import Array, Floats, Ints, chunks
from algorithms.core.show.figures import Lines, Plot
from gui.theme import Theme
from gui.views.painting import faded, pen
from gui.views.plot.frame import Frame
from gui.views.plot.marks import Look, Marks, reading
from gui.views.pointing import nearest, to_segments

# Qt draws hairlines many times faster than wide ones.
MOST_WIDE_SEGMENTS = 5000
MOST_JOINED, CHUNK = 600, 200


class LineMarks(Marks[Lines]):
    """A mark is a point of the line; a segment goes by the point that it starts from."""

    cost = 80.0

    def __init__(self, layer: Lines) -> None:
        super().__init__(layer, len(layer.x))
        self.glyph = "dashes" if layer.dashed else "line"
        finite = np.isfinite(layer.x) & np.isfinite(layer.y)
        self._starts = np.flatnonzero(finite[:-1] & finite[1:])
        if layer.pairs:
            self._starts = self._starts[self._starts % 2 == 0]
            self.keys = self._per_point(
                np.arange(self.count // 2) if self.keys is None else self.keys
            )
            self.codes = None if self.codes is None else self._per_point(self.codes)
            if len(self.tips) < self.count:
                self.tips = [tip for tip in self.tips for _ in range(2)]
        self._strokes = int(np.count_nonzero(np.diff(self._starts) > 1)) + 1

    def _per_point(self, values: Ints) -> Ints:
        return values if len(values) == self.count else np.resize(np.repeat(values, 2), self.count)

    def reach(self) -> tuple[Sequence[Array], Sequence[Array]]:
        return [self.layer.x], [self.layer.y]

    def paint(self, painter: QPainter, frame: Frame, look: Look) -> None:
        chosen = self.chosen(look)
        solid = len(self._starts) if chosen is None else np.count_nonzero(chosen[self._starts])
        for colour, starts, dimmed in self.by_colour(self._starts, look):
            crowd = len(self._starts) if dimmed else solid
            width = 0.0 if crowd > MOST_WIDE_SEGMENTS and self._strokes > 1 else self.layer.width
            if not self.layer.pairs and not dimmed:
                strokes = max(1.0, self._strokes * crowd / len(self._starts))
                colour = faded(colour, float(np.clip(6 / strokes**0.5, 0.1, 1)))
            ink = pen(colour, width, dashed=self.layer.dashed)
            if self._strokes == 1 and not self.layer.dashed:
                ink.setCapStyle(Qt.PenCapStyle.SquareCap)
            self._stroke(painter, frame, starts, ink)

    def _stroke(self, painter: QPainter, frame: Frame, starts: Ints, ink: QPen) -> None:
        x, y = self.layer.x, self.layer.y
        # Joints and dashes need a path, but Qt strokes a path far more slowly than loose lines.
        as_path = self.layer.dashed or (self._strokes <= 10 and len(starts) <= MOST_JOINED)
        for some in chunks(len(starts), CHUNK):
            chunk = starts[some]
            if as_path:
                points = np.union1d(chunk, chunk + 1)
                places = frame.across(x[points]), frame.down(y[points])
                joined = np.isin(points, chunk).astype(np.int32)
                painter.strokePath(pg.arrayToQPath(*places, joined, finiteCheck=False), ink)
            else:
                ends = [
                    e for i in (chunk, chunk + 1) for e in (frame.across(x[i]), frame.down(y[i]))
                ]
                painter.setPen(ink)
                painter.drawLines([QLineF(*line) for line in np.column_stack(ends).tolist()])

    def segments(self, frame: Frame) -> Floats:
        """Rows of the pixels x and y of a start, and then of its end."""
        x, y, starts = frame.across(self.layer.x), frame.down(self.layer.y), self._starts
        return np.column_stack([x[starts], y[starts], x[starts + 1], y[starts + 1]])

    def find(self, frame: Frame, at: QPointF) -> tuple[float, int] | None:
        x, y = frame.across(self.layer.x), frame.down(self.layer.y)
        a, b = self._starts, self._starts + 1
        if not (found := nearest(to_segments(at, x[a], y[a], x[b], y[b]))):
            return None
        ends = np.array([a[found[1]], b[found[1]]])
        return found[0], int(ends[np.hypot(x[ends] - at.x(), y[ends] - at.y()).argmin()])

    def area(self, frame: Frame, mark: int) -> QRectF:
        return QRectF(-4, -4, 8, 8).translated(frame.point(self.layer.x[mark], self.layer.y[mark]))

    def outline(self, painter: QPainter, frame: Frame, marks: Ints, theme: Theme) -> None:
        """The whole of a row or a segment; the point alone on a curve."""
        starts = self._starts
        if self.keys is not None:
            wanted = np.isin(self.keys, self.keys[marks])
            whole = starts[wanted[starts] & wanted[starts + 1]]
            if len(whole):
                self._stroke(painter, frame, whole, pen(theme.colours.ink, self.layer.width + 1))
                return
        super().outline(painter, frame, marks, theme)

    def values(self, plot: Plot, mark: int) -> list[str]:
        return [reading(plot.x, "x", self.layer.x[mark]), reading(plot.y, "y", self.layer.y[mark])]
