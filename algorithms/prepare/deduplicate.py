"""Dropping rows that repeat an earlier one."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Behaviour, Example, Transformer
from algorithms.core.contract.parameters import Columns, Params, Switch
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.data.grouping import group_rows
from algorithms.core.data.named_rows import clicked_row
from algorithms.core.data.table import Kind, Role, Table
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, listed
from algorithms.core.show.working import GRID_ROWS, Decision, Grid, Step, Subject, Working
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.dropped_rows import RowsKept, kept_step, with_rows_dropped

COPIES = "copies"
COLUMNS_LISTED = 8


@stored("distinct-rows")
class DistinctRows(RowsKept):
    names: tuple[str, ...]

    def originals(self, data: Table) -> Ints:
        """For each row, the position of the first that equals it."""
        firsts, groups = group_rows(data, [name for name in self.names if name in data])
        return firsts[groups]

    def kept(self, data: Table) -> Bools:
        return self.originals(data) == np.arange(len(data))


@stored("duplicates-working")
class DuplicatesWorking(Working):
    """`Subject(COPIES, i)` is the row at position i with its copies."""

    before: Table
    fitted: DistinctRows
    originals: Ints

    def steps(self) -> Iterator[Step]:
        kept = self.originals == np.arange(len(self.before))
        copies, name = np.flatnonzero(~kept), self.before.row_name
        grid = Grid.of(
            ("Row", "Repeats"),
            len(copies),
            lambda i: (name(copies[i]), name(self.originals[copies[i]])),
        )
        compared = f"Two rows are the same if they agree on {listed(self.fitted.names)}."
        yield Step("Compare the rows", [compared, grid if len(copies) else "No two rows do."])
        yield kept_step(kept)

    def explain(self, subject: Subject) -> Iterator[Step]:
        position = subject.key if subject.kind == COPIES else clicked_row(self.before, subject)
        if position is None:
            return
        data, names = self.before, self.fitted.names[:COLUMNS_LISTED]
        same = np.flatnonzero(self.originals == self.originals[position])
        first = same[:GRID_ROWS]
        lines = list(
            zip(map(data.row_name, first), *(data.cells(n, first) for n in names), strict=True)
        )
        verdict = f"Keep {lines[0][0]} and drop {counted(len(same) - 1, 'copy', 'copies')}."
        grid = Grid(("Row", *names), lines, (0,), len(same) - len(lines))
        decision = Decision(verdict if len(same) > 1 else "No other row is the same.")
        yield Step(f"Rows equal to {data.row_name(position)}", [grid, decision])

    def rows(self, subject: Subject) -> Ints | None:
        return (
            self.before.row_ids[self.originals == subject.key] if subject.kind == COPIES else None
        )


def _compared(data: Table, params: Params) -> tuple[str, ...]:
    skipped = (Role.ID, Role.IGNORED) if params["ignore_ids"] else ()
    return params["attributes"] or tuple(a.name for a in data.attributes if a.role not in skipped)


def _check(data: Table, params: Params) -> None:
    if not _compared(data, params):
        raise Refusal("Every column is an id or ignored, so there is nothing to compare.")


def _notes(fitted: DistinctRows, before: Table, after: Table, params: Params) -> Iterator[str]:
    without_ids = _compared(after, {**params, "ignore_ids": True})
    if without_ids and without_ids != fitted.names:
        near = len(after) - DistinctRows(without_ids).kept(after).sum()
        if near:
            yield (
                f"Kept, as an id or an ignored column tells them apart: {counted(near, 'row')}. "
                "“Skip ids” drops these too."
            )
    if before.target and before.target.name not in fitted.names:
        classed = DistinctRows((*fitted.names, before.target.name))
        if disputed := classed.kept(before).sum() - len(after):
            yield f"Dropped although the kept row has another class: {counted(disputed, 'row')}."


def _present(
    fitted: DistinctRows, before: Table, after: Table, params: Params, ctx: Context
) -> Result:
    ctx.progress(0.4, "finding the copies")
    working = DuplicatesWorking(before, fitted, fitted.originals(before))
    times = np.bincount(working.originals, minlength=len(before))
    ctx.progress(0.7, "finding near copies")
    repeated = np.flatnonzero(times > 1)
    columns = {"row kept": before.row_ids[repeated] + 1, "copies dropped": times[repeated] - 1}
    own = Result(
        tables={"repeated": ColumnTable("Repeated rows", dict(columns), COPIES, repeated)},
        notes=tuple(_notes(fitted, before, after, params)),
        working=(working,),
        front="dropped" if len(repeated) else "",
    )
    return with_rows_dropped(own, before, after, times > 0)


DEDUPLICATE = Transformer(
    id="deduplicate",
    title="Remove duplicates",
    summary="Keeps the first of each set of equal rows.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §3.3.3",
    parameters=(
        Columns(
            "attributes",
            "Attributes",
            kinds=tuple(Kind),
            auto="all columns",
            help="The columns on which two rows must agree.",
        ),
        Switch(
            "ignore_ids",
            "Skip ids",
            False,
            help="Count rows as equal even if their ids or ignored columns differ.",
        ),
    ),
    example=Example("customers", {"ignore_ids": True}, {"rows": 9, "dropped": 1}),
    check=_check,
    fit=lambda data, params, ctx: DistinctRows(_compared(data, params)),
    present=_present,
    # Before the split, or a held-out row could still have its twin among the training rows.
    behaviour=lambda data, params: Behaviour.CHOOSES_ROWS,
)
