"""Who is whose child, found once for a tree of any size."""

import numpy as np

from algorithms.core.data.arrays import Ints
from algorithms.core.show.figures import Tree

HAND_DRAWN = 40
NO_TREE = Tree("", np.zeros(0, int), (), np.zeros(0, int), np.zeros(0))


class Shape:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.count = tree, len(tree.parents)
        # The null root of an FP-tree is not counted among its nodes.
        self.size = self.count - (tree.header is not None)
        parents = tree.parents[1:].astype(np.int64)
        self._children = np.argsort(parents, kind="stable") + 1
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(parents, minlength=self.count))])
        self._by_size: dict[int, Ints] = {}
        self.descendants = _descendants(tree.parents)

    def children(self, node: int) -> Ints:
        return self._children[self._starts[node] : self._starts[node + 1]]

    def child_count(self, node: int) -> int:
        return int(self._starts[node + 1] - self._starts[node])

    def largest_first(self, node: int) -> Ints:
        if node not in self._by_size:
            children = self.children(node)
            sizes = self.tree.sizes[children].astype(float)
            self._by_size[node] = children[np.argsort(-sizes, kind="stable")]
        return self._by_size[node]

    def rank(self, node: int) -> tuple[float, int]:
        """Siblings stand in node order, but by size in an FP-tree too large to draw by hand."""
        by_size = self.tree.header is not None and self.count > HAND_DRAWN
        return -float(self.tree.sizes[node]) if by_size else 0.0, node

    def parent(self, node: int) -> int:
        return int(self.tree.parents[node])

    def path(self, node: int) -> list[int]:
        """From the root down to this node."""
        path = [node]
        while path[-1]:
            path.append(self.parent(path[-1]))
        return path[::-1]

    def text(self, node: int) -> str:
        return self.tree.texts[self.tree.text_of[node]]


def _descendants(parents: Ints) -> Ints:
    """By doubling: after k rounds, `within[i]` counts the nodes fewer than 2^k levels below i."""
    count = len(parents)
    ancestor = np.append(parents, count).astype(np.int64)
    ancestor[0] = count
    within = np.ones(count + 1)
    while (ancestor < count).any():
        within += np.bincount(ancestor, within, count + 1)
        ancestor = ancestor[ancestor]
    return within[:count].astype(np.int64) - 1
