from itertools import combinations

import pytest
from PySide6.QtCore import QPointF, Qt

from algorithms.core.show.working import Subject
from tests.gui.views import shelf


def test_a_lattice_stands_in_rows_and_its_nodes_can_be_clicked(screen):
    graph = shelf.lattice()
    view = screen.show(graph)
    heights = [view.area_of(node).center().y() for node in range(16)]
    assert [sorted(set(heights)).index(y) for y in heights] == graph.levels.tolist()
    screen.click_mark(7)
    assert screen.picked == [Subject("itemset", 7)]
    assert all(map(screen.sees, range(16)))


@pytest.mark.parametrize("graph", [shelf.lattice("ABCDEF"), *map(shelf.network, (1, 30, 150))])
def test_nodes_never_overlap(screen, graph):
    areas = screen.show(graph).scene.areas.values()
    assert len(areas) == len(graph.labels)
    assert not any(a.intersects(b) for a, b in combinations(areas, 2))


@pytest.mark.parametrize("width", [790, 500])
def test_a_network_runs_across_with_every_weight_legible(screen, width):
    view = screen.show(shelf.perceptron(3, 2, 1), (width, 370))
    xs = [view.area_of(node).center().x() for node in range(6)]
    assert xs[0] == xs[2] < xs[3] == xs[4] < xs[5] and len(view.scene.labels) == 8
    areas = [*view.scene.areas.values(), *view.scene.labels.values()]
    assert not any(a.intersects(b) for a, b in combinations(areas, 2))
    assert all(map(screen.sees, range(6 + 8)))


def test_an_edge_can_be_clicked_and_lit(screen, theme):
    view = screen.show(shelf.perceptron(3, 2, 1))
    screen.widget.highlight([Subject("weight", 4)])
    label = view.area_of(6 + 4)
    assert screen.colour_at(label.center() - QPointF(0, 7)).name() == theme.colours.wash
    screen.click_mark(6 + 1)
    assert screen.picked == [Subject("weight", 1)]
    assert screen.tooltip(label.center()) == "unit 3 → unit 4\nw34 = −0.306"


def test_the_same_graph_always_looks_the_same(screen):
    first = screen.show(shelf.network(30)).scene.areas
    assert screen.show(shelf.network(30)).scene.areas == first


def test_a_highlight_scrolls_to_its_node(screen):
    screen.show(shelf.lattice("ABCDEFGH"))
    assert not screen.sees(93)
    screen.widget.highlight([Subject("itemset", 93)])
    assert screen.sees(93)


def test_the_keyboard_goes_down_the_levels(screen):
    screen.show(graph := shelf.lattice())
    screen.press(Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert graph.levels[screen.picked[0].key] == 2
