"""Bars, boxes and images."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.data.arrays import Array, Floats
from algorithms.core.show.figures import Bars, Boxes, Image, Plot
from algorithms.core.show.text import number
from gui.views.colour_scale import VIRIDIS, ColourScale, finite_range
from gui.views.painting import channels, image_of, mixed, pen, rounded
from gui.views.plot.frame import Frame
from gui.views.plot.marks import Look, Marks, reading
from gui.views.pointing import REACH, nearest
from gui.views.symbols import fill_of

WIDEST_BOX = 90
BAND_PIXELS = 100_000
# Packs a bar's four edges, in pixels, into one number.
PLACE_VALUES = 1 << np.array([45, 30, 15, 0], np.int64)


def _nearest_box(edges: Floats, at: QPointF, reach: float) -> tuple[float, int] | None:
    """`edges` are rows of left, top, right and bottom. A line over a box counts as nearer."""
    across = np.maximum(edges[0] - at.x(), at.x() - edges[2])
    down = np.maximum(edges[1] - at.y(), at.y() - edges[3])
    found = nearest(np.maximum(np.maximum(across, down), 0), reach)
    return found and (found[0] + REACH, found[1])


def _draw_in_bands(painter: QPainter, opaque: QImage) -> None:
    """The window waits while an export compresses an image, so it gets one band at a time.
    A shared row hides the seam, but would show in an image that is not opaque."""
    rows, columns = opaque.height(), opaque.width()
    band = BAND_PIXELS // columns + 1
    for top in range(0, rows, band):
        painter.drawImage(0, top, opaque.copy(0, top, columns, min(band + 1, rows - top)))


def _rect(left: float, top: float, right: float, bottom: float) -> QRectF:
    return QRectF(left, top, right - left, bottom - top)


class BarMarks(Marks[Bars]):
    def __init__(self, layer: Bars) -> None:
        super().__init__(layer, len(layer.left))

    def reach(self) -> tuple[Sequence[Array], Sequence[Array]]:
        return [self.layer.left, self.layer.right], [self.layer.bottom, self.layer.top]

    def _edges(self, frame: Frame, marks: Array | slice = slice(None)) -> Floats:
        bars = self.layer
        a, b = frame.across(bars.left[marks]), frame.across(bars.right[marks])
        c, d = frame.down(bars.top[marks]), frame.down(bars.bottom[marks])
        return np.array([np.minimum(a, b), np.minimum(c, d), np.maximum(a, b), np.maximum(c, d)])

    def boxes(self, frame: Frame) -> Floats:
        """Rows of left, top, right and bottom."""
        return self._edges(frame).T

    def paint(self, painter: QPainter, frame: Frame, look: Look) -> None:
        edges, area = self._edges(frame), frame.area.adjusted(-2, -2, 2, 2)
        edges[0::2] = edges[0::2].clip(area.left(), area.right())
        edges[1::2] = edges[1::2].clip(area.top(), area.bottom())
        seen = np.flatnonzero((edges[2] > edges[0]) & (edges[3] > edges[1]))
        ratio = 2.0 if look.vector else abs(painter.deviceTransform().m11())
        # On whole pixels: thin bars that share one are drawn once, and none vanishes.
        snapped = np.round(edges * ratio)
        snapped[:2] = np.minimum(snapped[:2], snapped[2:] - 1)
        roomy = (snapped[2:] - snapped[:2] > 5 * ratio).all(axis=0)
        gaps = np.where(roomy, round(ratio), 0)
        snapped[2] -= gaps * np.isin(snapped[2], snapped[0])
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, marks, _ in self.by_colour(seen, look):
            stop_if_cancelled()
            # One bar on another needs a gap only if they have the same colour.
            snapped[3, marks] -= gaps[marks] * np.isin(snapped[3, marks], snapped[1, marks])
            _, distinct = np.unique(
                PLACE_VALUES @ snapped[:, marks].astype(np.int64), return_index=True
            )
            bars = snapped[:, marks[distinct]].T / ratio
            painter.setBrush(fill_of(colour, look.theme))
            painter.drawRects([_rect(*bar) for bar in bars.tolist()])

    def find(self, frame: Frame, at: QPointF) -> tuple[float, int] | None:
        return _nearest_box(self._edges(frame), at, 3)

    def area(self, frame: Frame, mark: int) -> QRectF:
        return _rect(*self._edges(frame, np.array([mark]))[:, 0])

    def values(self, plot: Plot, mark: int) -> list[str]:
        bars = self.layer
        left, right, bottom, top = (v[mark] for v in (bars.left, bars.right, bars.bottom, bars.top))
        if plot.y.categories or plot.y.hidden:
            return [reading(plot.y, "y", bottom, top), reading(plot.x, "x", _length(left, right))]
        return [reading(plot.x, "x", left, right), reading(plot.y, "y", _length(bottom, top))]


def _length(start: float, end: float) -> float:
    return start if end == 0 else end - start


class BoxMarks(Marks[Boxes]):
    cost = 100.0

    def __init__(self, layer: Boxes) -> None:
        super().__init__(layer, len(layer.x))

    def reach(self) -> tuple[Sequence[Array], Sequence[Array]]:
        boxes = self.layer
        sides = [boxes.x - boxes.width / 2, boxes.x + boxes.width / 2]
        return sides, [boxes.low, boxes.high, boxes.q1, boxes.q3]

    def _edges(self, frame: Frame) -> Floats:
        """Of each box with its whiskers."""
        boxes, x = self.layer, frame.across(self.layer.x)
        half = np.minimum(np.abs(frame.across(boxes.x + boxes.width / 2) - x), WIDEST_BOX / 2)
        top, bottom = np.fmax(boxes.high, boxes.q3), np.fmin(boxes.low, boxes.q1)
        return np.array([x - half, frame.down(top), x + half, frame.down(bottom)])

    def paint(self, painter: QPainter, frame: Frame, look: Look) -> None:
        boxes, edges, colours = self.layer, self._edges(frame), look.theme.colours
        levels = frame.down(np.array([boxes.low, boxes.q1, boxes.median, boxes.q3, boxes.high]))
        drawn = np.isfinite(edges).all(axis=0) & np.isfinite(levels).all(axis=0)
        for colour, marks, _ in self.by_colour(np.flatnonzero(drawn), look):
            for mark in marks.tolist():
                left, _, right, _ = edges[:, mark].tolist()
                low, q1, median, q3, high = levels[:, mark].tolist()
                x, cap = (left + right) / 2, (right - left) / 5
                painter.setPen(pen(colour, 1.4))
                painter.drawLines([QLineF(x, low, x, q1), QLineF(x, q3, x, high)])
                painter.drawLines([QLineF(x - cap, y, x + cap, y) for y in (low, high)])
                # Equal quartiles still make a box that can be seen and clicked.
                grown = max(0.0, 5 - (q1 - q3)) / 2
                box = _rect(left, q3 - grown, right, q1 + grown)
                rounded(painter, box, 2, mixed(colours.surface, colour, 0.3), pen(colour, 1.4))
                painter.setPen(pen(mixed(colour, colours.ink, 0.45), 2.2))
                painter.drawLine(QLineF(left, median, right, median))

    def find(self, frame: Frame, at: QPointF) -> tuple[float, int] | None:
        return _nearest_box(self._edges(frame), at, REACH)

    def area(self, frame: Frame, mark: int) -> QRectF:
        return _rect(*self._edges(frame)[:, mark]).adjusted(-4, -5, 4, 5)

    def values(self, plot: Plot, mark: int) -> list[str]:
        boxes = self.layer
        names = ("Upper whisker", "Q3", "Median", "Q1", "Lower whisker")
        levels = (boxes.high, boxes.q3, boxes.median, boxes.q1, boxes.low)
        lines = [
            f"{name}: {number(level[mark])}" for name, level in zip(names, levels, strict=True)
        ]
        return [reading(plot.x, "x", boxes.x[mark]), *lines] if plot.x.categories else lines


class ImageMarks(Marks[Image]):
    cost = 0.04

    def __init__(self, layer: Image) -> None:
        super().__init__(layer, layer.values.size)
        self.scale = None
        if layer.values.dtype.kind == "f":
            used = layer.values if self.keys is None else layer.values[self.keys >= 0]
            low, high = layer.span or finite_range(used)
            self.scale = ColourScale(low, high, VIRIDIS) if low <= high else None
        self.codes = None if layer.values.dtype.kind == "f" else layer.values.ravel().astype(int)

    def reach(self) -> tuple[Sequence[Array], Sequence[Array]]:
        return [np.array(self.layer.extent[:2], float)], [np.array(self.layer.extent[2:], float)]

    def _whole(self, frame: Frame) -> QRectF:
        return frame.rect(self.layer.extent[:2], self.layer.extent[2:])

    def _pixels(self, look: Look) -> QImage:
        values, theme = self.layer.values, look.theme
        if self.codes is None:
            rgba = (self.scale or ColourScale(0, 1, VIRIDIS)).rgba(values, theme.colours.line)
        else:
            codes, places = np.unique(self.codes, return_inverse=True)
            palette = [[*channels(theme.colour(int(code))), 255] for code in codes]
            rgba = np.array(palette, np.uint8)[places.reshape(values.shape)]
        rgba[..., 3] = round(255 * self.layer.opacity)
        if (chosen := self.chosen(look)) is not None:
            rgba[~chosen.reshape(values.shape), 3] //= 5
        if self.keys is not None:
            rgba[self.keys < 0, 3] = 0
        return image_of(rgba[::-1])

    def paint(self, painter: QPainter, frame: Frame, look: Look) -> None:
        whole = self._whole(frame)
        if self.count and whole.width() and whole.height():
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.translate(whole.topLeft())
            rows, columns = self.layer.values.shape
            painter.scale(whole.width() / columns, whole.height() / rows)
            if look.vector and self.layer.opacity == 1 and look.selection is None:
                _draw_in_bands(painter, self._pixels(look))
            else:
                painter.drawImage(0, 0, self._pixels(look))
            painter.restore()

    def find(self, frame: Frame, at: QPointF) -> tuple[float, int] | None:
        whole, (rows, columns) = self._whole(frame), self.layer.values.shape
        if not self.count or not whole.contains(at):
            return None
        row = min(int((whole.bottom() - at.y()) / whole.height() * rows), rows - 1)
        column = min(int((at.x() - whole.left()) / whole.width() * columns), columns - 1)
        unused = self.keys is not None and self.keys[row, column] < 0
        return None if unused else (3 * REACH, row * columns + column)

    def area(self, frame: Frame, mark: int) -> QRectF:
        whole, (rows, columns) = self._whole(frame), self.layer.values.shape
        width, height = whole.width() / columns, whole.height() / rows
        row, column = divmod(mark, columns)
        cell = QRectF(
            whole.left() + column * width, whole.bottom() - (row + 1) * height, width, height
        )
        return cell.normalized().adjusted(-1, -1, 1, 1)

    def values(self, plot: Plot, mark: int) -> list[str]:
        if self.codes is not None:
            return ["missing"] if self.codes[mark] < 0 else []
        value = float(self.layer.values.flat[mark])
        return ["missing" if np.isnan(value) else number(value)]
