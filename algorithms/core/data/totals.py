"""Totals in a table of numbers, known by their arithmetic."""

import re

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Bools, Floats

# A name is never enough, since Total is also a brand. It only makes less arithmetic enough.
TOTAL = re.compile(
    r"(?:(?:grand|row|col|column|sub)\.?[ _-]?)?(?:totals?|totale|totaal|sums?|summe|gesamt|suma"
    r"|all|overall|marginal|合计|总计|總計|合計|总数|小计|합계|итого|всего|σ|∑)(?: \(?\w+\)?)?:?",
    re.IGNORECASE,
)


def adds_up(total: Floats, parts: Floats) -> Bools:
    """Whether each total is the sum of its column of `parts`, but for rounding."""
    sums = np.nansum(parts, axis=0)
    whole = (np.nan_to_num(parts) % 1 == 0).all(axis=0) & (np.abs(total) < 1000)
    return np.abs(total - sums) <= np.where(whole, 0, 0.005 * np.abs(total))


def without_totals(counts: Floats, rows: list[str], columns: list[str]) -> tuple[Bools, Bools]:
    """Which rows and columns of a contingency table are not its margins."""
    sides = ((counts, rows), (counts.T, columns))
    totals = [_total_rows(*side) for side in sides]
    kept = np.ones(len(rows), bool), np.ones(len(columns), bool)
    for keep, places, (table, names) in zip(kept, totals, sides, strict=True):
        for place in places:
            named = TOTAL.fullmatch(names[place]) or not names[place]
            # One margin of small numbers may add up by chance, as 1, 2 and 3 do; both hardly can.
            large = len(table) > 3 and np.nanmin(table[place]) >= 10
            keep[place] = not (named or large or all(totals))
    return kept


def _total_rows(counts: Floats, names: list[str]) -> list[int]:
    """Rows that are the sum of two or more others: those called so, or the last or the first."""
    named = [place for place, name in enumerate(names) if TOTAL.fullmatch(name)]
    for places in (named, [-1], [0]):
        if not places or len(counts) - len(places) < 2 or not counts.size:
            continue
        totals, parts = counts[places], np.nan_to_num(np.delete(counts, places, axis=0))
        if all(np.nansum(t) and adds_up(t, parts)[np.isfinite(t)].all() for t in totals):
            return places
        if places is named and (totals > parts.max(axis=0)).mean() > 0.5:
            raise Refusal(
                f"“{names[named[0]]}” looks like a total, but the counts do not add up to it. "
                "Correct them, or leave it out."
            )
    return []
