"""A graph with its nodes placed, ready to paint."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.show.figures import Graph
from gui.theme import Theme
from gui.views.canvas import LEGIBLE_SCALE
from gui.views.graph.layout import GAP, by_forces, in_rows, ordered_rows, placed_labels, spread_out
from gui.views.painting import BODY, SMALL, Face, faded, mixed, pen, rounded
from gui.views.pointing import nearest, to_segments

MARGIN, DOT, TEXT_WIDTH = 12, 13, 130
# Below this scale, nodes are drawn without their text.
LETTERED_SCALE = 0.74
MOST_EDGE_LABELS, MOST_WIDE_EDGES, MOST_ARROWS = 80, 300, 1500


def _lines(label: str) -> list[tuple[Face, str]]:
    name, _, details = label.partition("\n")
    lines = [(BODY, line) for line in BODY.wrap(name, TEXT_WIDTH) if name]
    return lines + [(SMALL, line) for line in SMALL.wrap(details, TEXT_WIDTH, most=7) if details]


class Skeleton:
    """The part of the layout that does not depend on the room."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.count = graph, len(graph.labels)
        self.edges = np.asarray(graph.edges, np.int64).reshape(-1, 2)
        self.lines = [_lines(text) for text in graph.labels]
        sizes = [
            (max(24, *(f.width(t) + 14 for f, t in lines)), sum(f.height for f, _ in lines) + 7)
            if lines
            else (DOT, DOT)
            for lines in self.lines
        ]
        self.sizes = np.array(sizes, float).reshape(-1, 2)
        self._rows: list[Ints] = []
        self._unit: Floats = np.zeros((0, 2))
        if graph.levels is not None:
            self._rows = ordered_rows(graph.levels, self.edges)
        elif self.count:
            self._unit = by_forces(self.count, self.edges)

    def centres(self, room: QSizeF) -> Floats:
        width, height = room.width() - 2 * MARGIN, room.height() - 2 * MARGIN
        if self._rows and self.graph.across:
            return in_rows(self._rows, self.sizes[:, ::-1], height, width, (70, 210))[:, ::-1]
        if self._rows:
            widest = max(self.sizes[row, 0].sum() + GAP * len(row) for row in self._rows)
            shrunk = np.clip(width / widest, LEGIBLE_SCALE, 1)
            gaps = (50, 110) if self.graph.edge_labels else (22, 70)
            return in_rows(self._rows, self.sizes, width, height / shrunk, gaps)
        if not self.count:
            return self._unit
        return spread_out(self._unit, self.sizes, max(width, 100), max(height, 100))


