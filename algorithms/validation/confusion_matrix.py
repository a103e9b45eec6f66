"""The confusion matrix and what follows from it (Han, Kamber and Pei, §8.5.1)."""

from functools import cached_property
from statistics import NormalDist

import numpy as np

from algorithms.core.data.arrays import Floats, Ints, quotient
from algorithms.core.storage.stored import stored
from algorithms.shared.wilson_interval import score_limit
from algorithms.validation.labels import by_value

_POSITIVE_WORDS = {by_value(w) for w in ("yes", "y", "true", "1", "p", "pos", "positive", "+")}


def confusion_counts(actual: Ints, predicted: Ints, weights: Floats, classes: int) -> Floats:
    """Rows are actual classes and columns predicted ones."""
    cells = actual.astype(np.int64) * classes + predicted
    return np.bincount(cells, weights, classes**2).astype(float).reshape(classes, classes)


def accuracy_of(counts: Floats) -> float:
    return float(counts.trace() / counts.sum())


def default_positive(classes: tuple[str, ...], sizes: Floats) -> int | None:
    """Of two classes, the one named like "yes", else the rarer. More have no positive class."""
    present = list(range(2)) if len(classes) == 2 else np.flatnonzero(sizes).tolist()
    if len(present) != 2:
        return None
    named = [c for c in present if by_value(classes[c]) in _POSITIVE_WORDS]
    return named[0] if len(named) == 1 else min(present[::-1], key=lambda c: sizes[c])


def average(values: Floats, weights: Floats) -> float:
    """Over the classes for which the measure is defined."""
    counted = ~np.isnan(values) & (weights > 0)
    return float(np.average(values[counted], weights=weights[counted])) if counted.any() else np.nan


@stored("confusion")
class Confusion:
    """Each measure has one value per class: that class is positive and the rest are negative."""

    classes: tuple[str, ...]
    counts: Floats

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    @property
    def accuracy(self) -> float:
        return accuracy_of(self.counts)

    @property
    def error_rate(self) -> float:
        return float(self.fn.sum() / self.total)

    @property
    def sizes(self) -> Floats:
        return self.counts.sum(axis=1)

    @property
    def tp(self) -> Floats:
        return self.counts.diagonal()

    @cached_property
    def fn(self) -> Floats:
        return (self.counts - np.diag(self.tp)).sum(axis=1)

    @cached_property
    def fp(self) -> Floats:
        return (self.counts - np.diag(self.tp)).sum(axis=0)

    @cached_property
    def tn(self) -> Floats:
        return np.maximum(self.total - self.sizes - self.fp, 0)

    @property
    def occurring(self) -> Floats:
        """1 for a class that some tuple has or is given, else 0."""
        return (self.sizes + self.fp > 0).astype(float)

    def f_measure(self, beta: float) -> Floats:
        """In counts, which is also defined when precision is not."""
        found = (1 + beta**2) * self.tp
        return quotient(found, found + beta**2 * self.fn + self.fp)

    def measures(self, beta: float) -> dict[str, Floats]:
        recall = quotient(self.tp, self.sizes)
        return {
            "sensitivity": recall,
            "specificity": quotient(self.tn, self.tn + self.fp),
            "precision": quotient(self.tp, self.tp + self.fp),
            "recall": recall,
            "f1": self.f_measure(1),
            "f_beta": self.f_measure(beta),
        }

    def interval(self, level: float) -> tuple[float, float]:
        z = deviate(level)
        low, high = (float(score_limit(self.accuracy, self.total, side)) for side in (-z, z))
        return max(low, 0.0), min(high, 1.0)


def deviate(level: float) -> float:
    """The z of a two-sided interval."""
    return NormalDist().inv_cdf((1 + level) / 2)
