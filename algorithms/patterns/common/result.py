"""The result that both itemset miners give."""

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.parameters import Support
from algorithms.core.contract.result import Caution, Result, Scalar
from algorithms.core.show.figures import Figure
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import percent
from algorithms.core.show.working import Working
from algorithms.patterns.common.figures import RuleGraph, RuleScatter
from algorithms.patterns.common.findings import Findings, Miner, suggested_support
from algorithms.patterns.common.itemset_working import ItemsetWorking
from algorithms.patterns.common.rule_working import RuleWorking
from algorithms.patterns.common.rules import LONGEST
from algorithms.patterns.common.tables import ItemsetTable, RuleTable, short_and_frequent_first
from algorithms.patterns.common.thresholds import advice, amount, nothing_frequent


def present(findings: Findings, own: Result, miner: Miner, ctx: Context) -> Result:
    """The miner's `own` values, views, notes and working, with the itemsets and rules."""
    task, itemsets, rules = findings.task, findings.itemsets, findings.rules
    total = task.data.total
    values: dict[str, Scalar] = {
        "itemsets": len(itemsets),
        "rules": 0 if rules is None else len(rules),
        "complete": findings.complete,
        "min_support_count": task.min_count,
        "min_support": task.min_count / total,
        "transactions": total,
    }
    headline = {f"{task.adjective.capitalize()} itemsets": amount(len(itemsets), itemsets.complete)}
    figures: dict[str, Figure] = {}
    tables: dict[str, ResultTable] = {
        "itemsets": ItemsetTable(task.data, itemsets, short_and_frequent_first(itemsets))
    }
    working: list[Working] = [ItemsetWorking(findings)]
    if rules is not None:
        headline = {"Rules": amount(len(rules), rules.complete), **headline}
        tables = {"rules": RuleTable(task.data, rules), **tables}
        working.append(RuleWorking(findings))
    if rules:
        figures = {
            "rule scatter": RuleScatter(task.data, rules),
            "rule graph": RuleGraph(task.data, rules),
        }
    headline["Support"] = Support.reading(task.min_count, total)

    notes = _notes(findings)
    if not findings.complete:
        seeking = ctx.child(doing="finding a support that finishes")
        values["suggested_support"] = suggested = suggested_support(task, miner, seeking)
        said = f"Incomplete. {_advice(findings, suggested)} {_why_stopped(findings)}"
        notes.insert(0, Caution(said))
        if suggested:
            headline["Try support"] = f"{suggested:,}"
    # The numbers and tables of what was found lead; the miner's figure and working come first.
    lead = Result(headline, values, tables=tables, notes=tuple(notes))
    front = "rules" if rules else "itemsets"
    return lead | own | Result(figures=figures, working=tuple(working), front=front)


def _notes(findings: Findings) -> list[str]:
    task, rules = findings.task, findings.rules
    notes = []
    if not len(findings.itemsets) and findings.complete:
        notes.append(nothing_frequent(int(task.data.item_counts.max()), "transaction"))
    elif rules is not None and not len(rules) and rules.complete:
        notes.append(
            f"No rule reaches a confidence of {percent(task.min_confidence or 0)}. Lower the "
            "confidence or the support."
        )
    if task.support is None:
        notes.append("The support was chosen automatically, to give a readable number of rules.")
    if rules and task.kind != "all":
        notes.append(
            f"The rules are those whose two sides together make a {task.kind} itemset. Their "
            "supports are counted in the data."
        )
    # What the baskets of a log are comes first, since the user did not have to say.
    return [*notes, *task.data.notes] if task.data.rows is None else [*task.data.notes, *notes]


def _why_stopped(findings: Findings) -> str:
    task, itemsets, rules = findings.task, findings.itemsets, findings.rules
    if rules is None:
        skipped = "" if task.min_confidence is None else ", and no rules were derived from them"
        return (
            f"The search reached what its cap of {task.cap:,} allows, so these {len(itemsets):,} "
            f"are only some of the {task.adjective} itemsets{skipped}."
        )
    if len(rules) < task.cap and np.any(itemsets.sizes > LONGEST):
        return f"Itemsets of more than {LONGEST} items were not split into rules."
    return f"The itemsets are all here, but the rules stopped at the cap of {task.cap:,}."


def _advice(findings: Findings, suggested: int | None) -> str:
    if findings.rules is not None:
        otherwise = "raise the confidence or the cap, or turn rules off"
    elif findings.task.kind == "all":
        otherwise = "mine closed or maximal patterns with FP-growth, or raise the cap"
    else:
        otherwise = "raise the cap"
    return advice(suggested, findings.task.data.total, otherwise)
