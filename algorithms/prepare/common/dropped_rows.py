"""What every step that drops rows has in common."""

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Bools
from algorithms.core.data.table import Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.row_tables import rows_table
from algorithms.core.show.text import percent
from algorithms.core.show.working import Decision, Equation, Step
from algorithms.prepare.common.figures import balance


class RowsKept(Fitted):
    def kept(self, data: Table) -> Bools:
        raise NotImplementedError

    def apply(self, data: Table, ctx: Context) -> Table:
        return data.take(self.kept(data))


def kept_step(kept: Bools) -> Step:
    dropped = len(kept) - int(kept.sum())
    left = quantity("before", len(kept)) - quantity("dropped", dropped)
    verdict = f"{percent(kept.mean())} of the rows remain." if dropped else "No row is dropped."
    return Step(
        "The rows that remain", [Equation(written("rows"), left, kept.sum()), Decision(verdict)]
    )


def with_rows_dropped(own: Result, before: Table, after: Table, kept: Bools) -> Result:
    """A step's own views, with the counts, the class balance and the dropped rows added."""
    if not kept.any():
        raise Refusal("No row would be left. Loosen the settings, or choose fewer attributes.")
    dropped = np.flatnonzero(~kept)
    counts = {"Rows kept": f"{len(after):,} of {len(before):,}", "Dropped": f"{len(dropped):,}"}
    values: dict[str, Scalar] = {"rows": len(after), "dropped": len(dropped)}
    first = Result(counts, values, tables={"dropped": rows_table("Dropped rows", before, dropped)})
    return first | own | Result(figures={"balance": balance(before, after)})
