import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from algorithms.catalogue import find
from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import ROW, Subject
from gui.theme import DARK, LIGHT
from gui.views.tree.view import TreeView
from tests.support import table


@pytest.fixture
def iris(user):
    user.click(user.window.start_page.samples["iris"])
    return user


def test_search_narrows_the_algorithms(iris):
    panel = iris.window.algorithms
    iris.type(panel.search, "IQR")
    visible = [method.id for method, item in panel.items.items() if not item.isHidden()]
    assert "boxplot" in visible and "k-means" not in visible


def test_a_method_that_cannot_run_says_why(user):
    user.click(user.window.start_page.samples["allelectronics"])
    user.choose("k-means")
    assert "needs a table" in user.window.settings.obstacle.text()
    assert not user.window.settings.run_button.isEnabled()


def test_an_error_stands_beside_its_field(iris):
    iris.choose("k-means")
    iris.type(iris.field("k"), "two")
    error = iris.window.settings.form.rows["k"].error
    assert error.isVisible() and "whole number" in error.text()
    assert not iris.window.settings.run_button.isEnabled()
    iris.type(iris.field("k"), "2")
    assert not error.isVisible() and iris.window.settings.run_button.isEnabled()


def test_support_reads_as_a_count_and_a_share(user):
    user.click(user.window.start_page.samples["allelectronics"])
    user.choose("fp-growth")
    user.type(user.field("min_support"), "22%")
    assert user.window.settings.form.rows["min_support"].field.reading.text() == "2 of 9 (22.2%)"


def test_a_nested_learner_brings_its_own_settings(iris):
    iris.choose("self-training")
    iris.select(iris.field("learner"), "Decision tree")
    assert iris.field("learner.criterion").isVisible()


def test_an_examples_settings_stay_with_its_data(iris):
    iris.example("decision-tree")
    assert iris.controller.run.configured.params["evaluation"] == "training"
    iris.click_item(iris.window.datasets.tree, iris.window.datasets.tree.topLevelItem(0))
    iris.run()
    assert iris.controller.run.configured.params["evaluation"] == "cross-validation"


def test_history_restores_a_runs_views_and_settings(iris):
    iris.choose("k-means")
    for k in "24":
        iris.type(iris.field("k"), k)
        iris.run()
    iris.run("boxplot")
    history = iris.window.history.list
    iris.click_item(history, history.item(2))
    assert iris.field("k").text() == "2"
    assert iris.pane.run is iris.controller.workspace.state.runs[0]
    assert len(iris.window.results.panes) == 1


def test_a_pinned_result_stays_beside_the_next(iris):
    iris.run("k-means")
    pinned = iris.controller.run
    iris.click(iris.pane.pin)
    iris.run("boxplot")
    iris.run("summary")
    left, right = iris.window.results.panes
    assert (left.run, right.run) == (pinned, iris.controller.run)
    assert abs(left.width() - right.width()) < 40 and iris.window.datasets.width() == 280
    iris.click(left.dismiss)
    assert iris.window.results.panes == [right]


def test_running_a_preparation_again_does_not_stack_it(iris):
    iris.run("normalize")
    iris.select(iris.field("method"), "z-score")
    iris.run()
    root, first, second = iris.controller.workspace.state.entries
    assert first.parent == second.parent == root.id
    iris.run("discretize")
    assert iris.controller.entry.parent == second.id


def test_stepping_grows_the_fp_tree(user):
    user.example("fp-growth")
    working, sizes = user.window.working, []
    while working.next.isEnabled():
        user.click(working.next)
        if working.steps[working.titles.currentIndex()].figure:
            sizes.append(len(first_drawing(user.pane.view.content).parents))
    # The root, and I2, I1 and I5 from the first transaction; at the end, the book's ten nodes.
    assert 4 in sizes and 11 in sizes[sizes.index(4) :]


def test_a_click_selects_rows_and_a_selection_becomes_a_dataset(iris):
    iris.run("decision-tree")
    iris.tab("Confusion matrix")
    matrix = first_drawing(iris.pane.view.content)
    iris.pane.view.picked.emit(Subject(matrix.subject, 4))
    iris.settle()
    assert f"{matrix.values[1, 1]:.0f} selected" in iris.window.status.summary.text()
    assert iris.window.working.back.isVisible()
    iris.click(iris.window.status.keep)
    assert set(iris.controller.entry.data.cells("species")) == {"versicolor"}


def test_a_selection_does_not_cross_to_another_dataset(iris):
    iris.pane.view.picked.emit(Subject(ROW, 3))
    assert "1 selected" in iris.window.status.summary.text()
    iris.example("k-means")
    assert "selected" not in iris.window.status.summary.text()


def test_the_theme_is_remembered(launch):
    launch().command("Dark")
    assert launch().window.theme.colours is DARK


def test_the_theme_follows_the_system_while_running(iris, monkeypatch):
    hints = QGuiApplication.styleHints()
    for scheme, colours in ((Qt.ColorScheme.Dark, DARK), (Qt.ColorScheme.Light, LIGHT)):
        monkeypatch.setattr(hints, "colorScheme", lambda scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        assert iris.window.theme.colours is colours


def test_the_layout_is_remembered_and_can_be_reset(launch):
    first = launch()
    first.click(first.window.start_page.samples["iris"])
    first.window.docking.docks["History"].close()
    first.window.leave()
    second = launch()
    second.click(second.window.start_page.samples["iris"])
    assert second.window.settings.isVisible() and not second.window.history.isVisible()
    second.command("Reset the layout")
    assert second.window.history.isVisible()


def test_help_has_the_text_the_settings_and_the_source(iris):
    iris.choose("k-means")
    iris.click(iris.window.settings.help)
    page = iris.window.help_window.page.toPlainText()
    assert "The idea" in page and "Seed" in page and find("k-means").citation in page


def test_markup_in_names_stays_text(user):
    name = "<b>性别 & x"
    user.controller.add_dataset(table({name: [1, 2, 3, 9]}, name=name))
    user.run("summary")
    user.click(user.window.working.all)
    assert name in user.window.working.sheet.toPlainText()
    for label in user.window.findChildren(QLabel):
        assert name not in label.text() or label.textFormat() == Qt.TextFormat.PlainText


def test_a_folded_tree_opens_with_nothing_to_scroll(user):
    user.click(user.window.start_page.samples["digits"])
    user.choose("decision-tree")
    user.select(user.field("evaluation"), "the training data")
    user.run()
    tree = user.shown(TreeView)
    assert tree.plan.hidden > 0
    assert tree.verticalScrollBar().maximum() == tree.horizontalScrollBar().maximum() == 0
