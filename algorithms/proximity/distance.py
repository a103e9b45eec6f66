"""Distances and similarities between the rows of a table."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.limits import check_rows
from algorithms.core.contract.method import Analysis, Example
from algorithms.core.contract.parameters import SEED, Columns, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.empty_rows import empty_notes, nearly_empty
from algorithms.core.data.encoder import scale_setting
from algorithms.core.data.table import Attribute, Table
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored
from algorithms.proximity import metric_check
from algorithms.proximity.common.pairs import MAX_MATRIX_ROWS, Pairs
from algorithms.proximity.common.result import ROW_SETTINGS, compare
from algorithms.shared.measures import (
    MEASURE,
    MINKOWSKI,
    H,
    Measure,
    VectorMeasure,
    check_measurable,
    fit_measure,
)
from algorithms.shared.measures_working import pair_steps


@stored("row-pairs")
class RowPairs(Pairs):
    """`empty` holds the positions of the nearly empty rows."""

    data: Table
    measure: Measure
    empty: Ints | None = None

    @property
    def unranked(self) -> Ints:
        return super().unranked if self.empty is None else self.empty

    @cached_property
    def points(self) -> Floats:
        return self.measure.points(self.data)

    @property
    def is_similarity(self) -> bool:
        return self.measure.is_similarity

    @property
    def width(self) -> int:
        return len(self.measure.names)

    def between(self, rows: slice, others: slice) -> Floats:
        return self.measure.between(self.points[rows], self.points[others])

    def pair_steps(self, i: int, j: int) -> list[Step]:
        pair = self.measure.points(self.data.take(np.array([i, j])))
        return pair_steps(self.measure, pair, (self.data.row_name(i), self.data.row_name(j)))


def _compared(data: Table, params: Params) -> tuple[Attribute, ...]:
    chosen = params["attributes"]
    return tuple(map(data.attribute, chosen)) if chosen else data.features()


def _check(data: Table, params: Params) -> None:
    check_measurable(data, params["measure"], _compared(data, params))
    if len(data) < 2:
        raise Refusal("A distance takes two rows, and this dataset has one.")
    if not (params["row"] or params["other"]):
        instead = "name a row to get its nearest rows and its distance to any other"
        why = f"The matrix of all pairs would take {8 * len(data) ** 2 / 1e9:,.1f} GB"
        check_rows(data, MAX_MATRIX_ROWS, why, instead)


def _run(data: Table, params: Params, ctx: Context) -> Result:
    ctx.progress(0.0)
    measure, notes = fit_measure(data, params)
    empty = nearly_empty(data, _compared(data, params))
    notes += empty_notes(data, empty, "Never ranked as nearest, closest or furthest")
    pairs = RowPairs(data, measure, np.flatnonzero(empty))
    result = compare(pairs, params, "Matrix", ctx)
    check = metric_check.check_metric(data, measure, pairs.points, ctx)

    if (
        not isinstance(measure, VectorMeasure)
        and params["scale"] != "none"
        and not params["measure"]
    ):
        notes += ("This measure has a scale of its own, so the scale setting has no effect.",)
    if data.target and not params["attributes"]:
        notes += (f"The class, “{data.target.name}”, takes no part.",)
    return replace(
        result,
        headline={"Measure": measure.title, **result.headline},
        values={"measure": measure.name, **result.values, "metric_holds": check.holds},
        tables={**result.tables, metric_check.VIEW: check.table()},
        notes=(*notes, *result.notes),
        working=(*result.working, check),
    )


DISTANCE = Analysis(
    id="distance",
    title="Distance and similarity",
    summary="How alike rows are, by nine measures: the matrix, the nearest rows and any pair.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §2.4",
    parameters=(
        MEASURE,
        H,
        Columns("attributes", "Attributes", auto="all features", help="The attributes to compare."),
        replace(scale_setting("none"), when=("measure", None, *MINKOWSKI, "cosine")),
        *ROW_SETTINGS,
        SEED,
    ),
    example=Example(
        "mixed_types",
        {"measure": "mixed"},
        {"distance": 0.849206, "closest": 0.134921, "furthest": 0.849206},
    ),
    check=_check,
    run=_run,
)
