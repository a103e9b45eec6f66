"""Numbers that stand for “not measured”, such as −999."""

import re
from collections.abc import Mapping

import numpy as np

from algorithms.core.contract.errors import Question
from algorithms.core.data.arrays import Floats
from algorithms.core.show.text import exact, listed, number
from orebench.files.options import Reading, quoted

_NINES = re.compile(r"-?9+(?:\.9+)?")
_OTHER_CODES = (-200, -888, -8888, -7777, -32768)
_SMALL_CODES = (-1, -0.99, -9)
_FEWEST_OTHERS, _MANY = 5, 20


def without_codes(columns: Mapping[str, Floats], reading: Reading) -> dict[str, Floats]:
    """The columns that change. Only the user knows whether such a number is a code."""
    options = reading.options
    if options.missing_codes is False or (options.missing and options.missing_codes is None):
        return {}
    found = {name: code for name, values in columns.items() if (code := _code_in(values))}
    for name, values in columns.items():
        least = float(np.fmin.reduce(values, initial=0))
        if name in found or least == 0:
            continue
        # A code that stands out in some columns is that code in the others too.
        if least in found.values() or (found and least in _SMALL_CODES and _only_negative(values)):
            found[name] = least
        elif least == -1 and _only_negative(values) and len(np.unique(values[:5000])) > _MANY:
            reading.warn(
                f"“{name}” is never negative, but for −1. If that means “unknown”, give -1 as a "
                "missing mark in the import options."
            )
    if not found:
        return {}
    codes = listed(map(number, sorted(set(found.values()))))
    if options.missing_codes is None:
        raise Question(
            "missing_codes",
            f"In {quoted(found)}, {codes} may stand for a missing value, lying so far from the "
            "other numbers. Say how to read it.",
            {"true": f"count {codes} as missing", "false": f"keep {codes} as a number"},
        )
    reading.note(f"In {quoted(found)}, {codes} counts as missing.")
    return {n: np.where(columns[n] == code, np.nan, columns[n]) for n, code in found.items()}


def _only_negative(values: Floats) -> bool:
    """Whether one number below 0 recurs, and there is no other."""
    negative = values[values < 0]
    return len(negative) > 2 and bool((negative == negative[0]).all())


def _code_in(values: Floats) -> float | None:
    if len(values) <= _FEWEST_OTHERS:
        return None
    for code in map(float, (np.fmin.reduce(values), np.fmax.reduce(values))):
        nines = abs(code) >= 9 and _NINES.fullmatch(exact(code))
        if (nines or code in _OTHER_CODES) and _stands_out(code, values):
            return code
    return None


def _stands_out(code: float, values: Floats) -> bool:
    others = values[np.isfinite(values) & (values != code)]
    if len(others) < _FEWEST_OTHERS:
        return False
    times = np.count_nonzero(values == code)
    gap, spread = np.abs(others - code).min(), np.ptp(others)
    if code > 0:
        beyond = code > others.max() and code >= 99 and spread > 0
        return bool(beyond and gap > spread * (3 if times > 1 else 10))
    unmistakable = code <= -99 and code != -200
    apart = code < others.min() and (others.min() >= 0 or gap > spread)
    return bool(apart and (times > 2 or unmistakable))
