"""FP-growth over the tree of `shared/itemsets`, keeping all patterns, the closed or the maximal."""

from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Ints
from algorithms.patterns.common.findings import Task
from algorithms.shared.itemsets.fp_tree import FPTree, build_tree, frequent_list, mine
from algorithms.shared.itemsets.itemsets import Itemsets


def fp_growth(task: Task, tie_order: Ints, ctx: Context) -> tuple[FPTree, Itemsets]:
    ctx.progress(0.0, "building the FP-tree")
    order = frequent_list(task.data, task.min_count, tie_order)
    tree = build_tree(task.data, order, ctx, repeats=1)
    return tree, mine(tree, task.data, task.kind, task.min_count, task.cap, ctx, repeats=1)
