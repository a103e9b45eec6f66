"""Numeric attributes turned into ordered intervals."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.limits import check_class_counts
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats
from algorithms.core.data.encoder import finite
from algorithms.core.data.table import MISSING, Kind, Table
from algorithms.core.storage.stored import stored
from algorithms.shared.columns import check_chosen, chosen, counting, tally
from algorithms.shared.cuts import (
    Split,
    entropy_splits,
    equal_frequency_cuts,
    equal_width_cuts,
    interval_labels,
    interval_of,
)

BY_ENTROPY = ("entropy", "entropy-bins")
MAX_BINS = 1_000


@stored("discretisation")
class Discretisation(Fitted):
    """`cuts` by attribute. A value on a cut is in the interval that is `closed` on that side."""

    cuts: dict[str, Floats]
    closed: str = "left"

    def apply(self, data: Table, ctx: Context) -> Table:
        columns = []
        for name, cuts in self.cuts.items():
            ctx.check()
            if name in data:
                labels = interval_labels(cuts, self.closed)
                codes = interval_of(cuts, data.column(name), self.closed).astype(np.int32)
                codes[data.missing(name)] = MISSING
                attribute = replace(data.attribute(name), kind=Kind.ORDINAL, values=labels)
                columns.append((attribute, codes))
        return data.with_columns(columns)


def splits(data: Table, name: str, params: Params, ctx: Context) -> Iterator[tuple[Split, bool]]:
    rows = counting(data, name) & (data.y != MISSING)
    bins = params["bins"] if params["method"] == "entropy-bins" else None
    values = finite(data, name)[rows]
    return entropy_splits(values, data.y[rows], data.weights[rows], bins, ctx)


def _cuts(data: Table, name: str, params: Params, ctx: Context) -> Floats:
    of = tally(data, name)
    if params["method"] == "cuts":
        return np.unique(params["cuts"])
    if params["method"] in BY_ENTROPY:
        return np.sort([split.cut for split, made in splits(data, name, params, ctx) if made])
    cutter = equal_width_cuts if params["method"] == "equal-width" else equal_frequency_cuts
    return cutter(of, params["bins"]) if of.n else np.array([])


def fit_discretisation(data: Table, params: Params, ctx: Context) -> Discretisation:
    attributes = ctx.each(chosen(data, params), "attribute")
    cuts = {a.name: _cuts(data, a.name, params, ctx) for a in attributes}
    ctx.check()
    return Discretisation(cuts, params["closed"])


def check_discretisation(data: Table, params: Params) -> None:
    check_chosen(data, params)
    if params["method"] == "cuts" and not 0 < len(params["cuts"] or ()) < MAX_BINS:
        raise SettingError("cuts", f"Give from 1 to {MAX_BINS - 1} cuts, such as 18, 65.")
    if params["method"] not in BY_ENTROPY:
        return
    if not data.classes:
        raise SettingError(
            "method", "Cutting by entropy needs a nominal class. Choose one, or another method."
        )
    check_class_counts(data, "Cutting by entropy")
