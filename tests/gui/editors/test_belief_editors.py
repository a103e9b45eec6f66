import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMessageBox

import orebench
from algorithms.classify.belief_network import editing
from algorithms.core.contract.errors import Refusal
from gui.editors.belief.canvas import Mark
from gui.editors.belief.network_editor import NetworkEditor
from gui.editors.belief.query_editor import QueryEditor
from tests.gui.driver import LEFT


def click_mark(user, board, mark):
    user.click(board.viewport(), board.area_of(mark).center().toPoint())


def drag(user, board, start, end):
    QTest.mousePress(board.viewport(), LEFT, pos=start)
    QTest.mouseMove(board.viewport(), end)
    QTest.mouseRelease(board.viewport(), LEFT, pos=end)
    user.acted()


def draw_arc(user, board, parent, child):
    dot = board.to_viewport().map(board.dot(parent)).toPoint()
    drag(user, board, dot, board.area_of(Mark(child)).center().toPoint())


def enter(user, line, text):
    user.type(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)
    user.acted()


def fill(user, editor, row, column, text):
    grid = editor.form.grid
    index = grid.model().index(row, column)
    user.click_row(grid, index)
    QTest.keyClick(grid, Qt.Key.Key_F2)
    enter(user, grid.findChild(QLineEdit), text)


def draw_rain(user):
    user.command("Draw a belief network")
    editor = user.shown(NetworkEditor)
    for name, at in (("Rain", QPoint(200, 100)), ("Wet", QPoint(260, 260))):
        QTest.mouseDClick(editor.board.viewport(), LEFT, pos=at)
        enter(user, editor.form.name, name)
    draw_arc(user, editor.board, 0, 1)
    return editor


def test_a_network_is_drawn_filled_queried_and_exported(user, tmp_path):
    editor = draw_rain(user)
    fill(user, editor, 0, 1, "90%")
    fill(user, editor, 1, 2, "0.9")
    click_mark(user, editor.board, Mark(0))
    QTest.keyClick(editor.form.grid, Qt.Key.Key_F2)
    user.type(editor.form.grid.findChild(QLineEdit), "1/5")
    user.press(editor, "Use this network")

    user.click(user.window.settings.editor)
    dialog = user.shown(QueryEditor)
    assert dialog.board.beliefs[1] == pytest.approx([0.26, 0.74])
    click_mark(user, dialog.board, Mark(1, 0))
    assert dialog.board.beliefs[0][0] == pytest.approx(0.18 / 0.26)
    user.press(dialog, "Show the working")
    assert user.values["probability"] == pytest.approx(0.18 / 0.26)

    user.command("Export")
    user.choose_file(tmp_path / "rain")
    wet = orebench.load(tmp_path / "rain.bif").variables[1]
    assert wet.parents == ("Rain",) and wet.table.tolist() == [[0.9, 0.1], [0.1, 0.9]]


def test_a_cycle_and_a_wrong_row_are_refused_and_work_is_not_dropped(user):
    editor = draw_rain(user)
    draw_arc(user, editor.board, 1, 0)
    assert "Rain → Wet → Rain" in editor.error.text() and editor.board.network.arcs == ((0, 1),)
    enter(user, editor.form.states, "soaked, damp, dry")
    fill(user, editor, 0, 1, "2")
    assert "no probability" in editor.error.text()
    fill(user, editor, 0, 1, "1")
    user.press(editor, "Use this network")
    assert "Wet given Rain = yes add up to 1.333" in editor.error.text()
    user.press(editor, "Undo")
    user.press(editor, "Cancel")
    user.press(user.shown(QMessageBox), "Keep it")
    assert user.controller.entry.data.variables[1].table == pytest.approx(np.full((2, 3), 1 / 3))


def test_parents_can_be_ticked_and_a_refused_tick_is_taken_back(user):
    editor = draw_rain(user)
    user.press(editor, "Add a variable")
    user.click(editor.form.parents)
    entries = editor.form.parents.entries
    for row in (1, 0):
        user.click_item(entries, entries.item(row))
    assert editor.board.network.variables[2].parents == ("Wet", "Rain")
    user.press(entries.window(), "Done")
    click_mark(user, editor.board, Mark(0))
    user.click(editor.form.parents)
    user.click_item(editor.form.parents.entries, editor.form.parents.entries.item(1))
    assert "cycle" in editor.error.text() and editor.form.parents.currentText() == "none"
    user.press(editor, "Use this network")
    assert user.controller.entry.data.size == "3 variables · 3 arcs"


def test_an_open_network_is_edited_and_the_edit_can_be_undone(user):
    user.example("belief-query")
    user.command("Edit cells")
    editor = user.shown(NetworkEditor)
    board, start = editor.board, editor.board.area_of(Mark(3)).center().toPoint()
    drag(user, board, start, start + QPoint(90, 10))
    assert board.area_of(Mark(3)).center().toPoint() == start + QPoint(90, 10)
    click_mark(user, board, Mark(2, parent=0))
    QTest.keyClick(board, Qt.Key.Key_Delete)
    click_mark(user, board, Mark(3))
    user.press(editor, "Remove")
    user.press(editor, "Use this network")
    cancer = user.controller.entry.data.variables[-1]
    assert cancer.parents == ("Smoker",) and cancer.table[:, 0] == pytest.approx([0.75, 0.3])
    user.command("Undo")
    assert len(user.controller.entry.data) == 4


def test_impossible_evidence_is_explained_and_closing_keeps_the_clicks(user):
    certain = editing.set_entry(orebench.load_sample("lung_cancer"), 3, 0, 0, 1.0)
    user.controller.add_dataset(certain)
    user.settle()
    user.click(user.window.settings.editor)
    dialog = user.shown(QueryEditor)
    for mark in (Mark(0, 0), Mark(0, 0), Mark(1), Mark(2, 0), Mark(3, 1)):
        click_mark(user, dialog.board, mark)
    assert "impossible" in dialog.error.text() and dialog.board.evidence == {2: 0}
    user.press(dialog, "Close")
    user.run()
    assert user.values["probability"] == pytest.approx(0.684887, abs=1e-6)


def test_a_graph_is_drawn_over_a_tables_columns_trained_and_opened(user):
    user.click(user.window.start_page.samples["iris"])
    user.choose("belief-network")
    user.click(user.window.settings.editor)
    editor = user.shown(NetworkEditor)
    draw_arc(user, editor.board, 0, 3)
    draw_arc(user, editor.board, 0, 4)
    user.press(editor, "Train this network")
    assert user.values["arcs"] == 2 and user.values["accuracy"] > 0.9
    user.click(user.pane.keep)
    user.run("belief-query")
    assert user.values["probability"] == pytest.approx(1 / 3)


def test_states_keep_their_numbers_when_reordered_or_renamed():
    lung = orebench.load_sample("lung_cancer")
    swapped = editing.set_states(lung, 1, ["never", "yes"])
    assert swapped.variables[1].table.tolist() == [0.7, 0.3]
    assert swapped.variables[2].table[..., 0].tolist() == [[0.5, 0.8], [0.1, 0.7]]
    with pytest.raises(Refusal, match="name of its own"):
        editing.rename(lung, 0, "Smoker")


def test_variables_stay_where_they_were_put(user):
    editor = draw_rain(user)
    places = editor.board.centres.tolist()
    user.press(editor, "Use this network")
    user.command("Edit cells")
    editor = user.shown(NetworkEditor)
    assert editor.board.centres.tolist() == places
    user.press(editor, "Tidy")
    user.press(editor, "Use this network")
    assert [each.place for each in user.controller.entry.data.variables] == [None, None]
