"""How predictions are tallied, for a class and for a number."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.data.arrays import Array, Floats
from algorithms.core.data.table import Table, Target
from algorithms.validation.confusion_matrix import confusion_counts


@dataclass(frozen=True)
class ClassScorer:
    """Its tally is the confusion matrix."""

    classes: int

    def per_row(self, actual: Array, predicted: Array) -> Array:
        return actual == predicted

    def tally(self, actual: Array, predicted: Array, weights: Floats) -> Floats:
        return confusion_counts(actual, predicted, weights, self.classes)


@dataclass(frozen=True)
class NumberScorer:
    """Its tally is the sums of 1, |e|, e², y and y². Each y is taken from `centre`, so that the
    sum of squares about the mean keeps its digits."""

    centre: float

    def per_row(self, actual: Array, predicted: Array) -> Array:
        return (actual - predicted) ** 2

    def tally(self, actual: Array, predicted: Array, weights: Floats) -> Floats:
        e, y = actual - predicted, actual - self.centre
        return np.array([weights.sum(), *(weights @ term for term in (abs(e), e**2, y, y**2))])


# The tallies of several folds add up to that of them all.
Scorer = ClassScorer | NumberScorer


def scorer_for(data: Table) -> Scorer:
    if data.target_kind is Target.NUMBER:
        return NumberScorer(float(np.median(data.outcomes[data.answered])))
    return ClassScorer(len(data.classes))
