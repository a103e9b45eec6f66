"""The vote of the certain and possible rules."""

from collections.abc import Iterator

import numpy as np

from algorithms.classify.common.rules import RuleClassifier, Rules
from algorithms.classify.common.voting import winning
from algorithms.classify.rough_sets.algorithm import Reducts
from algorithms.core.data.arrays import CELLS_AT_ONCE, Bools, Floats, Ints, chunks
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import quantity, total
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted
from algorithms.core.show.working import Block, Equation, Step
from algorithms.core.storage.stored import stored


@stored("rough-classifier")
class RoughClassifier(RuleClassifier):
    rules: Rules
    reducts: Reducts

    def names(self, attributes: tuple[int, ...] | Ints) -> str:
        return "{" + ", ".join(self.rules.items.attributes[a].name for a in attributes) + "}"

    def failures(self, data: Table) -> Ints:
        """Rules × rows: how many of its conditions the row fails."""
        rules, cells = self.rules, self.rules.items.cells(data)
        # The last item stands for MISSING, the padding of a rule, which no row fails.
        lacks = np.ones((len(rules.items) + 1, len(data)), np.int16)
        lacks[cells, np.arange(len(data))] = lacks[-1] = 0
        failures = np.zeros((len(rules), len(data)), np.int16)
        for items in rules.antecedents.T:
            failures += lacks[items]
        return failures

    def voters(self, failures: Ints) -> Bools:
        """The rules that match or, failing those, the nearest that match in part."""
        conditions = (self.rules.antecedents != MISSING).sum(axis=1, keepdims=True)
        hopeful = failures < np.maximum(conditions, 1)
        return hopeful & (failures == failures.min(axis=0, where=hopeful, initial=failures.max()))

    def votes(self, data: Table) -> Floats:
        rules = self.rules
        say = (rules.consequents[:, None] == np.arange(len(rules.classes))) * rules.correct[:, None]
        votes = np.zeros((len(data), len(rules.classes)))
        for some in chunks(len(data), CELLS_AT_ONCE // (len(rules) + len(rules.items))):
            votes[some] = self.voters(self.failures(data.take(some))).T @ say
        return votes

    def probabilities(self, data: Table) -> Floats:
        return self.rules.shares(self.votes(data))

    def matching(self, row: Table) -> Ints:
        return np.flatnonzero(self.voters(self.failures(row)))

    def deciding(self, row: Table, matching: Ints) -> Iterator[Step]:
        rules, opening = self.rules, "X satisfies these rules."
        if failed := self.failures(row)[matching[0], 0]:
            opening = f"No rule matches X. The nearest fail {counted(failed, 'condition')}."
        yield Step("Find the matching rules", [opening, rules.listing(matching, {})])
        blocks: list[Block] = ["Each rule votes with the training tuples that it is right about."]
        votes = self.votes(row)[0]
        for c in np.flatnonzero(votes):
            own = rules.correct[matching[rules.consequents[matching] == c]]
            summed = total([quantity("n_R", n) for n in own], "R")
            blocks.append(Equation(written("votes(@)", rules.classes[c]), summed, votes[c]))
        ending = winning("vote", votes, rules.classes, self.predict(row)[0])
        yield Step("Count the votes", [*blocks, ending])
