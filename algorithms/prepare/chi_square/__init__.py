"""The χ² test of independence."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Analysis, Example
from algorithms.core.contract.parameters import Column, Params, Share, Switch
from algorithms.core.contract.result import Caution, Result
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.schema_edits import labelled
from algorithms.core.data.table import NUMERIC, Table
from algorithms.core.show.figures import Axis, Figure, Matrix
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, exact, number, percent
from algorithms.core.show.working import (
    Block,
    Decision,
    Equation,
    Grid,
    Hinted,
    Step,
    Subject,
    Which,
    Working,
)
from algorithms.core.storage.stored import stored
from algorithms.prepare.chi_square.algorithm import (
    Contingency,
    check_contingency,
    contingency,
    counts_column,
    tuples,
)
from algorithms.prepare.common.dropped_rows import BARS_LABELLED, paired_bars
from algorithms.shared.contingency import (
    chi_square,
    chi_square_formula,
    contribution_formula,
    contributions,
    degrees_of_freedom,
    expected_counts,
    p_value,
)

CELL = "cell"
CELLS_WORKED = 12
LEAST_EXPECTED = 5
SIGNIFICANCE = Share(
    "significance",
    "Significance",
    0.05,
    minimum=1e-9,
    maximum=0.5,
    help="The significance level: the accepted chance of seeing a link that is not there.",
)


@stored("chi-square-test")
class ChiSquareTest(Working):
    data: Table
    table: Contingency
    yates: bool
    significance: float
    statistic: float
    p: float
    critical: float

    @property
    def freedom(self) -> int:
        return int(degrees_of_freedom(self.table.observed))

    @property
    def related(self) -> bool:
        return self.statistic > self.critical

    def cell_name(self, cell: int) -> str:
        i, j = divmod(cell, len(self.table.column_labels))
        return f"{self.table.row_labels[i]}, {self.table.column_labels[j]}"

    def steps(self) -> Iterator[Step]:
        table, observed = self.table, self.table.observed
        rows, columns = observed.shape
        yield Step("Count the tuples", [self._counts()], "observed")
        expected = [self._expected(cell) for cell in range(min(observed.size, CELLS_WORKED))]
        others = Hinted("The other cells are worked in the same way.", "Click one for its own.")
        rest = [others] if observed.size > CELLS_WORKED else []
        yield Step("Expected counts, if they are independent", [*expected, *rest], "expected")
        remark = "with Yates' correction" if self.yates else ""
        total = Equation(
            written("χ^2"), chi_square_formula(observed, self.yates), self.statistic, remark
        )
        shares = contributions(observed, self.yates)
        most = (
            f"The cell ({self.cell_name(int(shares.argmax()))}) adds most: {number(shares.max())}."
        )
        yield Step(
            "Add up the differences", [total, *([most] if self.statistic else [])], "contributions"
        )
        freedom = (quantity("r", rows) - 1) * (quantity("c", columns) - 1)
        pair = f"{table.first} and {table.second or 'the columns'}"
        statistic, critical = number(self.statistic), number(self.critical)
        verdict = (
            f"{statistic} > {critical}, so independence is rejected: {pair} are correlated."
            if self.related
            else f"{statistic} ≤ {critical}, so {pair} may well be independent."
        )
        verdict += f" The p-value is {p_text(self.p)}."
        blocks: list[Block] = [
            Equation(written("degrees of freedom"), freedom, self.freedom),
            f"At significance {exact(self.significance)} the critical value is {critical}.",
            Decision(verdict, [Which.whether("Is independence rejected?", self.related)]),
        ]
        yield Step("Test the hypothesis of independence", blocks, "observed")

    def _counts(self) -> Grid:
        table, observed = self.table, self.table.observed
        totals = np.vstack([observed, observed.sum(axis=0)])
        labels, shown = (*table.row_labels, "Total"), table.column_labels[:BARS_LABELLED]
        more = ("…",) if shown != table.column_labels else ()
        grid = Grid.of(
            (table.first, *shown, *more, "Total"),
            len(labels),
            lambda i: (labels[i], *totals[i, : len(shown)], *more, totals[i].sum()),
        )
        last = range(len(observed), len(grid.rows))
        return grid.asking(-1).asking(*range(1, 1 + len(shown)), rows=last)

    def _expected(self, cell: int) -> Equation:
        table, observed = self.table, self.table.observed
        i, j = divmod(cell, observed.shape[1])
        row = quantity("count(@)", observed[i].sum(), table.row_labels[i])
        column = quantity("count(@)", observed[:, j].sum(), table.column_labels[j])
        formula = row * column / quantity("n", observed.sum())
        return Equation(written("e_{@,@}", i + 1, j + 1), formula, expected_counts(observed)[i, j])

    def explain(self, subject: Subject) -> Iterator[Step]:
        if subject.kind != CELL:
            return
        cell, observed = subject.key, self.table.observed
        expected, share = (
            self._expected(cell),
            float(contributions(observed, self.yates).flat[cell]),
        )
        formula = contribution_formula(observed.item(cell), expected.value, self.yates)
        blocks: list[Block] = [expected, Equation(written("contribution"), formula, share)]
        if share > 1e-12:
            side = "more" if observed.flat[cell] > expected.value else "fewer"
            part = percent(share / self.statistic)
            blocks.append(Decision(f"It has {side} tuples than expected, and gives {part} of χ²."))
        yield Step(f"The cell ({self.cell_name(cell)})", blocks)

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != CELL:
            return None
        table = self.table
        i, j = divmod(subject.key, len(table.column_labels))
        if not table.second:
            names = np.array(list(map(str, self.data.cells(table.first))))
            return self.data.row_ids[names == table.row_labels[i]]
        (rows, a), (columns, b) = (
            labelled(self.data, table.first),
            labelled(self.data, table.second),
        )
        inside = (a == rows.index(table.row_labels[i])) & (
            b == columns.index(table.column_labels[j])
        )
        return self.data.row_ids[inside]


def p_text(p: float) -> str:
    return number(p) if p >= 1e-300 else "< 1e-300"


def _figures(test: ChiSquareTest, expected: Floats, shares: Floats) -> dict[str, Figure]:
    table, observed = test.table, test.table.observed

    def matrix(title: str, values: Floats) -> Matrix:
        labels = table.row_labels, table.column_labels, table.first, table.second
        return Matrix(title, values, *labels, totals=True, subject=CELL)

    figures: dict[str, Figure] = {
        "observed": matrix("Observed", observed if (observed % 1).any() else observed.astype(int)),
        "expected": matrix("Expected", expected),
        "contributions": matrix("Contributions", shares),
    }
    if observed.size <= 2 * BARS_LABELLED:
        cells = tuple(map("\n".join, product(table.row_labels, table.column_labels)))
        across = Axis(", ".join(filter(None, (table.first, table.second))), cells)
        heights = np.array([expected.ravel(), observed.ravel()])
        figures["bars"] = paired_bars(
            "Compared", across, heights, ("expected", "observed"), subject=CELL
        )
    return figures


def _notes(test: ChiSquareTest, expected: Floats, params: Params) -> Iterator[str]:
    table = test.table
    if few := int((expected < LEAST_EXPECTED).sum()):
        yield Caution(
            f"The p-value is rough: the expected count is below {LEAST_EXPECTED} in {few:,} of "
            f"{expected.size:,} cells."
        )
    if not table.second:
        yield "The data is read as a table of counts. A row or a column of totals is left out."
    else:
        unknown = test.data.missing(table.first) | test.data.missing(table.second)
        counts = counts_column(test.data, params)
        lost = tuples(test.data, counts)[unknown].sum()
        left_out = f", leaving out {counted(lost, 'tuple')} with a missing value" if lost else ""
        yield f"{table.first} against {table.second}{left_out}."
        if counts:
            yield f"Each row stands for as many tuples as “{counts}” says."
    if expected.shape == (2, 2):
        yield (
            "With Yates' correction." if test.yates else "No continuity correction, as in the book."
        )
    elif params["yates"]:
        yield "Yates' correction is for 2 × 2 tables, so it is not applied."


def _run(data: Table, params: Params, ctx: Context) -> Result:
    from scipy.special import chdtri

    ctx.progress(0.0, "counting")
    table = contingency(data, params)
    ctx.check()
    observed, significance = table.observed, params["significance"]
    yates = params["yates"] and observed.shape == (2, 2)
    statistic, freedom = float(chi_square(observed, yates)), degrees_of_freedom(observed)
    p, critical = float(p_value(np.array(statistic), freedom)), float(chdtri(freedom, significance))
    test = ChiSquareTest(data, table, yates, significance, statistic, p, critical)
    expected, shares = expected_counts(observed), contributions(observed, yates)
    rows, columns = zip(*product(table.row_labels, table.column_labels), strict=True)
    cells: dict[str, Any] = {
        "row": rows,
        "column": columns,
        "observed": observed.ravel(),
        "expected": expected.ravel(),
        "contribution": shares.ravel(),
        "share of χ²": shares.ravel() / (statistic or 1),
    }
    verdict = "correlated" if test.related else "may be independent"
    return Result(
        {
            "χ²": number(statistic),
            "p": p_text(p),
            "df": f"{test.freedom:,}",
            f"At {SIGNIFICANCE.text(significance)}": verdict,
        },
        {
            "chi_square": statistic,
            "p_value": p,
            "degrees_of_freedom": test.freedom,
            "critical_value": critical,
            "cramers_v": float(
                np.sqrt(chi_square(observed) / observed.sum() / (min(observed.shape) - 1))
            ),
            "n": float(observed.sum()),
            "first": table.first,
            "second": table.second,
        },
        _figures(test, expected, shares),
        {"cells": ColumnTable("Cells", cells, CELL, shares=("share of χ²",))},
        tuple(_notes(test, expected, params)),
        (test,),
    )


CHI_SQUARE = Analysis(
    id="chi-square",
    title="χ² test",
    summary="Tests whether two nominal attributes are independent.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §3.3.2",
    parameters=(
        Column(
            "first", "Rows", auto="first nominal", told="first", help="The attribute down the side."
        ),
        Column(
            "second",
            "Columns",
            auto="next nominal",
            told="second",
            help="The attribute across the top.",
        ),
        SIGNIFICANCE,
        Switch(
            "yates",
            "Yates",
            False,
            help="Apply the continuity correction to a 2 × 2 table.",
            convention=True,
        ),
        Column(
            "counts",
            "Counts",
            kinds=NUMERIC,
            none="the rows' weights",
            advanced=True,
            help="A column that says how many tuples each row stands for.",
        ),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "gender_reading",
        {"significance": 0.001},
        {"chi_square": 32000 / 63, "degrees_of_freedom": 1, "critical_value": 10.8276},
    ),
    check=check_contingency,
    run=_run,
)
