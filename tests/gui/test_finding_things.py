"""Attributes, runs and terms are found again, and a typed case disturbs nothing."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from algorithms.catalogue import find
from algorithms.core.data.table import Kind, Role
from gui.panels.attributes import AttributeList
from gui.panels.order_dialog import OrderDialog
from gui.predict_dialog import PredictDialog
from tests.support import table


@pytest.fixture
def wide(user):
    columns = {f"x{i}": [1.0, 2.0, 4.0] for i in range(58)}
    columns |= {"LotArea": [3.0, 1.0, 2.0], "Pool_Area": ["low", "high", "mid"]}
    user.controller.add_dataset(table(columns))
    user.settle()
    return user


def listed(view):
    return [view.model().index(row).data() for row in range(view.model().rowCount())]


def reopened(user, launch, path):
    user.command("Save project")
    user.choose_file(path)
    other = launch()
    other.open(path)
    return other


def test_an_attribute_is_sought_and_changed(wide):
    panel = wide.window.datasets.columns
    wide.type(panel.search, "area")
    assert listed(panel.list) == ["LotArea", "Pool_Area"]
    wide.click_row(panel.list, panel.list.model().index(1))
    wide.pick_from_menu("Class")
    assert wide.controller.entry.data.attribute("Pool_Area").role is Role.TARGET
    assert listed(panel.list) == ["LotArea", "Pool_Area"]
    wide.controller.add_dataset(table({"a": [1.0, 2.0]}))
    assert listed(panel.list) == ["a"] and not panel.search.isVisible()


def test_many_attributes_are_seen_at_once_and_changed_there(wide):
    wide.click(wide.window.datasets.columns.all)
    columns = QApplication.activePopupWidget().findChild(AttributeList)
    places = [columns.visualRect(columns.model().index(row)) for row in range(60)]
    assert all(map(columns.viewport().rect().contains, places))
    wide.click(columns.viewport(), places[-1].center())
    wide.pick_from_menu("Ordinal")
    assert QApplication.activePopupWidget() is None
    wide.click(wide.shown(OrderDialog).ok)
    assert wide.controller.entry.data.attribute("Pool_Area").kind is Kind.ORDINAL


def test_a_run_is_named_and_keeps_its_name(user, launch, tmp_path):
    user.example("naive-bayes")
    run, history = user.controller.run, user.window.history
    user.click(history.rename)
    dialog = user.shown(QInputDialog)
    dialog.setTextValue("  first try ")
    dialog.accept()
    user.settle()
    named = "first try · Naive Bayes · buys_computer"
    assert history.list.item(0).text().startswith(named) and user.pane.run is run
    user.command("Undo")
    assert history.list.item(0).text().startswith("Naive Bayes")
    user.command("Redo")
    user.run("decision-tree")
    other = reopened(user, launch, tmp_path / "named.orebench")
    assert other.window.history.list.item(1).text().startswith(named)
    user.controller.workspace.remove_run(run)
    assert user.controller.workspace.state.run_names == {}


def test_one_case_leaves_the_current_dataset_as_it_was(user, launch, tmp_path):
    user.example("naive-bayes")
    before = user.controller.entry
    user.command("Predict")
    dialog = user.shown(PredictDialog)
    dialog.pages.setCurrentIndex(1)
    user.select(dialog.case.fields["age"], "youth")
    user.click(dialog.confirm)
    assert user.values["rows"] == 1 and user.controller.entry is before
    user.run()
    assert user.values["rows"] == 1
    other = reopened(user, launch, tmp_path / "case.orebench")
    assert other.values["rows"] == 1 and other.controller.entry.id == before.id
    user.run("decision-tree")
    assert user.controller.run.entry is before


def test_a_term_sets_the_settings_of_a_method_that_is_already_chosen(user):
    user.example("decision-tree")
    search = user.window.algorithms.search
    user.type(search, "ID3")
    user.choose("decision-tree")
    assert user.controller.settings["prune"] is False
    # The result follows the form, or is marked as out of date.
    run = user.controller.run
    assert run.configured.params["prune"] is False or user.controller.is_outdated(run)
    search.setText("C4.5算法")
    QTest.keyClick(search, Qt.Key.Key_Return)
    settings = user.controller.settings
    assert user.controller.method is find("decision-tree")
    assert (settings["criterion"], settings["prune"]) == ("gain-ratio", True)
