"""Boxplots of every numeric attribute, split by class."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Analysis, Example
from algorithms.core.contract.parameters import Columns, Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.encoder import finite
from algorithms.core.data.table import NUMERIC, Table
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import Step, Working
from algorithms.core.storage.stored import stored
from algorithms.describe.common.attributes import BY, grouping, groups, left_out_step, missing_notes
from algorithms.describe.common.boxes import BOX, VIEW, Boxplots, box_values, heading
from algorithms.describe.common.paging import PAGE
from algorithms.shared.columns import described
from algorithms.shared.quartiles import QUARTILES, FiveNumbers, five_numbers, ordered
from algorithms.shared.quartiles_working import RULE_NOTES
from algorithms.shared.relevance import telling_first

BOXES_NARRATED = 12
VALUES_NARRATED = 2_000_000


@stored("boxplot-working")
class BoxplotWorking(Working):
    plots: Boxplots

    def steps(self) -> Iterator[Step]:
        count = len(self.plots.boxes)
        affordable = max(1, VALUES_NARRATED // len(self.plots.data))
        narrated = min(count, BOXES_NARRATED, affordable)
        for key in range(narrated):
            yield from self.plots.box_steps(key)
        if count > narrated:
            rest = counted(count - narrated, "more box", "more boxes")
            yield left_out_step("The other boxes", rest, "Click one to see it.")


def _check(data: Table, params: Params) -> None:
    described(data, params)
    grouping(data, params)


def _run(data: Table, params: Params, ctx: Context) -> Result:
    names, by, rule = described(data, params), grouping(data, params), params["quartiles"]
    if not params["attributes"] and len(names) > PAGE and by:
        names = telling_first(data, names, by)
    parts = groups(data, by)
    boxes: list[FiveNumbers] = []
    for name in ctx.each(names, "attribute"):
        column = finite(data, name)
        for _, _, rows in parts:
            stop_if_cancelled()
            boxes.append(five_numbers(ordered(column[rows], data.weights[rows]), rule))
    plots = Boxplots("Boxplots", data, names, by, rule, tuple(boxes))

    outliers = sum(box.outliers for box in boxes)
    values: dict[str, Scalar] = {"attributes": len(names), "boxes": len(boxes), "by": by}
    if len(boxes) == 1:
        values |= box_values(boxes[0])
        box = boxes[0]
        headline = {"Q1": number(box.q1), "Median": number(box.median), "Q3": number(box.q3)}
    else:
        headline = {"Attributes": f"{len(names):,}", "Boxes": f"{len(boxes):,}"}
    note = f"{RULE_NOTES[rule]} Whiskers end at the last values within 1.5 × IQR of the box."
    return Result(
        headline={**headline, "Outliers": f"{outliers:,.10g}"},
        values={**values, "outliers": outliers},
        figures={VIEW: plots.figure()},
        tables={"boxes": _table(plots)},
        notes=(note, *missing_notes(data, names)),
        working=(BoxplotWorking(plots), plots),
    )


def _table(plots: Boxplots) -> ColumnTable:
    labels = [label for label, _, _ in plots.groups]
    columns = {"attribute": np.repeat(plots.names, len(labels))}
    if plots.by:
        columns["group"] = np.tile(labels, len(plots.names))
    numbers = [box_values(box) for box in plots.boxes]
    for name in numbers[0]:
        columns[heading(name)] = np.array([each[name] for each in numbers])
    return ColumnTable("Five numbers", dict(columns), BOX)


BOXPLOT = Analysis(
    id="boxplot",
    title="Boxplot",
    summary="Boxes, whiskers and outliers of each numeric attribute, split by class.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §2.2.2; "
    "J. W. Tukey, Exploratory Data Analysis (1977)",
    parameters=(
        Columns("attributes", "Attributes", kinds=NUMERIC, help="The attributes to draw."),
        BY,
        QUARTILES,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "salaries",
        expected={"q1": 47, "median": 54, "q3": 63, "upper_whisker": 70, "outliers": 1},
    ),
    check=_check,
    run=_run,
)
