from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt

from algorithms.core.show.figures import Axis, Bars, Boxes, Handle, Image, Labels, Lines, Points
from algorithms.core.show.working import ROW, Subject
from gui.views.export import as_image, framed
from gui.views.plot.axes import BottomAxis, number_ticks
from gui.views.plot.view import Spot
from tests.gui.views import shelf
from tests.gui.views.shelf import MARKUP, floats


def at(view, x, y, panel=0):
    return view.panels[panel].frame.point(x, y) + QPointF(view.board.pos())


def distance(a, b):
    return sum(abs(x - y) for x, y in zip(a.getRgb(), b.getRgb(), strict=True))


@pytest.mark.parametrize(
    ("x", "y", "subject"),
    [
        (11.5, 0.5, Subject("pixel", 1)),
        (10.5, 1.5, Subject("pixel", 2)),
        (2.25, 1, Subject("bar", 8)),
        (5.1, 2, Subject("box", 0)),
        (7.9, 3, Subject("segment", 1)),
        (9, 4, Subject("point", 0)),
    ],
)
def test_every_kind_of_mark_can_be_clicked(screen, x, y, subject):
    view = screen.show(shelf.every_layer())
    screen.click(at(view, x, y))
    assert (screen.picked, screen.selected) == ([subject], [])


def test_a_click_on_the_background_clears_the_selection(screen):
    view = screen.show(shelf.scatter())
    screen.click(at(view, 1, 4))
    assert (screen.picked, screen.selected) == ([], [None])


def test_clicking_again_goes_through_points_that_coincide(screen):
    view = screen.show(shelf.plot(Points(floats(1, 2, 1), floats(1, 2, 1), subject="rule")))
    for _ in range(3):
        screen.click(at(view, 1, 1))
    assert [subject.key for subject in screen.picked] == [2, 0, 2]


def test_a_lasso_takes_the_rows_inside_it(screen):
    view = screen.show(shelf.scatter())
    screen.drag(*(at(view, *corner) for corner in [(0.3, 0.6), (0.3, 2), (4.6, 4.8), (3, 0.6)]))
    assert screen.selected == [[11, 12, 13, 14]]


def test_a_straight_drag_takes_the_rectangle_across_it(screen):
    view = screen.show(shelf.scatter())
    screen.drag(at(view, 0.5, 2.5), at(view, 1.5, 1.5), at(view, 2.5, 0.5))
    assert screen.selected == [[11, 12]]


def test_a_drag_pans_where_there_are_no_rows_and_fit_undoes_it(screen):
    view = screen.show(shelf.every_layer())
    whole = view.panels[0].frame
    screen.drag(at(view, 4, 3), at(view, 5, 3), at(view, 6, 3))
    assert view.panels[0].frame.x[0] == pytest.approx(whole.x[0] - 2, abs=0.1)
    screen.press(Qt.Key.Key_0)
    assert (view.panels[0].frame, screen.selected) == (whole, [])


def test_the_wheel_zooms_about_the_pointer(screen):
    view = screen.show(shelf.scatter())
    screen.wheel(at(view, 4, 4), 6)
    low, high = view.panels[0].frame.x
    assert 2 < low < 4 < high < 5


def test_a_selection_dims_the_other_rows(screen, theme):
    view = screen.show(shelf.scatter())
    screen.widget.set_selection(np.array([11]))
    assert screen.colour_at(at(view, 1, 1)) == theme.colour(0)
    assert distance(screen.colour_at(at(view, 2, 2)), theme.colour(0)) > 200
    screen.widget.set_selection(None)
    assert screen.colour_at(at(view, 2, 2)) == theme.colour(0)


def test_a_rasterised_crowd_keeps_its_colours_its_outlier_and_its_lasso(screen, theme):
    rng = np.random.default_rng(0)
    codes = np.append(rng.integers(0, 2, 400_000), 2)
    x, y = 2 * codes + rng.random(len(codes)), np.append(rng.random(400_000), 0.5)
    view = screen.show(shelf.plot(Points(x, y, colour=codes, subject=ROW)))
    for code in (0, 1):
        assert distance(screen.colour_at(at(view, 2 * code + 0.5, 0.5)), theme.colour(code)) < 90
    assert screen.colour_at(at(view, x[-1], 0.5)).name() != theme.colours.surface
    screen.drag(at(view, 1.5, 1.03), at(view, 2.5, 0.5), at(view, 3.5, -0.03))
    assert screen.selected == [np.flatnonzero(codes == 1).tolist()]


