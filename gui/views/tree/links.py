"""An FP-tree's node-links. They curve round the nodes in their way, which they do not link."""

from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from algorithms.core.data.arrays import Floats
from gui.views.painting import pen

ARROW, CLEARANCE = 6, 4
BOWS = (0, -16, 16, -32, 32, -50, 50, -75, 75)
# Each way to curve: how far the link runs on from its ends, as a share, and how each end bows.
CURVES = np.array(list(product((0.45, 0.2, 0.04), BOWS, BOWS)))
ALONG = np.linspace(0, 1, 40)[1:-1, None]
BERNSTEIN = np.array([1, 3, 3, 1]) * ALONG ** np.arange(4) * (1 - ALONG) ** np.arange(3, -1, -1)


def link_curve(source: QRectF, target: QRectF, obstacles: Floats) -> Floats:
    """The four points of the Bézier curve that meets fewest `obstacles` and bows least.
    Obstacles are rows of left, top, right and bottom."""
    start, end = _ends(source, target)
    way_out = 1 if start[0] >= source.center().x() else -1
    way_in = 1 if end[0] >= target.center().x() else -1
    reach = np.maximum(CURVES[:, 0] * abs(end[0] - start[0]), 16)
    curves = np.empty((len(CURVES), 4, 2))
    curves[:, :2], curves[:, 2:] = start, end
    curves[:, 1] += np.column_stack([way_out * reach, CURVES[:, 1]])
    curves[:, 2] += np.column_stack([way_in * reach, CURVES[:, 2]])
    points = BERNSTEIN @ curves
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    near = obstacles[((obstacles[:, 2:] > low) & (obstacles[:, :2] < high)).all(axis=1)]
    x, y, hits = points[..., 0], points[..., 1], np.zeros(len(curves))
    for left, top, right, bottom in near.tolist():
        inside = (x > left) & (x < right) & (y > top - CLEARANCE) & (y < bottom + CLEARANCE)
        hits += inside.sum(axis=1)
    bowing = np.abs(CURVES[:, 1:]).sum(axis=1) / 100 - CURVES[:, 0] + (y < 0).sum(axis=1)
    return curves[np.argmin(2 * hits + bowing)]


def _ends(source: QRectF, target: QRectF) -> tuple[Floats, Floats]:
    """On the sides that face each other; both on the right if one node is above the other."""
    if target.left() > source.right():
        sides = source.right(), target.left() - 1
    elif target.right() < source.left():
        sides = source.left(), target.right() + 1
    else:
        sides = source.right(), target.right() + 1
    leaving = source.center().y() + (3 if source.height() else 0)
    return np.array([sides[0], leaving]), np.array([sides[1], target.center().y() - 3])


def paint_link(painter: QPainter, curve: Floats, colour: QColor, width: float) -> None:
    start, leaving, arriving, end = (QPointF(*point) for point in curve.tolist())
    back = arriving - end
    back *= ARROW / np.hypot(back.x(), back.y())
    path = QPainterPath(start)
    path.cubicTo(leaving, arriving, end + back)
    painter.strokePath(path, pen(colour, width, dashed=True))
    head, wing = QPainterPath(end), QPointF(back.y(), -back.x()) / 2
    head.lineTo(end + back + wing)
    head.lineTo(end + back - wing)
    painter.fillPath(head, colour)
