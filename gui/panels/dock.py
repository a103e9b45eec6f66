"""A dock with a quiet title bar that can hold tools."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QDockWidget, QLayout, QMainWindow, QWidget

from gui.theme import Theme
from gui.widgets import STRETCH, IconButton, across, label


class Dock(QDockWidget):
    def __init__(
        self, title: str, content: QWidget, theme: Theme, tools: QLayout | None = STRETCH
    ) -> None:
        super().__init__(title)
        self.setObjectName(title)
        self.setWidget(content)
        close = IconButton(theme, "close", f"Hide {title}", self.close)
        self._title, self._has_tools = label(title.upper(), "section"), tools is not STRETCH
        row = across(self._title, tools, close, margins=(10, 3, 4, 3), gap=10)
        row.setStretch(1, 1)
        self._bar, self._no_bar = QWidget(self), QWidget(self)
        self._bar.setLayout(row)
        self._no_bar.setLayout(across())
        self.setTitleBarWidget(self._bar)

    def paintEvent(self, event: QPaintEvent) -> None:
        """No signal says that a dock has become a tab, but it is then painted."""
        QTimer.singleShot(0, self, self._suit_bar)
        super().paintEvent(event)

    def _suit_bar(self) -> None:
        """A tab already names its dock."""
        window = self.parent()
        tabbed = isinstance(window, QMainWindow) and any(
            not other.isHidden() for other in window.tabifiedDockWidgets(self)
        )
        self._title.setVisible(not tabbed)
        bar = self._no_bar if tabbed and not self._has_tools else self._bar
        if bar is not self.titleBarWidget():
            self.setTitleBarWidget(bar)
