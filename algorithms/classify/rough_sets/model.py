"""Certain and possible rules from the blocks of a reduct, and their vote."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, reduce
from operator import and_

import numpy as np

from algorithms.classify.common.items import Tuples
from algorithms.classify.common.rules import Rules, padded
from algorithms.classify.common.voting import winning
from algorithms.classify.rough_sets.algorithm import DecisionTable, Reducts
from algorithms.core.contract.context import Context
from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Bools, Floats, Ints, chunks
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import quantity, total
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted
from algorithms.core.show.working import Block, Decision, Equation, Step
from algorithms.core.storage.stored import stored
from algorithms.shared.entropy import expected_info

CELLS_AT_ONCE = 1_000_000


def induce(tuples: Tuples, table: DecisionTable, reducts: Reducts, ctx: Context) -> Rules:
    """Each block of the shortest reduct is a rule, less the conditions that it can do without."""
    reduct = list(reducts.found[0])
    blocks = table.partition(reduct)
    counts = table.block_counts(blocks)
    cells = table.cells[reduct][:, np.unique(blocks, return_index=True)[1]]
    pure = np.count_nonzero(counts, axis=1) == 1

    # A set of blocks is a whole number with one bit for each.
    def as_set(members: Bools) -> int:
        return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

    @cache
    def having(item: int) -> int:
        return as_set(cells[reduct.index(tuples.items.attribute_of[item])] == item)

    def matched(items: list[int]) -> int:
        return reduce(and_, map(having, items), (1 << len(counts)) - 1)

    lower = [as_set(pure & (column > 0)) for column in counts.T]
    entropies = [expected_info(table.block_counts(table.partition([a]))) for a in reduct]
    weakest_first = np.argsort(-np.round(entropies, 12), kind="stable")
    antecedents, consequents, matches, covered = [], [], [], 0
    for done, block in enumerate(np.lexsort((-counts.sum(axis=1), ~pure)).tolist()):
        if covered >> block & 1:
            continue
        ctx.progress(done / len(counts), "making rules")
        classes, items = np.flatnonzero(counts[block]), cells[weakest_first, block].tolist()
        outside = ~(lower[classes[0]] if pure[block] else 1 << block)
        for item in tuple(items):
            others = [each for each in items if each != item]
            if not matched(others) & outside:
                items = others
        found = matched(items)
        covered |= found
        octets = np.frombuffer(found.to_bytes(len(counts) // 8 + 1, "little"), np.uint8)
        members = np.flatnonzero(np.unpackbits(octets, bitorder="little").view(bool))
        for c in classes:
            antecedents.append(sorted(items))
            consequents.append(c)
            matches.append(counts[members].sum(axis=0))
    made = padded(antecedents), np.array(consequents), np.array(matches)
    return Rules(tuples.items, tuples.classes, tuples.class_counts(), *made)


@stored("rough-classifier")
class RoughClassifier(Classifier):
    rules: Rules
    reducts: Reducts

    @property
    def work_per_row(self) -> int:
        return self.rules.work_per_row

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

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        rules, row = self.rules, data.row(position)
        yield from rules.intervals_of(row)
        failures = self.failures(row)
        matching = np.flatnonzero(self.voters(failures))
        if not len(matching):
            yield Step("Find the matching rules", [Decision(rules.unmatched())])
            return
        opening = "X satisfies these rules."
        if failed := failures[matching[0], 0]:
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
