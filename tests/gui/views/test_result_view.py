import subprocess
import sys
from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QWidget

from algorithms.core.contract.errors import Refusal
from algorithms.core.show.figures import Graph, Matrix, Panels, Picker, Switchable, Tree
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.working import Subject
from gui.views.render import render
from gui.views.tree import picture
from tests.gui.views import shelf
from tests.gui.views.shelf import MARKUP

TABLE = ColumnTable("Table", {MARKUP: (MARKUP, "b")}, "entry")
FIGURES = {
    "plot": (shelf.every_layer(), Subject("bar", 7)),
    "panels": (shelf.panels(3), Subject("p1", 1)),
    "matrix": (shelf.confusion(), Subject("cell", 1)),
    "tree": (shelf.buys_computer(), Subject("node", 4)),
    "fp-tree": (shelf.allelectronics(), Subject("item", 22)),
    "graph": (shelf.lattice(), Subject("itemset", 3)),
}
CONTENTS = {**FIGURES, "table": (TABLE, Subject("entry", 1))}
NONE = np.zeros(0, int)


class Sized(Switchable):
    title = "Sized"

    def pickers(self):
        return (Picker("Classes", ("none", "one", "two", "three"), default=2),)

    def draw(self, picked):
        if not picked[0]:
            raise Refusal("Choose a class.")
        return shelf.confusion(picked[0])


