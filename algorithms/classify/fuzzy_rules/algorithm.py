"""Learning fuzzy rules from tuples (Wang and Mendel, 1992), and firing them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from algorithms.classify.common.gap_items import blocks_of
from algorithms.classify.common.rules import Rules
from algorithms.classify.fuzzy_rules.inference import Inference
from algorithms.classify.fuzzy_rules.terms import Terms
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.limits import check_limit, share_within
from algorithms.core.contract.model import Model
from algorithms.core.data.arrays import Floats, Ints, chunks
from algorithms.core.data.grouping import first_rows
from algorithms.core.data.table import Table
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored

FEW_ROWS = 200
CELLS_AT_ONCE = 200_000
MAX_RULES = 50_000
MAX_TERMS_BY_ROWS = 50_000_000


def firings(degrees: Floats, antecedents: Ints) -> Iterator[tuple[Ints, Floats]]:
    """For each rule, the rows in which it has any strength, and that strength: AND is min."""
    # path[i] is the rows that pass the first i conditions, kept for the next rule that shares them.
    path, held = [np.arange(degrees.shape[1])], degrees > 0
    for r, antecedent in enumerate(antecedents):
        shared = int((antecedent != antecedents[r - 1]).argmax()) if r else 0
        del path[shared + 1 :]
        while len(path) <= len(antecedent) and len(path[-1]) >= FEW_ROWS:
            path.append(path[-1][held[antecedent[len(path) - 1]].take(path[-1])])
        strengths = degrees[antecedent[:, None], path[-1]].min(axis=0, initial=1.0)
        yield path[-1][strengths > 0], strengths[strengths > 0]


def learn(data: Table, terms: Terms, ctx: Context) -> FuzzyRules:
    """A rule's `counts` are its total strength in the tuples of each class."""
    if len(terms) * len(data) > MAX_TERMS_BY_ROWS:
        raise Refusal(
            f"{len(terms):,} sets and labels are too many for {len(data):,} rows. Leave out the "
            "attributes with most values, or use a sample.",
            remedy="sample",
            size=share_within(MAX_TERMS_BY_ROWS, len(terms) * len(data)),
        )
    degrees, y, classes = terms.memberships(data, ctx), data.y, len(data.classes)
    strongest = terms.strongest(degrees)
    antecedents = strongest[first_rows(blocks_of(strongest.T, ctx))]
    why = "Every rule is tried on every tuple"
    check_limit(len(antecedents), "rules", MAX_RULES, why, "fewer attributes")
    totals = np.zeros((len(antecedents), classes))
    for r, (rows, strengths) in enumerate(firings(degrees, antecedents)):
        ctx.progress(r / len(antecedents), "weighing the rules")
        totals[r] = np.bincount(y[rows], strengths * data.weights[rows], classes)
    rounded = np.round(totals, 9)
    kept = np.argsort(-rounded.sum(axis=1), kind="stable")[: rounded.any(axis=1).sum()]
    sizes = np.bincount(y, data.weights, classes).astype(float)
    made = antecedents[kept], rounded[kept].argmax(axis=1), totals[kept]
    return FuzzyRules(terms, Rules(terms, data.classes, sizes, *made))


@stored("fuzzy-rules")
class FuzzyRules(Model):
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
        for some in chunks(len(data), CELLS_AT_ONCE // (1 + len(self.rules) + len(self.terms))):
            sums[some] = self.sums(self.strengths(data.take(some))[0])
        return self.rules.shares(sums)

    def inference(self, row: Table) -> Inference:
        strengths, excused = self.strengths(row)
        fired = strengths[:, 0], int(excused[0]), self.sums(strengths)[0]
        return Inference(self.terms, self.rules, row, *fired)

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        return self.inference(data.row(position)).steps()
