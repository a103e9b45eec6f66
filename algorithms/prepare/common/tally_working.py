"""The sum, mean and median of a tally, written out."""

from collections.abc import Callable

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.show.formula import TERMS_SHOWN, Formula, constant, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import Block, Equation
from algorithms.shared.columns import Tally
from algorithms.shared.quartiles import ordered


def summed(of: Tally, term: Callable[[Formula], Formula], terms: Floats) -> Formula:
    """Σ term(v_i) over the tuples. Values that repeat a lot are written with frequencies."""
    if (of.counts % 1).any() or of.n > max(TERMS_SHOWN, 3 * len(of.values)):
        return series(
            lambda i: quantity("f_i", of.counts[i]) * term(quantity("v_i", of.values[i])),
            terms * of.counts,
        )
    each = np.repeat(np.arange(len(terms)), of.counts.astype(int))
    return series(lambda i: term(quantity("v_i", of.values[each[i]])), terms[each])


def mean_equation(of: Tally, mean: float, remark: str = "") -> Equation:
    formula = summed(of, lambda v: v, of.values) / quantity("n", of.n)
    return Equation(written("mean"), formula, mean, remark)


def median_block(of: Tally, median: float, remark: str = "") -> Block:
    low, high = ordered(*of).middle()
    if low == high:
        where = f"{remark}: the" if remark else "The"
        return f"{where} middle of the {counted(of.n, 'sorted value')} is {number(median)}."
    return Equation(written("median"), (constant(low) + high) / 2, median, remark)
