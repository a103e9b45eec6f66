"""Reading a table of intervals and their frequencies."""

import math
import re

import numpy as np

from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.schema_edits import with_role
from algorithms.core.data.table import Kind, Role, Table
from algorithms.core.show.text import number
from algorithms.core.storage.stored import stored
from algorithms.shared.quartiles import as_typed

_NUMBER = r"(-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)"
_UNIT = r"[^\d\-]*?"
_BRACKETED = re.compile(r"[\[(]\s*(-?\d+(?:\.\d+)?)\s*[,;]\s*(-?\d+(?:\.\d+)?)\s*[\])\[]")
_CLOSED = re.compile(rf"{_UNIT}{_NUMBER}{_UNIT}(?:-|~|～|\.\.|to|至|到|[<≤]){_UNIT}{_NUMBER}\D*")
_OPEN = re.compile(rf"{_UNIT}{_NUMBER}\D*")
_BELOW = re.compile("[<≤]|under|below|less|up to|以下")
_ABOVE = re.compile("[>≥+]|over|above|more|以上")
_FREQUENCY = re.compile("freq|count|^[fn]$|number|频|人数", re.IGNORECASE)


@stored("intervals")
class Intervals:
    """In rising order, with infinite ends where they are open. `row_ids` are their rows."""

    lower: Floats
    upper: Floats
    frequencies: Floats
    row_ids: Ints

    @property
    def gap(self) -> float:
        """From one interval's upper limit to the next one's lower: 1 for 16–20, 21–50."""
        steps = zip(self.upper[:-1], self.lower[1:], strict=True)
        return float(min((as_typed(low) - as_typed(up) for up, low in steps), default=0))

    def label(self, i: int) -> str:
        low, high = self.lower[i], self.upper[i]
        if math.isinf(low) or math.isinf(high):
            return f"up to {number(high)}" if math.isinf(low) else f"from {number(low)}"
        return f"{number(low)}{' to ' if low < 0 else '–'}{number(high)}"


def interval_columns(data: Table, params: Params) -> tuple[str, str, str]:
    """The columns of the lower limits, upper limits and frequencies. With intervals written out,
    as in 21–50, there is no column of upper limits."""
    lower, upper, frequency = params["lower"], params["upper"], params["frequency"]
    numeric = [
        a for a in data.attributes if a.kind is Kind.NUMERIC and a.name not in (lower, upper)
    ]
    likely = [a for a in numeric if a.role is Role.WEIGHT]
    likely += [a for a in numeric if _FREQUENCY.search(a.name)]
    frequency = frequency or next((a.name for a in (*likely, *numeric[::-1])), "")
    spare = [a.name for a in numeric if a.name != frequency]
    spelt = (
        a.name
        for a in data.attributes
        if a.kind is not Kind.NUMERIC
        if any(_closed(str(cell)) for cell in data.cells(a.name, slice(3)))
    )
    lower = lower or (None if upper else next(spelt, None))
    if frequency and lower and data.attribute(lower).kind is not Kind.NUMERIC:
        return lower, "", frequency
    # The limits stand just before the frequencies; a row number may stand before them.
    wanted = [lower, upper].count(None)
    if len(spare) > wanted:
        spare = [name for name in spare if data.position(name) < data.position(frequency)][-wanted:]
    if not frequency or len(spare) < wanted:
        raise Refusal(
            "This needs a row for each interval: its limits, in two columns or written like "
            "21–50, and its frequency. For plain values, use Summary statistics."
        )
    return lower or spare.pop(0), upper or spare.pop(0), frequency


def read_intervals(data: Table, params: Params) -> Intervals:
    lower_name, upper_name, frequency = interval_columns(data, params)
    frequencies = with_role(data, frequency, Role.WEIGHT).weights
    if upper_name:
        lower, upper = data.column(lower_name), data.column(upper_name)
        lower, upper = np.fmax(lower, -np.inf), np.fmin(upper, np.inf)
    else:
        lower, upper = np.array([_limits(text) for text in data.cells(lower_name)]).T
    order = np.lexsort((upper, lower))
    found = Intervals(lower[order], upper[order], frequencies[order], data.row_ids[order])
    for i, position in enumerate(order.tolist()):
        if (
            found.lower[i] > found.upper[i]
            or not np.isfinite([found.lower[i], found.upper[i]]).any()
        ):
            raise Refusal(
                f"The limits of {data.row_name(position)}, in “{lower_name}”, make no interval. "
                "Correct them, or choose other columns."
            )
        if i and found.lower[i] < found.upper[i - 1]:
            raise Refusal(
                f"The intervals {found.label(i - 1)} and {found.label(i)} overlap. Correct them, "
                "or choose other columns."
            )
    if not frequencies.any():
        raise Refusal(f"Every frequency in “{frequency}” is 0, so there is no median.")
    return found


def _plain(text: str) -> str:
    return re.sub("[–—−－]", "-", text.strip().casefold())


def _closed(text: str) -> re.Match[str] | None:
    plain = _plain(text)
    return (_BRACKETED.fullmatch(plain) or _CLOSED.fullmatch(plain)) if len(plain) < 80 else None


def _limits(text: str | None) -> tuple[float, float]:
    plain = _plain(str(text))
    if match := _closed(plain):
        low, high = (float(limit.replace(",", "")) for limit in match.groups())
        return low, high
    if match := _OPEN.fullmatch(plain):
        limit = float(match[1].replace(",", ""))
        if _BELOW.search(plain):
            return -math.inf, limit
        if _ABOVE.search(plain):
            return limit, math.inf
    raise SettingError(
        "lower", f"“{text or ''}” is not an interval. Write it like 21–50, [20, 50), <20 or 80+."
    )
