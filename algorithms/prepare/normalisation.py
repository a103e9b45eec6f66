"""Min-max, z-score and decimal scaling."""

from dataclasses import field
from decimal import Decimal

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats
from algorithms.core.data.rounding import constant_of, held_at
from algorithms.core.data.table import Table
from algorithms.core.storage.stored import stored
from algorithms.shared.columns import Tally, check_chosen, chosen, tally


@stored("normalisation")
class Normalisation(Fitted):
    """v′ = (v − centre) / spread × (new_max − new_min) + new_min, for each of `names`.

    A spread of 0 (a constant attribute) divides by 1. `constants` has the one value of each
    attribute that varied by rounding alone.
    """

    names: tuple[str, ...]
    centres: Floats
    spreads: Floats
    new_min: float = 0.0
    new_max: float = 1.0
    constants: dict[str, float] = field(default_factory=dict)

    def levelled(self, data: Table) -> Table:
        """The table as it is read before scaling."""
        held = [(data.attribute(n), held_at(data.column(n), c)) for n, c in self.constants.items()]
        return data.with_columns(held) if held else data

    def scaled(self, j: int, values: Floats) -> Floats:
        values = held_at(values, self.constants.get(self.names[j]))
        with np.errstate(over="ignore"):
            unit = (values - self.centres[j]) / (self.spreads[j] or 1)
            return unit * (self.new_max - self.new_min) + self.new_min

    def apply(self, data: Table, ctx: Context) -> Table:
        return data.with_columns(
            (data.attribute(name), self.scaled(j, data.column(name)))
            for j, name in enumerate(ctx.each(self.names, "attribute"))
            if name in data
        )


def decimal_places(values: Floats) -> int:
    """The smallest j with max |v| / 10^j < 1."""
    largest = float(np.abs(values).max())
    return Decimal(repr(largest)).adjusted() + 1 if largest else 0


def _centre_and_spread(of: Tally, params: Params) -> tuple[float, float]:
    if params["method"] == "min-max":
        return of.values[0], of.values[-1] - of.values[0]
    if params["method"] == "decimal-scaling":
        return 0.0, 10.0 ** decimal_places(of.values)
    deviations = of.values - of.mean
    if params["method"] == "z-score-mad":
        return of.mean, float(np.abs(deviations) @ of.counts / of.n)
    divisor = of.n - (params["divisor"] == "n-1")
    deviation = np.sqrt(deviations**2 @ of.counts / divisor) if divisor > 0 else 0.0
    return of.mean if params["mean"] is None else params["mean"], params["deviation"] or deviation


def fit_normalisation(data: Table, params: Params, ctx: Context) -> Normalisation:
    found, constants = {}, {}
    for attribute in ctx.each(chosen(data, params), "attribute"):
        if (of := tally(data, attribute.name)).n:
            if (constant := constant_of(of.values)) is not None:
                constants[attribute.name] = constant
                of = Tally(np.array([constant]), np.array([of.n]))
            found[attribute.name] = _centre_and_spread(of, params)
    ctx.check()
    centres, spreads = np.array(list(found.values()), float).reshape(-1, 2).T
    ranged = params["method"] == "min-max"
    low, high = (params["new_min"], params["new_max"]) if ranged else (0.0, 1.0)
    return Normalisation(tuple(found), centres, spreads, low, high, constants)


def check_normalisation(data: Table, params: Params) -> None:
    check_chosen(data, params)
    if params["method"] == "min-max" and params["new_max"] <= params["new_min"]:
        raise SettingError("new_max", "The new maximum must be above the new minimum.")
    if params["method"] == "z-score" and params["deviation"] == 0:
        raise SettingError("deviation", "A z-score divides by the deviation, so it cannot be 0.")