def texts_in(path):
    return [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(("content", "subject"), CONTENTS.values(), ids=CONTENTS)
def test_a_highlight_shows_and_clears(screen, content, subject):
    screen.show(content)
    plain = screen.pixels()
    screen.widget.highlight([subject, Subject("elsewhere", 10**9)])
    assert (screen.pixels() != plain).any()
    screen.widget.highlight([])
    assert (screen.pixels() == plain).all()


def test_every_view_follows_the_theme(screen, theme):
    for mode, lightness in (("dark", range(80)), ("light", range(200, 256))):
        for content, _ in CONTENTS.values():
            screen.show(content)
            theme.set_mode(mode)
            assert int(screen.pixels().mean()) in lightness


def test_any_content_can_follow_any_other(screen):
    kinds = [CONTENTS[name][0] for name in ("plot", "fp-tree", "tree", "table")] + [Sized()]
    for first, second in permutations(kinds, 2):
        screen.widget.show_content(first)
        screen.show(second, stepping=True)
        assert screen.widget.content is second and screen.view.isVisible()
        assert screen.pane.title == ("Matrix" if isinstance(second, Sized) else second.title)


@pytest.mark.parametrize(
    "empty",
    [
        shelf.plot(),
        Panels("", ()),
        Matrix("", np.zeros((0, 0)), (), (), totals=True),
        Tree("", NONE, (), NONE, NONE),
        Graph("", (), NONE),
        Graph("", (), NONE, NONE),
        ColumnTable("", {}),
    ],
)
def test_empty_content_is_harmless(screen, empty):
    view = screen.show(empty, (250, 130))
    screen.press(Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Plus, Qt.Key.Key_0)
    screen.click(view.viewport().rect().center())
    screen.pane.copy()
    screen.settle()
    assert (screen.picked, screen.refused) == ([], [])


def test_a_picker_redraws_and_keeps_its_choice_while_stepping(screen):
    assert screen.show(Sized()).plan.rows == 2
    QTest.keyClick(screen.pane.pickers.boxes[0], Qt.Key.Key_Down)
    screen.show(shelf.scatter(), stepping=True)
    assert screen.show(Sized(), stepping=True).plan.rows == 3
    assert screen.show(Sized()).plan.rows == 2


def test_a_highlight_waits_for_its_drawing(screen):
    screen.widget.show_content(Sized())
    screen.widget.highlight([Subject("cell", 1)])
    screen.settle()
    assert screen.view.lit == (Subject("cell", 1),)


def test_the_last_figure_cannot_be_clicked_while_a_job_prepares_the_next(screen):
    view, large = screen.show(shelf.lattice()), shelf.network(80)
    at = view.area_of(3).center().toPoint()
    screen.widget.show_content(large)
    QTest.mouseClick(view.childAt(at), Qt.MouseButton.LeftButton, pos=at)
    screen.settle()
    assert screen.picked == [] and view.childAt(at) is view.viewport()


def test_a_refusal_to_draw_is_shown_in_place(screen):
    screen.show(Sized())
    screen.pane.pickers.boxes[0].setCurrentIndex(0)
    screen.settle()
    assert screen.pane.message.isVisible() and screen.pane.message.text() == "Choose a class."


@pytest.mark.parametrize("figure", [figure for figure, _ in FIGURES.values()], ids=FIGURES)
def test_figures_are_copied_and_saved(screen, tmp_path, figure):
    screen.show(figure)
    for name in ("figure.png", "figure.svg"):
        screen.pane.save(tmp_path / name)
    screen.pane.copy_button.click()
    screen.settle()
    saved = QImage(str(tmp_path / "figure.png"))
    assert saved.width() > 600 and saved.size() == QApplication.clipboard().image().size()
    assert texts_in(tmp_path / "figure.svg")[0] == figure.title


def test_users_text_stays_text_in_an_export(screen, tmp_path):
    screen.show(shelf.scatter())
    screen.pane.save(tmp_path / "a.svg")
    screen.settle()
    assert f"{MARKUP}<=50K" in "".join(texts_in(tmp_path / "a.svg"))


def test_an_export_holds_the_whole_tree_or_says_that_it_does_not(screen, tmp_path, monkeypatch):
    tree = shelf.random_tree(300)
    screen.show(
        Tree("T", tree.parents, tuple(f"n{i}" for i in range(300)), np.arange(300), tree.sizes)
    )
    screen.pane.save(tmp_path / "whole.svg")
    screen.settle()
    assert {f"n{i}" for i in range(300)} <= set(texts_in(tmp_path / "whole.svg"))
    monkeypatch.setattr(picture, "MOST_SVG_NODES", 100)
    screen.pane.save(tmp_path / "part.svg")
    screen.settle()
    assert texts_in(tmp_path / "part.svg")[1].endswith("of 300 nodes.")


def test_the_save_button_asks_for_a_name_and_adds_the_ending(screen, tmp_path):
    screen.show(shelf.confusion())
    screen.pane.save_button.click()
    dialogue = screen.pane.findChild(QFileDialog)
    dialogue.setDirectory(str(tmp_path))
    dialogue.accept()
    screen.settle()
    assert [file.name for file in tmp_path.iterdir()] == ["Matrix.png"]


def test_a_file_that_cannot_be_saved_is_refused(screen, tmp_path):
    screen.show(shelf.confusion())
    screen.pane.save(tmp_path / "no such folder" / "a.png")
    screen.settle()
    assert "a.png” cannot be written" in str(screen.refused[0])


def test_controls_have_names_and_none_flashes_up_as_a_window(screen, qapp):
    windows = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
                windows.extend([watched] * (watched.windowType() == Qt.WindowType.Window))
            return False

    qapp.installEventFilter(watcher := Watcher())
    for content in (Sized(), shelf.allelectronics(), shelf.scatter(), TABLE):
        assert screen.show(content).accessibleName()
        for control in (
            *screen.pane.findChildren(QAbstractButton),
            *screen.pane.findChildren(QComboBox),
        ):
            assert not control.isVisible() or control.accessibleName() or control.text()
    qapp.removeEventFilter(watcher)
    assert windows == []


def test_render_gives_an_image_of_the_size_asked_for(theme):
    image = render(Sized(), 500, 300, theme)
    assert (image.width(), image.height()) == (500, 300)
    assert len({image.pixel(x, 120) for x in range(500)}) > 2


def test_render_needs_no_application_and_a_tree_no_pyqtgraph():
    script = (
        "import sys; from gui.views.render import render; from tests.gui.views import shelf; "
        "print(render(shelf.buys_computer()).width(), 'pyqtgraph' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["900", "False"]
