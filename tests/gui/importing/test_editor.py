import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from algorithms.core.data.baskets import Baskets
from algorithms.core.data.sequences import Sequences
from gui.importing.cells import DraftModel
from gui.importing.editor import DataEditor
from orebench.samples import load_sample
from tests.contents import columns, kinds, lists, rows
from tests.support import outline, table


@pytest.fixture
def edit(user, theme, jobs):
    def edit(data=None, text=""):
        dialog = DataEditor(None, theme, jobs, data)
        if text:
            QApplication.clipboard().setText(text)
            dialog.buttons["Paste"].click()
        return user(dialog, dialog.edited)

    return edit


def test_a_table_is_typed_as_in_a_spreadsheet(edit):
    me = edit()
    me.type("colour\tn\nred\t3\nblue\t4\n")
    me.choose(me.dialog.weights, "n")
    me.click("Use this data")
    assert columns(me.data) == {"colour": ["red", "blue"], "n": [3, 4]}
    assert me.data.weights.tolist() == [3, 4]


def test_the_cell_being_typed_counts(edit):
    me = edit()
    me.type("x\ty\n\t5")
    me.click("Use this data")
    assert columns(me.data) == {"x": [None], "y": [5]}


@pytest.mark.parametrize(
    ("shape", "typing", "expected"),
    [
        ("Baskets", "whole milk, tea\ntea\n", [["whole milk", "tea"], ["tea"]]),
        ("Sequences", "<a(bc)>\nba\n", [[["a"], ["b", "c"]], [["b"], ["a"]]]),
    ],
)
def test_lists_are_typed(edit, shape, typing, expected):
    me = edit()
    me.choose(me.dialog.shape, shape)
    me.type(typing)
    me.click("Use this data")
    assert lists(me.data) == expected


def test_pasted_baskets_are_recognised(edit):
    me = edit()
    me.paste("TID Items\nT100 I1, I2, I5\nT200 I2, I4\nT300 I2, I3\nT400 I1, I2\n")
    assert (me.dialog.shape.currentText(), me.sees(1, 0)) == ("Baskets", "T100")
    me.click("Use this data")
    assert lists(me.data)[:2] == [["I1", "I2", "I5"], ["I2", "I4"]]


def test_a_printed_contingency_table_becomes_weighted_rows(edit):
    me = edit(text="male female\nfiction 250 200\nother 50 1000\n")
    me.choose(me.dialog.shape, "Contingency")
    me.click("Use this data")
    assert rows(me.data)[:2] == [["fiction", "male", 250], ["fiction", "female", 200]]
    assert me.data.weights.sum() == 1500


def test_a_question_about_pasted_text_is_answered_in_place(edit):
    me = edit(text="x;y\n1.234;1\n2.500;2\n")
    me.click("1234")
    assert me.sees(2, 0) == "2500"


def test_edits_keep_kinds_roles_and_orders(edit):
    before = load_sample("mixed_types")
    me = edit(before)
    me.click_cell(0, 2)
    me.type("grade\nFair\n")
    me.click_cell(2, 0)
    me.click(me.dialog.buttons["Delete rows"])
    me.click_cell(4, 0)
    me.paste("5\tcode D\tgood\t7,5\tnew\n")
    me.click("Apply")
    assert columns(me.data) == {
        "id": [1, 3, 4, 5],
        "test1": ["code A", "code C", "code A", "code D"],
        "grade": ["fair", "good", "excellent", "good"],
        "test3": [45, 64, 28, 7.5],
        "column 5": [None, None, None, "new"],
    }
    assert kinds(me.data)[:4] == kinds(before)
    assert me.data.attribute("grade").values == ("fair", "good", "excellent")
    assert outline(me.data.attributes[0]) == outline(before.attributes[0])
    assert before.cells("test2")[0] == "excellent"


def test_undo_redo_and_the_clipboard(edit):
    me = edit(table({"a": [1, 2], "b": ["x", "y"]}))
    me.click(me.dialog.buttons["Insert column"])
    me.click(me.dialog.buttons["Insert row"])
    assert me.sees(2, 1) == "1"
    me.control("z")
    me.control("z")
    me.control("y")
    assert [me.sees(1, column) for column in range(3)] == ["", "1", "x"]
    me.click(me.dialog.buttons["Delete columns"])
    me.control("a")
    me.control("x")
    assert QApplication.clipboard().text() == "a\tb\n1\tx\n2\ty\n"
    assert me.sees(1, 0) == ""


def test_a_word_among_numbers_is_named(edit):
    me = edit(table({"a": [1, 2, 3]}))
    me.click_cell(2, 0)
    me.type("two\n")
    me.click("Apply")
    assert "“two” in row 2" in me.dialog.banner.message.text()
    assert not me.received
    me.click("as missing")
    assert me.data.cells("a") == [1, None, 3]


@pytest.mark.parametrize(
    "data",
    [
        Baskets.of([["a, b", "whole milk"], [], ["c"]]),
        Sequences.of([[["tea"]], [["jam"]]]),
        Sequences.of([[["1", "2"], ["3"]], [["2"], ["1"]]]),
        Sequences.of([[["a b", "c"], ["d"]], [["c"]]], np.array([2.0, 5, 1])),
    ],
)
def test_lists_survive_an_edit_elsewhere(edit, data):
    me = edit(data)
    me.click(me.dialog.buttons["Insert row"])
    me.click("Apply")
    assert lists(me.data) == lists(data)


def test_typed_work_is_not_dropped_unasked(edit, qtbot):
    me = edit()
    me.type("x\n1")
    me.click("Cancel")
    assert me.dialog.isVisible()
    me.click("Discard")
    assert not (me.dialog.isVisible() or me.received)
    untouched = edit()
    qtbot.keyClick(untouched.dialog, Qt.Key.Key_Escape)
    assert not untouched.dialog.isVisible()


def test_a_million_rows_are_not_visited(edit, qtbot, monkeypatch):
    asked, flags = [], DraftModel.flags
    monkeypatch.setattr(DraftModel, "flags", lambda m, i: asked.append(1) or flags(m, i))
    me = edit(table({"a": [0]}).take(np.zeros(1_000_000, int)))
    heading = me.dialog.grid.horizontalHeader().viewport()
    qtbot.mouseClick(heading, Qt.MouseButton.LeftButton, pos=QPoint(20, 10))
    me.dialog.grab()
    me.click_cell(1_000_000, 0)
    me.type("7\n")
    me.click("Apply")
    assert 0 < len(asked) < 50_000
    assert (len(me.data), me.data.column("a")[-2:].tolist()) == (1_000_000, [0, 7])


def test_a_cut_too_large_for_the_clipboard_changes_nothing(edit, qtbot):
    me = edit(table({"a": [0], "b": [1], "c": [2]}).take(np.zeros(1_000_000, int)))
    before = me.dialog.draft
    me.dialog.grid.selectAll()
    qtbot.keyClick(me.dialog.grid, Qt.Key.Key_X, Qt.KeyboardModifier.ControlModifier)
    assert "2,000,000 cells" in me.dialog.banner.message.text()
    assert me.dialog.draft is before and me.dialog.grid.isEnabled()
