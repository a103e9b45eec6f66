import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from algorithms.core.show.figures import Matrix
from algorithms.core.show.working import Subject
from tests.gui.views import shelf


def test_cells_and_measures_can_be_clicked(screen):
    screen.show(shelf.confusion(3))
    screen.click_mark(5)
    screen.click_mark(9 + 2)
    screen.click(QPointF(2, 2))
    assert (screen.picked, screen.selected) == ([Subject("cell", 5), Subject("class", 2)], [None])


def test_a_cell_names_its_row_and_column(screen):
    view = screen.show(shelf.confusion())
    assert screen.tooltip(view.area_of(1).center()) == (
        "actual: a-long-class-name-0\npredicted: a-long-class-name-1\n1 (1.1% of the row)"
    )


def test_the_diagonal_is_shaded_as_right_and_the_rest_as_wrong(screen):
    view = screen.show(shelf.confusion())
    right, wrong = (screen.colour_at(view.area_of(c).topLeft() + QPointF(9, 9)) for c in (0, 1))
    assert right.green() > right.red() and wrong.red() > wrong.green()


@pytest.mark.parametrize("classes", [2, 7, 19])
def test_every_cell_shows_its_number_without_scrolling(screen, classes):
    view = screen.show(shelf.confusion(classes))
    assert view.plan.face and view.plan.cell_height < 60
    assert screen.sees(0) and screen.sees(classes**2 - 1)
    assert not view.plan.measures.area(0).intersects(view.plan.body)


def test_a_heat_map_fits_and_zooms_until_it_has_numbers(screen):
    names = tuple(map(str, range(1500)))
    values = np.add.outer(np.arange(1500.0), np.arange(1500.0))
    view = screen.show(Matrix("Distances", values, names, names, subject="pair"))
    assert view.plan.bar and screen.sees(values.size - 1)
    screen.wheel(view.area_of(700 * 1501).center(), 30, Qt.KeyboardModifier.ControlModifier)
    screen.widget.highlight([Subject("pair", 1_000_000)])
    screen.click_mark(1_000_000)
    assert view.plan.face and screen.picked == [Subject("pair", 1_000_000)]


@pytest.mark.parametrize("shading", ["sequential", "diverging", "agreement"])
@pytest.mark.parametrize("value", [0.0, np.nan, np.inf])
def test_a_matrix_with_nothing_to_shade_is_harmless(screen, shading, value):
    names = ("a", "b")
    screen.show(Matrix("M", np.full((2, 2), value), names, names, shading=shading, totals=True))
    assert screen.sees(3)


def test_the_keyboard_walks_the_cells(screen):
    screen.show(shelf.confusion(3))
    screen.press(Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert screen.picked == [Subject("cell", 4)]
