"""The tree as IF–THEN rules, one for each leaf (Han, Kamber and Pei, §8.4.2)."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from algorithms.classify.decision_tree.attribute_selection import LEAF
from algorithms.classify.decision_tree.model import NODE, DecisionTree
from algorithms.core.data.arrays import Ints
from algorithms.core.show.result_table import ResultTable
from algorithms.core.storage.stored import stored


def antecedent(tree: DecisionTree, node: int) -> str:
    """The tests on the way to a node, less those that a later test narrows."""
    narrowest = {}
    for below in tree.nodes.path(node)[1:]:
        parent = tree.nodes.parents[below]
        side = 0 if tree.attribute_at(parent).values else below - tree.nodes.first_child[parent]
        narrowest[tree.nodes.tested[parent], side] = below
    return " AND ".join(_condition(tree, below) for below in narrowest.values())


def _condition(tree: DecisionTree, node: int) -> str:
    """An attribute that was split in two more than once keeps the values that every test passes."""
    parents, tested = tree.nodes.parents, tree.nodes.tested
    attribute = tree.attribute_at(parents[node])
    if not attribute.values:
        return tree.condition(node)
    same = [n for n in tree.nodes.path(node)[1:] if tested[parents[n]] == tested[parents[node]]]
    passed = set.intersection(*(set(tree.labels_of(n)) for n in same))
    labels = [label for label in attribute.values if label in passed]
    if len(labels) == 1:
        return f"{attribute.name} = {labels[0]}"
    return f"{attribute.name} ∈ {{{', '.join(labels)}}}"


@stored("tree-rules")
class RuleTable(ResultTable):
    tree: DecisionTree

    title = "Rules"
    subject = NODE
    shares = ("coverage", "accuracy")

    @cached_property
    def leaves(self) -> Ints:
        """Those that cover the most tuples first."""
        leaves = np.flatnonzero(self.tree.nodes.tested == LEAF)
        return leaves[np.argsort(-self.tree.nodes.sizes[leaves], kind="stable")]

    @property
    def names(self) -> tuple[str, ...]:
        return ("if", "then", "tuples", "coverage", "accuracy")

    def __len__(self) -> int:
        return len(self.leaves)

    def cells(self, name: str, rows: Ints) -> list[Any]:
        tree, leaves = self.tree, self.leaves[rows]
        sizes = tree.nodes.sizes[leaves]
        if name == "if":
            return [antecedent(tree, leaf) or "always" for leaf in leaves.tolist()]
        if name == "then":
            return [tree.classes[c] for c in tree.majority[leaves]]
        if name == "accuracy":
            right = tree.nodes.probabilities[leaves].max(axis=1)
            return np.where(sizes > 0, right, np.nan).tolist()
        if name == "coverage":
            return (sizes / tree.nodes.sizes[0]).tolist()
        return (sizes if (tree.nodes.sizes % 1).any() else sizes.astype(np.int64)).tolist()

    def key(self, row: int) -> int:
        return int(self.leaves[row])

    def row_keys(self) -> Ints:
        return self.leaves
