"""The legend has a band of its own above the figure, so it never covers data."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.show.figures import Colour
from gui.theme import Theme
from gui.views.painting import LEFT, SMALL, TINY, pen, rounded, smooth
from gui.views.symbols import draw_symbol, fill_of
from gui.widgets import tooltip

MARGIN, GLYPH, GAP, LINE = 12, 19, 13, 18
MOST_ENTRIES, WIDEST_KEY = 200, 58


class Entry(NamedTuple):
    """`glyph` is a point's symbol, "swatch", "line" or "dashes"."""

    text: str
    colour: Colour
    glyph: str = "swatch"


def palette_entries(names: Sequence[str], glyph: str = "swatch") -> list[Entry]:
    return [Entry(name, colour, glyph) for colour, name in enumerate(names) if name]


def key_width(entries: Sequence[Entry]) -> float:
    return 10 + min(TINY.widest([entry.text for entry in entries]), WIDEST_KEY)


def paint_key(painter: QPainter, entries: Sequence[Entry], area: QRectF, theme: Theme) -> None:
    """A small legend down the side of one panel."""
    line, room = TINY.height, max(1, int(area.height() // TINY.height))
    listed = entries if len(entries) <= room else entries[: room - 1]
    texts = [entry.text for entry in listed] + [f"+{len(entries) - len(listed):,} more"]
    for i, text in enumerate(texts[: min(room, len(entries))]):
        place = QRectF(area.left() + 10, area.top() + i * line, WIDEST_KEY, line)
        TINY.draw(painter, place, text, theme.colours.muted, LEFT)
    for i, entry in enumerate(listed):
        swatch = QRectF(area.left(), area.top() + i * line + 3, 7, 7)
        rounded(painter, swatch, 2, theme.colour(entry.colour))


class LegendLayout:
    """Entries flowed into lines, ending in "+N more" if they need more than `most_lines`."""

    def __init__(self, entries: Sequence[Entry], width: float, most_lines: int) -> None:
        self.placed: list[tuple[Entry, QRectF]] = []
        x, line = float(MARGIN), 0
        widest = max(260, (width - 2 * MARGIN) / max(len(entries), 1) - GAP)
        for entry in entries[:MOST_ENTRIES]:
            span = min(GLYPH + SMALL.width(entry.text), widest, width - 2 * MARGIN)
            if self.placed and x + span > width - MARGIN:
                x, line = MARGIN, line + 1
            if line == most_lines:
                break
            self.placed.append((entry, QRectF(x, line * LINE, span, LINE)))
            x += span + GAP
        self.left_out = len(entries) - len(self.placed)
        while self.left_out and len(self.placed) > 1 and self.placed[-1][1].right() > width - 85:
            self.placed.pop()
            self.left_out += 1
        self.height = int(self.placed[-1][1].bottom()) + 2 if self.placed else 0

    def paint(self, painter: QPainter, theme: Theme) -> None:
        for entry, area in self.placed:
            colour, at = theme.colour(entry.colour), QPointF(area.left() + 7, area.center().y())
            if entry.glyph == "swatch":
                rounded(
                    painter, QRectF(at.x() - 4, at.y() - 5, 10, 10), 2.5, fill_of(colour, theme)
                )
            elif entry.glyph in ("line", "dashes"):
                painter.setPen(pen(colour, 1.7, dashed=entry.glyph == "dashes"))
                painter.drawLine(QLineF(-8, 0, 8, 0).translated(at))
            else:
                size = 7.5 if entry.glyph == "cross" else 9
                draw_symbol(painter, at, entry.glyph, size, colour, theme.colours.surface)
            SMALL.draw(painter, area.adjusted(GLYPH, 0, 0, 0), entry.text, theme.colours.ink, LEFT)
        if self.left_out:
            last = self.placed[-1][1]
            area = QRectF(last.right() + GAP, last.top(), 80, LINE)
            SMALL.draw(painter, area, f"+{self.left_out:,} more", theme.colours.muted, LEFT)


class Legend(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.entries: Sequence[Entry] = ()
        self.magnification = 1.0
        self.setAccessibleName("Legend")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_entries(())
        theme.changed.connect(self.update)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._flow = LegendLayout(entries, self.width() / self.magnification, most_lines=3)
        names = ", ".join(entry.text for entry in entries[:MOST_ENTRIES])
        self.setAccessibleDescription(names)
        self.setToolTip(tooltip(names) if self._flow.left_out else "")
        self.setFixedHeight(round(self._flow.height * self.magnification))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.show_entries(self.entries)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            smooth(painter)
            painter.scale(self.magnification, self.magnification)
            self._flow.paint(painter, self._theme)
