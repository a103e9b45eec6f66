"""The finished tree: how it classifies, how it is drawn, and how it explains a prediction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.classify.decision_tree.attribute_selection import LEAF, Settings
from algorithms.classify.decision_tree.nodes import Nodes, attribute_values
from algorithms.classify.decision_tree.partitions import Partitions
from algorithms.classify.decision_tree.pruning import Pruning
from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Floats, Ints, chunks
from algorithms.core.data.table import Attribute, Table
from algorithms.core.show.figures import Tree
from algorithms.core.show.formula import Formula, constant, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, exact, listed, number, shown
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Subject
from algorithms.core.storage.stored import stored

VIEW = "tree"
NODE = "node"
# The tree that made a prediction may be a fold's, whose nodes are not those of the result's tree.
PATH_NODE = "path-node"
ROWS_AT_ONCE = 4096
CLASSES_EXPLAINED = 6


@stored("decision-tree")
class DecisionTree(Classifier):
    attributes: tuple[Attribute, ...]
    target: Attribute
    settings: Settings
    nodes: Nodes
    pruning: Pruning | None

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values

    def probabilities(self, data: Table) -> Floats:
        probabilities = np.zeros((len(data), len(self.classes)))
        values = attribute_values(data, self.attributes)
        for rows in chunks(len(data), ROWS_AT_ONCE):
            for level in self._walk(values[:, rows]):
                ended = level.where(self.nodes.tested[level.nodes] == LEAF)
                votes = ended.weights[:, None] * self.nodes.probabilities[ended.nodes]
                np.add.at(probabilities[rows], ended.rows, votes)
        return probabilities

    def _walk(self, values: Floats) -> Iterator[Partitions]:
        """Where the rows are on each level."""
        level = Partitions.root(np.ones(values.shape[1]))
        while len(level):
            yield level
            level = self.nodes.descend(level.where(self.nodes.tested[level.nodes] != LEAF), values)

    @cached_property
    def majority(self) -> Ints:
        return self.nodes.probabilities.argmax(axis=1)

    def attribute_at(self, node: int) -> Attribute:
        return self.attributes[self.nodes.tested[node]]

    def labels_of(self, node: int) -> list[str]:
        """The values of its parent's attribute that lead to a node."""
        parent = int(self.nodes.parents[node])
        labels = self.attribute_at(parent).values
        taken = self.nodes.child_for(np.full(len(labels), parent), np.arange(len(labels)))
        return [labels[code] for code in np.flatnonzero(taken == node)]

    @cached_property
    def branches(self) -> tuple[str, ...]:
        """What is written on the branch to each node."""
        nodes, texts = self.nodes, [""] * len(self.nodes)
        for parent in np.flatnonzero(nodes.tested != LEAF).tolist():
            children, labels = nodes.children(parent), self.attribute_at(parent).values
            if not labels:
                cut = threshold_text(nodes.thresholds[parent])
                texts[children.start : children.stop] = f"≤ {cut}", f"> {cut}"
                continue
            taken = nodes.child_for(np.full(len(labels), parent), np.arange(len(labels)))
            members: dict[int, list[str]] = {child: [] for child in children}
            for label, child in zip(labels, taken.tolist(), strict=True):
                members[child].append(label)
            texts[children.start : children.stop] = [listed(m, 6, "or") for m in members.values()]
        return tuple(texts)

    def condition(self, node: int) -> str:
        """ "age = youth", for the branch to a node."""
        attribute = self.attribute_at(self.nodes.parents[node])
        return f"{attribute.name} {'= ' if attribute.values else ''}{self.branches[node]}"

    def diagram(self) -> Tree:
        names = tuple(f"{attribute.name}?" for attribute in self.attributes)
        tested, leaves = self.nodes.tested, self.classes
        # A bare 0 or 1 in a leaf would be taken for a count.
        if all(label.isdecimal() for label in leaves):
            leaves = tuple(f"{self.target.name} = {label}" for label in leaves)
        return Tree(
            title="Tree",
            parents=self.nodes.parents,
            texts=(*names, *leaves),
            text_of=np.where(tested == LEAF, len(names) + self.majority, tested),
            sizes=self.nodes.sizes,
            branches=self.branches,
            distribution=self.nodes.counts,
            classes=leaves,
            subject=NODE,
        )

    def explain(self, data: Table, position: int) -> Iterable[Step]:
        row = data.row(position)
        levels = list(self._walk(attribute_values(row, self.attributes)))
        visited = np.concatenate([level.nodes for level in levels])
        weights = np.concatenate([level.weights for level in levels])
        is_leaf = self.nodes.tested[visited] == LEAF
        tests, leaves = visited[~is_leaf], visited[is_leaf]
        blocks: list[Block] = []
        if len(tests):
            columns = ("Test", "Its value", "Branch taken")
            blocks.append(
                Grid.of(columns, len(tests), lambda i: self._test(row, tests[i], visited))
            )
        blocks += self._vote(row, leaves, weights[is_leaf])
        yield Step("Follow the tuple from the root to a leaf", blocks)

        def path(j: int) -> tuple[str, float, str]:
            way = " → ".join(map(self.condition, self.nodes.path(leaves[j])[1:]))
            return way or "the root", weights[is_leaf][j], self.classes[self.majority[leaves[j]]]

        yield Step(
            "Its path in the tree that classified it",
            [Grid.of(("Path", "Share w of the tuple", "Leaf"), len(leaves), path)],
            view=VIEW,
            figure=lambda: replace(self.diagram(), subject=PATH_NODE),
            highlight=[Subject(PATH_NODE, node) for node in visited[:200].tolist()],
        )

    def _test(self, row: Table, node: int, visited: Ints) -> tuple[str, str, str]:
        name = self.attribute_at(node).name
        value = row.cells(name)[0]
        if value is None:
            return f"{name}?", "missing", "every branch, in proportion to its training tuples"
        child = visited[self.nodes.parents[visited] == node][0]
        text = threshold_text(value) if isinstance(value, float) else shown(value)
        return f"{name}?", text, self.branches[child]

    def _vote(self, row: Table, leaves: Ints, weights: Floats) -> Iterator[Block]:
        nodes, probabilities = self.nodes, self.probabilities(row)[0]
        sources = np.where(nodes.sizes[leaves] > 0, leaves, nodes.parents[leaves])
        if len(leaves) > 1:
            yield f"The tuple reaches {len(leaves):,} leaves, and each votes with its share w."
        elif nodes.sizes[leaves[0]] == 0:
            yield "No training tuple took this branch, so the node above it answers."
        else:
            yield f"The leaf holds {counted(nodes.sizes[leaves[0]], 'training tuple')}."
        likeliest = np.argsort(-probabilities, kind="stable")[:CLASSES_EXPLAINED]
        for c in likeliest[probabilities[likeliest] > 0].tolist():

            def share(j: int, c: int = c) -> Formula:
                source = sources[j]
                held = constant(nodes.counts[source, c]) / nodes.sizes[source]
                return (
                    held if len(leaves) == 1 else quantity("w_j", weights[j]) * held.called("p_j")
                )

            votes = weights * nodes.probabilities[leaves, c]
            formula = share(0) if len(leaves) == 1 else series(share, votes, "j")
            yield Equation(written("P(@ | X)", self.classes[c]), formula, probabilities[c])
        tied = np.count_nonzero(probabilities == probabilities.max()) > 1
        why = ", the first of the classes that tie" if tied else ""
        yield Decision(f"The tree predicts “{self.classes[likeliest[0]]}”{why}.")


def threshold_text(value: float) -> str:
    """Every digit of a number as people write them; six of one that a calculation made."""
    if not np.isfinite(value):
        return number(value)
    text = exact(value)
    return (f"{value:.6g}" if len(text) > 11 and abs(value) < 1000 else text).replace("-", "−")
