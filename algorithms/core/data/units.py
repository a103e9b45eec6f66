"""Units that change what a number is worth: 12% is 0.12, and 125K is 125,000."""

import math

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Attribute, Kind, Table

# Each unit's power of ten.
POWERS = {"%": -2, "K": 3, "M": 6, "B": 9}
# The `unit` of a column that holds 12 for 12% or 125 for 125K, as older projects do.
AS_WRITTEN = {f"in {unit}": unit for unit in POWERS}
_ROWS_LOOKED_AT = 201


def shifted(values: Floats, power: int) -> Floats:
    """Times a power of ten. Dividing keeps 7% equal to the 0.07 that a spreadsheet holds."""
    return values * 10.0**power if power >= 0 else values / 10.0**-power


def stored_power(attribute: Attribute) -> int:
    """The power of ten that takes a number from what it is worth to how this column holds it."""
    return -POWERS.get(AS_WRITTEN.get(attribute.unit, ""), 0)


def typical_sizes(data: Table) -> dict[str, float]:
    """By numeric column, the order of magnitude of its numbers."""
    rows = slice(0, None, max(1, len(data) // _ROWS_LOOKED_AT))
    names = [a.name for a in data.attributes if a.kind is Kind.NUMERIC]
    if not names or not len(data):
        return {}
    sizes = _magnitudes(np.stack([data.column(name)[rows] for name in names]))
    return {n: size for n, size in zip(names, sizes.tolist(), strict=True) if math.isfinite(size)}


def _magnitudes(columns: Floats) -> Floats:
    """The mean logarithm of each row's sizes, without zeros and gaps."""
    sizes = np.abs(columns)
    known = np.isfinite(sizes) & (sizes > 0)
    logarithms = np.log10(np.where(known, sizes, 1)).sum(axis=-1)
    return np.where(known.any(axis=-1), logarithms / known.sum(axis=-1).clip(1), np.nan)


def power_to_match(values: Floats, unit: str, trained: Attribute, typical: float | None) -> int:
    """The power of ten that puts new numbers, written with `unit`, on a model's scale.

    Where only one side wrote a unit, the bare numbers may or may not be counted in it: 90 and
    90000 can both stand for 90K. They are taken to be of the size that the other side has.
    """
    own, stored = AS_WRITTEN.get(trained.unit, trained.unit), stored_power(trained)
    if unit in AS_WRITTEN:
        power = POWERS[AS_WRITTEN[unit]]
        return power + power_to_match(shifted(values, power), AS_WRITTEN[unit], trained, typical)
    if (unit in POWERS) == (own in POWERS) or typical is None:
        return stored
    if unit == "%":
        return 2 if typical > 0 else 0
    other = stored + POWERS[own] if own in POWERS else -POWERS[unit]
    size = float(_magnitudes(values))
    return other if abs(size + other - typical) < abs(size + stored - typical) else stored
