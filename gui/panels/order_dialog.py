"""Putting an ordinal attribute's values in order."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QWidget

from algorithms.core.data.table import Attribute
from gui.dialogs import Dialog
from gui.widgets import STRETCH, across, button, down, label


class OrderDialog(Dialog):
    ordered = Signal(object)

    def __init__(self, parent: QWidget, attribute: Attribute) -> None:
        super().__init__(parent, "Order the values")
        self.values = QListWidget()
        self.values.setAccessibleName("Values, lowest first")
        self.values.addItems(attribute.values)
        self.values.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.values.setCurrentRow(0)
        self.up = button("Move up", lambda: self._move(-1))
        self.down = button("Move down", lambda: self._move(1))
        self.ok = button("Make it ordinal", self._confirm, "primary")
        self.ok.setDefault(True)
        advice = label(
            f"Drag the values of “{attribute.name}” into order, lowest first.", wrap=True
        )
        self.setLayout(
            down(
                advice,
                across(self.values, down(self.up, self.down, STRETCH)),
                across(STRETCH, button("Cancel", self.reject), self.ok),
                margins=(14,),
                gap=10,
            )
        )

    def _move(self, by: int) -> None:
        row = self.values.currentRow()
        if 0 <= row + by < self.values.count():
            self.values.insertItem(row + by, self.values.takeItem(row))
            self.values.setCurrentRow(row + by)

    def _confirm(self) -> None:
        self.ordered.emit(tuple(self.values.item(i).text() for i in range(self.values.count())))
        self.accept()
