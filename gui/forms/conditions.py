"""Conditions on rows, built by mouse: an attribute, a comparison and a value for each."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.core.data.conditions import Condition, operators_for, takes_value
from algorithms.core.data.table import Kind, Table
from gui.widgets import MOST_LISTED, across, button, combo_box, down


class ConditionRow(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, data: Table, condition: Condition | None) -> None:
        super().__init__()
        self._data = data
        self.attribute = combo_box("Attribute")
        self.attribute.addItems([attribute.name for attribute in data.attributes])
        self.operator = combo_box("Comparison")
        self.labels = combo_box("Value")
        self.typed = QLineEdit(condition.value if condition else "")
        self.typed.setAccessibleName("Value")
        self.remove = button("Remove", self.removed.emit, "link")
        top = across(self.attribute, self.remove)
        top.setStretch(0, 1)
        bottom = across(self.operator, self.labels, self.typed, gap=4)
        for place, share in enumerate((2, 3, 3)):
            bottom.setStretch(place, share)
        self.setLayout(down(top, bottom, gap=3))

        first = condition.attribute if condition else (data.features() or data.attributes)[0].name
        self.attribute.setCurrentIndex(data.position(first))
        self._offer_comparisons()
        if condition:
            self.operator.setCurrentIndex(max(self.operator.findData(condition.operator), 0))
            self.labels.setCurrentText(condition.value)
        self._offer_value()
        self.attribute.activated.connect(self._choose_attribute)
        self.operator.activated.connect(self._report)
        self.labels.activated.connect(self._report)
        self.typed.textEdited.connect(self._report)

    @property
    def condition(self) -> Condition:
        value = self.typed.text().strip() if self.labels.isHidden() else self.labels.currentText()
        operator = self.operator.currentData()
        return Condition(
            self.attribute.currentText(), operator, value if takes_value(operator) else ""
        )

    def _choose_attribute(self) -> None:
        self.typed.clear()
        self._offer_comparisons()
        self._report()

    def _offer_comparisons(self) -> None:
        attribute = self._data.attributes[self.attribute.currentIndex()]
        self.operator.clear()
        for operator, words in operators_for(attribute).items():
            self.operator.addItem(words, operator)
        self.labels.clear()
        self.labels.addItems(attribute.values if len(attribute.values) <= MOST_LISTED else ())
        hints = {Kind.NUMERIC: "a number", Kind.DATE: "2024-03-15"}
        self.typed.setPlaceholderText(hints.get(attribute.kind, "text"))

    def _offer_value(self) -> None:
        operator = self.operator.currentData()
        from_list = self.labels.count() > 0 and operator not in ("contains", "lacks")
        self.labels.setVisible(takes_value(operator) and from_list)
        self.typed.setVisible(takes_value(operator) and not from_list)

    def _report(self) -> None:
        self._offer_value()
        self.changed.emit()


class ConditionList(QWidget):
    """`changed` carries the conditions."""

    changed = Signal(object)

    def __init__(self, data: Table, conditions: Sequence[Condition]) -> None:
        super().__init__()
        self._data = data
        self.rows: list[ConditionRow] = []
        self._column = down(gap=9)
        self.add = button("Add a condition", self._add_blank, "link")
        self.setLayout(down(self._column, self.add, gap=3))
        for condition in conditions:
            self._add(condition)

    def _add(self, condition: Condition | None) -> None:
        row = ConditionRow(self._data, condition)
        row.changed.connect(self._report)
        row.removed.connect(partial(self._remove, row))
        self.rows.append(row)
        self._column.addWidget(row)

    def _add_blank(self) -> None:
        self._add(None)
        self._report()

    def _remove(self, row: ConditionRow) -> None:
        self.rows.remove(row)
        row.hide()
        row.deleteLater()
        self._report()

    def _report(self) -> None:
        self.changed.emit(tuple(row.condition for row in self.rows))
