"""The network with a bar for each state. The bars glide to each new answer."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QVariantAnimation, Signal
from PySide6.QtGui import QPainter

from algorithms.classify.belief_network.entries import assignment
from algorithms.classify.belief_network.figures import chance
from algorithms.classify.belief_network.inference import Evidence
from algorithms.classify.belief_query import ASKED, OBSERVED
from algorithms.core.data.arrays import Floats
from algorithms.core.data.belief_network import Network
from algorithms.core.show.text import number
from gui.editors.belief.canvas import CARD_WIDTH, NONE, Mark, NetworkCanvas
from gui.theme import Theme
from gui.views.painting import LEFT, RIGHT, SMALL, SMALL_BOLD, mixed, pen, rounded
from gui.workers import Jobs

HEAD, LINE, PAD, FIGURES = 20, 16, 4, 38
GLIDE_MS = 220


class EvidenceBoard(NetworkCanvas):
    clicked = Signal(object)

    def __init__(self, theme: Theme, jobs: Jobs, network: Network) -> None:
        super().__init__(theme, jobs, network)
        self.setAccessibleName("The network, with each state's probability")
        self.query = NONE
        self.evidence: Evidence = {}
        self.beliefs: Sequence[Floats] = ()
        self._former: Sequence[Floats] = ()
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=GLIDE_MS)
        self._glide.valueChanged.connect(self.refresh)

    def show_beliefs(self, evidence: Evidence, beliefs: Sequence[Floats]) -> None:
        self._former, self.beliefs, self.evidence = self.beliefs or beliefs, beliefs, evidence
        self._glide.stop()
        self._glide.start()
        self.refresh()

    def arrange(self) -> None:
        self.centres, extent = self.laid_out()
        self.place(extent, self.fitting_scale(extent))

    def card_height(self, variable: int) -> float:
        return HEAD + LINE * len(self.network.variables[variable].states) + PAD

    def marks(self) -> list[Mark]:
        sizes = (len(variable.states) for variable in self.network.variables)
        return [Mark(v, state) for v, size in enumerate(sizes) for state in range(NONE, size)]

    def scene_area(self, mark: Mark) -> QRectF:
        card = self.card(mark.variable)
        if mark.state == NONE:
            return QRectF(card.left() + PAD, card.top() + 2, CARD_WIDTH - 2 * PAD, HEAD - 3)
        top = card.top() + HEAD + LINE * mark.state
        return QRectF(card.left() + PAD, top, CARD_WIDTH - 2 * PAD, LINE - 1)

    def mark_in_scene(self, point: QPointF) -> Mark | None:
        if (variable := self.card_at(point)) is None:
            return None
        line = (point.y() - self.card(variable).top() - HEAD) // LINE
        last = len(self.network.variables[variable].states) - 1
        return Mark(variable, int(np.clip(line, NONE, last)))

    def tip(self, mark: Mark) -> str:
        if mark.state == NONE or not self.beliefs:
            return f"{self.network.names[mark.variable]}\nClick to make it the query."
        event = assignment(self.network, {mark.variable: mark.state})
        act = "withdraw" if self.evidence.get(mark.variable) == mark.state else "observe"
        return f"{event}: {number(self.beliefs[mark.variable][mark.state])}\nClick to {act} it."

    def activate(self, mark: Mark | None) -> None:
        if mark is None:
            self.current = None
        else:
            self.clicked.emit(mark)
        self.refresh()

    def paint_card(self, painter: QPainter, variable: int) -> None:
        colours, own = self.theme.colours, self.network.variables[variable]
        role = OBSERVED if variable in self.evidence else ASKED if variable == self.query else None
        colour = self.theme.colour("muted" if role is None else role)
        edge = pen(mixed(colours.surface, colour, 0.6)) if role is None else pen(colour, 2)
        rounded(painter, self.card(variable), 6, colours.surface, edge)
        SMALL_BOLD.draw(painter, self.scene_area(Mark(variable)), own.name, colours.ink)
        for state, name in enumerate(own.states):
            area = self.scene_area(Mark(variable, state))
            rounded(painter, area, 2, colours.window)
            words = area.adjusted(3, 0, -3, 0)
            if self.beliefs:
                was, now = self._former[variable][state], self.beliefs[variable][state]
                bar = QRectF(area)
                bar.setWidth(area.width() * (was + (now - was) * self._glide.currentValue()))
                rounded(painter, bar, 2, mixed(colours.window, colour, 0.45))
                SMALL.draw(painter, words, chance(now), colours.ink, RIGHT)
            SMALL.draw(painter, words.adjusted(0, 0, -FIGURES, 0), name, colours.ink, LEFT)
        for mark in {self.hovered, self.current}:
            if mark and mark.variable == variable:
                rounded(painter, self.scene_area(mark), 2, "transparent", pen(colours.accent, 1.4))
