"""Views that lie on each other, under tabs that can be dragged."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QTabBar, QWidget

from gui.docking.arrangement import Side, Tabs
from gui.theme import Theme
from gui.widgets import IconButton, across, down, literal

NARROWEST = 240
# A tab that is dropped within this share of an edge goes to that side.
EDGE = 0.3


class DraggedTabs(QTabBar):
    """`dragged` and `dropped` carry the tab's index and the pointer's place on the screen."""

    dragged = Signal(int, QPoint)
    dropped = Signal(int, QPoint)

    def __init__(self) -> None:
        super().__init__(expanding=False, usesScrollButtons=True)
        self.setAccessibleName("Views")
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setToolTip("Drag a tab to any side, onto other tabs, or out of the window")
        self._held, self._from, self._is_dragging = -1, QPoint(), False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A tab opens when it is let go, so that dragging one leaves the view that it lay under."""
        self._from, self._is_dragging = event.position().toPoint(), False
        self._held = self.tabAt(self._from) if event.button() == Qt.MouseButton.LeftButton else -1

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position().toPoint() - self._from).manhattanLength()
        if self._held >= 0 and (self._is_dragging or moved > 2 * QApplication.startDragDistance()):
            self._is_dragging = True
            self.dragged.emit(self._held, event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, -1
        if held >= 0 and self._is_dragging:
            self.dropped.emit(held, event.globalPosition().toPoint())
        elif held >= 0:
            self.setCurrentIndex(held)
            self.tabBarClicked.emit(held)


class ViewGroup(QWidget):
    closed = Signal()

    def __init__(
        self, parent: QWidget, tabs: Tabs, titles: Mapping[str, str], theme: Theme
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window if tabs.place else Qt.WindowType.Widget)
        self.placed = tabs
        self.tabs = DraggedTabs()
        for view in tabs.views:
            self.tabs.addTab(literal(titles[view]))
        self.tabs.setCurrentIndex(tabs.views.index(tabs.current) if tabs.views else -1)
        self.split = IconButton(theme, "view-split-vertical", "Show the next view beside this one")
        self.float = IconButton(theme, "dock-window", "Dock" if tabs.place else "Float")
        self.whole = IconButton(theme, "arrow-expand", "Give this view the whole window (F9)")
        for tool in (self.split, self.float, self.whole):
            tool.setCheckable(False)
        self.stack = QStackedWidget()
        self.stack.setProperty("look", "surface")
        strip = across(self.tabs, self.split, self.float, self.whole, margins=(2, 0, 6, 0), gap=0)
        strip.setStretch(0, 1)
        self.setLayout(down(strip, self.stack, gap=0))
        self.setMinimumWidth(NARROWEST)
        self.split.setVisible(not tabs.place and len(tabs.views) > 1)
        self.whole.setVisible(not tabs.place)
        self.float.setVisible(bool(tabs.views))

    def side_at(self, point: QPoint) -> Side:
        """Where a tab that is dropped at this point of the group goes."""
        x, y = point.x() / self.width(), point.y() / self.height()
        if self.isWindow() or not self.placed.views or point.y() < self.tabs.height():
            return "centre"
        edges: dict[Side, float] = {"left": x, "right": 1 - x, "top": y, "bottom": 1 - y}
        nearest = min(edges, key=edges.__getitem__)
        return nearest if edges[nearest] < EDGE else "centre"

    def room_at(self, side: Side) -> QRect:
        width, height = self.width() // 2, self.height() // 2
        return self.rect().adjusted(
            width if side == "right" else 0,
            height if side == "bottom" else 0,
            -width if side == "left" else 0,
            -height if side == "top" else 0,
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.closed.emit()
