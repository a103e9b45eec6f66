"""The working of a t-test, and the distribution that t is held against."""

import math
from collections.abc import Iterable, Iterator

from algorithms.core.contract.parameters import Share
from algorithms.core.data.arrays import Floats
from algorithms.core.show.formula import Formula, quantity, series, sqrt
from algorithms.core.show.notation import written
from algorithms.core.show.text import number
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.evaluate.t_test.algorithm import FORMS, Samples

DIVISORS = {
    "standard": "The standard test divides the squared deviations by k − 1.",
    "book": "The book divides the squared deviations by k, which makes t a little too large.",
    "pooled": "If both vary equally, their variances can be pooled.",
    "corrected": "Folds share most of their training tuples, so their errors vary less than "
    "independent ones would. Nadeau and Bengio add the ratio of test to training tuples to 1/k.",
}


def level(significance: float) -> str:
    return Share("", "").text(significance)


def conclusion(samples: Samples, form: str, significance: float) -> str:
    test, (first, second) = samples.tests[form], samples.names
    if test.difference == 0:
        return "The means are equal, so there is no difference to test."
    lower = f"{second if test.difference > 0 else first} is lower by {number(abs(test.difference))}"
    if math.isnan(test.t):
        return f"{lower} every time. With no spread to measure chance by, t is undefined."
    if test.p < significance:
        return f"{lower} on average, which is significant at {level(significance)}."
    return (
        f"{lower} on average, but that is not significant at {level(significance)}: it could be "
        "chance. This does not show that the two are equal."
    )


@stored("t-test-working")
class TTestWorking(Working):
    """`form` leads. The steps raise `data_view` and then `test_view`."""

    samples: Samples
    form: str
    significance: float
    data_view: str
    test_view: str

    def steps(self) -> Iterable[Step]:
        yield self._means()
        for form in sorted(self.samples.tests, key=lambda form: form != self.form):
            statistic = self._paired(form) if self.samples.paired else self._unpaired(form)
            yield Step(f"t: {FORMS[form]}", [*statistic, DIVISORS[form]], self.test_view)
            if form == self.form:
                yield self._decision()
        yield self._side_by_side()

    def _means(self) -> Step:
        samples = self.samples
        (one, other), first, second = samples.names, samples.first, samples.second
        if not samples.paired:
            blocks: list[Block] = [
                f"The null hypothesis is that {one} (1) and {other} (2) have the same mean.",
                Equation(written("x̄_1"), _mean(first, "x", "k_1"), first.mean()),
                Equation(written("x̄_2"), _mean(second, "x", "k_2"), second.mean()),
            ]
            return Step("The two means", blocks, self.data_view)
        d = samples.differences
        blocks = [
            f"Each d is {one} minus {other}. The null hypothesis is that the mean of d is 0.",
            Equation(written("d̄"), _mean(d, "d", "k"), samples.difference),
            Grid.of(("i", one, other, "d"), len(d), lambda i: (i + 1, first[i], second[i], d[i])),
        ]
        return Step("The differences", blocks, self.data_view)

    def _variance(self, values: Floats, form: str, symbol: str, which: str = "") -> Equation:
        mean = quantity(f"{symbol}\u0304{which}", values.mean())
        k = quantity(f"k{which}", len(values))
        squares = series(
            lambda i: (quantity(f"{symbol}_i", values[i]) - mean) ** 2, (values - mean.value) ** 2
        )
        # The terms are listed once; the other forms differ only in the divisor.
        if form != self.form:
            squares = Formula(squares.symbols, quantity("", squares.value).numbers, squares.value)
        formula = squares / (k if form == "book" else k - 1)
        return Equation(written(f"var{which}"), formula, self.samples.variance(values, form))

    def _paired(self, form: str) -> Iterator[Block]:
        samples = self.samples
        yield (variance := self._variance(samples.differences, form, "d"))
        var, k = quantity("var", variance.value), quantity("k", len(samples.first))
        spread = var / k
        if form == "corrected" and samples.overlap:
            ratio = quantity("n_test", 1) / quantity("n_train", 1 / samples.overlap)
            spread = (1 / k + ratio) * var
        t = quantity("d̄", samples.difference) / sqrt(spread)
        yield Equation(written("t"), t, samples.tests[form].t)

    def _unpaired(self, form: str) -> Iterator[Block]:
        samples, test = self.samples, self.samples.tests[form]
        yield (one := self._variance(samples.first, form, "x", "_1"))
        yield (other := self._variance(samples.second, form, "x", "_2"))
        v1, v2 = quantity("var_1", one.value), quantity("var_2", other.value)
        k1, k2 = quantity("k_1", len(samples.first)), quantity("k_2", len(samples.second))
        spread = v1 / k1 + v2 / k2
        if form == "pooled":
            pooled = ((k1 - 1) * v1 + (k2 - 1) * v2) / (k1 + k2 - 2)
            yield Equation(written("var"), pooled, samples.pooled_variance)
            spread = quantity("var", samples.pooled_variance) * (1 / k1 + 1 / k2)
        gap = quantity("x̄_1", samples.first.mean()) - quantity("x̄_2", samples.second.mean())
        yield Equation(written("t"), gap / sqrt(spread), test.t)
        if form == "standard" and test.error > 0:
            freedom = spread**2 / ((v1 / k1) ** 2 / (k1 - 1) + (v2 / k2) ** 2 / (k2 - 1))
            yield Equation(written("df"), freedom, test.freedom, "Welch's")
        elif form == "book":
            yield f"It takes the smaller sample's degrees of freedom, {number(test.freedom)}."

    def _decision(self) -> Step:
        test, significance = self.samples.tests[self.form], self.significance
        blocks: list[Block] = []
        if test.error > 0:
            critical, (low, high) = test.critical(significance), test.interval(significance)
            gap = quantity("difference", test.difference)
            reach = quantity("t_critical", critical) * quantity("standard error", test.error)
            blocks = [
                f"With {number(test.freedom)} degrees of freedom and {level(significance / 2)} in "
                f"each tail, the critical value is {number(critical)}. |t| = {number(abs(test.t))} "
                f"{'exceeds' if test.p < significance else 'does not exceed'} it; "
                f"p = {number(test.p)}.",
                Equation(written("low"), gap - reach, low, f"{level(1 - significance)} interval"),
                Equation(written("high"), gap + reach, high),
            ]
        verdict = Decision(conclusion(self.samples, self.form, significance))
        return Step("Is the difference significant?", [*blocks, verdict], self.test_view)

    def _side_by_side(self) -> Step:
        tests, at = self.samples.tests, level(self.significance)
        found = {form: test.p < self.significance for form, test in tests.items()}
        rows = [(FORMS[form], t.t, t.freedom, t.p, found[form]) for form, t in tests.items()]
        columns = ("Form", "t", "Degrees of freedom", "p", f"Significant at {at}")
        agreement = f"The forms agree at {at}."
        if len(set(found.values())) > 1:
            agreement = f"The forms disagree at {at}, so treat the difference as unsettled."
        grid = Grid(columns, rows, [list(tests).index(self.form)])
        return Step("The forms side by side", [grid, Decision(agreement)], self.test_view)


def _mean(values: Floats, symbol: str, count: str) -> Formula:
    total = series(lambda i: quantity(f"{symbol}_i", values[i]), values)
    return total / quantity(count, len(values))
