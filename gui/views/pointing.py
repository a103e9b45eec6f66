"""Finding the mark under the pointer."""

import numpy as np
from PySide6.QtCore import QPointF

from algorithms.core.data.arrays import Array, Floats

REACH = 5.0


def nearest(distances: Array, reach: float = REACH) -> tuple[float, int] | None:
    """The distance and the mark. Of equally near marks, the one that was painted last."""
    near = np.flatnonzero(distances <= reach)[::-1]
    if not len(near):
        return None
    best = int(near[distances[near].argmin()])
    return float(distances[best]), best


def to_segments(at: QPointF, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    x, y, dx, dy = at.x() - x0, at.y() - y0, x1 - x0, y1 - y0
    along = np.clip((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-9), 0, 1)
    return np.hypot(x - along * dx, y - along * dy)
