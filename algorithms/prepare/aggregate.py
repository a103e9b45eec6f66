"""One row for each group of rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Analysis, Example
from algorithms.core.contract.parameters import Choice, Columns, Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.encoder import finite
from algorithms.core.data.grouping import group_rows
from algorithms.core.data.id_names import is_id
from algorithms.core.data.rounding import WHOLE_UP_TO
from algorithms.core.data.schema_edits import labelled
from algorithms.core.data.table import CATEGORICAL, NUMERIC, Attribute, Kind, Role, Table
from algorithms.core.show.figures import Axis, Bars, Labels, Picker, Plot, Switchable
from algorithms.core.show.notation import written
from algorithms.core.show.row_tables import rows_table
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import Block, Equation, Grid, Hinted, Step, Subject, Working
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.new_root import FREEZE, refuse_hidden_leak
from algorithms.prepare.common.tally_working import mean_equation, median_block, summed
from algorithms.prepare.common.working import key_text
from algorithms.shared.columns import ATTRIBUTES_WORKED, Tally, claim
from algorithms.shared.quartiles import WEIGHT_TIE
from algorithms.shared.relevance import EXERCISE_ROWS, telling_first

FUNCTIONS = ("mean", "sum", "median", "min", "max")
PERIODS = {"day": "D", "month": "M", "quarter": "M", "year": "Y"}
GROUP = "group"
GROUPS_DRAWN = 40
SUMMARIES_WORKED = 3
MOST_DECIMALS = 6


def _decimal_parts(values: Floats, weights: Floats) -> tuple[Floats, int, Floats]:
    """The values as whole / unit + rest, where prices and the like leave no rest. Whole numbers
    add exactly, as 0.1 + 0.2 does not."""
    total, unit = np.abs(values) @ weights, 10**MOST_DECIMALS
    while unit > 1 and total > WHOLE_UP_TO / unit:
        unit //= 10
    whole = np.rint(values * unit)
    return whole, unit, values - whole / unit


def summarise(column: Floats, weights: Floats, groups: Ints, count: int, function: str) -> Floats:
    """For each group, over its known values; NaN if it has none."""
    known = ~np.isnan(column) & (weights > 0)
    x, w, groups = column[known], weights[known], groups[known]
    sizes = np.bincount(groups, w, count)
    filled, summary = np.flatnonzero(sizes), np.full(count, np.nan)
    if function in ("sum", "mean"):
        whole, unit, rest = _decimal_parts(x, w)
        wholes, rests = (np.bincount(groups, w * part, count)[filled] for part in (whole, rest))
        n = 1 if function == "sum" else sizes[filled]
        summary[filled] = wholes / (unit * n) + rests / n
        return summary
    order = np.lexsort((x, groups))
    x, reached = x[order], np.append(0, w[order].cumsum())
    starts, stops = (groups[order].searchsorted(filled, side) for side in ("left", "right"))
    if function == "median":
        half, slack = reached[starts] + sizes[filled] / 2, WEIGHT_TIE * reached[-1]
        middle = (
            reached[1:].searchsorted(half + s).clip(starts, stops - 1) for s in (-slack, slack)
        )
        both = np.concatenate([x[at] for at in middle])
        summary = summarise(both, np.ones(len(both)), np.tile(filled, 2), count, "mean")
    else:
        summary[filled] = x[starts if function == "min" else stops - 1]
    return summary


def _keys(data: Table, by: tuple[str, ...], period: str) -> Table:
    """The grouping columns, with dates as the labels of their periods."""
    keys = Table.of((data.attribute(name), data.column(name)) for name in by)
    for attribute in keys.attributes:
        if attribute.kind is not Kind.DATE:
            continue
        starts = keys.column(attribute.name).astype(f"datetime64[{PERIODS[period]}]")
        if period == "quarter":
            starts -= starts.astype(np.int64) % 3
        keys = keys.with_columns([(attribute, starts.astype("datetime64[us]"))])
        if period != "day":
            days, codes = labelled(keys, attribute.name)
            labels = tuple(_period_label(day, period) for day in days)
            keys = keys.with_columns(
                [(replace(attribute, kind=Kind.ORDINAL, values=labels), codes)]
            )
    return keys


def _period_label(day: str, period: str) -> str:
    quarter = f"{day[:4]} Q{(int(day[5:7]) + 2) // 3}"
    return {"year": day[:4], "quarter": quarter, "month": day[:7]}[period]


@stored("aggregation")
class Aggregation(Working, Switchable):
    """Row i of `before` went into row `groups[i]` of `after`, whose columns are `by`, the
    count, and one for each of `names`. The chart opens on `names[leading]`."""

    title: str
    before: Table
    after: Table
    groups: Ints
    by: tuple[str, ...]
    names: tuple[str, ...]
    function: str
    leading: int = 0

    @cached_property
    def measures(self) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.after.attributes[len(self.by) :])

    def label(self, group: int) -> str:
        return key_text(self.after, self.by, group)

    def steps(self) -> Iterator[Step]:
        counts, key = self.after.column(self.measures[0]), listed(self.by)
        grid = Grid.of((key, "Tuples"), len(self.after), lambda g: (self.label(g), counts[g]))
        blocks: list[Block] = [grid]
        if len(self.after) > ATTRIBUTES_WORKED:
            said = f"The first {ATTRIBUTES_WORKED} groups follow."
            blocks.append(Hinted(said, "Click another for its own."))
        yield Step(f"Group the rows by {key}", blocks)
        yield from map(self._group_step, range(min(len(self.after), ATTRIBUTES_WORKED)))

    def explain(self, subject: Subject) -> Iterator[Step]:
        if subject.kind == GROUP:
            yield self._group_step(subject.key)

    def rows(self, subject: Subject) -> Ints | None:
        return self.before.row_ids[self.groups == subject.key] if subject.kind == GROUP else None

    def _group_step(self, group: int) -> Step:
        rows = np.flatnonzero((self.groups == group) & (self.before.weights > 0))
        weights = self.before.weights[rows]
        blocks: list[Block] = [f"It has {counted(weights.sum(), 'tuple')}."]
        most = ATTRIBUTES_WORKED if len(self.before) <= EXERCISE_ROWS else SUMMARIES_WORKED
        for j in sorted(range(len(self.names)), key=lambda j: j != self.leading)[:most]:
            name, measure = self.names[j], self.measures[1 + j]
            values = self.before.column(name)[rows]
            of = Tally.of(values[~np.isnan(values)], weights[~np.isnan(values)])
            blocks.append(self._formula(name, of, self.after.column(measure)[group]))
        if len(self.names) > most:
            blocks.append(f"The other {len(self.names) - most:,} are found in the same way.")
        return Step(f"The group {self.label(group)}", blocks, highlight=[Subject(GROUP, group)])

    def _formula(self, name: str, of: Tally, value: float) -> Block:
        if not of.n:
            return f"{name} has no value in this group."
        if self.function == "sum":
            return Equation(written("sum"), summed(of, lambda v: v, of.values), value, name)
        if self.function in ("min", "max"):
            return f"{name}: the {self.function} of {counted(of.n, 'value')} is {number(value)}."
        return (mean_equation if self.function == "mean" else median_block)(of, value, name)

    def pickers(self) -> tuple[Picker, ...]:
        return (
            Picker("Show", self.measures, min(1 + self.leading, len(self.names)), printed=False),
        )

    def draw(self, picked: tuple[int, ...]) -> Plot:
        measure, count = self.measures[picked[0]], min(len(self.after), GROUPS_DRAWN)
        heights, shown, which = self.after.column(measure), np.arange(count), "first"
        key = self.after.attribute(self.by[0])
        if count < len(self.after) and (is_id(key) or key.kind in (Kind.NOMINAL, Kind.TEXT)):
            shown, which = np.argsort(-heights, stable=True)[:count], "highest"
        x = np.flatnonzero(~np.isnan(heights[shown])).astype(float)
        drawn = shown[~np.isnan(heights[shown])]
        y = heights[drawn]
        few = slice(len(x) if count <= ATTRIBUTES_WORKED else 0)
        layers = (
            Bars(x - 0.35, x + 0.35, y.clip(max=0), y.clip(min=0), subject=GROUP, keys=drawn),
            Labels(x[few], y[few].clip(min=0), tuple(map(number, y[few])), colour="ink"),
        )
        part = f" ({which} {count} of {len(self.after):,})" if count < len(self.after) else ""
        across = Axis(listed(self.by) + part, tuple(map(self.label, shown.tolist())))
        return Plot(f"{measure} by {listed(self.by)}", across, Axis(measure), layers)


def _by(data: Table, params: Params) -> tuple[str, ...]:
    if params["by"]:
        return params["by"]
    if data.target and data.classes:
        return (data.target.name,)
    return tuple(attribute.name for attribute in data.features((*CATEGORICAL, Kind.DATE))[:1])


def _check(data: Table, params: Params) -> None:
    if not _by(data, params):
        raise SettingError("by", "Choose the columns whose values make the groups.")


def _as_key(attribute: Attribute) -> Role:
    if is_id(attribute):
        return Role.ID
    return Role.FEATURE if attribute.role in (Role.WEIGHT, Role.IGNORED) else attribute.role


def _leading(data: Table, by: tuple[str, ...], names: tuple[str, ...]) -> int:
    """The place of the target in `names`, or else of the one that tells the groups apart best."""
    if data.target and data.target.name in names:
        return names.index(data.target.name)
    if names and data.attribute(by[0]).is_categorical:
        return names.index(telling_first(data, names, by[0])[0])
    return 0


def _run(data: Table, params: Params, ctx: Context) -> Result:
    by, function = _by(data, params), params["function"]
    numeric = (a for a in data.attributes if a.kind is Kind.NUMERIC and a.name not in by)
    names = params["attributes"] or tuple(
        a.name for a in numeric if a.role in (Role.FEATURE, Role.TARGET)
    )
    ctx.progress(0.0, "grouping the rows")
    keys = _keys(data, by, params["period"] or "day")
    firsts, groups = group_rows(keys, by)
    columns = [
        (replace(a, role=_as_key(a)), c[firsts])
        for a, c in zip(keys.attributes, keys.columns, strict=True)
    ]
    taken, counts = set(by), np.bincount(groups, data.weights).astype(float)
    # Not "count", which would be taken for a weight when the table is saved and opened again.
    columns.append((Attribute(claim("tuples", taken), Kind.NUMERIC), counts))
    for name in ctx.each(names, "attribute"):
        source = data.attribute(name)
        attribute = Attribute(claim(f"{function} {name}", taken), Kind.NUMERIC)
        if source.role is Role.TARGET and name not in by:
            attribute = replace(attribute, role=Role.TARGET, guessed=source.guessed)
        summary = summarise(finite(data, name), data.weights, groups, len(firsts), function)
        columns.append((attribute, summary))
    made = Table.of(columns, name=f"{data.name} by {listed(by)}".strip())
    refuse_hidden_leak(made, (data,), params["freeze"])
    working = Aggregation(
        "Chart", data, made, groups, by, names, function, _leading(data, by, names)
    )
    gaps = [name for name in names if data.missing(name).any()]
    values: dict[str, Scalar] = {"groups": len(made), "by": listed(by)}
    if names:
        values["largest_group_summary"] = float(made.columns[len(by) + 1][counts.argmax()])
    return Result(
        {
            "Groups": f"{len(made):,}",
            "By": listed(by, 3),
            "Summary": function if names else "count",
        },
        values,
        {"chart": working},
        {"groups": replace(rows_table("Groups", made), subject=GROUP)},
        (f"Missing values are left out of the {function}: {listed(gaps)}.",) if gaps else (),
        (working,),
        dataset=made,
    )


AGGREGATE = Analysis(
    id="aggregate",
    title="Aggregate",
    summary="Makes one row for each group, with its count and a summary of its numbers.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §3.4.9",
    parameters=(
        Columns(
            "by",
            "Group by",
            kinds=tuple(Kind),
            told="by",
            help="The columns whose values make the groups. Left to itself it is the class, or "
            "else the first nominal or date feature.",
            auto="automatic",
        ),
        Choice(
            "function",
            "Summary",
            "mean",
            options={function: function for function in FUNCTIONS},
            help="What stands for a group's values.",
        ),
        Columns(
            "attributes", "Attributes", kinds=NUMERIC, help="The numeric attributes to summarise."
        ),
        Choice(
            "period",
            "Dates by",
            auto="day, if any are grouped",
            options={period: period for period in PERIODS},
            help="How finely a date column is grouped.",
        ),
        FREEZE,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "customers",
        {"by": "region", "function": "mean"},
        {"groups": 4, "largest_group_summary": 133 / 4},
    ),
    check=_check,
    run=_run,
)
