"""A network as cards joined by arcs: what the drawing and the evidence views have in common."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from algorithms.classify.belief_network.figures import levels
from algorithms.core.data.arrays import Floats
from algorithms.core.data.belief_network import Network
from gui.theme import Theme
from gui.views.canvas import Canvas, nearest_towards
from gui.views.graph.layout import in_rows, ordered_rows
from gui.views.painting import faded, pen
from gui.workers import Jobs

MARGIN, CARD_WIDTH, NONE = 14, 116, -1
ARROWHEAD, POINTS_TRIED, MOST_ARCS_BY_CARDS = 9, 60, 4000
SMALL_NETWORK = 20
# How far the middle of an arc may swing aside, the least first.
BENDS = (0, 20, -20, 45, -45, 75, -75, 110, -110)


class Mark(NamedTuple):
    """A variable, one of its states, or the arc to it from `parent`."""

    variable: int
    state: int = NONE
    parent: int = NONE


class NetworkCanvas(Canvas[Mark]):
    smallest_scale = 0.3

    def __init__(self, theme: Theme, jobs: Jobs, network: Network) -> None:
        super().__init__(theme, jobs)
        self.network = network
        self.centres: Floats = np.zeros((len(network), 2))
        self._routed_for: tuple[object, object] = (None, None)
        self._curves: list[Floats] = []

    def card_height(self, variable: int) -> float:
        raise NotImplementedError

    def paint_card(self, painter: QPainter, variable: int) -> None:
        raise NotImplementedError

    def marks(self) -> list[Mark]:
        """What the arrow keys walk through."""
        raise NotImplementedError

    def card(self, variable: int) -> QRectF:
        area = QRectF(0, 0, CARD_WIDTH, self.card_height(variable))
        area.moveCenter(QPointF(*self.centres[variable]))
        return area

    def card_at(self, point: QPointF) -> int | None:
        topmost_first = reversed(range(len(self.network)))
        return next((each for each in topmost_first if self.card(each).contains(point)), None)

    def laid_out(self) -> tuple[Floats, QSizeF]:
        """Centres and their extent. Of four layouts, the first that fits best."""
        room = np.array(self.room().toTuple()) - 2 * MARGIN
        sizes = self._sizes()
        arcs = np.array(self.network.arcs, np.int64).reshape(-1, 2)
        ways = []
        # Sinking thins out a large network's first levels, but hides a small one's shape.
        for sunk in (True, False) if len(sizes) > SMALL_NETWORK else (False, True):
            rows = ordered_rows(levels(self.network, sunk=sunk), arcs)
            if not len(arcs):
                in_a_row = max(1, int(room[0] // (CARD_WIDTH + 40)))
                rows = list(np.array_split(rows[0], -(-len(sizes) // in_a_row)))
            ways.append(in_rows(rows, sizes, room[0], room[1], (20, 70)))
            ways.append(in_rows(rows, sizes[:, ::-1], room[1], room[0], (20, 70))[:, ::-1])
        ways = [each - (each - sizes / 2).min(axis=0) for each in ways]
        extents = [(each + sizes / 2).max(axis=0) for each in ways]
        overflows = np.maximum(np.array(extents) / room, 1.001).prod(axis=1)
        best = int(overflows.argmin())
        return ways[best] + MARGIN, QSizeF(*extents[best] + 2 * MARGIN)

    @property
    def curves(self) -> list[Floats]:
        """The points along each of the network's arcs."""
        if self._routed_for[0] is not self.network or self._routed_for[1] is not self.centres:
            self._routed_for, halves = (self.network, self.centres), self._sizes() / 2
            arcs = self.network.arcs
            bends = BENDS if len(arcs) * len(halves) <= MOST_ARCS_BY_CARDS else BENDS[:1]
            self._curves = [_route(self.centres, halves, arc, bends) for arc in arcs]
        return self._curves

    def _sizes(self) -> Floats:
        heights = map(self.card_height, range(len(self.network)))
        return np.array([(CARD_WIDTH, height) for height in heights], float).reshape(-1, 2)

    def paint_scene(self, painter: QPainter, visible: QRectF) -> None:
        colours, pointed = self.theme.colours, self.hovered or self.current
        for (parent, child), curve in zip(self.network.arcs, self.curves, strict=True):
            strong = Mark(child, parent=parent) in (self.hovered, self.current) or (
                pointed and pointed.parent == NONE and pointed.variable in (parent, child)
            )
            colour = QColor(colours.accent) if strong else faded(colours.muted, 0.75)
            paint_arrow(painter, curve, colour, 1.9 if strong else 1.1)
        for variable in range(len(self.network)):
            if self.card(variable).intersects(visible):
                self.paint_card(painter, variable)

    def neighbour(self, across: int, down: int) -> Mark | None:
        areas = {mark: self.scene_area(mark) for mark in self.marks()}
        return nearest_towards(areas, self.current, across, down)

    def is_clickable(self, mark: Mark) -> bool:
        return True


def _route(centres: Floats, halves: Floats, arc: tuple[int, int], bends: Sequence[int]) -> Floats:
    """An arc that passed behind a card would seem to end there, so it bends round if it can."""
    start, end = centres[list(arc)]
    length = max(float(np.hypot(*(end - start))), 1)
    aside = (end - start)[::-1] * [1, -1] / length

    def along(bends: Sequence[int], points: int) -> Floats:
        t = np.linspace(0, 1, points)[:, None]
        return start + t * (end - start) + np.reshape(bends, (-1, 1, 1)) * 4 * t * (1 - t) * aside

    best = 0
    if len(bends) > 1:
        tried, others = along(bends, POINTS_TRIED), np.delete(np.arange(len(centres)), arc)
        behind = (abs(tried[:, :, None] - centres[others]) < halves[others] + 4).all(axis=3)
        outside = (tried < 0) | (tried > (centres + halves).max(axis=0) + MARGIN)
        best = int((np.any(behind, axis=1).sum(axis=1) + 2 * outside.any(axis=(1, 2))).argmin())
    [curve] = along([bends[best]], int(min(length, 1000) / 2) + 2)
    within = (abs(curve[:, None] - [start, end]) < halves[list(arc)]).all(axis=2)
    between = curve[~within.any(axis=1)]
    return between if len(between) > 1 else np.array([start, end])


def paint_arrow(painter: QPainter, points: Floats, colour: QColor, width: float) -> None:
    tip, last = points[-1], points[-1] - points[-2]
    way = last / max(float(np.hypot(*last)), 1e-9)
    neck, wing = tip - ARROWHEAD * way, way[::-1] * [3.8, -3.8]
    shaft = points[np.hypot(*(points - tip).T) > ARROWHEAD]
    painter.setPen(pen(colour, width))
    painter.drawPolyline([QPointF(*point) for point in (*shaft[::5].tolist(), neck)])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon([QPointF(*corner) for corner in (tip, neck + wing, neck - wing)])
