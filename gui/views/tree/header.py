"""An FP-tree's header table, beside the tree."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from algorithms.core.show.figures import HeaderTable, Tree
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import Subject
from gui.theme import Theme
from gui.views.canvas import Canvas
from gui.views.painting import BODY, LEFT, RIGHT, SMALL_BOLD, faded, pen, rounded
from gui.views.subjects import marks_of, subject_of
from gui.views.tree.shape import NO_TREE
from gui.workers import Jobs

HEAD, ROW, PAD, LINK = 24, 23, 12, 36
NO_HEADER = HeaderTable(np.zeros(0, int), np.zeros(0))


class HeaderColumns:
    """Item, count and node-link. `width` is the whole table's."""

    def __init__(self, tree: Tree, header: HeaderTable, widest: float) -> None:
        self.tree, self.header, self.count = tree, header, len(header.texts)
        names = BODY.widest([self.item(entry) for entry in range(min(self.count, 500))])
        counts = BODY.width(number(self.header.counts.max(initial=0)))
        self._counts = max(counts, SMALL_BOLD.width("Count")) + 8
        self._items = max(28, min(names, widest - PAD - self._counts - LINK))
        self.width = PAD + self._items + self._counts + LINK

    def item(self, entry: int) -> str:
        return self.tree.texts[self.header.texts[entry]]

    def area(self, entry: int) -> QRectF:
        return QRectF(0, HEAD + entry * ROW, self.width, ROW)

    def paint(
        self,
        painter: QPainter,
        visible: QRectF,
        theme: Theme,
        linked: Collection[int],
        marked: Collection[int] = (),
    ) -> None:
        colours = theme.colours
        first = max(0, int(visible.top() // ROW) - 1)
        for entry in range(first, min(self.count, int(visible.bottom() // ROW) + 1)):
            area, item = self.area(entry), int(self.header.texts[entry])
            if entry in marked:
                rounded(painter, area.adjusted(5, 1, -3, -1), 4, colours.wash)
            items, counts, link = self._cells(area)
            BODY.draw(painter, items, self.item(entry), colours.ink, LEFT)
            BODY.draw(painter, counts, number(self.header.counts[entry]), colours.ink, RIGHT)
            colour = theme.colour(item) if item in linked else faded(colours.muted, 0.5)
            dot = link.center()
            rounded(painter, QRectF(dot.x() - 1, dot.y() - 3.5, 7, 7), 3.5, colour)
            if item in linked:
                painter.setPen(pen(colour, 1.2, dashed=True))
                painter.drawLine(QLineF(dot.x() + 6, dot.y(), self.width, dot.y()))
        head = QRectF(0, max(0, visible.top()), self.width, HEAD)
        painter.fillRect(head, QColor(colours.surface))
        painter.fillRect(head.adjusted(PAD, HEAD - 1, -3, 0), QColor(colours.line))
        for area, name in zip(self._cells(head), ("Item", "Count", "Link"), strict=True):
            area = area.adjusted(0, 0, -4 if name == "Link" else 0, 0)
            SMALL_BOLD.draw(painter, area, name, colours.muted, LEFT if name == "Item" else RIGHT)

    def _cells(self, row: QRectF) -> tuple[QRectF, QRectF, QRectF]:
        items = QRectF(PAD, row.top(), self._items, row.height())
        counts = QRectF(items.right(), row.top(), self._counts, row.height())
        return items, counts, QRectF(counts.right(), row.top(), LINK, row.height())


class HeaderView(Canvas[int]):
    """A mark is an entry. `changed` tells the tree that its node-links need repainting."""

    changed = Signal()
    wheel_zooms = False

    def __init__(self, theme: Theme, jobs: Jobs) -> None:
        super().__init__(theme, jobs)
        self.columns = HeaderColumns(NO_TREE, NO_HEADER, 0)
        self.linked: Collection[int] = ()
        self.setAccessibleName("Header table")
        # This puts the scroll bar on the left, out of the node-links' way.
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().valueChanged.connect(self.changed)

    def show_header(self, tree: Tree, widest: float, height: int) -> None:
        self.setVisible(tree.header is not None)
        self.columns = columns = HeaderColumns(tree, tree.header or NO_HEADER, widest)
        scrolls = columns.area(columns.count).top() > height
        bar = self.verticalScrollBar().sizeHint().width() if scrolls else 0
        self.setFixedSize(int(columns.width) + 1 + bar, height)
        self.arrange()

    def arrange(self) -> None:
        self.place(QSizeF(self.columns.width, self.columns.area(self.columns.count).top()), 1)

    def zoom_about(self, factor: float, position: QPointF) -> None:
        """The table keeps its size."""

    def refresh(self) -> None:
        super().refresh()
        self.changed.emit()

    def marked(self) -> list[int]:
        """The entries that are hovered over, picked or lit, in that order."""
        header, count = self.columns.header, self.columns.count
        lit = marks_of(self.lit, header.subject, header.keys, count).tolist()
        return [entry for entry in (self.hovered, self.current, *lit) if entry is not None]

    def paint_scene(self, painter: QPainter, visible: QRectF) -> None:
        self.columns.paint(painter, visible, self.theme, self.linked, self.marked())

    def mark_in_scene(self, point: QPointF) -> int | None:
        entry = int((point.y() - HEAD) // ROW)
        under_head = point.y() < self.visible_scene().top() + HEAD
        return entry if 0 <= entry < self.columns.count and not under_head else None

    def scene_area(self, mark: int) -> QRectF:
        return self.columns.area(mark)

    def scroll_to(self, area: QRectF) -> None:
        super().scroll_to(area.adjusted(0, -HEAD, 0, 0))

    def neighbour(self, across: int, down: int) -> int | None:
        if not (count := self.columns.count):
            return None
        return 0 if self.current is None else min(max(self.current + down, 0), count - 1)

    def subject(self, mark: int) -> Subject | None:
        return subject_of(self.columns.header.subject, self.columns.header.keys, mark)

    def tip(self, mark: int) -> str:
        header = self.columns.header
        nodes = counted(int((self.columns.tree.text_of[1:] == header.texts[mark]).sum()), "node")
        return f"{self.columns.item(mark)}\nCount {number(header.counts[mark])}, in {nodes}"
