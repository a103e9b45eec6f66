"""Where the labels of edges go."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from algorithms.core.data.arrays import Floats
from gui.views.painting import SMALL

SHARES = (0.5, 0.34, 0.66, 0.25, 0.75, 0.18, 0.82, 0.42, 0.58, 0.12, 0.88)
ALONG = np.linspace(0, 1, 60)[:, None, None]
WIDEST = 120


def placed_labels(
    texts: Sequence[str], starts: Floats, ends: Floats, nodes: Sequence[QRectF]
) -> dict[int, QRectF]:
    """Each lies on its own edge, clear of nodes and other labels, where fewest other edges pass.
    One that has no such place is left to the tooltip."""
    placed: dict[int, QRectF] = {}
    x, y = np.moveaxis(starts + ALONG * (ends - starts), -1, 0)

    def crossings(area: QRectF) -> int:
        near = area.adjusted(-3, -3, 3, 3)
        inside = (x > near.left()) & (x < near.right()) & (y > near.top()) & (y < near.bottom())
        return int(inside.any(axis=0).sum())

    for edge, text in enumerate(texts):
        width, height = min(SMALL.width(text), WIDEST) + 6, SMALL.height
        box, taken = QRectF(-width / 2, -height / 2, width, height), [*nodes, *placed.values()]
        areas = (box.translated(*(starts[edge] + s * (ends[edge] - starts[edge]))) for s in SHARES)
        free = [area for area in areas if not any(map(area.intersects, taken))]
        if text and free:
            placed[edge] = min(free, key=crossings)
    return placed
