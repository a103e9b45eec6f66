from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtTest import QTest

from algorithms.core.show.figures import Tree
from algorithms.core.show.working import Subject
from gui.views.tree.folding import Folding
from gui.views.tree.layout import TreeLayout
from gui.views.tree.links import BERNSTEIN
from gui.views.tree.shape import Shape
from gui.views.tree.view import Spot
from tests.gui.views import shelf


def shown(view):
    return {piece for piece in view.plan.areas if piece >= 0}


@pytest.mark.parametrize("tree", [shelf.buys_computer(), shelf.allelectronics()])
@pytest.mark.parametrize("width", [790, 395])
def test_the_textbook_trees_show_whole(screen, tree, width):
    screen.show(tree, (width, 370))
    assert all(screen.sees(Spot(node)) for node in range(len(tree.parents)))
    assert screen.pane.note.text() == ""


def test_a_node_can_be_clicked_and_says_what_it_holds(screen):
    view = screen.show(shelf.buys_computer())
    screen.click_mark(Spot(3))
    assert screen.picked == [Subject("node", 3)]
    tip = screen.tooltip(view.area_of(Spot(3)).center())
    assert tip == "age?: senior\ncredit_rating?\n5 tuples\nyes: 3 (60%)\nno: 2 (40%)"


def test_a_badge_folds_and_unfolds(screen):
    view = screen.show(shelf.buys_computer())
    screen.click_mark(Spot(1, badge=True))
    assert (shown(view), view.plan.badge(1)[1]) == ({0, 1, 2, 3, 6, 7}, "+")
    assert screen.pane.note.text() == "Hidden: 2 of 8 nodes"
    screen.click_mark(Spot(1, badge=True))
    assert (len(shown(view)), screen.picked) == (8, [])


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("count", [500, 150_000])
def test_a_large_tree_opens_legible_with_its_largest_branches(screen, header, count):
    tree = shelf.random_tree(count, header=header)
    view = screen.show(tree)
    assert 12 * view.scale >= 10 and 5 < len(shown(view)) < 160
    assert all(screen.sees(Spot(piece)) for piece in view.plan.areas)
    assert screen.pane.note.text().startswith(f"Hidden: {count - len(shown(view)):,} of")
    top = np.flatnonzero(tree.parents == 0)
    seen = np.isin(top, list(shown(view)))
    assert tree.sizes[top[seen]].min() >= tree.sizes[top[~seen]].max()


def test_a_button_unfolds_the_rest_and_fit_folds_it_again(screen):
    view = screen.show(shelf.random_tree(200))
    folded = shown(view)
    QTest.mouseClick(screen.pane.unfold_button, Qt.MouseButton.LeftButton)
    screen.settle()
    assert len(shown(view)) == 200 and screen.sees(Spot(0)) and 12 * view.scale >= 10
    screen.wheel(QPointF(100, 100), -1)
    assert view.verticalScrollBar().value() > 0
    screen.press(Qt.Key.Key_0)
    assert shown(view) == folded


def test_a_stub_brings_more_siblings(screen):
    view = screen.show(shelf.random_tree(2000))
    before = set(view.plan.children[0])
    screen.click_mark(Spot(~0))
    assert set(view.plan.children[0]) > before and screen.picked == []


def test_a_highlight_unfolds_down_to_its_node(screen):
    view = screen.show(shelf.random_tree(5000))
    assert 4999 not in shown(view)
    screen.widget.highlight([Subject("node", 4999)])
    assert screen.sees(Spot(4999))


def test_a_chain_a_thousand_deep_is_harmless(screen):
    chain = Tree("Chain", np.arange(-1, 1099), ("a",), np.zeros(1100, int), np.ones(1100))
    screen.show(replace(chain, subject="node"))
    screen.widget.highlight([Subject("node", 1099)])
    assert screen.sees(Spot(1099))


def test_a_growing_tree_refits(screen):
    whole = shelf.allelectronics()
    for count in (1, 4, 11):
        part = {name: getattr(whole, name)[:count] for name in ("parents", "text_of", "sizes")}
        screen.show(replace(whole, **part), stepping=True)
        assert all(screen.sees(Spot(node)) for node in range(count))


def test_the_keyboard_walks_folds_and_picks(screen):
    view = screen.show(shelf.buys_computer())
    keys = Qt.Key
    screen.press(keys.Key_Down, keys.Key_Down, keys.Key_Right, keys.Key_Right, keys.Key_Return)
    screen.press(keys.Key_Space)
    assert (screen.picked, shown(view)) == ([Subject("node", 3)], {0, 1, 2, 3, 4, 5})


def test_a_header_entry_can_be_clicked(screen):
    view = screen.show(shelf.allelectronics())
    screen.click_mark(4, view.header)
    assert screen.picked == [Subject("item", 24)]


def test_a_large_tree_links_only_the_item_under_the_pointer(screen):
    view = screen.show(shelf.random_tree(2000, header=True))
    assert not view.header.linked
    screen.hover(view.header.area_of(3).center(), view.header)
    assert view.header.linked == {3}
    screen.widget.highlight([Subject("item", 55)])
    assert view.header.viewport().rect().contains(view.header.area_of(55).center().toPoint())


def test_node_links_visit_an_items_nodes_in_order_and_touch_no_other(screen):
    plan = screen.show(shelf.allelectronics()).plan
    for item, nodes in {1: [2, 7], 2: [5, 8, 9], 3: [4, 6], 4: [3, 10]}.items():
        curves = plan.links(item, QPointF(-120, 90 + 20 * item))
        for curve, node in zip(curves, nodes, strict=True):
            assert plan.areas[node].adjusted(-2, 0, 2, 0).contains(*curve[-1])
            others = [area for other, area in plan.areas.items() if other not in nodes]
            assert not any(area.contains(*p) for p in BERNSTEIN @ curve for area in others)


@pytest.mark.parametrize("seed", range(6))
def test_no_node_or_branch_label_overlaps_another(theme, seed):
    tree = shelf.random_tree(70, seed)
    folding = Folding(Shape(tree))
    folding.unfold(40 + 10 * seed)
    plan = TreeLayout(folding, QSizeF(790, 370))
    taken = []
    for piece, area in plan.areas.items():
        box = plan.boxes[piece]
        side = (box.span - box.width) / 2
        taken.append(area.adjusted(-side, -14 * len(box.branch), side, 0))
        if children := plan.children[piece]:
            xs = [plan.areas[child].center().x() for child in children]
            assert xs == sorted(xs) and xs[0] - 1e-6 <= area.center().x() <= xs[-1] + 1e-6
    assert not any(a.intersects(b) for a, b in combinations(taken, 2))


@pytest.mark.parametrize("count", [1, 2, 777])
def test_descendants_match_a_plain_count(count):
    tree = shelf.random_tree(count)
    assert Shape(tree).descendants.tolist() == (tree.sizes - 1).tolist()
