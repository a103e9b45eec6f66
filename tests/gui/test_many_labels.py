"""An id that has been made nominal has too many labels for any list."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from algorithms.core.data.table import Attribute, Kind, Role, Table
from gui.forms.case_form import CaseForm
from gui.forms.conditions import ConditionList
from gui.panels.attributes import AttributeList

COUNT = 1001
SERIAL = Attribute("serial", Kind.NOMINAL, Role.FEATURE, tuple(f"s{i}" for i in range(COUNT)))
SIZE = Attribute("size", Kind.NUMERIC)


@pytest.fixture
def serials(user):
    columns = [(SERIAL, np.arange(COUNT, dtype=np.int32)), (SIZE, np.arange(COUNT) / 2)]
    user.controller.add_dataset(Table.of(columns, name="serials"))
    user.settle()
    return user


def test_a_condition_takes_a_typed_label(serials):
    serials.choose("filter-rows")
    conditions = serials.window.settings.form.findChild(ConditionList)
    serials.click(conditions.add)
    assert conditions.rows[0].typed.isVisible()
    serials.type(conditions.rows[0].typed, "s700")
    serials.run()
    assert serials.controller.entry.data.column("size").tolist() == [350]


def test_a_class_is_typed(serials):
    serials.select(serials.window.settings.classes, "serial")
    serials.choose("score")
    assert isinstance(serials.window.settings.form.rows["positive"].field.control, QLineEdit)


def test_a_case_takes_a_typed_label(qtbot):
    qtbot.addWidget(form := CaseForm(name_width=80))
    form.ask_for([SERIAL], {})
    qtbot.keyClicks(form.fields["serial"], "s700")
    assert form.answers() == {"serial": "s700"}


def test_they_are_not_ordered_by_hand(serials):
    attributes = serials.window.findChild(AttributeList)
    serials.click_row(attributes, attributes.model().index(0))
    serials.pick_from_menu("Order the values…")
    assert "1,001 values. Up to 1,000" in serials.window.banner.message.text()
