"""Small widgets, made the same way everywhere. Users' text is always plain text."""

from collections.abc import Callable
from heapq import nlargest
from html import escape
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.theme import Theme

Box = TypeVar("Box", bound=QBoxLayout)
Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
STRETCH = None
# Among more labels than this, one is typed rather than picked from a list.
MOST_LISTED = 1000


def label(text: str = "", look: str = "", *, wrap: bool = False) -> QLabel:
    """`look` is one of those in resources/style.qss."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


def tooltip(text: str) -> str:
    """Qt takes a tooltip for HTML if it looks like it, so make it HTML that reads as typed."""
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For a button, tab or menu, where & would mark a shortcut key."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("look", look)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: clicked())
    return made


def no_default_button(dialog: QWidget) -> None:
    """Enter then belongs to the cell or field that is being typed in, and closes nothing."""
    for each in dialog.findChildren(QPushButton):
        each.setAutoDefault(False)


class ComboBox(QComboBox):
    """Long entries do not widen it: they end in …"""

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # Or Qt would measure every entry whenever the box is put into a layout.
        self.view().setProperty("uniformItemSizes", True)

    def paintEvent(self, event: QPaintEvent) -> None:
        option, frame = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        if self.currentIndex() < 0:
            option.currentText = self.placeholderText()
        field = QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(frame, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room + 1
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(frame, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a form must not change the settings that pass under the pointer.
        event.ignore()

    def showPopup(self) -> None:
        texts = map(self.itemText, range(self.count()))
        widest = max(map(self.fontMetrics().horizontalAdvance, nlargest(20, texts, len)), default=0)
        self.view().setMinimumWidth(min(widest + 40, 520))
        super().showPopup()


def combo_box(name: str) -> QComboBox:
    made = ComboBox()
    made.setAccessibleName(name)
    return made


class IconButton(QToolButton):
    """Without `clicked` it is a toggle."""

    def __init__(
        self, theme: Theme, icon: str, name: str, clicked: Callable[[], object] | None = None
    ) -> None:
        super().__init__()
        self._theme, self._icon = theme, icon
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setIconSize(QSize(16, 16))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if clicked is None:
            self.setCheckable(True)
        else:
            self.clicked.connect(lambda: clicked())
        theme.changed.connect(self._recolour)
        self._recolour()

    def _recolour(self) -> None:
        self.setIcon(self._theme.icon(self._icon))


class ElidedLabel(QLabel):
    """One line that shortens with … to the room it is given; the tooltip has all of it."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(16, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, area.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def across(
    *parts: QWidget | QLayout | None, margins: tuple[int, ...] = (0,), gap: int = 6
) -> QHBoxLayout:
    """A row, with STRETCH for slack. Margins are (all), (x, y) or (left, top, right, bottom)."""
    return _filled(QHBoxLayout(), parts, margins, gap)


def down(
    *parts: QWidget | QLayout | None, margins: tuple[int, ...] = (0,), gap: int = 6
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, gap)


def _filled(
    box: Box, parts: tuple[QWidget | QLayout | None, ...], margins: tuple[int, ...], gap: int
) -> Box:
    box.setContentsMargins(*(margins * 4)[:4])
    box.setSpacing(gap)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
