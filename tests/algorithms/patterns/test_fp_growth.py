"""FP-growth against the book's trees and pattern bases."""

import numpy as np
import pytest

import orebench
from algorithms.core.contract.errors import SettingError
from algorithms.core.data.baskets import Baskets
from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import Grid, Subject
from algorithms.patterns.fp_growth.figures import HEADER_ITEM, NODE
from orebench.samples import load_sample
from tests.support import lines


def mined(sample="allelectronics", min_support=2, **settings):
    return orebench.run("fp-growth", load_sample(sample), min_support=min_support, **settings)


def nested(tree, node=0):
    """Brackets hold children, which are sorted so that the order of insertion does not matter."""
    children = sorted(nested(tree, child) for child in np.flatnonzero(tree.parents == node))
    label = f"{tree.texts[tree.text_of[node]]}:{tree.sizes[node]}" if node else ""
    return label + (f"[{', '.join(children)}]" if children else "")


def whole_tree(outcome):
    return first_drawing(outcome.result.figures["fp-tree"])


def header_item(tree, name):
    names = [tree.texts[text] for text in tree.header.texts]
    return Subject(HEADER_ITEM, int(tree.header.keys[names.index(name)]))


def test_the_books_tree():
    tree = whole_tree(mined())
    assert nested(tree) == "[I1:2[I3:2], I2:7[I1:4[I3:2[I5:1], I4:1, I5:1], I3:2, I4:1]]"
    assert [tree.texts[text] for text in tree.header.texts] == ["I2", "I1", "I3", "I4", "I5"]
    assert tree.header.counts.tolist() == [7, 6, 6, 2, 2]


@pytest.mark.parametrize(
    ("item", "base", "conditional"),
    [
        ("I5", "{I2, I1: 1}, {I2, I1, I3: 1}", "[I2:2[I1:2]]"),
        ("I4", "{I2: 1}, {I2, I1: 1}", "[I2:2]"),
        ("I3", "{I2: 2}, {I1: 2}, {I2, I1: 2}", "[I1:2, I2:4[I1:2]]"),
        ("I1", "{I2: 4}", "[I2:4]"),
    ],
)
def test_a_header_item_shows_its_base_and_conditional_tree(item, base, conditional):
    outcome = mined()
    step = outcome.result.explain(header_item(whole_tree(outcome), item))[0]
    assert base in step.blocks[0]
    assert nested(first_drawing(step.figure())) == conditional


def test_the_tie_order_gives_the_slides_tree_and_bases_and_the_same_itemsets():
    slides, alphabetical = mined("fcabmp", 3, tie_order="f, c"), mined("fcabmp", 3)
    assert nested(whole_tree(slides)) == "[c:1[b:1[p:1]], f:4[b:1, c:3[a:3[b:1[m:1], m:2[p:2]]]]]"
    assert nested(whole_tree(alphabetical)) == (
        "[c:4[b:1[p:1], f:3[a:3[b:1[m:1], m:2[p:2]]]], f:1[b:1]]"
    )
    assert slides.tables["itemsets"].equals(alphabetical.tables["itemsets"])
    summary = next(step for step in slides.working if "in short" in step.title).blocks[0]
    assert isinstance(summary, Grid)
    assert {row[0]: row[1] for row in summary.rows} == {
        "p": "{f, c, a, m: 2}, {c, b: 1}",
        "m": "{f, c, a: 2}, {f, c, a, b: 1}",
        "b": "{f, c, a: 1}, {f: 1}, {c: 1}",
        "a": "{f, c: 3}",
        "c": "{f: 3}",
        "f": "none",
    }


def test_a_tie_order_with_an_unknown_item_is_refused():
    with pytest.raises(SettingError, match="I9"):
        mined(tie_order="I3, I9")


def test_the_tree_grows_one_transaction_at_a_time():
    steps = [step for step in mined().working if step.title.startswith("Insert")]
    trees = [step.figure() for step in steps]
    assert nested(trees[0]) == "[I2:1[I1:1[I5:1]]]"
    assert nested(trees[1]) == "[I2:2[I1:1[I5:1], I4:1]]"
    assert nested(trees[-1]) == nested(whole_tree(mined()))
    lit = [trees[7].texts[trees[7].text_of[node.key]] for node in steps[7].highlight]
    assert lit == ["I2", "I1", "I3", "I5"]


def test_each_node_names_as_many_rows_as_it_counts():
    result = mined("fcabmp", 2).result
    viewer = result.figures["fp-tree"]
    for option in range(len(viewer.pickers()[0].options)):
        tree = viewer.draw((option,))
        rows = [len(result.rows(Subject(NODE, int(key)))) for key in tree.keys]
        assert rows == tree.sizes.tolist()
        rows = [len(result.rows(Subject(HEADER_ITEM, int(key)))) for key in tree.header.keys]
        assert rows == tree.header.counts.tolist()


def test_the_support_is_worked_and_reported():
    outcome = mined(min_support="22%")
    assert outcome.result.headline["Support"] == "2 of 9 (22.2%)"
    assert lines(outcome.working)[0] == "min_sup = ⌈s × |D|⌉ = ⌈(22 × 9)/100⌉ = 2"
    assert outcome.result.front == "rules"


def test_of_many_items_some_that_grow_are_narrated_and_a_rule_names_its_sides():
    rare = [[f"rare{i}"] for i in range(20) for _ in range(2)]
    outcome = orebench.run(
        "fp-growth", Baskets.of([["a", "b"]] * 3 + [["a"], *rare]), min_support=2
    )
    steps = {step.title: step for step in outcome.result.steps()}
    assert "Mine the suffix {b}" in steps
    assert steps["Rule b ⇒ a"].blocks[0] == "A is {b} and B is {a}."
