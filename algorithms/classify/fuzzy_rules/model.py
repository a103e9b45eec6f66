"""Fuzzy rules as a classifier."""

from collections.abc import Iterator

import numpy as np

from algorithms.classify.common.rules import RuleClassifier, Rules
from algorithms.classify.fuzzy_rules.prediction_working import Inference
from algorithms.classify.fuzzy_rules.terms import Terms
from algorithms.core.data.arrays import CACHED_CELLS, Floats, Ints, chunks
from algorithms.core.data.table import Table
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored


@stored("fuzzy-rules")
class FuzzyRules(RuleClassifier):
    """A rule's weight is its confidence."""

    terms: Terms
    rules: Rules

    @property
    def work_per_row(self) -> int:
        return 4 * self.rules.antecedents.size

    def strengths(self, data: Table) -> tuple[Floats, Ints]:
        """Rules × rows, and for each row how many conditions its rules were excused. Where no
        rule fires, those that fail the fewest conditions fire on their other conditions."""
        degrees = self.terms.memberships(data)
        failing, passing = degrees == 0, np.where(degrees > 0, degrees, 1.0)
        shape = len(self.rules), len(data)
        strengths, failed = np.ones(shape), np.zeros(shape, np.int32)
        for attribute, items in zip(self.terms.attributes, self.rules.antecedents.T, strict=True):
            failed += failing[items]
            if attribute.name in self.terms.sets:
                np.minimum(strengths, passing[items], out=strengths)
        conditions = len(self.terms.attributes)
        excused = failed.min(axis=0, initial=conditions)
        return np.where((failed == excused) & (excused < conditions), strengths, 0.0), excused

    def sums(self, strengths: Floats) -> Floats:
        """Rows × classes."""
        rules = self.rules
        own = rules.consequents[:, None] == np.arange(len(rules.classes))
        return strengths.T @ (own * rules.confidence[:, None])

    def probabilities(self, data: Table) -> Floats:
        sums = np.zeros((len(data), len(self.rules.classes)))
        for some in chunks(len(data), CACHED_CELLS // (1 + len(self.rules) + len(self.terms))):
            sums[some] = self.sums(self.strengths(data.take(some))[0])
        return self.rules.shares(sums)

    def inference(self, row: Table) -> Inference:
        strengths, excused = self.strengths(row)
        fired = strengths[:, 0], int(excused[0]), self.sums(strengths)[0]
        return Inference(self.terms, self.rules, row, *fired)

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        return self.inference(data.row(position)).steps()
