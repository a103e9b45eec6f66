"""The FP-tree and its conditional trees as figures."""

import numpy as np

from algorithms.core.show.figures import HeaderTable, Picker, Switchable, Tree
from algorithms.core.storage.stored import stored
from algorithms.patterns.common.findings import Task
from algorithms.shared.itemsets.fp_kernels import COUNT
from algorithms.shared.itemsets.fp_tree import FPTree

# A key is a node, or a place in L, in the low 32 bits. In an item's conditional tree, the bits
# above hold one more than that item's place.
NODE = "fp-node"
HEADER_ITEM = "fp-item"

Suffix = tuple[int, ...]  # places in L, in the order they were added


def split_key(key: int) -> tuple[Suffix, int]:
    return ((key >> 32) - 1,) if key >> 32 else (), key & COUNT


def drawn(task: Task, tree: FPTree, suffix: Suffix = (), title: str = "FP-tree") -> Tree:
    """`tree` is the conditional tree of `suffix`. Trees below an item's own are not clickable."""
    within = suffix[0] + 1 << 32 if suffix else 0
    clickable = len(suffix) < 2
    if suffix:
        title = f"Conditional FP-tree of {task.data.braced(tree.order[list(suffix)])}"
    text_of = tree.places + 1
    text_of[0] = 0
    return Tree(
        title,
        tree.parents,
        ("null", *task.data.names(tree.order)),
        text_of,
        tree.counts,
        header=HeaderTable(
            tree.header + 1,
            tree.header_tallies & COUNT,
            HEADER_ITEM if clickable else "",
            tree.header.astype(np.int64) | within,
        ),
        subject=NODE if clickable else "",
        keys=np.arange(len(tree.parents)) | within,
    )


@stored("fp-tree-viewer")
class TreeViewer(Switchable):
    """The whole tree, or any one item's conditional tree."""

    task: Task
    tree: FPTree

    title = "FP-tree"

    def pickers(self) -> tuple[Picker, ...]:
        conditional = (f"Conditional on {name}" for name in self.task.data.names(self.tree.order))
        return (Picker("Show", ("The whole tree", *conditional), printed=False),)

    def draw(self, picked: tuple[int, ...]) -> Tree:
        if not picked[0]:
            return drawn(self.task, self.tree)
        place = picked[0] - 1
        return drawn(self.task, self.tree.conditional(place, self.task.min_count), (place,))
