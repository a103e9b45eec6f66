"""FP-growth: frequent patterns from a compressed tree of the database, with no candidates."""

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Analysis, Example
from algorithms.core.contract.parameters import Names, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Ints
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.table import Table
from algorithms.core.show.text import listed
from algorithms.patterns.common import findings
from algorithms.patterns.common.result import present
from algorithms.patterns.fp_growth.algorithm import fp_growth
from algorithms.patterns.fp_growth.figures import TreeViewer
from algorithms.patterns.fp_growth.working import VIEW, FPWorking


def _run(data: Baskets | Table, params: Params, ctx: Context) -> Result:
    task = findings.task_of(data, params, ctx.child(0.0, 0.1))
    tie_order = _codes(params["tie_order"] or (), task.data.items)
    tree, itemsets = fp_growth(task, tie_order, ctx.child(0.1, 0.7))
    found = findings.findings_of(task, itemsets, ctx.child(0.7, 1.0))
    ties = "as the tie order gives, then " if len(tie_order) else ""
    usual = "by column" if isinstance(data, Table) else "alphabetically"
    own = Result(
        headline={"Tree nodes": f"{len(tree):,}"} if found.complete else {},
        values={"nodes": len(tree)},
        figures={VIEW: TreeViewer(task, tree)},
        notes=(f"In the FP-tree, items of equal count are ordered {ties}{usual}.",),
        working=(FPWorking(found, tree),),
    )
    return present(found, own, lambda task, ctx: fp_growth(task, tie_order, ctx)[1], ctx)


def _codes(names: tuple[str, ...], items: tuple[str, ...]) -> Ints:
    code = {item: i for i, item in enumerate(items)}
    if unknown := [f"“{name}”" for name in names if name not in code]:
        message = f"The tie order names {listed(unknown)}, but the items are {listed(items, 12)}."
        raise SettingError("tie_order", message)
    return np.array([code[name] for name in dict.fromkeys(names)], int)


FP_GROWTH = Analysis(
    id="fp-growth",
    title="FP-growth",
    summary="Frequent itemsets and association rules, mined from a prefix tree of the baskets.",
    citation="Han, Pei and Yin, “Mining frequent patterns without candidate generation”, SIGMOD "
    "2000; Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §6.2.4.",
    parameters=(
        *findings.MAIN_SETTINGS,
        Names(
            "tie_order",
            "Tie order",
            auto="alphabetical",
            advanced=True,
            help="Items in the order that they take in the list L when their counts are equal, "
            "such as f, c. It changes the tree, never the itemsets.",
        ),
        *findings.RARE_SETTINGS,
    ),
    accepts=(Baskets, Table),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "allelectronics",
        {"min_support": 2, "min_confidence": 0.7},
        {"itemsets": 13, "rules": 6, "nodes": 10},
    ),
    check=findings.check_mineable,
    run=_run,
)
