"""Joining two tables by a key, with a report of what did not match or agree."""

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Analysis, Example
from algorithms.core.contract.parameters import Choice, Columns, Input, InputColumns, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.schema_edits import with_role
from algorithms.core.data.table import Kind, Role, Table
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, listed, number
from algorithms.prepare.common.new_root import FREEZE, refuse_hidden_leak
from algorithms.prepare.common.reconcile import check_other, table_names
from algorithms.prepare.join.algorithm import (
    joined,
    key_pairs,
    match_rows,
    redundant_pairs,
    repeats_the_class,
)
from algorithms.prepare.join.figures import (
    LINES_REPORTED,
    conflicts_table,
    filled_table,
    keys_figure,
    unmatched_table,
)
from algorithms.prepare.join.working import JoinWorking


def _check(data: Table, params: Params) -> None:
    check_other(data, params)
    key_pairs(data, params["other"], params)


def _run(first: Table, params: Params, ctx: Context) -> Result:
    second, n = params["other"], len(first)
    pairs, names = key_pairs(first, second, params), table_names(first, second)
    ctx.progress(0.0, "matching the keys")
    matching = match_rows(first, second, pairs, params["keep"])
    if not matching.paired.any():
        raise SettingError(
            "key",
            f"No key matches: this table starts with “{matching.key_text(0)}” and the second "
            f"with “{matching.key_text(n)}”. Choose columns that hold the same codes.",
        )
    made, shared, filled = joined(first, second, pairs, matching, ctx.child(0.3, 0.7))
    notes = [f"Joined on {listed(a if a == b else f'{a} = {b}' for a, b in pairs.items())}."]
    if made.target and repeats_the_class(made, first, matching):
        notes.insert(
            0,
            f"“{made.target.name}” is no longer the class: the join repeats its rows, so a "
            "classifier would be tested on rows that it had learned. To classify, aggregate the "
            "other table by the key first.",
        )
        made = with_role(made, made.target.name, Role.FEATURE)
    refuse_hidden_leak(made, (first, second), params["freeze"])
    conflicts = [conflict for conflict in shared.values() if conflict]
    redundant = [(name, name, "the same values") for name, each in shared.items() if not each]
    redundant += [
        (name, repeated, f"correlation {number(strength)}")
        for name, repeated, strength in redundant_pairs(first, made, ctx.child(0.7, 1.0))
    ]
    reports = {
        "unmatched": unmatched_table(matching, names),
        "conflicts": conflicts_table(made, matching, conflicts, names),
        "filled": filled_table(made, matching, filled, names[1]),
        "redundant": ColumnTable.of_rows("Redundant", ("attribute", "repeats", "why"), redundant),
    }
    reports = {view: report for view, report in reports.items() if len(report)}
    lone = [int(side.sum()) for side in np.split(matching.partners == 0, [n])]
    disputed = sum(len(conflict.rows) for conflict in conflicts)
    if repeated := int((matching.partners[:n] > 1).sum()):
        notes.append(f"Repeated, having several matches: {counted(repeated, 'row')} of {names[0]}.")
    if gaps := sum(map(len, filled.values())):
        notes.append(
            f"Filled from {names[1]}: {counted(gaps, 'missing value')} of {listed(filled)}."
        )
    if max(*lone, disputed, gaps) > LINES_REPORTED:
        notes.append(f"Each list stops after about {LINES_REPORTED:,} lines.")
    return Result(
        {
            "Rows": f"{len(made):,}",
            "Unmatched": f"{lone[0]:,} here, {lone[1]:,} there",
            "Conflicts": f"{disputed:,}",
            "Redundant": f"{len(redundant):,}",
        },
        {
            "rows": len(made),
            "key": listed(pairs),
            "unmatched": lone[0],
            "unmatched_other": lone[1],
            "conflicts": disputed,
            "filled": gaps,
            "redundant": len(redundant),
        },
        {"keys": keys_figure(matching, names)},
        dict(reports),
        tuple(notes),
        (JoinWorking(matching, names, reports),),
        dataset=made,
    )


JOIN = Analysis(
    id="join",
    title="Join",
    summary="Adds a second table's columns, matching rows by a key.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §3.3",
    parameters=(
        Input("other", "Join with", help="The table whose columns are added."),
        Columns(
            "key",
            "Key",
            kinds=tuple(Kind),
            auto="the shared id",
            told="key",
            help="The columns of this table that identify a row.",
        ),
        InputColumns(
            "other_key",
            "Its key",
            of="other",
            auto="the same names",
            help="What the second table calls the key, if not the same.",
        ),
        Choice(
            "keep",
            "Keep",
            "first",
            options={
                "first": "all rows here (left)",
                "matched": "matched rows (inner)",
                "all": "all rows of both (outer)",
            },
            help="What becomes of rows that have no match.",
        ),
        FREEZE,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "customers",
        {},
        {"rows": 10, "unmatched": 2, "unmatched_other": 1, "conflicts": 1, "redundant": 1},
        {"other": "accounts"},
    ),
    check=_check,
    run=_run,
)
