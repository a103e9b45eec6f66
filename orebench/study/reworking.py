"""A working's equations done again as a hand would do them: rounding on the way, or with
logarithms to another base."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import Literal

import numpy as np

from algorithms.core.show.formula import Formula
from algorithms.core.show.notation import plain
from algorithms.core.show.working import Equation

# How many earlier equations a number is traced back through.
REACH = 12
# Rounding that moves a result by more than this share has spoilt it, and excuses nothing.
ROUNDING_DRIFT = 0.05
_LOGARITHMS = (np.log2, np.log, np.log10, math.log2, math.log, math.log10)
_BASES = {
    "natural logarithms (nats)": np.log,
    "logarithms to base 10": np.log10,
    "logarithms to base 2 (bits)": np.log2,
}


@dataclass(frozen=True)
class Way:
    """`rounds` says what is rounded: the numbers as the working shows them, the result of each
    earlier line, also each term of a sum or product, or the outcome of every operation."""

    rounds: Literal["shown", "lines", "terms", "everything"] = "lines"
    rounded: Callable[[float], float] = float
    logarithm: Callable[..., float] | None = None

    def rounds_parts_of(self, formula: Formula) -> bool:
        if self.rounds == "everything" or formula.compute is float:  # see Formula.as_quantity
            return True
        return self.rounds == "terms" and plain(formula.symbols.notation).startswith(("∑", "∏"))


class Chain:
    """Equations in order. A number in one is traced to the earlier equation that gave it."""

    def __init__(self, equations: Sequence[Equation]) -> None:
        self.equations = equations
        self._giving: defaultdict[str, list[int]] = defaultdict(list)
        for index, equation in enumerate(equations):
            self._giving[_key(equation.value)].append(index)

    def giving(self, value: float) -> list[int]:
        return self._giving.get(_key(value), [])

    def by_rounding(self, index: int) -> Iterator[tuple[str, float]]:
        """What the equation comes to when intermediate results are rounded, the finest first."""
        exact = self.equations[index].value
        precisions = [(f"{n} decimals", partial(_to_decimals, n)) for n in (4, 3, 2)]
        precisions += [(f"{n} significant digits", partial(_to_digits, n)) for n in (3, 2)]
        for words, rounded in precisions:
            for rounds in ("shown", "lines", "terms", "everything"):
                value = self.reworked(index, Way(rounds, rounded))
                if abs(value - exact) <= ROUNDING_DRIFT * abs(exact):
                    yield f"intermediate results rounded to {words}", value

    def by_base(self, index: int) -> Iterator[tuple[str, float]]:
        """What it comes to with other logarithms; nothing if it does not depend on them."""
        for words, logarithm in _BASES.items():
            value = self.reworked(index, Way(logarithm=logarithm))
            if not math.isclose(value, self.equations[index].value, rel_tol=1e-6, abs_tol=1e-9):
                yield words, value

    def reworked(self, index: int, way: Way) -> float:
        lines: dict[int, float] = {}

        def line(index: int, reach: int) -> float:
            if index not in lines:
                lines[index] = worked(self.equations[index].formula, index, reach)
            return lines[index]

        def worked(formula: Formula, index: int, reach: int) -> float:
            if formula.compute is None:
                source = self._source(formula, index) if reach and way.rounds != "shown" else None
                return way.rounded(formula.value if source is None else line(source, reach - 1))
            parts = [worked(part, index, reach) for part in formula.parts]
            if way.rounds_parts_of(formula):
                parts = list(map(way.rounded, parts))
            if way.logarithm and formula.compute in _LOGARITHMS:
                return float(way.logarithm(*parts))
            return float(formula.compute(*parts))

        try:
            with np.errstate(all="ignore"):
                return line(index, REACH)
        except (ArithmeticError, ValueError):
            return math.nan

    def _source(self, leaf: Formula, before: int) -> int | None:
        """A short number may recur by chance, so there the symbol has to be the same too."""
        found = self.giving(leaf.value)
        found = found[: bisect_left(found, before)]
        if round(leaf.value, 2) == leaf.value:
            symbol = plain(leaf.symbols.notation)
            found = [i for i in found[-REACH:] if plain(self.equations[i].left) == symbol]
        return found[-1] if found else None


def _key(value: float) -> str:
    return f"{value + 0.0:.10g}"


def _to_decimals(places: int, value: float) -> float:
    if not abs(value) < 1e15:
        return value
    return float(Decimal(_key(value)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP))


def _to_digits(digits: int, value: float) -> float:
    """Nobody rounds 284.44 to 280, so a number past 1 keeps as many decimals."""
    if not abs(value) < 1:
        return _to_decimals(digits, value)
    return float(Context(digits, ROUND_HALF_UP).create_decimal(_key(value)))
