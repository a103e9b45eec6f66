"""Text, pens and colours for whatever paints itself. All of it is safe in a worker."""

import math
import re
import threading
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from algorithms.core.data.arrays import Array

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
LONGEST_TEXT = 300


class Face:
    """The application's font at one size. It draws plain text, whatever the text holds."""

    def __init__(self, size: int, *, bold: bool = False, tabular: bool = False) -> None:
        self._traits = size, bold, tabular
        self.height = size + 3

    def font(self) -> QFont:
        return _FONTS.get(*self._traits)

    def width(self, text: str) -> float:
        return _width(self._traits, text[:LONGEST_TEXT])

    def widest(self, texts: Sequence[str]) -> float:
        longest = sorted(texts, key=len)[-30:]
        return max((self.width(line) for text in longest for line in text.split("\n")), default=0)

    def elide(self, text: str, width: float, *, middle: bool = False) -> str:
        text = text.replace("\n", " ")
        if len(text) <= LONGEST_TEXT and self.width(text) <= width:
            return text
        mode = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
        return QFontMetricsF(self.font()).elidedText(text[:LONGEST_TEXT], mode, width)

    def wrap(self, text: str, width: float, most: int = 2) -> list[str]:
        """At most this many lines, broken after a space or a joining sign."""
        lines: list[str] = []
        for paragraph in text[:LONGEST_TEXT].split("\n"):
            line = ""
            for word in re.findall(r".+?(?:[ _/]+|(?<=\w)[-,] *|(?<=[一-鿿])|$)", paragraph):
                if line and self.width((line + word).rstrip()) > width:
                    lines.append(line)
                    line = ""
                line += word
            lines.append(line + " ")
        kept = [*lines[: most - 1], "".join(lines[most - 1 :])][: len(lines)]
        return [self.elide(line.rstrip(), width) for line in kept]

    def draw(
        self,
        painter: QPainter,
        area: QRectF,
        text: str,
        colour: QColor | str,
        align: Qt.AlignmentFlag = CENTRE,
    ) -> None:
        """One line, shortened to the area's width."""
        painter.setFont(self.font())
        painter.setPen(QColor(colour))
        flags = align | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
        painter.drawText(area, int(flags), self.elide(text, area.width() + 0.5))

    def draw_lines(
        self, painter: QPainter, area: QRectF, lines: Sequence[str], colour: QColor | str
    ) -> None:
        top = area.center().y() - len(lines) * self.height / 2
        for i, line in enumerate(lines):
            row = QRectF(area.left(), top + i * self.height, area.width(), self.height)
            self.draw(painter, row, line, colour)

    def draw_turned(
        self,
        painter: QPainter,
        at: tuple[float, float],
        degrees: float,
        text: str,
        length: float,
        colour: QColor | str,
        align: Qt.AlignmentFlag = CENTRE,
    ) -> None:
        """Text that rises at an angle; its start, middle or end is `at`."""
        start = 0.0 if align == LEFT else -length if align == RIGHT else -length / 2
        painter.save()
        painter.translate(*at)
        painter.rotate(-degrees)
        self.draw(
            painter, QRectF(start, -self.height / 2, length, self.height), text, colour, align
        )
        painter.restore()


TINY, SMALL, BODY = Face(10), Face(11), Face(12)
SMALL_BOLD, BOLD = Face(11, bold=True), Face(12, bold=True)


class _Fonts(threading.local):
    """Each thread has its own, as a font remembers the thread's engine that draws it."""

    def __init__(self) -> None:
        self.get = cache(_font)


def _font(size: int, bold: bool, tabular: bool) -> QFont:
    font = QFont("Inter")
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text keeps its measured width at every zoom, and in an export.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    # Inter would turn "<=50K" and "a->b" into other signs.
    font.setFeature(QFont.Tag("calt"), 0)
    if tabular:
        font.setFeature(QFont.Tag("tnum"), 1)
    return font


_FONTS = _Fonts()


@lru_cache(maxsize=20_000)
def _width(traits: tuple[int, bool, bool], text: str) -> float:
    return math.ceil(QFontMetricsF(_FONTS.get(*traits)).horizontalAdvance(text))


def pen(colour: QColor | str, width: float = 1.0, *, dashed: bool = False) -> QPen:
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashed:
        made.setDashPattern([3.5, 2.5])
    return made


def faded(colour: QColor | str, alpha: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(alpha)
    return made


def channels(colour: QColor | str) -> Array:
    made = QColor(colour)
    return np.array([made.red(), made.green(), made.blue()], float)


def mixed(base: QColor | str, other: QColor | str, share: float) -> QColor:
    red, green, blue = channels(base) * (1 - share) + channels(other) * share
    return QColor(round(red), round(green), round(blue))


def rounded(
    painter: QPainter, area: QRectF, radius: float, fill: QColor | str, edge: QPen | None = None
) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(area, radius, radius)


def image_of(rgba: Array) -> QImage:
    """From an array of rows × columns × (red, green, blue, alpha)."""
    pixels = np.ascontiguousarray(rgba, np.uint8)
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def blank_image(width: float, height: float, ratio: float = 1.0) -> QImage:
    size = max(1, math.ceil(width * ratio)), max(1, math.ceil(height * ratio))
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image


def smooth(painter: QPainter) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
