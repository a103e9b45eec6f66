"""A figure is fitted for a slide: its words, its text size and its picture's size."""

import pytest
from PySide6.QtGui import QImage

from gui.views.captions import Captions, CaptionsDialog
from orebench.assets import resource


@pytest.fixture
def iris(user):
    user.open(resource("samples", "iris.csv"))
    return user


def edit(user):
    user.click(user.pane.view.pane.edit_button)
    return user.shown(CaptionsDialog)


def test_words_and_sizes_are_drawn_saved_and_kept_in_the_project(iris, launch, tmp_path):
    iris.run("scatter")
    iris.command("Save project")
    iris.choose_file(tmp_path / "slides")
    figure = iris.pane.view.pane
    dialog, own = edit(iris), figure.drawing
    dialog.lines[own.title].setText("<b>Three irises")
    dialog.lines[own.x.title].setText("Length (cm)")
    dialog.text_size.setValue(200)
    dialog.picture_width.setValue(1600)
    dialog.picture_height.setValue(900)
    dialog.accept()
    assert iris.window.isWindowModified()
    iris.command("Save project")
    again = launch()
    again.press(again.window.start_page, "slides.orebench")
    figure = again.pane.view.pane
    plot = figure.view.panels[0].chart.plot
    assert (figure.title, plot.x.title, plot.y.title) == (
        "<b>Three irises",
        "Length (cm)",
        own.y.title,
    )
    assert figure.view.magnification == 2
    figure.save(tmp_path / "slide.png")
    again.settle()
    assert QImage(str(tmp_path / "slide.png")).size().toTuple() == (1600, 900)


@pytest.mark.parametrize("method", ["k-means", "decision-tree", "correlation"])
def test_with_large_text_a_mark_is_still_where_it_is_clicked(iris, method):
    iris.run(method)
    view = iris.pane.view.pane.view
    iris.command("Larger")
    mark = view.neighbour(1, 0)
    view.scroll_to(view.area_of(mark))
    picked = []
    view.picked.connect(picked.append)
    surface = view.board.viewport() if method == "k-means" else view.viewport()
    iris.click(surface, view.area_of(mark).center().toPoint())
    assert view.magnification == 1.5 and picked == [view.subject(mark)]


@pytest.mark.parametrize("saved", [None, {}, {"words": [], "text_percent": "x"}])
def test_senseless_captions_are_none(saved):
    assert Captions.from_json(saved) == Captions()
