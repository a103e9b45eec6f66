"""The working of learning fuzzy rules."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.classify.common.rules import RULE, TABLE, RuleWorking
from algorithms.classify.fuzzy_rules.algorithm import firings
from algorithms.classify.fuzzy_rules.figures import MEMBERSHIPS, STRENGTHS
from algorithms.classify.fuzzy_rules.model import FuzzyRules
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import Table
from algorithms.core.show.formula import quantity, total
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted
from algorithms.core.show.working import Block, Decision, Equation, Grid, Hinted, Step, Subject
from algorithms.core.storage.stored import stored

RULES_WORKED, ROWS_SHOWN, CONDITIONS_WRITTEN = 3, 5, 8


@stored("fuzzy-working")
class FuzzyWorking(RuleWorking):
    """`typical` is the tuple that is classified for show, unless the user gave one."""

    model: FuzzyRules
    data: Table
    typical: Table | None

    def rule_rows(self, r: int) -> Ints:
        degrees = self.model.terms.memberships(self.data)
        return next(firings(degrees, self.rules.antecedents[[r]]))[0]

    def steps(self) -> Iterator[Step]:
        terms, data = self.model.terms, self.data
        if terms.sets:
            rows = [(name, sets.text()) for name, sets in terms.sets.items()]
            opening = (
                "A set is given by its corners: membership rises from a to b, and falls from c to "
                "d. A triangle has b = c, and an outer set stays at 1 on its far side."
            )
            grid = Grid.first(("Attribute", "Sets"), rows)
            yield Step("Give each number its fuzzy sets", [opening, grid], MEMBERSHIPS)
        some = data.take(np.linspace(0, len(data) - 1, min(len(data), ROWS_SHOWN)).astype(int))
        strongest = terms.strongest(terms.memberships(some))
        lines = [(some.row_name(i), self._in_brief(items)) for i, items in enumerate(strongest)]
        blocks: list[Block] = [
            Grid(("Tuple", "Its strongest sets"), lines, left_out=len(data) - len(some)),
            Decision(f"Each different combination is a rule: {counted(len(self.rules), 'rule')}."),
        ]
        yield Step("Turn each tuple into a rule", blocks, TABLE)
        for r in range(min(len(self.rules), RULES_WORKED)):
            for step in self.rule_steps(r):
                yield replace(step, view=TABLE, highlight=[Subject(RULE, r)])
        if self.typical is not None:
            first, *rest = self.model.explain(self.typical, 0)
            example = Hinted(
                "As an example, X has the median or mode of each attribute.",
                "For another tuple, click a prediction or use Predict.",
            )
            view = MEMBERSHIPS if terms.sets else ""
            yield replace(first, blocks=[example, *first.blocks], view=view)
            yield from (replace(step, view=STRENGTHS) for step in rest)

    def _in_brief(self, items: Ints) -> str:
        """A rule has a condition for every attribute, and the table has them all."""
        text, rest = self.model.terms.text(items[:CONDITIONS_WRITTEN]), items[CONDITIONS_WRITTEN:]
        return f"{text} AND {counted(len(rest), 'more condition')}" if len(rest) else text

    def rule_steps(self, r: int) -> Iterator[Step]:
        rules, fired = self.rules, len(self.rule_rows(r))
        present = np.flatnonzero(rules.counts[r])
        totals = [(rules.classes[c], rules.counts[r, c]) for c in present]
        whole = total([quantity("S_c", strength) for _, strength in totals], "c")
        share = quantity("S_@", rules.correct[r], rules.consequent(r)) / whole
        blocks: list[Block] = [
            f"{self._in_brief(rules.antecedents[r])}. It fires in "
            f"{counted(fired, 'training row')}, and S sums its strengths in those of each class.",
            Grid.first(("Class", "Total strength S"), totals),
            Equation(written("w"), share, rules.confidence[r]),
            Decision(f"The greatest total is that of “{rules.consequent(r)}”, the rule's class."),
        ]
        yield Step(f"Weigh rule R{r + 1}", blocks)
