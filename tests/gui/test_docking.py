"""Views dock, the result gets the room, and the working and the settings follow it."""

import json
import random
import zipfile

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui import controller
from gui.docking.arrangement import Arrangement
from gui.panels.result_header import ResultHeader
from orebench.assets import resource
from tests.orebench.released.make import FOLDER

SCREEN = 1366 * 768


@pytest.fixture
def tree(user):
    user.open(resource("samples", "wine.csv"))
    user.run("decision-tree")
    return user


def point(widget, x, y):
    return widget.mapToGlobal(QPoint(round(x * widget.width()), round(y * widget.height())))


def group_of(user, view):
    return next(group for group in user.pane.area.groups if view in group.placed.views)


def open_three(user):
    user.drag_tab("Confusion matrix", point(user.pane.area, 0.95, 0.5))
    user.drag_tab("ROC", point(user.window, 0.03, 0.5))


@pytest.mark.parametrize(("x", "y"), [(0.05, 0.5), (0.95, 0.5), (0.5, 0.15), (0.5, 0.95)])
def test_a_tab_is_dragged_to_any_side_and_back(tree, x, y):
    spot = point(tree.pane.area, x, y)
    tree.drag_tab("Confusion matrix", spot)
    matrix, rest = group_of(tree, "confusion"), group_of(tree, "tree")
    assert matrix is not rest and matrix.rect().contains(matrix.mapFromGlobal(spot))
    assert set(tree.pane.area.in_front) == {"tree", "confusion"}
    assert len([h for h in tree.window.findChildren(ResultHeader) if h.isVisible()]) == 1
    tree.drag_tab("Confusion matrix", point(rest, 0.5, 0.5))
    assert tree.pane.area.in_front == ["confusion"]


def test_a_tab_floats_in_a_titled_window_and_closing_it_docks_it(tree):
    open_three(tree)
    floating = group_of(tree, "roc")
    assert floating.isWindow() and floating.isVisible()
    assert floating.windowTitle() == "ROC – Decision tree on wine"
    assert not floating.windowFlags() & Qt.WindowType.FramelessWindowHint
    floating.close()
    tree.settle()
    assert group_of(tree, "roc") is group_of(tree, "tree")


def test_each_run_keeps_its_arrangement_and_so_does_the_project(tree, launch, tmp_path):
    open_three(tree)
    first, size = tree.controller.run, group_of(tree, "roc").size()
    tree.run("summary")
    assert len(tree.pane.area.groups) == 1
    tree.command("Save project")
    tree.choose_file(tmp_path / "three")
    again = launch()
    again.press(again.window.start_page, "three.orebench")
    again.controller.show_run(again.controller.workspace.state.run(first.id))
    again.settle()
    assert again.pane.area.in_front == ["tree", "confusion", "roc"]
    assert all(group.isVisible() for group in again.pane.area.groups)
    assert group_of(again, "roc").isWindow() and group_of(again, "roc").size() == size


def test_practice_hides_a_floating_view(tree):
    open_three(tree)
    tree.click(tree.window.working.practise)
    assert not group_of(tree, "roc").isVisible()
    tree.click(tree.window.working.practise)
    assert group_of(tree, "roc").isVisible()


def test_format_1s_two_panes_of_one_run_open_side_by_side(tree):
    with zipfile.ZipFile(FOLDER / "format-1.orebench") as project:
        docks = json.loads(project.read("project.json"))["view"]["docks"]
    panes = [{"pinned": None, "view": "tree"}, {"pinned": None, "view": "roc"}]
    tree.window.docking.restore_view({"docks": docks, "panes": panes})
    tree.settle()
    assert tree.pane.area.in_front == ["tree", "roc"] and tree.window.settings.isVisible()


