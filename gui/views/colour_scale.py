"""From numbers to colours, and the bar that explains it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from algorithms.core.data.arrays import Array, Floats
from algorithms.core.show.text import number
from gui.views.painting import LEFT, TINY, channels

# Samples of viridis, which is even in lightness and safe for the colour-blind.
VIRIDIS = ("#440154", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#fde725")
BAR_WIDTH = 8


def finite_range(values: Array) -> tuple[float, float]:
    """(inf, −inf) if there is no finite value."""
    values = np.asarray(values)
    values = values if values.dtype.kind == "f" else values.astype(float)
    finite = np.isfinite(values)
    low = values.min(initial=np.inf, where=finite)
    return float(low), float(values.max(initial=-np.inf, where=finite))


def brief(value: float) -> str:
    """Three significant digits, for where there is little room."""
    return number(round(value) if 100 <= abs(value) < 1e15 else float(f"{value:.3g}"))


@dataclass(frozen=True)
class ColourScale:
    low: float
    high: float
    stops: tuple[QColor | str, ...]

    def rgba(self, values: Floats, missing: QColor | str) -> Array:
        places, stops = np.linspace(0, 1, len(self.stops)), np.array([*map(channels, self.stops)])
        table = np.full((257, 4), 255, np.uint8)
        for channel in range(3):
            table[:256, channel] = np.interp(np.linspace(0, 1, 256), places, stops[:, channel])
        table[256, :3] = channels(missing)
        with np.errstate(all="ignore"):
            share = np.clip((values - self.low) / (self.high - self.low or 1), 0, 1)
        return table[np.where(np.isnan(share), 256, share * 255).astype(np.intp)]

    def bar_width(self) -> float:
        return BAR_WIDTH + 4 + TINY.widest([brief(self.low), brief(self.high)])

    def paint_bar(self, painter: QPainter, area: QRectF, ink: str) -> None:
        gradient = QLinearGradient(area.bottomLeft(), area.topLeft())
        for i, stop in enumerate(self.stops):
            gradient.setColorAt(i / (len(self.stops) - 1), QColor(stop))
        painter.fillRect(QRectF(area.left(), area.top(), BAR_WIDTH, area.height()), gradient)
        marks = [(self.high, area.top()), (self.low, area.bottom() - 10)]
        if self.low == -self.high:
            marks.append((0, area.center().y() - 5))
        for value, top in marks:
            place = QRectF(area.left() + BAR_WIDTH + 4, top, 80, 10)
            TINY.draw(painter, place, brief(value), ink, LEFT)
