"""The working of rough sets: blocks, approximations, dependency, core, reducts and rules."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, compress

import numpy as np

from algorithms.classify.common.relevance import leading
from algorithms.classify.common.rules import TABLE, RuleWorking, rule_blocks
from algorithms.classify.rough_sets.figures import BLOCK, MOST_NAMED, VIEW, Blocks
from algorithms.classify.rough_sets.model import RoughClassifier
from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import (
    Block,
    Decision,
    Equation,
    Finding,
    Grid,
    Step,
    Subject,
    Which,
)
from algorithms.core.storage.stored import stored

CLASSES_WORKED = 12


@stored("rough-working")
class RoughWorking(RuleWorking):
    model: RoughClassifier
    data: Table
    blocks: Blocks

    def steps(self) -> Iterator[Step]:
        blocks, rules = self.blocks, self.rules
        yield from rules.items.steps()
        grid = Grid.of(
            ("Block", "Values", "Classes"),
            len(blocks.counts),
            lambda b: (blocks.members(b, 4), blocks.description(b), blocks.spread(b)),
        )
        opening = (
            "Tuples that agree on every attribute cannot be told apart, and form a block. That "
            f"makes {counted(len(blocks.counts), 'block')}."
        )
        yield Step("Form the blocks", [opening, grid], VIEW)
        present = np.flatnonzero(rules.class_counts).tolist()
        for c in present[:CLASSES_WORKED]:
            title = f"Approximate {rules.classes[c]}"
            yield Step(title, self._approximation(c), VIEW, partial(blocks.draw, (c,)))
        positive = quantity("|POS|", blocks.size(blocks.pure)) / quantity("|U|", rules.total)
        said: list[Block] = [
            f"The positive region joins the lower approximations: {blocks.members(blocks.pure)}.",
            Equation(written("γ"), positive, blocks.dependency),
        ]
        if len(present) > CLASSES_WORKED:
            said.append(f"Only {CLASSES_WORKED} classes were worked here. The table has them all.")
        yield Step("Measure the dependency", said, VIEW)
        yield Step("Find the core", self._core(), "dependency")
        yield Step("Find the reducts", self._reducts(), "reducts")
        how = (
            f"Each block of {self.model.names(self.model.reducts.found[0])} gives a rule, less the "
            "conditions that it can do without. A rule from a lower approximation is certain; one "
            "from the boundary is only possible."
        )
        listing = rules.listing(np.arange(len(rules)), {"Confidence": rules.confidence})
        yield Step("Write the rules", [how, listing], TABLE)

    def _approximation(self, c: int) -> list[Block]:
        blocks, name = self.blocks, self.rules.classes[c]
        lower, upper = blocks.lower(c), blocks.upper(c)
        ratio = quantity("n_lower", blocks.size(lower)) / quantity("n_upper", blocks.size(upper))
        boundary = upper & ~lower
        ending = f"The boundary is empty, so “{name}” is a crisp set."
        if boundary.any():
            ending = f"The boundary is {blocks.members(boundary)}, so “{name}” is a rough set."
        return [
            self._region("Lower", f"the blocks wholly inside “{name}”", lower),
            self._region("Upper", f"the blocks that touch “{name}”", upper),
            Equation(written("accuracy(@)", name), ratio, blocks.accuracy(c)),
            Decision(ending),
        ]

    def _region(self, side: str, meaning: str, region: Bools) -> str:
        blocks = self.blocks
        text = f"{side} approximation, {meaning}: {blocks.members(region)}."
        if len(region) > MOST_NAMED or not region.any():
            return text
        names = [blocks.members(b, 4) for b in range(len(region))]
        question = f"Which blocks make up the {side.lower()} approximation?"
        return Finding(text, Which(question, names, list(compress(names, region)), "all"))

    def _gamma(self, positive: float) -> Finding:
        whole = self.rules.total
        text = f"{number(positive)}/{number(whole)} = {number(positive / whole)}"
        return Finding.worth(text, positive / whole)

    def _core(self) -> list[Block]:
        reducts, attributes = self.model.reducts, self.rules.items.attributes

        def row(a: int) -> tuple[str, ...]:
            falls = "yes" if a in reducts.core else "no"
            return attributes[a].name, self._gamma(reducts.without[a]), falls

        order = leading(-reducts.without)
        marked = sorted(map(order.index, reducts.core))
        grid = Grid.of(("Leave out", "γ", "Falls?"), len(order), lambda i: row(order[i]), marked)
        ending = f"The core is what γ cannot do without: {self.model.names(reducts.core)}."
        return [grid.withholding(2), Decision(ending)]

    def _trials(self) -> Grid:
        """The core with more and more of the other attributes, stopping at each reduct."""
        reducts, table = self.model.reducts, self.blocks.table
        free = [a for a in range(len(reducts.alone)) if a not in reducts.core]
        subsets = (
            tuple(sorted((*reducts.core, *more)))
            for size in range(len(reducts.found[-1]) - len(reducts.core) + 1)
            for more in combinations(free, size)
        )
        found = list(map(set, reducts.found))
        tried = [each for each in subsets if not any(reduct < set(each) for reduct in found)]

        def row(i: int) -> tuple[str, ...]:
            gamma = self._gamma(table.size(table.positive(table.partition(tried[i]))))
            return self.model.names(tried[i]), gamma, "yes" if tried[i] in reducts.found else "no"

        return Grid.of(("Attributes", "γ", "Reduct?"), len(tried), row).withholding(2)

    def _reducts(self) -> list[Block]:
        reducts, names = self.model.reducts, self.model.names
        if not reducts.added:
            return [
                "A reduct keeps the γ of all the attributes, and has none to spare. Each holds the "
                "core, so try the core with every subset of the others, the smallest first.",
                self._trials(),
                Decision(f"The reducts: {listed(map(names, reducts.found), 6)}."),
            ]
        added = reducts.added
        dropped = tuple(a for a in added if a not in reducts.found[0])
        spare = f"{names(dropped)} can be dropped" if dropped else "none can be dropped"
        return [
            "There are too many subsets to try. From the core, add whichever raises γ most.",
            Grid.of(
                ("Add", "γ"),
                len(added),
                lambda i: (names(added[i : i + 1]), self._gamma(reducts.reached[i])),
            ),
            Decision(f"Going back, {spare}. One reduct is {names(reducts.found[0])}."),
        ]

    def rule_steps(self, r: int) -> Iterator[Step]:
        ending = "It matches only blocks of the lower approximation, so it is certain."
        if np.count_nonzero(self.rules.counts[r]) > 1:
            ending = "It matches tuples of the boundary, so it is only possible."
        yield Step(f"Rule R{r + 1}", [*rule_blocks(self.rules, r), Decision(ending)])

    def explain(self, subject: Subject) -> Iterator[Step]:
        yield from super().explain(subject)
        if subject.kind == BLOCK:
            blocks, b = self.blocks, int(subject.key)
            classes = listed(self.rules.classes[c] for c in np.flatnonzero(blocks.counts[b]))
            place = "lower approximation" if blocks.pure[b] else "boundary"
            said = f"{blocks.description(b)}: {blocks.spread(b)}."
            ending = Decision(f"The block is in the {place} of {classes}.")
            yield Step(f"Block {blocks.members(b, 4)}", [said, ending])

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind == BLOCK:
            return self.data.row_ids[self.blocks.of_row == subject.key]
        return super().rows(subject)
