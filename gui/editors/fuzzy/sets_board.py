"""One attribute's membership functions, with corners to drag, above where each class lies."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from algorithms.classify.fuzzy_rules.sets import FuzzySets
from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Table
from algorithms.core.show.text import number
from gui.theme import Theme
from gui.views.painting import BODY, BOLD, LEFT, RIGHT, SMALL, faded, pen, smooth

LEFT_MARGIN, RIGHT_MARGIN, TOP_MARGIN, AXIS_HEIGHT, STRIP_HEIGHT = 84, 20, 46, 24, 14
REACH, FOOT_LIFT, MOST_STRIPS, BINS = 10, 14, 6, 90
PEAK, WHOLE = (1, 2), (0, 1, 2, 3)


class Grip(NamedTuple):
    """Some corners of set `s`, which move together."""

    s: int
    corners: tuple[int, ...]


X_LINE = Grip(-1, ())


class SetsBoard(QWidget):
    """`begun` comes before the first `moved` of each drag, or of each press of an arrow key."""

    begun = Signal()
    moved = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._name = theme, ""
        self.sets, self.x_value = FuzzySets.even(0, 1, 3), math.nan
        self.current: Grip | None = None
        self._span = (0.0, 1.0)
        self._strips: dict[int, Floats] = {}
        self._data: Table | None = None
        self._held: tuple[float, FuzzySets, float] | None = None
        self._dragged = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Membership functions")
        self.setMinimumSize(380, 250)

    def show_sets(self, data: Table, name: str, sets: FuzzySets, x: float) -> None:
        self._data, self._name, self.sets, self.x_value, self.current = data, name, sets, x, None
        self._frame()

    def _frame(self) -> None:
        """Never during a drag, or the axis would slide away under the pointer."""
        assert self._data is not None
        data, column = self._data, self._data.column(self._name)
        known = np.isfinite(column)
        extremes = (column[known].min(), column[known].max()) if known.any() else ()
        self._span = self.sets.span(self.x_value, *extremes)
        largest = np.argsort(-np.bincount(data.y, data.weights), kind="stable")[:MOST_STRIPS]
        edges, self._strips = np.linspace(*self._span, BINS + 1), {}
        for c in sorted(largest.tolist()):
            own = known & (data.y == c)
            self._strips[c] = np.histogram(column[own], edges, weights=data.weights[own])[0]
        self.update()

    @property
    def _plot(self) -> QRectF:
        below = AXIS_HEIGHT + STRIP_HEIGHT * len(self._strips) + 8
        return QRectF(self.rect()).adjusted(LEFT_MARGIN, TOP_MARGIN, -RIGHT_MARGIN, -below)

    @property
    def _step(self) -> float:
        """A round number, to which what is dragged snaps."""
        return 10.0 ** math.floor(math.log10((self._span[1] - self._span[0]) / 100))

    def point(self, x: float, membership: float) -> QPointF:
        plot, (low, high) = self._plot, self._span
        along = (min(max(x, low), high) - low) / (high - low)
        return QPointF(
            plot.left() + along * plot.width(), plot.bottom() - membership * plot.height()
        )

    def _value(self, position: QPointF) -> float:
        plot, (low, high) = self._plot, self._span
        return low + min(max((position.x() - plot.left()) / plot.width(), 0), 1) * (high - low)

    def handles(self) -> dict[Grip, QPointF]:
        """A foot's handle stands a little way up its slope, since two sets often share a foot."""
        found = {}
        for s, corners in enumerate(self.sets.corners.tolist()):
            for held in ((0,), *([PEAK] if corners[1] == corners[2] else [(1,), (2,)]), (3,)):
                if math.isinf(x := corners[held[0]]):
                    continue
                found[Grip(s, held)] = self.point(x, 1)
                if held[0] in (0, 3):
                    slope = QLineF(self.point(x, 0), self.point(corners[2 if held[0] else 1], 1))
                    slope.setLength(FOOT_LIFT)
                    found[Grip(s, held)] = slope.p2()
        if math.isfinite(self.x_value):
            found[X_LINE] = QPointF(self.point(self.x_value, 1).x(), 14)
        return found

    def _grip_at(self, position: QPointF) -> Grip | None:
        away = {grip: QLineF(at, position).length() for grip, at in self.handles().items()}
        if away[nearest := min(away, key=away.__getitem__)] <= REACH:
            return nearest
        if X_LINE in away and abs(position.x() - self.point(self.x_value, 0).x()) <= REACH / 2:
            return X_LINE
        x = self._value(position)
        degrees = self.sets.memberships(np.array([x]))[:, 0]
        inside = self._plot.contains(position) and position.y() > self.point(x, degrees.max()).y()
        return Grip(int(degrees.argmax()), WHOLE) if inside else None

    def _move(self, sets: FuzzySets, x: float, by: float) -> None:
        """The current grip, from where it is in `sets` or at `x`."""
        assert self.current is not None
        (s, corners), digits = self.current, -round(math.log10(self._step))
        if self.current == X_LINE:
            self.x_value = round(float(x + by), digits)
        elif corners == WHOLE:
            self.sets = sets.shifted(s, round(by, digits))
        else:
            to = round(float(sets.corners[s, corners[0]] + by), digits)
            self.sets = sets.moved(s, corners, to)
        self.update()
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.current = self._grip_at(event.position())
        if self.current and event.button() == Qt.MouseButton.LeftButton:
            self._held = self._value(event.position()), self.sets, self.x_value
            self._dragged = False
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None or self.current is None:
            self.current = self._grip_at(event.position())
            shape = Qt.CursorShape.SizeHorCursor if self.current else Qt.CursorShape.ArrowCursor
            self.setCursor(shape)
            self.update()
            return
        start, sets, x = self._held
        if not (by := self._value(event.position()) - start) and not self._dragged:
            return
        if not self._dragged:
            self._dragged = True
            self.begun.emit()
        if self.current.corners == PEAK and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.current = Grip(self.current.s, (2,) if by > 0 else (1,))
        self._move(sets, x, by)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self._frame()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, grips = event.key(), list(self.handles())
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            place = grips.index(self.current) if self.current in grips else -1
            self.current = grips[(place + (1 if key == Qt.Key.Key_Down else -1)) % len(grips)]
            self.update()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.current:
            self.begun.emit()
            self._move(self.sets, self.x_value, self._step * (1 if key == Qt.Key.Key_Right else -1))
            self._frame()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            smooth(painter)
            painter.fillRect(self.rect(), self._theme.colours.surface)
            if self._data is not None:
                self._paint_axes(painter)
                self._paint_strips(painter, self._data.classes)
                self._paint_sets(painter)
                self._paint_x(painter)
                self._paint_handles(painter)

    def _paint_axes(self, painter: QPainter) -> None:
        colours, plot, (low, high) = self._theme.colours, self._plot, self._span
        for level in (0, 0.5, 1):
            painter.setPen(pen(colours.line))
            painter.drawLine(self.point(low, level), self.point(high, level))
            beside = QRectF(0, self.point(low, level).y() - 8, LEFT_MARGIN - 8, 16)
            SMALL.draw(painter, beside, number(level), colours.muted, RIGHT)
        middle = LEFT_MARGIN - 46, plot.center().y()
        SMALL.draw_turned(painter, middle, 90, "membership", plot.height(), colours.muted)
        apart = next(m * self._step for m in (20, 50, 100) if (high - low) / (m * self._step) <= 10)
        for tick in range(math.ceil(low / apart), math.floor(high / apart) + 1):
            under = QRectF(self.point(tick * apart, 0).x() - 40, plot.bottom() + 4, 80, 16)
            SMALL.draw(painter, under, number(tick * apart), colours.muted)

    def _paint_strips(self, painter: QPainter, classes: tuple[str, ...]) -> None:
        plot = self._plot
        assert self._data is not None and self._data.target is not None
        heading = QRectF(4, plot.bottom() + 8, LEFT_MARGIN - 12, STRIP_HEIGHT)
        SMALL.draw(painter, heading, self._data.target.name, self._theme.colours.muted, RIGHT)
        for place, (c, counts) in enumerate(self._strips.items()):
            top, width = plot.bottom() + AXIS_HEIGHT + place * STRIP_HEIGHT, plot.width() / BINS
            beside = QRectF(4, top, LEFT_MARGIN - 12, STRIP_HEIGHT - 2)
            SMALL.draw(painter, beside, classes[c], self._theme.colours.ink, RIGHT)
            for b in np.flatnonzero(counts).tolist():
                cell = QRectF(plot.left() + b * width, top, width, STRIP_HEIGHT - 2)
                depth = 0.25 + 0.75 * counts[b] / counts.max()
                painter.fillRect(cell, faded(self._theme.colour(c), depth))

    def _paint_sets(self, painter: QPainter) -> None:
        colours, low = self._theme.colours, self._span[0]
        for s, name in enumerate(self.sets.names):
            lit = self.current is not None and self.current.s == s
            colour = colours.accent if lit else colours.muted
            outline = list(map(self.point, *self.sets.outline(s, self._span)))
            floor = [QPointF(outline[i].x(), self.point(low, 0).y()) for i in (-1, 0)]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 0.14))
            painter.drawPolygon([*outline, *floor])
            painter.setPen(pen(colour, 2.2 if lit else 1.5))
            painter.drawPolyline(outline)
            above = QRectF((outline[1].x() + outline[2].x()) / 2 - 45, TOP_MARGIN - 22, 90, 16)
            BOLD.draw(painter, above, name, colours.accent if lit else colours.ink)

    def _paint_x(self, painter: QPainter) -> None:
        if not math.isfinite(x := self.x_value):
            return
        colour, foot = self._theme.colours.warning, self.point(x, 0)
        painter.setPen(pen(colour, 2.2 if self.current == X_LINE else 1.4, dashed=True))
        painter.drawLine(QPointF(foot.x(), 14), foot)
        self._beside(painter, QPointF(foot.x(), 14), f"the case X: {number(x)}", colour)
        for degree in set(self.sets.memberships(np.array([x]))[:, 0].tolist()) - {0}:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._theme.colour("warning"))
            painter.drawEllipse(self.point(x, degree), 3.5, 3.5)
            self._beside(painter, self.point(x, degree), number(degree), colour)

    def _paint_handles(self, painter: QPainter) -> None:
        colours = self._theme.colours
        for grip, at in self.handles().items():
            colour = self._theme.colour("warning" if grip == X_LINE else "accent")
            painter.setPen(pen(colour, 1.8))
            painter.setBrush(colour if grip == self.current else faded(colours.surface, 1))
            painter.drawEllipse(at, 5, 5)
            if grip == self.current != X_LINE:
                value = number(self.sets.corners[grip.s, grip.corners[0]])
                aside = QPointF(0, -12 if grip.corners[0] in (0, 3) else 12)
                self._beside(painter, at + aside, value, colours.ink)

    def _beside(self, painter: QPainter, at: QPointF, text: str, colour: str) -> None:
        width = BODY.width(text) + 4
        left = at.x() + 9 if at.x() + 9 + width < self.width() else at.x() - 9 - width
        area = QRectF(left, at.y() - 8, width, 16)
        painter.fillRect(area, faded(self._theme.colours.surface, 0.8))
        BODY.draw(painter, area.adjusted(2, 0, 0, 0), text, colour, LEFT)
