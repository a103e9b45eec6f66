from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from gui.editors.fuzzy.sets_board import PEAK, X_LINE, Grip
from gui.editors.fuzzy.sets_editor import SetsEditor
from tests.gui.driver import LEFT

WIDTH = "petal width (cm)"


def open_editor(user):
    user.example("fuzzy-rules")
    user.click(user.window.settings.editor)
    editor = user.shown(SetsEditor)
    user.select(editor.attribute, WIDTH)
    return editor


def drag(user, board, grip, start, end):
    """From where a grip is, as far as from one value to another."""
    at = board.handles()[grip].toPoint()
    to = at + QPoint(round(board.point(end, 0).x() - board.point(start, 0).x()), 0)
    QTest.mousePress(board, LEFT, pos=at)
    QTest.mouseMove(board, to)
    QTest.mouseRelease(board, LEFT, pos=to)
    user.acted()


def test_the_rules_follow_a_drag_and_the_run_gives_what_was_seen(user):
    editor = open_editor(user)
    board, before = editor.board, editor.summary.text()
    assert before.startswith("17 rules") and before.endswith("“versicolor” (score 0.721)")
    weights = editor.rules.content.columns["weight"].tolist()
    drag(user, board, Grip(1, (3,)), 2.5, 1.8)
    assert editor.rules.content.columns["weight"].tolist() != weights
    drag(user, board, X_LINE, 1.4, 2.2)
    seen = editor.summary.text()
    assert "the case X gets the class “virginica”" in seen
    user.click(editor.use)
    sets = user.controller.settings["sets"]
    assert sets == f"{WIDTH}=low(0.1, 1.3) medium(0.1, 1.3, 1.8) high(1.3, 2.5)"
    assert user.controller.settings["case"].endswith(f"{WIDTH}=2.2")
    assert seen.replace("”", "").endswith(user.controller.run.result.headline["Case"])
    assert seen.startswith(f"{user.values['rules']} rules")


def test_keys_move_a_corner_and_undo_goes_back_to_its_attribute(user):
    editor = open_editor(user)
    board, even = editor.board, editor.board.sets.text()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right):
        QTest.keyClick(board, key)
    user.acted()
    assert board.sets.text().startswith("low(0.11, 1.3)")
    user.click(editor.even)
    assert board.sets.text() == even
    user.select(editor.attribute, "sepal width (cm)")
    user.click(editor.undo)
    assert editor.attribute.currentText() == WIDTH and board.sets.text().startswith("low(0.11")


def test_cancel_asks_before_it_drops_changed_sets(user):
    editor = open_editor(user)
    drag(user, editor.board, Grip(1, PEAK), 1.3, 1.0)
    user.press(editor, "Cancel")
    user.press(user.shown(QMessageBox), "Discard")
    assert not user.controller.settings["sets"]
    assert len(user.controller.workspace.state.runs) == 1


def test_a_table_without_numbers_has_no_sets_to_drag(user):
    user.example("rough-sets")
    user.choose("fuzzy-rules")
    user.click(user.window.settings.editor)
    editor = user.shown(SetsEditor)
    assert "no sets to drag" in editor.error.text() and not editor.use.isEnabled()
    user.press(editor, "Cancel")
