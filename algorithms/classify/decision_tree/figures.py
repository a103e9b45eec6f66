"""The tree as a diagram and as a table of rules."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.classify.common.figures import RuleTable, whole_if_all_are
from algorithms.classify.common.rules import RuleSet
from algorithms.classify.decision_tree.attribute_selection import LEAF
from algorithms.classify.decision_tree.nodes import Nodes
from algorithms.core.data.table import Attribute
from algorithms.core.show.figures import Tree
from algorithms.core.show.text import exact, listed, number

VIEW = "tree"
NODE = "node"


def threshold_text(value: float) -> str:
    """Every digit of a number as people write them; six of one that a calculation made."""
    if not np.isfinite(value):
        return number(value)
    text = exact(value)
    return (f"{value:.6g}" if len(text) > 11 and abs(value) < 1000 else text).replace("-", "−")


def _branch_texts(nodes: Nodes, attributes: tuple[Attribute, ...]) -> tuple[str, ...]:
    texts = [""] * len(nodes)
    for parent in np.flatnonzero(nodes.tested != LEAF).tolist():
        children, labels = nodes.children(parent), attributes[nodes.tested[parent]].values
        if labels:
            own = [listed(members, 6, "or") for members in nodes.labels_by_child(parent, labels)]
        else:
            cut = threshold_text(nodes.thresholds[parent])
            own = [f"≤ {cut}", f"> {cut}"]
        texts[children.start : children.stop] = own
    return tuple(texts)


def draw(nodes: Nodes, attributes: tuple[Attribute, ...], target: Attribute) -> Tree:
    names, leaves = tuple(f"{attribute.name}?" for attribute in attributes), target.values
    # A bare 0 or 1 in a leaf would be taken for a count.
    if all(label.isdecimal() for label in leaves):
        leaves = tuple(f"{target.name} = {label}" for label in leaves)
    return Tree(
        title="Tree",
        parents=nodes.parents,
        texts=(*names, *leaves),
        text_of=np.where(nodes.tested == LEAF, len(names) + nodes.majority, nodes.tested),
        sizes=nodes.sizes,
        branches=_branch_texts(nodes, attributes),
        distribution=nodes.counts,
        classes=leaves,
        subject=NODE,
    )


def grown_to(whole: Tree, nodes: Nodes, node: int) -> Tree:
    """The tree once this node has been split. The splits that come later read "?"."""
    count = nodes.children(node).stop
    later = (nodes.tested[:count] != LEAF) & (np.arange(count) > node)
    return replace(
        whole,
        title="The tree so far",
        parents=whole.parents[:count],
        texts=(*whole.texts, "?"),
        text_of=np.where(later, len(whole.texts), whole.text_of[:count]),
        sizes=whole.sizes[:count],
        branches=whole.branches[:count],
        distribution=nodes.counts[:count],
    )


def leaf_rules(rules: RuleSet, nodes: Nodes) -> RuleTable:
    """A rule for each leaf, those that cover the most tuples first."""
    leaves = np.flatnonzero(nodes.tested == LEAF)
    leaves = leaves[np.argsort(-nodes.sizes[leaves], kind="stable")]
    sizes = nodes.sizes[leaves]
    shares = {
        "coverage": sizes / nodes.sizes[0],
        "accuracy": np.where(sizes > 0, nodes.probabilities[leaves].max(axis=1), np.nan),
    }
    columns: dict[str, Any] = {"tuples": whole_if_all_are(sizes), **shares}
    return RuleTable("Rules", columns, NODE, leaves, tuple(shares), ("if", "then"), rules=rules)