class GraphScene:
    def __init__(self, skeleton: Skeleton, room: QSizeF) -> None:
        self.skeleton, self.graph, self.edges = skeleton, skeleton.graph, skeleton.edges
        self._half, centres = skeleton.sizes / 2, skeleton.centres(room)
        self._centres = centres - (centres - self._half).min(axis=0, initial=np.inf) + MARGIN
        self.extent = QSizeF(*(self._centres + self._half).max(axis=0, initial=0) + MARGIN)
        corners = np.hstack([self._centres - self._half, skeleton.sizes]).tolist()
        self.areas = {node: QRectF(*corner) for node, corner in enumerate(corners)}
        source, target = self.edges.T
        self._starts, self._ends = self._rim(source, target), self._rim(target, source)
        texts = self.graph.edge_labels if len(self.edges) <= MOST_EDGE_LABELS else ()
        areas = list(self.areas.values())
        self.labels = placed_labels(texts, self._starts, self._ends, areas) if texts else {}

    def _rim(self, nodes: Ints, towards: Ints) -> Floats:
        """Where an edge leaves each of these nodes."""
        way, half = self._centres[towards] - self._centres[nodes], self._half[nodes] + 1
        if self.graph.levels is not None:
            # An edge uses the side that faces the next level, and fans out along it.
            ahead = np.array([self.graph.across, not self.graph.across])
            fan = np.clip(way / 10, -0.6 * half, 0.6 * half)
            return self._centres[nodes] + np.where(
                ahead | (way[:, ahead] == 0), np.sign(way) * half, fan
            )
        share = (half / np.maximum(np.abs(way), 1e-9)).min(axis=1, keepdims=True)
        return self._centres[nodes] + way * np.minimum(share, 0.5)

    def nodes_in(self, area: QRectF) -> Ints:
        reach = self._half + np.array([area.width(), area.height()]) / 2
        middle = np.array([area.center().x(), area.center().y()])
        return np.flatnonzero((np.abs(self._centres - middle) <= reach).all(axis=1))

    def edge_at(self, point: QPointF) -> int | None:
        for edge, area in self.labels.items():
            if area.contains(point):
                return edge
        found = nearest(to_segments(point, *self._starts.T, *self._ends.T))
        return found and found[1]

    def edge_area(self, edge: int) -> QRectF:
        middle = (self._starts[edge] + self._ends[edge]) / 2
        return self.labels.get(edge, QRectF(-4, -4, 8, 8).translated(*middle))

    def paint(
        self,
        painter: QPainter,
        visible: QRectF,
        theme: Theme,
        lit: Collection[int] = (),
        hovered: int | None = None,
    ) -> None:
        """Marks are the nodes, and then the edges. A node that is alone in being lit, or is
        hovered over, brings out its edges."""
        colours, nodes, count = theme.colours, self.nodes_in(visible), self.skeleton.count
        focus = [hovered] if hovered is not None else list(lit) if len(lit) == 1 else []
        strong = np.isin(self.edges[:, 0], focus) | np.isin(self.edges[:, 1], focus)
        strong[[mark - count for mark in (*lit, *focus) if mark >= count]] = True
        seen = np.flatnonzero(~strong)
        if len(seen) > MOST_WIDE_EDGES:
            seen = seen[np.isin(self.edges[seen], nodes).any(axis=1)]
        strength = float(np.clip(9 / max(1, len(seen)) ** 0.6, 0.22, 0.75))
        self._paint_edges(painter, seen, faded(colours.muted, strength), 1.0)
        self._paint_edges(painter, np.flatnonzero(strong), QColor(colours.accent), 1.7)
        lettered = painter.transform().m11() >= LETTERED_SCALE
        for edge, area in self.labels.items() if lettered else ():
            rounded(painter, area, 4, colours.wash if strong[edge] else colours.surface)
            ink = colours.accent if strong[edge] else colours.ink
            SMALL.draw(painter, area, self.graph.edge_labels[edge], ink)
        for node in nodes.tolist():
            self._paint_node(painter, node, theme, node in lit, node == hovered, lettered)

    def _paint_edges(self, painter: QPainter, edges: Ints, colour: QColor, width: float) -> None:
        starts, ends = self._starts[edges], self._ends[edges]
        arrows = self.graph.directed and len(edges) <= MOST_ARROWS
        way = (ends - starts) / np.maximum(np.linalg.norm(ends - starts, axis=1)[:, None], 1e-9)
        necks = ends - 6.5 * way if arrows else ends
        # Qt draws hairlines many times faster.
        painter.setPen(pen(colour, width if len(edges) <= MOST_WIDE_EDGES else 0))
        painter.drawLines([QLineF(*line) for line in np.hstack([starts, necks]).tolist()])
        if arrows:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            wing = way[:, ::-1] * [2.8, -2.8]
            for head in np.stack([ends, necks + wing, necks - wing], axis=1).tolist():
                painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in head]))

    def _paint_node(
        self, painter: QPainter, node: int, theme: Theme, lit: bool, hovered: bool, lettered: bool
    ) -> None:
        colours, area, lines = theme.colours, self.areas[node], self.skeleton.lines[node]
        named = self.graph.colours[node] if self.graph.colours else "accent"
        colour, radius = theme.colour(named), 6 if lines else DOT / 2
        quiet = named in ("muted", -1)
        fill = mixed(colours.surface, colour, 0.08 if quiet else 0.17)
        edge = mixed(colours.surface, colour, 0.45 if quiet else 0.85)
        if lit:
            rounded(painter, area.adjusted(-4, -4, 4, 4), radius + 4, faded(colours.accent, 0.25))
        outline = pen(colours.accent, 1.8) if lit or hovered else pen(edge)
        rounded(painter, area, radius, fill if lines and lettered else edge, outline)
        top = area.top() + 3.5
        for face, text in lines if lettered else ():
            ink = mixed(colours.muted, colours.ink, 0 if quiet else 1 if face is BODY else 0.55)
            face.draw(painter, QRectF(area.left(), top, area.width(), face.height), text, ink)
            top += face.height
