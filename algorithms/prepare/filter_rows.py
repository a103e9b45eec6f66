"""Keeping the rows that meet conditions."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.method import Ability, Behaviour, Example, Transformer
from algorithms.core.contract.parameters import Choice, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Bools
from algorithms.core.data.conditions import Condition, Conditions
from algorithms.core.data.named_rows import clicked_row
from algorithms.core.data.table import Table
from algorithms.core.show.text import counted, shown
from algorithms.core.show.working import Decision, Grid, Step, Subject, Working
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.dropped_rows import RowsKept, kept_step, with_rows_dropped


@stored("row-filter")
class RowFilter(RowsKept):
    conditions: tuple[Condition, ...]
    match: str

    def running(self, data: Table) -> Bools:
        """Conditions × rows: which rows pass the conditions up to each one."""
        combine = np.logical_and if self.match == "all" else np.logical_or
        return combine.accumulate([condition.holds(data) for condition in self.conditions])

    def kept(self, data: Table) -> Bools:
        return self.running(data)[-1]


@stored("row-filter-working")
class FilterWorking(Working):
    before: Table
    fitted: RowFilter

    def steps(self) -> Iterator[Step]:
        running = self.fitted.running(self.before)
        lines = [
            (str(condition), int(condition.holds(self.before).sum()), int(so_far.sum()))
            for condition, so_far in zip(self.fitted.conditions, running, strict=True)
        ]
        headings = ("Condition", "Rows that meet it", f"Rows that meet {self.fitted.match} so far")
        yield Step("Test each condition", [Grid(headings, lines)])
        yield kept_step(running[-1])

    def explain(self, subject: Subject) -> Iterator[Step]:
        if (position := clicked_row(self.before, subject)) is not None:
            row = self.before.row(position)
            lines = [
                (str(each), shown(row.cells(each.attribute)[0]) or "missing", each.holds(row)[0])
                for each in self.fitted.conditions
            ]
            verdict = Decision("It is kept." if self.fitted.kept(row)[0] else "It is dropped.")
            yield Step(
                f"Test {row.row_name(0)}", [Grid(("Condition", "Value", "Met"), lines), verdict]
            )


def _check(data: Table, params: Params) -> None:
    if not params["conditions"]:
        raise SettingError("conditions", "Add a condition, such as Age >= 30.")


def _present(
    fitted: RowFilter, before: Table, after: Table, params: Params, ctx: Context
) -> Result:
    if not len(after):
        advice = " Loosen one, or let a row meet any." if fitted.match == "all" else ""
        many = len(fitted.conditions) > 1
        raise Refusal(
            f"No row meets the conditions.{advice}" if many else "No row meets the condition."
        )
    ctx.progress(0.5)
    kept, unknown = fitted.kept(before), np.zeros(len(before), bool)
    for condition in fitted.conditions:
        if condition.value:
            unknown |= before.missing(condition.attribute)
    lost = int((unknown & ~kept).sum())
    note = f"A missing value meets no comparison; {counted(lost, 'dropped row')} had one."
    stop_if_cancelled()
    own = Result(notes=(note,) if lost else (), working=(FilterWorking(before, fitted),))
    return with_rows_dropped(own, before, after, kept)


FILTER_ROWS = Transformer(
    id="filter-rows",
    title="Filter rows",
    summary="Keeps the rows that meet your conditions.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §1.2",
    parameters=(
        Conditions("conditions", "Keep if", auto="none", help="The tests that a row must pass."),
        Choice(
            "match",
            "Meet",
            "all",
            options={"all": "all conditions", "any": "any condition"},
            help="Whether a row must meet every condition, or one is enough.",
        ),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example("buys_computer", {"conditions": "age = youth and student = no"}, {"rows": 3}),
    check=_check,
    fit=lambda data, params, ctx: RowFilter(params["conditions"], params["match"]),
    present=_present,
    behaviour=lambda data, params: Behaviour.CHOOSES_ROWS,
)
