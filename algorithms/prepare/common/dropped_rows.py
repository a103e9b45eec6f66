"""What every step that drops rows has in common."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Bools, Floats
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Bars, Labels, Plot
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.row_tables import rows_table
from algorithms.core.show.text import number, percent
from algorithms.core.show.working import Decision, Equation, Step

CLASSES_DRAWN = 20
BARS_LABELLED = 10


class RowsKept(Fitted):
    def kept(self, data: Table) -> Bools:
        raise NotImplementedError

    def apply(self, data: Table, ctx: Context) -> Table:
        return data.take(self.kept(data))


def paired_bars(
    title: str, across: Axis, heights: Floats, names: tuple[str, str], **details: Any
) -> Plot:
    """`heights[2, category]`, side by side."""
    x, zero = np.arange(heights.shape[1], dtype=float), np.zeros(heights.shape[1])
    tops, centres = heights.ravel(), np.append(x - 0.19, x + 0.19)
    texts = tuple(map(number, tops)) if len(x) <= BARS_LABELLED else ()
    layers = (
        Bars(x - 0.36, x - 0.02, zero, heights[0], colour="muted", name=names[0], **details),
        Bars(x + 0.02, x + 0.36, zero, heights[1], name=names[1], **details),
        Labels(centres[: len(texts)], tops[: len(texts)], texts, colour="ink"),
    )
    return Plot(title, across, Axis("tuples", span=(0, 1.15 * tops.max(initial=1))), layers)


def balance(
    before: Table, after: Table, by: str = "", names: tuple[str, str] = ("before", "after")
) -> Plot:
    """The tuples of the two tables with each value of `by`, which by default is the class."""
    attribute = before.attribute(by) if by else before.target
    if attribute is None or not 0 < len(attribute.values) <= CLASSES_DRAWN:
        totals = np.array([[before.weights.sum()], [after.weights.sum()]])
        return paired_bars("Balance", Axis(categories=("all rows",)), totals, names)
    labels = (*attribute.values, "(missing)")
    counts = np.array(
        [
            np.bincount(each.column(attribute.name) % len(labels), each.weights, len(labels))
            for each in (before, after)
        ],
        float,
    )
    shown = np.flatnonzero(counts.sum(axis=0))
    across = Axis(attribute.name, tuple(labels[i] for i in shown))
    return paired_bars("Balance", across, counts[:, shown], names)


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
    return replace(
        own,
        headline=counts | own.headline,
        values={"rows": len(after), "dropped": len(dropped), **own.values},
        figures={**own.figures, "balance": balance(before, after)},
        tables={"dropped": rows_table("Dropped rows", before, dropped), **own.tables},
    )
