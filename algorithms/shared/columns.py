"""Which columns a step works on, and their values with weights counted as repeated rows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.method import Behaviour
from algorithms.core.contract.parameters import Columns, Params
from algorithms.core.data.arrays import Array, Bools, Floats
from algorithms.core.data.encoder import finite
from algorithms.core.data.table import NUMERIC, Attribute, Kind, Role, Table
from algorithms.shared.quartiles import ordered

ATTRIBUTE = "attribute"
ATTRIBUTES_WORKED = 12
VALUES_REVISITED = 600_000


def attributes_setting(verb: str, kinds: tuple[Kind, ...] = NUMERIC) -> Columns:
    return Columns(
        "attributes",
        "Attributes",
        kinds=kinds,
        auto="all features",
        help=f"The attributes to {verb}. Unless they are named, the class, ids and ignored "
        "columns are left alone.",
    )


def chosen(data: Table, params: Params, kinds: tuple[Kind, ...] = NUMERIC) -> tuple[Attribute, ...]:
    """The named attributes, less any that an earlier step of this fold dropped; else features."""
    if params["attributes"] is None:
        return data.features(kinds)
    named = (data.attribute(name) for name in params["attributes"] if name in data)
    return tuple(attribute for attribute in named if attribute.kind in kinds)


def check_chosen(data: Table, params: Params, kinds: tuple[Kind, ...] = NUMERIC) -> None:
    """For a step that rewrites the chosen columns."""
    attributes = chosen(data, params, kinds)
    if not attributes:
        wanted = "numeric" if kinds == NUMERIC else "numeric or nominal"
        raise Refusal(f"This needs a {wanted} feature. Change a column's kind or role first.")
    for attribute in attributes:
        if attribute.role is Role.WEIGHT:
            raise SettingError(
                "attributes", f"“{attribute.name}” weights the rows, so it must stay as it is."
            )
        # The class is changed before the rows are split, which would leak through the others.
        if attribute.role is Role.TARGET and not attribute.is_feature and len(attributes) > 1:
            raise SettingError(
                "attributes", f"“{attribute.name}” is the class. Change it in a step of its own."
            )


def fitted_unless_on_class(data: Table, params: Params) -> Behaviour:
    on_class = data.target is not None and data.target.name in (params["attributes"] or ())
    return Behaviour.QUESTION if on_class else Behaviour.FITTED


def claim(wanted: str, taken: set[str]) -> str:
    """A name for a new column that overwrites none, and is then taken too."""
    while wanted in taken:
        wanted += "′"
    taken.add(wanted)
    return wanted


def counting(data: Table, name: str) -> Bools:
    """The rows that have a value here and stand for some tuples."""
    return ~data.missing(name) & (data.weights > 0)


class Tally(NamedTuple):
    """Distinct values in ascending order, and how many tuples have each."""

    values: Array
    counts: Floats

    @classmethod
    def of(cls, values: Array, weights: Floats) -> Tally:
        distinct, inverse = np.unique(values, return_inverse=True)
        return cls(distinct, np.bincount(inverse, weights, len(distinct)).astype(float))

    @property
    def n(self) -> float:
        return float(self.counts.sum())

    @property
    def mean(self) -> float:
        # Measured from the least value, so that a constant column's mean is exactly that value.
        return float(self.values[0] + (self.values - self.values[0]) @ self.counts / self.n)

    @property
    def median(self) -> float:
        return ordered(self.values, self.counts).median()

    @property
    def mode(self) -> float:
        """The first of the most frequent values."""
        return float(self.values[self.counts.argmax()])


def tally(data: Table, name: str) -> Tally:
    """A numeric column's values, or a categorical one's codes."""
    rows = counting(data, name)
    column = data.column(name) if data.attribute(name).is_categorical else finite(data, name)
    return Tally.of(column[rows], data.weights[rows])


def described(data: Table, params: Params, kinds: tuple[Kind, ...] = NUMERIC) -> tuple[str, ...]:
    """The chosen attributes, or else the features and the class that are of these kinds."""
    roles = (Role.FEATURE, Role.TARGET)
    names = params["attributes"] or tuple(
        a.name for a in data.attributes if a.kind in kinds and a.role in roles
    )
    if not names:
        wanted = "a numeric" if kinds == NUMERIC else "a numeric or nominal"
        raise Refusal(f"This needs {wanted} attribute. Change a column's kind or role.")
    return names


def attributes_worked(data: Table) -> int:
    """How many to work through unasked. Each means another pass over the rows."""
    return max(1, min(ATTRIBUTES_WORKED, VALUES_REVISITED // len(data)))