@pytest.mark.parametrize("seed", range(20))
def test_every_view_has_one_place_however_they_are_moved(seed):
    rng, views, arrangement = random.Random(seed), list("abcde"), Arrangement()
    arrangement.hold(views)
    for _ in range(30):
        view, group = rng.choice(views), rng.choice(arrangement.groups())
        side = rng.choice(["left", "right", "top", "bottom", "centre", "float"])
        if side == "float":
            arrangement.float(view, (0, 0, 300, 200))
        else:
            arrangement.move(view, group, side)
        arrangement = Arrangement.from_json(json.loads(json.dumps(arrangement.as_json())))
        assert sorted(view for each in arrangement.groups() for view in each.views) == views


@pytest.mark.parametrize(
    "saved", [None, 3, {"docked": []}, {"docked": {"views": 1}, "floating": [2]}]
)
def test_a_senseless_arrangement_is_the_plain_one(saved):
    assert [group.views for group in Arrangement.from_json(saved).groups()] == [[]]


def test_one_key_gives_a_view_the_whole_window(tree):
    tree.drag_tab("Confusion matrix", point(tree.pane.area, 0.95, 0.5))
    before = tree.pane.view.size()
    tree.command("Whole window for this view")
    assert tree.pane.view.width() == tree.window.width() and not tree.window.working.isVisible()
    QTest.keyClick(tree.window, Qt.Key.Key_Escape)
    tree.settle()
    assert tree.pane.view.width() == before.width() and tree.window.working.isVisible()


@pytest.mark.parametrize("method", ["decision-tree", "k-means", "boxplot", "pca", "hierarchical"])
def test_a_figure_has_45_percent_of_a_small_screen(user, method):
    user.open(resource("samples", "wine.csv"))
    user.run(method)
    canvas = user.pane.view.pane.view
    assert canvas.width() * canvas.height() >= 0.45 * SCREEN


def test_a_step_is_whole_or_shows_its_result(tree):
    working = tree.window.working
    for _ in range(4):
        tree.click(working.next)
        fits = working.sheet.verticalScrollBar().maximum() == 0
        assert fits or (working.foot.isVisible() and working.outcome.text())
        assert working.height() <= working.needed_height + 2


def test_the_working_follows_the_view(tree):
    working = tree.window.working
    tree.tab("Confusion matrix")
    assert working.steps[working.titles.currentIndex()].id == "accuracy"
    tree.tab("Tree")
    assert working.titles.currentIndex() == 0


def test_page_down_steps_through_the_working(tree):
    tree.pane.view.setFocus()
    for _ in range(2):
        tree.command("Next step")
    assert tree.window.working.titles.currentIndex() == 1
    assert tree.window.menus.actions["Next step"].shortcut().toString() == "PgDown"


@pytest.mark.parametrize("seconds", [60, 0])
def test_a_quick_run_follows_its_settings_and_a_slow_one_is_out_of_date(user, monkeypatch, seconds):
    monkeypatch.setattr(controller, "MOMENT_SECONDS", seconds)
    user.open(resource("samples", "iris.csv"))
    user.run("k-means")
    field, header = user.field("k"), user.pane.header
    for k in (4, 5):
        user.type(field, str(k))
        user.wait_until(lambda k=k: header.outdated.isVisible() or user.values["k"] == k)
    ks = [run.configured.params["k"] for run in user.controller.workspace.state.runs]
    assert ks[1:] == ([5] if seconds else [])
    assert header.outdated.isVisible() == (not seconds) and user.field("k") is field
    user.run()
    assert user.values["k"] == 5 and not header.outdated.isVisible()
    assert len(user.controller.workspace.state.runs) == 2


def test_a_warning_has_the_button_that_settles_it(tree):
    tree.select(tree.field("evaluation"), "the training data")
    tree.run()
    assert "flatters" in tree.pane.header.warnings.text()
    tree.press(tree.pane.header, "Cross-validate")
    assert tree.controller.run.configured.params["evaluation"] == "cross-validation"
    assert not tree.pane.header.warning_box.isVisible()
