"""Sorting, filtering and drawing rules."""

import numpy as np
import pytest

import orebench
from algorithms.core.data.baskets import Baskets
from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import Subject

BASKETS = [
    ["milk", "bread", "butter"],
    ["buttermilk", "bread", "jam"],
    ["milk", "butter", "jam", "bread"],
    ["milk", "tea"],
    ["buttermilk", "tea", "butter"],
]


@pytest.fixture(scope="module")
def outcome():
    return orebench.run("fp-growth", Baskets.of(BASKETS), min_support=1, min_confidence=0.3)


def sides(outcome):
    rules = outcome.tables["rules"]
    return list(
        zip(*(rules[side].str.split(", ") for side in ("antecedent", "consequent")), strict=True)
    )


@pytest.mark.parametrize(
    ("text", "picked", "passes"),
    [
        ("", (0, 0, 0, 0), lambda a, b: True),
        ("Milk", (0, 0, 0, 0), lambda a, b: "milk" in a + b),
        ("butt", (1, 0, 0, 0), lambda a, b: "butter" in a or "buttermilk" in a),
        ("jam, bread", (2, 0, 0, 0), lambda a, b: "jam" in b and "bread" in b),
        ("bread", (3, 0, 0, 0), lambda a, b: "bread" not in a + b),
        ("", (0, 2, 1, 0), lambda a, b: (len(a), len(b)) == (2, 1)),
        ("caviar", (0, 0, 0, 0), lambda a, b: False),
    ],
)
def test_rules_filter_by_item_side_and_length(outcome, text, picked, passes):
    kept = outcome.result.tables["rules"].matching(text, picked)
    assert kept.tolist() == [passes(*rule) for rule in sides(outcome)]


def test_itemsets_filter_by_item_and_length(outcome):
    kept = outcome.result.tables["itemsets"].matching("tea", (2,))
    found = set(outcome.tables["itemsets"]["itemset"][kept])
    assert found == {"milk, tea", "butter, tea", "buttermilk, tea"}


@pytest.mark.parametrize("name", ["rules", "itemsets"])
def test_each_column_sorts_as_its_cells_do(outcome, name):
    table = outcome.result.tables[name]
    for column in table.names:
        cells = table.cells(column, np.argsort(table.sort_keys(column)))
        cells = [cell.split(", ") if isinstance(cell, str) else cell for cell in cells]
        assert cells == sorted(cells), column


def test_rules_open_by_confidence_and_then_lift(outcome):
    rules = outcome.tables["rules"]
    ranks = list(zip(rules["confidence"], rules["lift"], strict=True))
    assert ranks == sorted(ranks, reverse=True)


def test_the_graph_joins_each_rule_to_its_sides(outcome):
    graph = first_drawing(outcome.result.figures["rule graph"])
    dots = [i for i, label in enumerate(graph.labels) if not label]
    assert len(dots) == 10
    for dot in dots:
        left = [graph.labels[a] for a, b in graph.edges if b == dot]
        right = [graph.labels[b] for a, b in graph.edges if a == dot]
        assert (left, right) in sides(outcome)
        holders = [i for i, basket in enumerate(BASKETS) if set(left + right) <= set(basket)]
        assert outcome.result.rows(Subject(graph.subject, int(graph.keys[dot]))).tolist() == holders
