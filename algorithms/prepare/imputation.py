"""Filling in missing values, or dropping the rows that have them."""

from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.method import Behaviour
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Bools, Floats
from algorithms.core.data.table import MINEABLE, Attribute, Kind, Role, Table
from algorithms.core.storage.stored import stored
from algorithms.prepare.common.dropped_rows import RowsKept
from algorithms.shared.columns import Tally, check_chosen, chosen, counting, tally

STATISTICS = ("mean", "median", "mode")
MAX_GROUPS = 10_000


@stored("filling")
class Filling:
    """`attribute` is what the column becomes. `fills` holds a number or a label's code for each
    group, and last the one for rows in no group."""

    attribute: Attribute
    fills: Floats


@stored("imputation")
class Imputation(Fitted):
    """`within` names the attribute whose values are the groups, if any."""

    fillings: tuple[Filling, ...]
    within: str = ""

    def reads(self, needed: set[str]) -> set[str]:
        filled = any(filling.attribute.name in needed for filling in self.fillings)
        return needed | {self.within} if self.within and filled else needed

    def apply(self, data: Table, ctx: Context) -> Table:
        columns = []
        for filling in ctx.each(self.fillings, "attribute"):
            name = filling.attribute.name
            if name in data:
                column, gaps = data.column(name), data.missing(name)
                if gaps.any():
                    column = column.copy()
                    group = data.column(self.within)[gaps] if self.within else -1
                    column[gaps] = filling.fills[group]
                columns.append((filling.attribute, column))
        return data.with_columns(columns)


def statistic_for(attribute: Attribute, method: str) -> str:
    return "mode" if attribute.is_categorical else method


def group_tallies(data: Table, name: str, within: str) -> list[Tally]:
    """The attribute's values in each group of `within`, and last over all the rows."""
    whole = tally(data, name)
    if not within:
        return [whole]
    rows = np.flatnonzero(counting(data, name))
    rows = rows[np.argsort(data.column(within)[rows], kind="stable")]
    starts = data.column(within)[rows].searchsorted(range(len(data.attribute(within).values)))
    groups = np.split(rows, starts)[1:]
    return [*(Tally.of(data.column(name)[g], data.weights[g]) for g in groups), whole]


def _by_statistic(data: Table, attribute: Attribute, method: str, within: str) -> Filling | None:
    tallies = group_tallies(data, attribute.name, within)
    if not tallies[-1].n:
        return None
    statistic = statistic_for(attribute, method)
    overall = getattr(tallies[-1], statistic)
    fills = [getattr(each, statistic) if each.n else overall for each in tallies]
    return Filling(attribute, np.array(fills))


def _by_constant(data: Table, attribute: Attribute, params: Params) -> Filling | None:
    if not attribute.is_categorical:
        return Filling(attribute, np.array([params["number"]]))
    label = params["label"]
    if label not in attribute.values:
        if not (data.missing(attribute.name) & (data.weights > 0)).any():
            return None
        # The new label has no rank, and is a third value for a binary attribute.
        attribute = replace(attribute, kind=Kind.NOMINAL, values=(*attribute.values, label))
    return Filling(attribute, np.array([attribute.values.index(label)], float))


@stored("complete-rows")
class CompleteRows(RowsKept):
    names: tuple[str, ...]

    def kept(self, data: Table) -> Bools:
        complete = np.ones(len(data), bool)
        for name in self.names:
            complete &= ~data.missing(name)
        return complete


def _within(data: Table, params: Params) -> str:
    return params["within"] if params["method"] in STATISTICS and params["within"] in data else ""


def fit_imputation(data: Table, params: Params, ctx: Context) -> Imputation | CompleteRows:
    attributes, method = chosen(data, params, MINEABLE), params["method"]
    if method == "drop-rows":
        ctx.progress(0.5)
        return CompleteRows(tuple(attribute.name for attribute in attributes))
    within = _within(data, params)
    fillings = (
        _by_constant(data, attribute, params)
        if method == "constant"
        else _by_statistic(data, attribute, method, within)
        for attribute in ctx.each(attributes, "attribute")
    )
    return Imputation(tuple(filling for filling in fillings if filling), within)


def imputation_behaviour(data: Table, params: Params) -> Behaviour:
    """A value filled in by class would give the class away, and dropping held-out rows would
    leave out the hard ones; so neither is done to any but training rows."""
    by_class = data.target is not None and params["within"] == data.target.name
    if params["method"] == "drop-rows" or (by_class and params["method"] in STATISTICS):
        return Behaviour.TRAINING_ONLY
    return Behaviour.FITTED


def check_imputation(data: Table, params: Params) -> None:
    attributes, method = chosen(data, params, MINEABLE), params["method"]
    if method == "drop-rows" and attributes:
        return
    for attribute in attributes:
        if attribute.role is Role.TARGET:
            raise SettingError(
                "attributes",
                f"“{attribute.name}” is the class, and filling it in would invent answers. "
                "Drop those rows, or label them by self-training.",
            )
    check_chosen(data, params, MINEABLE)
    if method == "constant" and not params["label"].strip():
        raise SettingError("label", "Give a label to fill in, such as unknown.")
    within = _within(data, params)
    if within and len(data.attribute(within).values) > MAX_GROUPS:
        raise Refusal(f"“{within}” makes over {MAX_GROUPS:,} groups. Choose one with fewer values.")
