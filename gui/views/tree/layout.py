"""Where each shown piece of a tree stands."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from algorithms.core.data.arrays import Floats
from gui.views.painting import SMALL
from gui.views.tree.folding import Folding, Outline
from gui.views.tree.links import link_curve

MARGIN, BADGE = 10, 16
LEVEL_GAP = 19
MOST_LINKED = 40
WIDEST_SPREAD, MOST_AIR = 2.0, 22


def tight_size(outline: Outline) -> QSizeF:
    gaps = sum(LEVEL_GAP + lines * SMALL.height for lines in outline.branch_lines[1:])
    width = max(outline.rights) - min(outline.lefts)
    return QSizeF(width + 2 * MARGIN, sum(outline.heights) + gaps + 2 * MARGIN + BADGE / 2)


class TreeLayout:
    """A snapshot of a folding. The tree spreads out a little if `room` has space to spare."""

    def __init__(self, folding: Folding, room: QSizeF) -> None:
        self.shape = folding.shape
        pieces = list(folding.walk())
        self.boxes = {piece: folding.box(piece) for piece in pieces}
        self.children = {piece: folding.pieces_under(piece) for piece in pieces}
        self.areas: dict[int, QRectF] = {}
        # The height at which the branches from a node part.
        self.forks: dict[int, float] = {}
        self.hidden = folding.hidden_nodes()
        self.extent = QSizeF(1, 1)
        self._links: dict[int, list[Floats]] = {}
        if pieces:
            self._place(folding, pieces, room)

    def _place(self, folding: Folding, pieces: list[int], room: QSizeF) -> None:
        outline = folding.outline()
        tight, levels = tight_size(outline), len(outline.heights)
        spread = min(max(0.94 * room.width() / tight.width(), 1), WIDEST_SPREAD)
        air = min(max((room.height() - tight.height() - 8) / max(1, levels - 1), 0), MOST_AIR)
        tops, forks, y = [], [], float(MARGIN)
        for level, height in enumerate(outline.heights):
            if level:
                y += LEVEL_GAP + air + outline.branch_lines[level] * SMALL.height
            tops.append(y)
            y += height
            forks.append(y + 10 + air / 2)
        places = {0: (0.0, 0)}
        for piece in pieces:
            x, level = places[piece]
            offsets = folding.outline(piece).offsets
            for child, offset in zip(self.children[piece], offsets, strict=True):
                places[child] = (x + offset * spread, level + 1)
        left = min(x - self.boxes[piece].span / 2 for piece, (x, _) in places.items())
        right = max(x + self.boxes[piece].span / 2 for piece, (x, _) in places.items())
        for piece in pieces:
            (x, level), box = places[piece], self.boxes[piece]
            corner = QPointF(MARGIN + x - left - box.width / 2, tops[level])
            self.areas[piece] = QRectF(corner, QSizeF(box.width, box.height))
            self.forks[piece] = forks[level]
        self.extent = QSizeF(right - left + 2 * MARGIN, y + MARGIN + BADGE / 2)

    def links(self, item: int, start: QPointF) -> list[Floats]:
        """The curves from this point through the item's shown nodes, in node order."""
        text_of, areas = self.shape.tree.text_of, self.areas
        nodes = [areas[node] for node in sorted(areas) if node > 0 and text_of[node] == item]
        obstacles = np.array([area.getCoords() for area in areas.values()])
        if item not in self._links:
            self._links[item] = [
                link_curve(*pair, obstacles) for pair in pairwise(nodes[:MOST_LINKED])
            ]
        first = [link_curve(QRectF(start, start), node, obstacles) for node in nodes[:1]]
        return first + self._links[item]

    def is_folded(self, piece: int) -> bool:
        return piece >= 0 and not self.children[piece] and self.shape.child_count(piece) > 0

    def badge(self, node: int) -> tuple[QRectF, str]:
        """It hangs from the node's lower edge: "+" to unfold, "−" to fold. A number there would
        be read as one more count."""
        sign, area = "+" if self.is_folded(node) else "−", self.areas[node]
        return QRectF(area.center().x() - BADGE / 2, area.bottom() - 4, BADGE, BADGE - 1), sign
