"""The working of the summary: each formula with the attribute's numbers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.formula import Formula, quantity, series, sqrt
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, number, percent
from algorithms.core.show.working import (
    Block,
    Decision,
    Equation,
    Grid,
    Step,
    Subject,
    Which,
    Working,
)
from algorithms.core.storage.stored import stored
from algorithms.describe.common.attributes import left_out_step
from algorithms.describe.common.boxes import Boxplots
from algorithms.describe.summary.algorithm import Statistics, most_frequent, value_counts
from algorithms.shared.columns import ATTRIBUTE
from algorithms.shared.pearson import shortcut_check
from algorithms.shared.quartiles import Ordered, ordered
from algorithms.shared.quartiles_working import some_numbers, which_values

VALUE = "value"
ATTRIBUTES_NARRATED = 6
VALUES_NARRATED = 1_000_000
_MODALITY = {1: "unimodal", 2: "bimodal", 3: "trimodal"}
_SKEW = {
    "positive": "The mean is above the median, which suggests positive skew: a longer right tail.",
    "negative": "The mean is below the median, which suggests negative skew: a longer left tail.",
    "none": "The mean equals the median, as in symmetric data.",
}


@stored("summary-working")
class SummaryWorking(Working):
    """`statistics[i]` describes `plots.names[i]`. The values of the `nominal` attributes are
    numbered end to end."""

    plots: Boxplots
    statistics: tuple[Statistics, ...]
    nominal: tuple[str, ...]

    @property
    def data(self) -> Table:
        return self.plots.data

    def steps(self) -> Iterator[Step]:
        most = min(ATTRIBUTES_NARRATED, max(1, VALUES_NARRATED // len(self.data)))
        for attribute in range(len(self.statistics))[:most]:
            yield from self._numeric_steps(attribute)
        yield from map(self._nominal_step, self.nominal[:most])
        if rest := len(self.statistics[most:]) + len(self.nominal[most:]):
            hint = "Click one in a table to see it."
            yield left_out_step("The other attributes", counted(rest, "attribute"), hint)

    def explain(self, subject: Subject) -> list[Step]:
        if subject.kind == ATTRIBUTE:
            return self._numeric_steps(subject.key)
        if subject.kind == VALUE:
            return [self._nominal_step(self._value(subject.key)[0])]
        return []

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != VALUE:
            return None
        name, code = self._value(subject.key)
        return self.data.row_ids[self.data.column(name) == code]

    def _value(self, key: int) -> tuple[str, int]:
        for name in self.nominal:
            if key < (count := len(self.data.attribute(name).values)):
                break
            key -= count
        return name, key

    def _numeric_steps(self, attribute: int) -> list[Step]:
        name, statistics = self.plots.names[attribute], self.statistics[attribute]
        median, *quartiles = self.plots.box_steps(attribute)
        if not statistics.box.n:
            return [median]
        sample = ordered(self.data.column(name), self.data.weights)
        # These steps leave the view alone, so that a click in a table does not turn away from it.
        return [
            Step(f"{name}: the mean", _mean(sample, statistics)),
            Step(median.title, median.blocks),
            Step(f"{name}: mode, midrange and range", _modes(sample, statistics)),
            Step(f"{name}: skew", _skew(statistics)),
            Step(f"{name}: variance and standard deviation", _variance(sample, statistics)),
            *quartiles,
        ]

    def _nominal_step(self, name: str) -> Step:
        labels, counts = self.data.attribute(name).values, value_counts(self.data, name)
        n, modes = counts.sum(), np.flatnonzero(most_frequent(counts))
        if not n:
            return Step(f"{name}: counts", ["Every value is missing."])
        order = np.argsort(-counts, kind="stable")

        def entry(i: int) -> tuple[object, ...]:
            count = counts[order[i]]
            return labels[order[i]], count, f"{number(count)}/{number(n)} = {percent(count / n)}"

        grid = Grid.of(("Value", "Count", "Share"), len(labels), entry, range(len(modes))[:30])
        grid = grid.asking(1).withholding(2)
        said = _mode_verdict(listed(labels[i] for i in modes), len(modes), counts.max())
        return Step(f"{name}: counts", [grid, said])


def _sum(sample: Ordered, term: Callable[[Formula], Formula], values: Floats) -> Formula:
    """Σ term(x_i), each times its weight if the rows have weights."""
    weighted = (sample.counts != 1).any()

    def one(i: int) -> Formula:
        inner = term(quantity("x_i", sample.values[i]))
        return quantity("w_i", sample.counts[i]) * inner if weighted else inner

    return series(one, values * sample.counts)


def _mean(sample: Ordered, statistics: Statistics) -> list[Block]:
    total, n = _sum(sample, lambda x: x, sample.values), quantity("n", sample.n)
    added = Equation(written("sum"), total, statistics.mean * sample.n)
    mean = Equation(written("x̄"), quantity("sum", total.value) / n, statistics.mean)
    if (sample.counts == 1).all():
        return [added, mean]
    weights = series(lambda i: quantity("w_i", sample.counts[i]), sample.counts)
    size = Equation(written("n"), weights, sample.n, "a row of weight w counts as w tuples")
    return [size, added, replace(mean, remark="the weighted mean")]


def _mode_verdict(modes: str, count: int, frequency: float, *asks: Which) -> Decision:
    if not count:
        return Decision("Every value occurs once, so there is no mode.", asks)
    times = counted(frequency, "time")
    said = (
        f"The mode is {modes} ({times})" if count == 1 else f"The modes are {modes} ({times} each)"
    )
    return Decision(f"{said}: the data is {_MODALITY.get(count, 'multimodal')}.", asks)


def _modes(sample: Ordered, statistics: Statistics) -> list[Block]:
    low, high = quantity("min", statistics.box.minimum), quantity("max", statistics.box.maximum)
    modes = statistics.modes
    asks = which_values("Which values are modes?", sample, modes)
    return [
        _mode_verdict(some_numbers(modes), len(modes), statistics.mode_count, *asks),
        Equation(written("midrange"), (low + high) / 2, statistics.midrange),
        Equation(written("range"), high - low, statistics.range),
    ]


def _skew(statistics: Statistics) -> list[Block]:
    mean, median = quantity("x̄", statistics.mean), quantity("median", statistics.box.median)
    caveat = "The relation mean − mode ≈ 3 × (mean − median) holds only for mildly skewed data "
    caveat += "with one mode" + ("." if len(statistics.modes) == 1 else ", which this is not.")
    skew = str(statistics.skew)
    return [
        Equation(written("estimated mode"), mean - 3 * (mean - median), statistics.estimated_mode),
        caveat,
        Decision(
            _SKEW[skew], [Which("Which skew do the mean and median suggest?", list(_SKEW), [skew])]
        ),
    ]


def _variance(sample: Ordered, statistics: Statistics) -> list[Block]:
    mean, n = quantity("x̄", statistics.mean), quantity("n", sample.n)
    deviations = _sum(sample, lambda x: (x - mean) ** 2, (sample.values - statistics.mean) ** 2)
    squares = quantity("SS", statistics.squares)
    blocks: list[Block] = [Equation(written("SS"), deviations, statistics.squares)]
    by_n, by_one_less = statistics.variance, statistics.sample_variance
    for symbol, divisor, variance, remark, words, other in (
        ("σ", n, by_n, "of a population, as in the book", "the divisor n − 1", by_one_less),
        ("s", n - 1, by_one_less, "the unbiased estimate from a sample", "the divisor n", by_n),
    ):
        if math.isnan(variance):
            blocks.append("The sample variance, with divisor n − 1, needs n above 1.")
            break
        root = sqrt(quantity(f"{symbol}^2", variance))
        left, other_root = written(f"{symbol}^2"), math.sqrt(other)
        blocks += (
            Equation(left, squares / divisor, variance, remark, otherwise={words: other}),
            Equation(written(symbol), root, math.sqrt(variance), otherwise={words: other_root}),
        )
    shortcut = _sum(sample, lambda x: x**2, sample.values**2) / n - mean**2
    return [*blocks, *shortcut_check(written("σ^2"), shortcut, by_n)]
