"""The `impute` method: its settings, views and working."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Behaviour, Example, Transformer
from algorithms.core.contract.parameters import Choice, Column, Params, Real, Text
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import CATEGORICAL, MINEABLE, MISSING, Table
from algorithms.core.show.figures import Axis, Plot
from algorithms.core.show.row_tables import BeforeAndAfter
from algorithms.core.show.text import counted, listed, shown
from algorithms.core.show.working import ROW, Block, Decision, Grid, Hinted, Step, Subject, Working
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.dropped_rows import kept_step, with_rows_dropped
from algorithms.prepare.common.figures import bar_of, histogram_edges, stacked
from algorithms.prepare.common.tally_working import mean_equation, median_block
from algorithms.prepare.common.working import (
    ATTRIBUTE,
    FIGURE,
    VALUES_WORKED,
    ByAttribute,
    ColumnWorking,
    attributes_table,
)
from algorithms.prepare.imputation import (
    STATISTICS,
    CompleteRows,
    Filling,
    Imputation,
    check_imputation,
    fit_imputation,
    group_tallies,
    imputation_behaviour,
    statistic_for,
)
from algorithms.shared.columns import Tally, attributes_setting, chosen

KINDS = {
    "mean": "mean or mode",
    "median": "median or mode",
    "mode": "mode",
    "constant": "a constant",
    "drop-rows": "drop the rows",
}
LABELS_DRAWN = 20


def _cell(filling: Filling, group: int = MISSING) -> float | str:
    fill = filling.fills[group]
    return filling.attribute.values[int(fill)] if filling.attribute.is_categorical else float(fill)


@stored("imputation-working")
class ImputationWorking(ColumnWorking):
    """`fillings` are those of the attributes that have gaps, or all if none has."""

    before: Table
    after: Table
    fillings: tuple[Filling, ...]
    within: str
    method: str

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filling.attribute.name for filling in self.fillings)

    def learning(self, j: int) -> Iterator[Step]:
        name, filling = self.names[j], self.fillings[j]
        gaps = self.before.missing(name)
        groups = self.before.column(self.within)[gaps] if self.within else np.full(gaps.sum(), -1)
        needed, counts = np.unique(groups, return_counts=True)
        if not gaps.any():
            later = Decision(f"A gap in a new row would get {shown(_cell(filling))}.")
            yield Step(f"{name} has no gaps", [*self._statistic(j, MISSING), later])
        for group, count in zip(needed[:VALUES_WORKED], counts, strict=False):
            fill = Decision(f"Fill {counted(count, 'gap')} with {shown(_cell(filling, group))}.")
            yield Step(f"Fill in {name}{self._where(group)}", [*self._statistic(j, group), fill])
        if len(needed) > VALUES_WORKED:
            rest = counted(len(needed) - VALUES_WORKED, "more group")
            said = Hinted("Their gaps are filled in the same way.", "Click a row to see how.")
            yield Step(f"{name} in {rest}", [said])

    def _where(self, group: int) -> str:
        if group == MISSING:
            return ""
        return f" where {self.within} = {self.before.attribute(self.within).values[group]}"

    def _statistic(self, j: int, group: int) -> list[Block]:
        if self.method == "constant":
            return ["The constant is given."]
        filling = self.fillings[j]
        tallies = group_tallies(self.before, self.names[j], self.within)
        of = tallies[group] if tallies[group].n else tallies[-1]
        blocks: list[Block] = [] if tallies[group].n else ["The group has no value: use all rows."]
        statistic = statistic_for(filling.attribute, self.method)
        if statistic == "mode":
            return [*blocks, _commonest(of, filling.attribute.values)]
        block = mean_equation if statistic == "mean" else median_block
        return [*blocks, block(of, filling.fills[group])]

    def value(self, j: int, position: int) -> list[Block]:
        name = self.names[j]
        if self.before.cells(name, slice(position, position + 1))[0] is not None:
            return []
        group = self.before.column(self.within)[position] if self.within else MISSING
        fill = shown(_cell(self.fillings[j], group))
        missing = f"{name} is missing{self._where(group)}."
        return [missing, *self._statistic(j, group), Decision(f"{name} becomes {fill}.")]

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != ATTRIBUTE:
            return None
        return self.before.row_ids[self.before.missing(self.names[subject.key])]

    def draw(self, j: int) -> Plot:
        name, attribute = self.names[j], self.fillings[j].attribute
        column, weights = self.after.column(name), self.after.weights
        rows = np.isfinite(column)
        if attribute.is_categorical:
            bar, bars = column, len(attribute.values)
        else:
            edges = histogram_edges(column[rows])
            bar, bars = bar_of(edges, column), len(edges) - 1
        heights = np.zeros((2, bars))
        np.add.at(heights, (self.before.missing(name)[rows].astype(int), bar[rows]), weights[rows])
        if attribute.is_categorical:
            drawn = np.sort(np.lexsort(-heights)[:LABELS_DRAWN])
            heights, x = heights[:, drawn], np.arange(len(drawn))
            left, right = x - 0.35, x + 0.35
            title = name if len(drawn) == bars else f"{name} ({len(drawn)} of {bars:,} values)"
            across = Axis(title, tuple(attribute.values[i] for i in drawn))
        else:
            left, right, across = edges[:-1], edges[1:], Axis(name)
        styles: list[dict[str, Any]] = [{"colour": "muted", "name": "known"}, {"name": "filled in"}]
        layers = tuple(stacked(left, right, heights, styles))
        return Plot(f"{name} with its gaps filled", across, Axis("tuples"), layers)


def _commonest(of: Tally, labels: tuple[str, ...]) -> Grid:
    order = np.argsort(-of.counts, kind="stable")[:VALUES_WORKED]
    lines = [(labels[of.values[i]] if labels else of.values[i], of.counts[i]) for i in order]
    return Grid(("Value", "Tuples"), lines, marked=(0,), left_out=len(of.values) - len(order))


@stored("complete-rows-working")
class CompleteRowsWorking(Working):
    before: Table
    fitted: CompleteRows

    def steps(self) -> Iterator[Step]:
        gaps = [(name, int(self.before.missing(name).sum())) for name in self.fitted.names]
        gaps.sort(key=lambda line: -line[1])
        yield Step("Count the gaps", [Grid.first(("Attribute", "Gaps"), gaps)])
        yield kept_step(self.fitted.kept(self.before))

    def explain(self, subject: Subject) -> Iterator[Step]:
        if subject.kind == ROW and len(row := self.before.take(self.before.row_ids == subject.key)):
            gaps = [name for name in self.fitted.names if row.missing(name)[0]]
            verdict = f"It lacks {listed(gaps)}, so it is dropped." if gaps else "It is complete."
            yield Step(f"The gaps of {row.row_name(0)}", [Decision(verdict)])


def _present(
    fitted: Imputation | CompleteRows, before: Table, after: Table, params: Params, ctx: Context
) -> Result:
    if isinstance(fitted, CompleteRows):
        note = "When a classifier is evaluated, only training rows are dropped."
        own = Result(notes=(note,), working=(CompleteRowsWorking(before, fitted),))
        return with_rows_dropped(own, before, after, fitted.kept(before))
    gaps = {a.name: before.missing(a.name) for a in chosen(before, params, MINEABLE)}
    needed = tuple(each for each in fitted.fillings if gaps[each.attribute.name].any())
    working = ImputationWorking(
        before, after, needed or fitted.fillings, fitted.within, params["method"]
    )
    names = working.names
    counts = np.array([gaps[name].sum() for name in names], int)
    rows = np.flatnonzero(sum((gaps[name] for name in names), np.zeros(len(before), bool)))
    fills = tuple(_cell(filling) for filling in working.fillings)
    values: dict[str, Scalar] = {"filled": int(counts.sum()), "rows_changed": len(rows)}
    if len(needed) == 1 and not fitted.within:
        values["fill"] = fills[0]
    using = KINDS[params["method"]] + (f", by {fitted.within}" if fitted.within else "")
    heading = "over all rows" if fitted.within else "filled with"
    return Result(
        {"Gaps filled": f"{counts.sum():,}", "Rows changed": f"{len(rows):,}", "With": using},
        values,
        {FIGURE: ByAttribute("Filled values", working)} if names else {},
        {
            "attributes": attributes_table(names, {"gaps": counts, heading: fills}),
            "changes": BeforeAndAfter("Before and after", before, after, names, positions=rows),
        },
        tuple(_notes(before, after, params)),
        (working,),
    )


def _notes(before: Table, after: Table, params: Params) -> Iterator[str]:
    attributes = chosen(before, params, MINEABLE)
    if not any(before.missing(a.name).any() for a in attributes):
        yield "No value is missing here. Gaps in new rows will still be filled."
    if empty := [a.name for a in attributes if after.missing(a.name).any()]:
        yield f"Still missing, having no value to go by: {listed(empty)}."
    if changed := [a.name for a in attributes if after.attribute(a.name).kind is not a.kind]:
        yield f"Now nominal, having gained the label “{params['label']}”: {listed(changed)}."
    if imputation_behaviour(before, params) is Behaviour.TRAINING_ONLY:
        yield (
            "A value filled in by class gives the class away, so held-out and new rows keep "
            "their gaps, which the classifier handles in its own way."
        )


_CONSTANT = ("method", "constant")

IMPUTE = Transformer(
    id="impute",
    title="Missing values",
    summary="Fills in missing values, or drops the rows that have them.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §3.2.1",
    parameters=(
        Choice(
            "method",
            "Fill with",
            "mean",
            options=KINDS,
            help="Numbers get the mean or the median; labels get the most frequent value.",
        ),
        attributes_setting("fill in", MINEABLE),
        Column(
            "within",
            "Within",
            "",
            kinds=CATEGORICAL,
            none="all rows",
            when=("method", *STATISTICS),
            help="Take the statistic from the rows that share this attribute's value, such as "
            "those of the same class.",
        ),
        Real("number", "Number", 0.0, when=_CONSTANT, help="The constant for numeric attributes."),
        Text("label", "Label", "unknown", when=_CONSTANT, help="The constant for the others."),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example("customers", {"method": "mean"}, {"filled": 4, "rows_changed": 4}),
    check=check_imputation,
    fit=fit_imputation,
    present=_present,
    behaviour=imputation_behaviour,
)
