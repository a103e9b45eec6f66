"""The board on which variables are placed and arcs are drawn."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from algorithms.core.data.arrays import Floats
from algorithms.core.data.belief_network import Network
from algorithms.core.show.text import listed
from gui.editors.belief.canvas import CARD_WIDTH, MARGIN, NONE, Mark, NetworkCanvas, paint_arrow
from gui.theme import Theme
from gui.views.painting import BODY, pen, rounded
from gui.views.pointing import nearest, to_segments
from gui.workers import Jobs

CARD_HEIGHT, DOT = 30, 4.5


class DrawingBoard(NetworkCanvas):
    """It asks for changes by signal, and is then given the changed network."""

    chosen = Signal()
    variable_wanted = Signal(QPointF)
    arc_wanted = Signal(int, int)
    removal_wanted = Signal()

    def __init__(self, theme: Theme, jobs: Jobs, network: Network) -> None:
        super().__init__(theme, jobs, network)
        self.setAccessibleName("The network's graph")
        self._by_hand = False
        self._moving: tuple[int, QPointF] | None = None
        self._drawing: tuple[int, QPointF] | None = None

    def show_network(self, network: Network, centres: Floats, current: Mark | None) -> None:
        self.network, self.centres, self._by_hand = network, centres, True
        self.current, self.hovered = current, None
        self.arrange()
        self.chosen.emit()

    def placed_network(self) -> Network:
        """With each variable's place, unless the places are only the automatic ones."""
        places = map(tuple, self.centres.tolist())
        variables = (
            replace(variable, place=place if self._by_hand else None)
            for variable, place in zip(self.network.variables, places, strict=True)
        )
        return replace(self.network, variables=tuple(variables))

    def start_from(self, network: Network) -> None:
        places = [variable.place for variable in network.variables]
        centres = np.array([place or (0, 0) for place in places], float).reshape(-1, 2)
        self.show_network(network, centres, Mark(0) if network else None)
        if None in places:
            self.tidy()

    def tidy(self) -> None:
        self._by_hand = False
        self.arrange()

    def arrange(self) -> None:
        if len(self.network) and not self._by_hand:
            centres, extent = self.laid_out()
            self.scale = min(self.fitting_scale(extent), 1)
            spare = np.array((self.room() / self.scale - extent).toTuple())
            self.centres = centres + np.maximum(spare, 0) / 2
        corners = self.centres + np.array([CARD_WIDTH, CARD_HEIGHT]) / 2 + MARGIN
        needed = QSizeF(*corners.max(axis=0, initial=0))
        self.place(needed.expandedTo(self.room() / self.scale), self.scale)

    def free_place(self) -> QPointF:
        """The first place in view that is clear of the cards."""
        seen, step = self.visible_scene(), np.array([CARD_WIDTH + 50, CARD_HEIGHT + 50])
        for y in np.arange(seen.top() + 60, seen.bottom() - 30, step[1]):
            for x in np.arange(seen.left() + 110, seen.right() - 70, step[0]):
                if not (abs(self.centres - [x, y]) < step - 30).all(axis=1).any():
                    return QPointF(x, y)
        return seen.center()

    def card_height(self, variable: int) -> float:
        return CARD_HEIGHT

    def dot(self, variable: int) -> QPointF:
        """Where an arc is pulled from."""
        return QPointF(*self.centres[variable] + [0, CARD_HEIGHT / 2])

    def _dot_at(self, point: QPointF) -> int | None:
        away = self.centres + np.array([-point.x(), CARD_HEIGHT / 2 - point.y()])
        found = nearest(np.hypot(*away.T), 2 * DOT)
        return found[1] if found else None

    def marks(self) -> list[Mark]:
        return [Mark(variable) for variable in range(len(self.network))]

    def mark_in_scene(self, point: QPointF) -> Mark | None:
        for variable in (self._dot_at(point), self.card_at(point)):
            if variable is not None:
                return Mark(variable)
        distances = [to_segments(point, *c[:-1].T, *c[1:].T).min() for c in self.curves]
        if found := nearest(np.array(distances)):
            parent, child = self.network.arcs[found[1]]
            return Mark(child, parent=parent)
        return None

    def scene_area(self, mark: Mark) -> QRectF:
        if mark.parent == NONE:
            return self.card(mark.variable)
        curve = self.curves[self.network.arcs.index((mark.parent, mark.variable))]
        return QRectF(QPointF(*curve[len(curve) // 2] - DOT), QSizeF(2 * DOT, 2 * DOT))

    def tip(self, mark: Mark) -> str:
        own = self.network.variables[mark.variable]
        if mark.parent == NONE:
            return f"{own.name}: {listed(own.states)}"
        return f"{self.network.names[mark.parent]} → {own.name}"

    def activate(self, mark: Mark | None) -> None:
        self.current = mark
        self.refresh()
        self.chosen.emit()

    def paint_scene(self, painter: QPainter, visible: QRectF) -> None:
        super().paint_scene(painter, visible)
        colours = self.theme.colours
        if not len(self.network):
            BODY.draw(painter, visible, "Double-click to place a variable.", colours.muted)
        if self._drawing:
            parent, pointer = self._drawing
            ends = np.array([self.dot(parent).toTuple(), pointer.toTuple()])
            paint_arrow(painter, ends, QColor(colours.accent), 1.9)

    def paint_card(self, painter: QPainter, variable: int) -> None:
        colours, area = self.theme.colours, self.card(variable)
        current = self.current == Mark(variable)
        lit = current or self.hovered == Mark(variable)
        edge = pen(colours.accent, 1.8) if lit else pen(colours.muted)
        rounded(painter, area, 7, colours.wash if current else colours.window, edge)
        BODY.draw(painter, area.adjusted(4, 0, -4, -2), self.network.names[variable], colours.ink)
        painter.setPen(pen(colours.accent, 1.4))
        painter.setBrush(QColor(colours.accent if lit else colours.surface))
        painter.drawEllipse(self.dot(variable), DOT, DOT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.to_scene(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        elif (parent := self._dot_at(point)) is not None:
            self._drawing = parent, point
        elif (variable := self.card_at(point)) is not None:
            self._moving = variable, self.card(variable).center() - point
            self.activate(Mark(variable))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_scene(event.position())
        if self._moving:
            variable, offset = self._moving
            least = np.array([CARD_WIDTH, CARD_HEIGHT]) / 2
            self.centres, self._by_hand = self.centres.copy(), True
            self.centres[variable] = np.maximum(np.array((point + offset).toTuple()), least)
            self.refresh()
            return
        if self._drawing:
            self._drawing = self._drawing[0], point
            self.refresh()
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drawing, moving, self._drawing, self._moving = self._drawing, self._moving, None, None
        onto = self.mark_at(event.position())
        if drawing and onto == Mark(drawing[0]):
            self.activate(onto)
        elif drawing and onto and onto.parent == NONE:
            self.arc_wanted.emit(drawing[0], onto.variable)
        elif moving:
            self.arrange()
        self.refresh()
        super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.mark_at(event.position()) is None:
            self.variable_wanted.emit(self.to_scene(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removal_wanted.emit()
            return
        before = self.current
        super().keyPressEvent(event)
        if self.current != before:
            self.chosen.emit()
