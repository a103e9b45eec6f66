"""The form in which one tuple is typed."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from algorithms.core.data.table import Attribute
from gui.forms.form import form_layout
from gui.widgets import MOST_LISTED, ElidedLabel, combo_box

MOST_FIELDS = 300


class CaseForm(QScrollArea):
    edited = Signal()

    def __init__(self, name_width: int) -> None:
        super().__init__(widgetResizable=True)
        self._name_width = name_width
        self.fields: dict[str, QComboBox | QLineEdit] = {}
        self._form, page = form_layout(), QWidget()
        self._form.setContentsMargins(0, 6, 8, 0)
        page.setLayout(self._form)
        self.setWidget(page)

    def ask_for(self, attributes: Sequence[Attribute], answers: Mapping[str, str]) -> None:
        for attribute in attributes:
            name = ElidedLabel(attribute.name)
            name.setFixedSize(self._name_width, 25)
            self.fields[attribute.name] = self._field(attribute, answers.get(attribute.name, ""))
            self._form.addRow(name, self.fields[attribute.name])

    def answers(self) -> dict[str, str]:
        return {
            name: field.text() if isinstance(field, QLineEdit) else field.currentData()
            for name, field in self.fields.items()
        }

    def _field(self, attribute: Attribute, answer: str) -> QComboBox | QLineEdit:
        if not attribute.is_categorical or len(attribute.values) > MOST_LISTED:
            line = QLineEdit(answer, placeholderText="unknown")
            line.setAccessibleName(attribute.name)
            line.textEdited.connect(self.edited)
            return line
        values = combo_box(attribute.name)
        values.addItem("unknown", "")
        for value in attribute.values:
            values.addItem(value, value)
        values.setCurrentIndex(values.findData(answer))
        values.activated.connect(self.edited)
        return values