def test_tooltips_read_as_typed(screen):
    view = screen.show(replace(shelf.scatter(), y=Axis("<i>y")))
    assert screen.tooltip(at(view, 2, 2)) == f"Row 13 · {MARKUP}\nx: 2\n<i>y: 2"


def test_equal_quartiles_still_draw_a_box(screen, theme):
    view = screen.show(shelf.plot(Boxes(floats(0), *[floats(2)] * 5)))
    assert screen.colour_at(at(view, 0, 2) + QPointF(35, 2)).name() != theme.colours.surface


def test_row_0_of_an_image_is_at_the_bottom_and_its_cells_are_crisp(screen, theme):
    view = screen.show(shelf.plot(Image(np.array([[0], [1]]), (0, 1, 0, 2))))
    for y, code in ((0.97, 0), (1.03, 1)):
        assert distance(screen.colour_at(at(view, 0.5, y)), theme.colour(code)) == 0


@pytest.mark.parametrize("opacity", [1, 0.2])
def test_a_large_image_is_exported_without_seams(screen, theme, opacity):
    stripes = np.tile(np.arange(1000) // 250, (700, 1))
    draw = screen.show(shelf.plot(Image(stripes, (0, 1, 0, 1), opacity))).picture()
    banded, whole = (as_image(framed(draw(vector), "", (), theme)) for vector in (True, False))
    assert banded == whole


@pytest.mark.parametrize("odd", [np.nan, np.inf, -np.inf])
def test_coordinates_that_are_not_finite_are_left_out(screen, odd):
    x, y = floats(0, odd, 2, 3), floats(0, 1, odd, 3)
    layers = (
        Points(x, y, subject="a"),
        Lines(x, y, subject="a"),
        Bars(x, x + 1, y, y + 1, subject="a"),
        Boxes(x, y, y, y, y, y, subject="a"),
        Labels(x, y, ("a", "b", "c", "d"), subject="a"),
    )
    view = screen.show(shelf.plot(*layers))
    screen.widget.highlight([Subject("a", i) for i in range(4)])
    screen.press(*[Qt.Key.Key_Right] * 3)
    screen.click(at(view, 3, 3))
    assert screen.picked == [Subject("a", 3)]
    assert -1 < view.panels[0].frame.x[0] < view.panels[0].frame.x[1] < 5


@pytest.mark.parametrize(
    "values", [(5, 5), (0, 0), (1e-200, 3e-200), (-1e200, 1e200), (1e15, 1e15 + 2), (1e300, 1e300)]
)
def test_points_of_any_magnitude_are_in_view(screen, values):
    screen.show(shelf.plot(Points(floats(*values), floats(*values))))
    assert screen.sees(Spot(0, 0, 0)) and screen.sees(Spot(0, 0, 1))


def test_equal_aspect_survives_resizing_and_zooming(screen):
    view = screen.show(replace(shelf.scatter(), equal_aspect=True))
    screen.wheel(at(view, 2, 2), 2)
    for size in ((400, 500), (900, 300)):
        screen.widget.resize(*size)
        screen.settle()
        step = at(view, 3, 3) - at(view, 2, 2)
        assert step.x() == pytest.approx(-step.y(), rel=1e-3)


def test_a_step_keeps_the_zoom_and_a_new_figure_does_not(screen):
    view = screen.show(shelf.scatter())
    whole = view.panels[0].frame.x
    screen.press(Qt.Key.Key_Plus)
    zoomed = view.panels[0].frame.x
    assert screen.show(shelf.scatter(), stepping=True).panels[0].frame.x == zoomed != whole
    assert screen.show(shelf.scatter()).panels[0].frame.x == whole


def test_many_panels_scroll_and_a_highlight_finds_its_own(screen):
    view = screen.show(shelf.panels(64))
    areas = [panel.geometry() for panel in view.panels]
    assert min(area.height() for area in areas) > 70
    assert not any(a.intersects(b) for i, a in enumerate(areas) for b in areas[:i])
    screen.wheel(at(view, 1, 2), -1)
    assert view.verticalScrollBar().value() > 0
    screen.widget.highlight([Subject("p60", 2)])
    screen.click(at(view, 2, 2, panel=60))
    assert screen.sees(Spot(60, 0, 2)) and screen.picked == [Subject("p60", 2)]


def test_the_keyboard_walks_the_marks(screen):
    screen.show(shelf.scatter())
    screen.press(Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return)
    assert screen.picked == [Subject(ROW, 11)]


@pytest.fixture
def moves(screen):
    """Where the handle of a plot with heights from 0 to 10 has been let go."""
    made = []
    screen.widget.setting_moved.connect(lambda *move: made.append(move))
    screen.show(shelf.plot(Points(floats(0, 10), floats(0, 10), subject=ROW), Handle(4.0, "cut")))
    return made


def test_a_handle_reports_where_it_is_dropped_and_stays_within_the_data(screen, moves):
    view = screen.view
    screen.drag(at(view, 5, 4), at(view, 5, 6), at(view, 6, 7.5))
    screen.drag(at(view, 5, 7.5), at(view, 5, 3), at(view, 5, -1))
    assert moves == [("cut", pytest.approx(7.5, abs=0.06)), ("cut", 0)]
    assert screen.selected == []


def test_the_keyboard_moves_a_handle_and_enter_confirms_it(screen, moves):
    screen.press(Qt.Key.Key_Down, Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_PageUp)
    assert moves == []
    screen.press(Qt.Key.Key_Return)
    assert 4.5 < moves[0][1] < 6


def test_labels_are_whole_and_clear_of_points_and_each_other(screen):
    x, y = floats(0, 5, 5.2, 10), floats(0, 5, 5.3, 10)
    names = Labels(x, y, ("first", "second", "third", "a long last label"), "right")
    view = screen.show(shelf.plot(Points(x, y), names, Labels(x, y, ("1", "2", "3", "4"), "right")))
    frame, (_, *layers) = view.panels[0].frame, view.panels[0].chart.layers
    places = [place for marks in layers for place in marks.placed(frame).values()]
    assert len(places) == 8 and all(map(frame.area.contains, places))
    assert places[3].left() > frame.point(10, 10).x()
    assert not any(a.adjusted(0, 2, 0, -2).intersects(b) for a, b in combinations(places, 2))


def placed_labels(view):
    panel = view.panels[0]
    return panel.frame, panel.chart.layers[-1].placed(panel.frame)


def test_a_label_steps_aside_from_a_line(screen):
    x, y = floats(5, 5, 0, 10), floats(10, 5, 0, 0)
    name = Labels(x[1:2], y[1:2], ("the foot of the line",))
    frame, placed = placed_labels(screen.show(shelf.plot(Lines(x, y, pairs=True), name)))
    assert placed[0].left() > frame.point(5, 5).x()


def test_crowded_labels_never_move_onto_a_bar(screen):
    x, heights = np.arange(40.0), np.full(40, 3.0)
    bars, names = Bars(x - 0.4, x + 0.4, 0 * x, heights), Labels(x, heights, ("0.123",) * 40)
    frame, placed = placed_labels(screen.show(shelf.plot(bars, names)))
    assert len(placed) > 10
    assert all(place.bottom() <= frame.point(0, 3).y() for place in placed.values())


def test_the_legend_stands_clear_of_the_plot(screen):
    view = screen.show(shelf.scatter())
    assert [entry.text for entry in screen.pane.legend.entries] == [MARKUP, "<=50K"]
    assert screen.pane.legend.geometry().bottom() < view.geometry().top()


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.integers(2, 12))
def test_ticks_lie_in_their_span_and_read_as_their_values(low, length, most):
    ticks = number_ticks((low, low + length), most)
    assert 1 <= len(ticks) <= 2 * most + 2
    for value, text in ticks:
        read = float(text.replace("−", "-").replace(",", "").replace("k", "e3").replace("M", "e6"))
        assert read == pytest.approx(value, abs=length / 100)
        assert low - length / 1e3 <= value <= low + 1.001 * length


@pytest.mark.parametrize("count", [2, 7, 19, 300])
@pytest.mark.parametrize("name", ["{}", "a rather long name {}", "unbreakable{}"])
@pytest.mark.parametrize("length", [150, 700])
def test_category_labels_never_overlap(theme, count, name, length):
    axis = Axis(categories=tuple(name.format(i) for i in range(count)))
    made = BottomAxis(axis, (-0.5, count - 0.5), length, 80, True)
    for (a, first), (b, second) in pairwise(made.ticks):
        widths = [made.face.widest(made.lines(text)) for text in (first, second)]
        assert (b - a) * length / count >= (made.face.height if made.slanted else sum(widths) / 2)
