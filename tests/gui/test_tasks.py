"""Whole tasks, from the first page, within their allowance of actions."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from algorithms.catalogue import METHODS
from algorithms.core.data.table import Kind, Role
from algorithms.core.show.figures import Matrix, Panels, Plot, Tree, first_drawing
from gui.importing.question_dialog import QuestionDialog
from gui.panels.order_dialog import OrderDialog
from gui.predict_dialog import PredictDialog
from orebench.assets import resource

IRIS = resource("samples", "iris.csv")


def drawing(user):
    return first_drawing(user.pane.view.content)


def test_the_first_page_has_no_empty_docks(user):
    assert user.window.start_page.isVisible()
    assert not any(dock.isVisible() for dock in user.window.docking.docks.values())


def test_a_csv_gives_boxplots_by_class_in_four_actions(user):
    user.open(IRIS)
    user.run("boxplot")
    panels = drawing(user)
    assert isinstance(panels, Panels) and len(panels.plots) == 4
    assert panels.plots[0].x.categories == ("setosa", "versicolor", "virginica")
    assert user.actions <= 4


def test_a_basket_file_gives_rules_in_four_actions(user):
    user.open(resource("samples", "allelectronics.basket"))
    user.run("fp-growth")
    assert user.pane.view_name == "rules" and len(user.pane.view.content) > 0
    assert user.actions <= 4


def test_a_cross_validated_tree_and_its_matrix_take_five_actions(user):
    user.open(IRIS)
    user.run("decision-tree")
    assert isinstance(drawing(user), Tree)
    user.tab("Confusion matrix")
    assert isinstance(drawing(user), Matrix) and drawing(user).values.sum() == 150
    assert user.actions <= 5


def test_k_means_and_its_scatter_take_five_actions(user):
    user.open(IRIS)
    user.run("k-means")
    assert isinstance(drawing(user), Plot)
    assert user.actions <= 5


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.id)
def test_every_example_opens_each_view_and_steps_through(user, method):
    window = user.window
    user.example(method.id)
    assert user.controller.run.configured.method is method
    assert window.settings.run_button.isEnabled()
    for name in user.pane.contents:
        user.pane.open_view(name)
        user.settle()
        user.pane.grab()
    for _ in window.working.steps[1:6]:
        user.click(window.working.next)
        assert window.working.sheet.toPlainText().strip()
    assert not window.banner.isVisible()
    assert window.width() == 1366 and window.height() == 740


def test_a_dropped_file_opens(user):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(IRIS)])
    how = (QPointF(600, 300), Qt.DropAction.CopyAction, dropped, Qt.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(*how))
    QApplication.sendEvent(user.window, QDropEvent(*how))
    user.settle()
    assert len(user.controller.entry.data) == 150


def test_a_pasted_table_opens(user):
    QApplication.clipboard().setText("height\tteam\n1.5\tred\n1.7\tblue\n1.6\tred\n")
    user.click(user.window.start_page.paste)
    assert user.controller.entry.data.cells("height") == [1.5, 1.7, 1.6]


def test_an_ambiguous_file_asks_one_question(user, tmp_path):
    path = tmp_path / "dates.csv"
    path.write_text("d,n\n01/02/2024,5\n03/04/2024,2\n05/06/2024,9\n")
    user.open(path)
    assert user.controller.entry is None
    dialog = user.shown(QuestionDialog)
    first_dates = [answer.grid.model().index(1, 0).data() for answer in dialog.answers.values()]
    assert first_dates == ["2024-02-01", "2024-01-02"]
    user.press(dialog, "1 February")
    assert user.controller.entry.data.column("d")[0] == np.datetime64("2024-02-01")


def test_a_bad_file_is_a_message_and_the_data_lives_on(user, tmp_path):
    user.open(IRIS)
    (tmp_path / "empty.csv").write_text("")
    user.open(tmp_path / "empty.csv")
    assert "empty" in user.window.banner.message.text()
    assert user.controller.entry.data.name == "iris"
    user.controller.add_dataset(user.controller.entry.data)
    assert not user.window.banner.isVisible()


def test_pasting_nothing_says_so_on_one_line(user):
    QApplication.clipboard().setText("")
    user.click(user.window.start_page.paste)
    assert "clipboard" in user.window.banner.message.text() and user.window.banner.height() < 50


def test_a_dataset_is_exported_and_reads_back(user, tmp_path):
    user.open(IRIS)
    user.command("Export")
    user.choose_file(tmp_path / "flowers")
    user.open(tmp_path / "flowers.csv")
    first, second = (entry.data.to_frame() for entry in user.controller.workspace.state.entries)
    assert first.equals(second)


def test_kind_role_and_order_change_in_place_and_undo(user):
    user.click(user.window.start_page.samples["buys_computer"])
    attributes = user.window.datasets.attributes
    user.click_row(attributes, attributes.model().index(2))
    user.pick_from_menu("Ignored")
    user.click_row(attributes, attributes.model().index(1))
    user.pick_from_menu("Order the values…")
    dialog = user.shown(OrderDialog)
    for step in (dialog.down, dialog.down, dialog.ok):
        user.click(step)
    income, student = user.controller.entry.data.attributes[1:3]
    assert (income.kind, income.values) == (Kind.ORDINAL, ("low", "medium", "high"))
    assert student.role is Role.IGNORED
    user.command("Undo")
    user.command("Undo")
    assert user.controller.entry.data.attribute("student").role is Role.FEATURE


def test_selecting_features_by_mouse_does_not_leak(user, tmp_path):
    """On noise an honest accuracy is a half; selecting before the folds would give about 0.86."""
    accuracies = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        rows = np.column_stack([rng.normal(size=(100, 2000)), rng.permutation(100) % 2])
        header = ",".join([*(f"g{i}" for i in range(2000)), "class"])
        np.savetxt(tmp_path / "noise.csv", rows, "%.3g", ",", header=header, comments="")
        user.open(tmp_path / "noise.csv")
        user.choose("select-features")
        user.type(user.field("k"), "20")
        user.run()
        user.run("naive-bayes")
        assert len(user.controller.entry.data.features()) == 20
        accuracies.append(user.values["accuracy"])
    assert 0.43 <= np.mean(accuracies) <= 0.57


def test_a_model_predicts_a_file_of_raw_rows(user, tmp_path):
    user.open(IRIS)
    user.run("normalize")
    user.run("naive-bayes")
    lines = IRIS.read_text().splitlines()
    new = tmp_path / "new.csv"
    new.write_text("\n".join(lines[i].rsplit(",", 1)[0] for i in (0, 1, 60, 150)))
    user.click(user.pane.predict)
    user.click(user.shown(PredictDialog).file)
    user.choose_file(new)
    predicted = user.controller.run.result.tables["predictions"].to_frame()["predicted"]
    assert predicted.tolist() == ["setosa", "versicolor", "virginica"]


def test_a_typed_case_is_predicted_with_its_working(user):
    user.example("naive-bayes")
    user.command("Predict")
    dialog = user.shown(PredictDialog)
    user.click(dialog.pages.tabBar(), dialog.pages.tabBar().tabRect(1).center())
    case = {"age": "youth", "income": "medium", "student": "yes", "credit_rating": "fair"}
    for name, value in case.items():
        user.select(dialog.case.fields[name], value)
    user.click(dialog.confirm)
    assert "yes" in user.controller.run.result.headline.values()
    user.click(user.window.working.copy)
    user.pick_from_menu("Copy the whole working as text")
    assert "0.0282" in QApplication.clipboard().text()


def test_a_filter_is_built_by_mouse(user):
    user.open(IRIS)
    user.choose("filter-rows")
    conditions = user.field("conditions")
    user.click(conditions.add)
    user.type(conditions.rows[0].typed, "7")
    user.click(conditions.add)
    user.select(conditions.rows[1].attribute, "species")
    user.select(conditions.rows[1].labels, "virginica")
    user.run()
    frame = pd.read_csv(IRIS)
    expected = frame.index[(frame.iloc[:, 0] >= 7) & (frame.species == "virginica")]
    assert user.controller.entry.data.row_ids.tolist() == expected.tolist()
