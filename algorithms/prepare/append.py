"""Putting one table's rows under another's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Analysis, Example
from algorithms.core.contract.parameters import Input, Params, Switch
from algorithms.core.contract.result import Result
from algorithms.core.data.grouping import group_rows
from algorithms.core.data.table import MISSING, Attribute, Kind, Role, Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, listed
from algorithms.core.show.working import Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.figures import balance
from algorithms.prepare.common.new_root import FREEZE, check_size, refuse_hidden_leak
from algorithms.prepare.common.reconcile import (
    United,
    check_other,
    guest,
    picked,
    shared_columns,
    table_names,
    unite,
)

HEADINGS = ("Attribute", "Found in", "Kind", "Reconciled")
BOTH = "both"


def _paired_columns(first: Table, second: Table) -> dict[str, str]:
    headless = not (first.has_header and second.has_header)
    if headless and len(first.attributes) == len(second.attributes):
        return {a.name: b.name for a, b in zip(first.attributes, second.attributes, strict=True)}
    return shared_columns(first, second)


def _stacked(
    first: Table, second: Table, loosely: bool, ctx: Context
) -> Iterator[tuple[United, str | None]]:
    """Each column of the result, and the name of the table that has it, unless both do."""
    pairs, names = _paired_columns(first, second), table_names(first, second)
    paired = set(pairs.values())
    own = [attribute for attribute in second.attributes if attribute.name not in paired]
    check_size(len(first) + len(second), len(first.attributes) + len(own))
    above = np.append(np.arange(len(first)), np.full(len(second), MISSING))
    below = np.append(np.full(len(first), MISSING), np.arange(len(second)))
    for attribute in ctx.each(first.attributes, "column"):
        name = attribute.name
        if name not in pairs:
            yield United(attribute, picked(attribute, first.column(name), above)), names[0]
            continue
        united = unite(first, name, second, pairs[name], loosely)
        if attribute.role is Role.WEIGHT and not (united.column >= 0).all():
            raise SettingError("other", f"“{name}” weights the rows, but has gaps or negatives.")
        if pairs[name] != name:
            united = united._replace(remarks=(f"matched to “{pairs[name]}”", *united.remarks))
        yield united, None
    for attribute in own:
        made = guest(attribute, first, attribute.name)
        yield United(made, picked(made, second.column(attribute.name), below)), names[1]


@stored("append-working")
class AppendWorking(Working):
    columns: ColumnTable
    first_rows: int
    second_rows: int
    repeats: int

    def steps(self) -> Iterator[Step]:
        lines = list(zip(*self.columns.columns.values(), strict=True))
        lines.sort(key=lambda line: line[1] == BOTH and not line[3])
        yield Step("Match the columns", [Grid.first(HEADINGS, lines)], "columns")
        rows = quantity("n_1", self.first_rows) + quantity("n_2", self.second_rows)
        verdict = f"Rows of the second table that are also in the first: {self.repeats:,}."
        total = Equation(written("rows"), rows, self.first_rows + self.second_rows)
        yield Step("Stack the rows", [total, Decision(verdict)], "sources")


def _check(data: Table, params: Params) -> None:
    check_other(data, params)
    if not _paired_columns(data, params["other"]):
        theirs = listed(attribute.name for attribute in params["other"].attributes)
        raise SettingError(
            "other", f"The tables have no column in common. The second has {theirs}."
        )


def _run(first: Table, params: Params, ctx: Context) -> Result:
    second, n = params["other"], len(first)
    names = table_names(first, second)
    columns = list(_stacked(first, second, params["match_labels"], ctx.child(0, 0.6)))
    made = Table.of(((u.attribute, u.column) for u, _ in columns), name=" + ".join(names))
    made = replace(made, has_header=first.has_header)
    refuse_hidden_leak(made, (first, second), params["freeze"])
    ctx.progress(0.6, "looking for repeated rows")
    firsts, groups = group_rows(made, [u.attribute.name for u, found in columns if found is None])
    repeats = int((firsts[groups[n:]] < n).sum())
    is_second = np.arange(len(made)) >= n
    if params["source"]:
        source = Attribute(made.unused_name("source"), Kind.BINARY, values=names)
        made = made.with_columns([(source, is_second.astype(np.int32))])

    lines = [
        (u.attribute.name, found or BOTH, str(u.attribute.kind), "; ".join(u.remarks))
        for u, found in columns
    ]
    report = ColumnTable.of_rows("Columns", tuple(map(str.lower, HEADINGS)), lines)
    notes = [f"{name}: {remarks}." for name, _, _, remarks in lines if remarks][:8]
    if lone := [u.attribute.name for u, found in columns if found]:
        notes.insert(0, f"In one table only, so missing for the other's rows: {listed(lone)}.")
    if repeats:
        notes.insert(0, f"In both tables: {counted(repeats, 'row')}.")
    shared = len(lines) - len(lone)
    sources = balance(made.take(slice(n)), made.take(slice(n, None)), names=names)
    return Result(
        {
            "Rows": f"{n:,} + {len(second):,} = {len(made):,}",
            "Shared columns": f"{shared:,} of {len(lines):,}",
        },
        {"rows": len(made), "shared_columns": shared, "repeated_rows": repeats},
        {"sources": replace(sources, title="Sources")},
        {"columns": report},
        tuple(notes),
        (AppendWorking(report, n, len(second), repeats),),
        dataset=made,
    )


APPEND = Analysis(
    id="append",
    title="Append",
    summary="Puts a second table's rows under this one's.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §3.3",
    parameters=(
        Input("other", "Append", help="The table whose rows are added."),
        Switch("source", "Source", False, help="Add a column that names each row's table."),
        Switch(
            "match_labels",
            "Match labels",
            True,
            advanced=True,
            help="Take labels that differ only in case, spacing or a closing full stop as one.",
        ),
        FREEZE,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "customers", {"source": True}, {"rows": 14, "shared_columns": 4}, {"other": "new_customers"}
    ),
    check=_check,
    run=_run,
)
