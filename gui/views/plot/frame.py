"""From a plot's numbers to pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from algorithms.core.data.arrays import Array, Bools, Floats

Span = tuple[float, float]
WHOLE = ((0.0, 1.0), (0.0, 1.0))
# Qt's painter goes wrong much further off the screen than this.
FAR = 1e7


@dataclass(frozen=True)
class Frame:
    """`x` runs from the left of `area` to its right, and `y` from its bottom to its top."""

    area: QRectF
    x: Span
    y: Span

    def across(self, x: Array | float) -> Floats:
        return _pixels(x, self.x, self.area.left(), self.area.width())

    def down(self, y: Array | float) -> Floats:
        return _pixels(y, self.y, self.area.bottom(), -self.area.height())

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(float(self.across(x)), float(self.down(y)))

    def rect(self, x: Span, y: Span) -> QRectF:
        (left, right), (bottom, top) = self.across(np.array(x)), self.down(np.array(y))
        return QRectF(QPointF(left, top), QPointF(right, bottom))

    def holds(self, across: Floats, down: Floats, slack: float = 0.0) -> Bools:
        area = self.area.adjusted(-slack, -slack, slack, slack)
        inside = (across >= area.left()) & (across <= area.right())
        return inside & (down >= area.top()) & (down <= area.bottom())


def _pixels(values: Array | float, span: Span, start: float, length: float) -> Floats:
    """NaN for a value that is not finite."""
    numbers = np.asarray(values, float)
    with np.errstate(all="ignore"):
        pixels = start + (numbers - span[0]) / (span[1] - span[0]) * length
    return np.where(np.isfinite(numbers), np.clip(pixels, -FAR, FAR), np.nan)


def is_finite(area: QRectF) -> bool:
    return bool(np.isfinite(area.left() + area.top() + area.width() + area.height()))


def part_of(span: Span, shares: Span) -> Span:
    length = span[1] - span[0]
    return span[0] + shares[0] * length, span[0] + shares[1] * length
