"""Membership functions, and the text in which a setting holds them."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.parameters import Numbers, Params
from algorithms.core.data.arrays import Floats
from algorithms.core.data.encoder import finite
from algorithms.core.data.rounding import varies
from algorithms.core.data.table import NUMERIC, Table
from algorithms.core.show.text import exact, listed
from algorithms.core.storage.stored import stored
from algorithms.validation.labels import pairs

NAMES = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
}
ONE_SET = re.compile(r"[\s,]*([^(),]+)\(([^()]*)\)")
SPECIMEN = "low(0, 50) medium(0, 50, 100) high(50, 100)"


@stored("fuzzy-sets")
class FuzzySets:
    """One attribute's sets. Set s rises from a to b and falls from c to d, where `corners[s]` is
    (a, b, c, d). A set that stays at 1 on one side has infinite corners there."""

    names: tuple[str, ...]
    corners: Floats

    @classmethod
    def even(cls, low: float, high: float, count: int) -> FuzzySets:
        # Twelve digits of the range keep 3.95 from being written as 3.9499999999999997.
        digits = 12 - int(np.floor(np.log10(high - low)))
        peaks = [round(peak, digits) for peak in np.linspace(low, high, count).tolist()]
        before, after = [-np.inf, *peaks[:-1]], [*peaks[1:], np.inf]
        corners = np.column_stack([before, peaks, peaks, after])
        corners[0, 1], corners[-1, 2] = -np.inf, np.inf
        return cls(NAMES[count], corners)

    @classmethod
    def read(cls, attribute: str, text: str) -> FuzzySets:
        def wrong(what: str) -> SettingError:
            return SettingError("sets", f"In the sets of {attribute}, {what}, as in {SPECIMEN}.")

        found = ONE_SET.findall(text)
        names, corners = tuple(name.strip() for name, _ in found), []
        if len(found) < 2 or ONE_SET.sub("", text).strip() or len(set(names)) < len(names):
            raise wrong("give two or more sets, each with its own name and its corners")
        for s, (name, (_, typed)) in enumerate(zip(names, found, strict=True)):
            try:
                points = list(Numbers("", "").parse(typed, None))
            except ValueError:
                raise wrong(f"the corners of {name} must be numbers") from None
            if len(points) == 2 and s in (0, len(found) - 1):
                points = [*points, np.inf, np.inf] if s else [-np.inf, -np.inf, *points]
            elif len(points) == 3:
                points.insert(1, points[1])
            if len(points) != 4 or points != sorted(points):
                raise wrong(f"{name} needs 3 or 4 corners in rising order (2 for an outer set)")
            corners.append(points)
        return cls(names, np.array(corners))

    def text(self) -> str:
        written = []
        for name, (a, b, c, d) in zip(self.names, self.corners.tolist(), strict=True):
            points = filter(np.isfinite, (a, b, d) if b == c else (a, b, c, d))
            written.append(f"{name}({', '.join(map(exact, points))})")
        return " ".join(written)

    def memberships(self, x: Floats) -> Floats:
        """Sets × values. A missing value is in no set."""
        a, b, c, d = self.corners.T[:, :, None]
        with np.errstate(all="ignore"):
            rising = np.where(x >= b, 1.0, np.where(x > a, (x - a) / (b - a), 0.0))
            falling = np.where(x <= c, 1.0, np.where(x < d, (d - x) / (d - c), 0.0))
        return np.minimum(rising, falling)

    def span(self, *values: float) -> tuple[float, float]:
        """A little more than holds the corners and these values."""
        points = np.append(self.corners, values)
        low, high = points[np.isfinite(points)].min(), points[np.isfinite(points)].max()
        margin = 0.08 * (high - low) or 1.0
        return float(low - margin), float(high + margin)

    def outline(self, s: int, span: tuple[float, float]) -> tuple[Floats, Floats]:
        corners = self.corners[s]
        return np.clip(corners, *span), np.where(np.isinf(corners), 1.0, [0.0, 1.0, 1.0, 0.0])

    def moved(self, s: int, corners: tuple[int, ...], to: float) -> FuzzySets:
        """With these corners of set s at `to`. They push along any corner that is in the way."""
        moved = self.corners.copy()
        moved[s, : corners[0]] = np.minimum(moved[s, : corners[0]], to)
        moved[s, corners[-1] :] = np.maximum(moved[s, corners[-1] :], to)
        moved[s, list(corners)] = to
        return FuzzySets(self.names, moved)

    def shifted(self, s: int, by: float) -> FuzzySets:
        shifted = self.corners.copy()
        # Fifteen digits keep 0.1 + 0.2 from being written as 0.30000000000000004.
        shifted[s] = [float(f"{corner + by:.15g}") for corner in shifted[s]]
        return FuzzySets(self.names, shifted)


def given_sets(data: Table, text: str | None) -> dict[str, FuzzySets]:
    if not text:
        return {}
    numeric = [attribute.name for attribute in data.features(NUMERIC)]
    found = pairs(text, numeric) if numeric else None
    if found is None:
        raise SettingError(
            "sets",
            f"sets must be like x={SPECIMEN}, where x is a numeric feature. This data has "
            f"{listed(numeric) or 'none'}.",
        )
    return {name: FuzzySets.read(name, typed) for name, typed in found.items()}


def as_setting(sets: Mapping[str, FuzzySets]) -> str:
    return "; ".join(f"{name}={each.text()}" for name, each in sets.items())


def fit_sets(data: Table, params: Params) -> dict[str, FuzzySets]:
    """The given sets, and even ones for every other number that varies."""
    given, sets = given_sets(data, params["sets"]), {}
    for name in (attribute.name for attribute in data.features(NUMERIC)):
        x = finite(data, name)[~data.missing(name) & (data.weights > 0)]
        if name in given:
            sets[name] = given[name]
        elif len(x) and varies(x.min(), x.max()):
            sets[name] = FuzzySets.even(x.min(), x.max(), params["set_count"])
    return sets
