"""The `join` method: its settings, report and working."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Analysis, Example
from algorithms.core.contract.parameters import Choice, Columns, Input, InputColumns, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Ints
from algorithms.core.data.schema_edits import with_role
from algorithms.core.data.table import MISSING, Kind, Role, Table
from algorithms.core.show.figures import Axis, Bars, Labels, Plot
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ColumnTable, ResultTable
from algorithms.core.show.text import counted, listed, number, shown
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.new_root import FREEZE, refuse_hidden_leak
from algorithms.prepare.common.reconcile import check_other, table_names
from algorithms.prepare.join.algorithm import (
    Conflict,
    Matching,
    joined,
    key_pairs,
    match_rows,
    redundant_pairs,
)

LINES_REPORTED = 10_000


@stored("join-working")
class JoinWorking(Working):
    matching: Matching
    names: tuple[str, str]
    reports: dict[str, ColumnTable]

    def steps(self) -> Iterator[Step]:
        matching = self.matching
        key = listed(attribute.name for attribute in matching.keys.attributes)

        def line(i: int) -> tuple[object, ...]:
            rows = (f"row {r + 1}" if r != MISSING else "none" for r in (left[i], right[i]))
            return matching.key_text(key_rows[i]), *rows

        left, right, key_rows = matching.left, matching.right, matching.key_rows
        yield Step(
            f"Match the rows on {key}", [Grid.of((key, *self.names), len(left), line)], "keys"
        )
        rows = quantity("pairs", matching.paired.sum())
        for name, lone in zip(self.names, (right == MISSING, left == MISSING), strict=True):
            if lone.any():
                rows += quantity("only in @", lone.sum(), name)
        outcome = Decision(f"The joined table has {counted(len(left), 'row')}.")
        yield Step("Count the rows", [Equation(written("rows"), rows, len(left)), outcome], "keys")
        for view, advice in ADVICE.items():
            if report := self.reports.get(view):
                yield Step(report.title, [_grid(report), Decision(advice)], view)


ADVICE = {
    "conflicts": "The first table's value stands; the second's is kept in an ignored column.",
    "filled": "Where the first table has no value, the second's is taken.",
    "redundant": "A column that both agree on is kept once. Of a correlated pair, one will do.",
}


def _grid(report: ColumnTable) -> Block:
    headings = [name[0].upper() + name[1:] for name in report.names]
    return Grid.of(headings, len(report), lambda i: [c[i] for c in report.columns.values()])


def _keys_figure(matching: Matching, names: tuple[str, str]) -> Plot:
    sides = np.split(matching.partners > 0, [matching.first_rows])
    matched = np.array([side.sum() for side in sides], float)
    totals, x = np.array([len(side) for side in sides], float), np.arange(2.0)
    texts = tuple(f"{m:,.0f} of {t:,.0f} matched" for m, t in zip(matched, totals, strict=True))
    layers = (
        Bars(x - 0.3, x + 0.3, np.zeros(2), matched, name="matched"),
        Bars(x - 0.3, x + 0.3, matched, totals, colour="warning", name="unmatched"),
        Labels(x, totals, texts, colour="ink"),
    )
    return Plot("Keys", Axis(categories=names), Axis("rows", span=(0, 1.15 * totals.max())), layers)


def _unmatched(matching: Matching, names: tuple[str, str]) -> ColumnTable:
    n = matching.first_rows
    lone: list[Ints] = np.split(matching.partners == 0, [n])
    lines = (
        (name, int(i) + 1, matching.key_text(start + int(i)))
        for name, start, side in zip(names, (0, n), lone, strict=True)
        for i in np.flatnonzero(side)[:LINES_REPORTED]
    )
    return ColumnTable.of_rows("Unmatched", ("table", "position", "key"), lines)


def _conflicts(
    made: Table, matching: Matching, conflicts: list[Conflict], names: tuple[str, str]
) -> ColumnTable:
    lines = []
    for conflict in conflicts:
        rows = conflict.rows[: LINES_REPORTED // len(conflicts) + 1]
        cells = (map(shown, made.cells(name, rows)) for name in (conflict.name, conflict.copy))
        for row, mine, theirs in zip(rows, *cells, strict=True):
            lines.append((matching.key_text(matching.left[row]), conflict.name, mine, theirs))
    return ColumnTable.of_rows(
        "Conflicts", ("key", "attribute", *(f"in {n}" for n in names)), lines
    )


def _filled(made: Table, matching: Matching, filled: dict[str, Ints], source: str) -> ColumnTable:
    lines = []
    for name, every in filled.items():
        rows = every[: LINES_REPORTED // len(filled) + 1]
        for row, cell in zip(rows, made.cells(name, rows), strict=True):
            lines.append((matching.key_text(matching.left[row]), name, shown(cell)))
    return ColumnTable.of_rows("Filled", ("key", "attribute", f"from {source}"), lines)


def _repeats_the_class(made: Table, first: Table, matching: Matching) -> bool:
    is_own = made.target is not None and made.target.name in first
    own, other = np.split(matching.partners, [matching.first_rows])
    return bool(((own if is_own else other) > 1).any())


def _check(data: Table, params: Params) -> None:
    check_other(data, params)
    key_pairs(data, params["other"], params)


def _run(first: Table, params: Params, ctx: Context) -> Result:
    second, n = params["other"], len(first)
    pairs, names = key_pairs(first, second, params), table_names(first, second)
    ctx.progress(0.0, "matching the keys")
    matching = match_rows(first, second, pairs, params["keep"], ctx)
    if not matching.paired.any():
        raise SettingError(
            "key",
            f"No key matches: this table starts with “{matching.key_text(0)}” and the second "
            f"with “{matching.key_text(n)}”. Choose columns that hold the same codes.",
        )
    made, shared, filled = joined(first, second, pairs, matching, ctx.child(0.3, 0.7))
    notes = [f"Joined on {listed(a if a == b else f'{a} = {b}' for a, b in pairs.items())}."]
    if made.target and _repeats_the_class(made, first, matching):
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
        "unmatched": _unmatched(matching, names),
        "conflicts": _conflicts(made, matching, conflicts, names),
        "filled": _filled(made, matching, filled, names[1]),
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
    tables: dict[str, ResultTable] = dict(reports)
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
        {"keys": _keys_figure(matching, names)},
        tables,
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
