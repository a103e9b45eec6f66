"""A line of the working adds up to its last digit, and rivals are not written alike."""

from fractions import Fraction

import numpy as np
import pytest

from algorithms.core.show.formula import quantity, series
from algorithms.core.show.notation import plain, written
from algorithms.core.show.working import Equation, Grid


def line(formula, more=0):
    return [plain(side) for side in Equation(written("x"), formula, formula.value).sides(more)[-2:]]


def test_a_small_difference_has_the_digits_that_make_it():
    difference = quantity("a", 0.72193) - quantity("b", 0.714529)
    assert line(difference) == ["0.72193 − 0.71453", "0.00740"]
    assert line(quantity("a", 2 / 3) * quantity("b", 0.5)) == ["0.6667 × 0.5", "0.333"]
    assert line(quantity("a", 1 / 3) + quantity("b", 1), more=3) == ["0.333333 + 1", "1.333333"]


@pytest.mark.parametrize("seed", range(40))
def test_a_calculator_gets_the_last_side(seed):
    a, b, c = np.random.default_rng(seed).uniform(0.01, 30, 3)
    numbers, result = line(quantity("a", a) * quantity("b", b) + quantity("c", c))
    a, b, c = map(Fraction, numbers.split()[::2])
    assert abs(a * b + c - Fraction(result)) <= Fraction(1, 2000)


def test_a_long_sum_shows_its_largest_terms():
    values = np.zeros(344)
    values[[20, 90, 150, 200, 300]] = 4, -9, 1, 7, 2
    numbers, total = line(series(lambda i: quantity("v_i", values[i]), values))
    assert (numbers, total) == ("4 + (−9) + 1 + 7 + 2 + ⋯", "5")


def test_rivals_differ_and_equals_do_not():
    rows = [("a", 0.999971, 1 / 3), ("b", 0.999623, 1 - 2 / 3), ("c", 0.5, 0.5)]
    assert Grid(("", "cos", "share"), rows).texts() == [
        ["a", "1.0000", "0.333"],
        ["b", "0.9996", "0.333"],
        ["c", "0.5", "0.5"],
    ]
