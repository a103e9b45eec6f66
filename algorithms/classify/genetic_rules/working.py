"""The working of genetic rule learning."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from algorithms.classify.common.rules import TABLE, RuleWorking, the_rest
from algorithms.classify.genetic_rules.algorithm import Breeding
from algorithms.classify.genetic_rules.figures import FitnessCurves, improvements
from algorithms.classify.genetic_rules.model import BredRules
from algorithms.core.data.arrays import Bools
from algorithms.core.data.table import Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, number
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step
from algorithms.core.storage.stored import stored

VIEW = "fitness"
RULES_WORKED = 10


@stored("genetic-working")
class GeneticWorking(RuleWorking):
    model: BredRules
    data: Table

    def steps(self) -> Iterator[Step]:
        model = self.model
        yield from model.encoding.items.steps()
        yield self._encoding()
        for r in range(min(len(model.runs), RULES_WORKED)):
            yield from self._run(r, in_full=r == 0)
        grid = Grid.of(("", "Rule"), len(self.rules), lambda r: (f"R{r + 1}", self.rules.text(r)))
        rest = the_rest(len(model.runs), RULES_WORKED)
        yield Step("The classifier", [grid, *rest, self._default()], TABLE)

    def rule_steps(self, r: int) -> Iterable[Step]:
        if r < len(self.model.runs):
            return self._run(r, in_full=True)
        return [Step("The default rule", [self._default()])]

    def rule_rows(self, r: int) -> Bools:
        return self.model.first_matches(self.data) == r

    def _default(self) -> Decision:
        name = self.rules.consequent(len(self.model.runs))
        return Decision(f"The first rule that matches decides. If none does, predict “{name}”.")

    def _encoding(self) -> Step:
        encoding = self.model.encoding
        width = len(encoding.place_values)
        codes = (f"{c:0{width}b} = {name}" for c, name in enumerate(encoding.classes))
        rows = [(a.name, len(a.values), listed(a.values)) for a in encoding.items.attributes]
        rows.append(("the class", width, listed(codes)))
        opening = (
            "A rule has one bit for each value: 1 allows it. The values of an attribute are joined "
            "by OR and the attributes by AND, so all ones means “any”."
        )
        grid = Grid.first(("Field", "Bits", "Meaning"), rows)
        return Step("Write rules as bit strings", [opening, grid])

    def _run(self, r: int, *, in_full: bool) -> Iterator[Step]:
        run, encoding = self.model.runs[r], self.model.encoding
        curve = partial(FitnessCurves(self.model).draw, (r,))

        def step(title: str, *blocks: Block) -> Step:
            return Step(f"R{r + 1}: {title}", blocks, VIEW, curve)

        if in_full:
            rows = [
                (encoding.bits(string), fitness, encoding.text(string))
                for string, fitness in zip(run.first, run.first_fitness, strict=True)
            ]
            opening = (
                f"Random strings are scored on {counted(run.left.sum(), 'tuple')}. The fittest:"
            )
            yield step("generation 0", opening, Grid(("String", "Fitness", "Rule"), rows, [0]))
            if run.breeding:
                yield from self._breeding(run.breeding, step)
        new = improvements(run)
        grid = Grid.of(
            ("Generation", "Fitness", "Fittest string"),
            len(new),
            lambda i: (int(new[i]), run.best[new[i]], encoding.bits(run.champions[new[i]])),
            [len(new) - 1],
        )
        last = len(run.best) - 1
        why = {
            "threshold": "a string is fit enough",
            "patience": f"no fitter string has come for {counted(last - new[-1], 'generation')}",
            "generations": "that is the limit",
        }
        ending = Decision(f"Stop at generation {last}: {why[run.ending]}.")
        yield step("evolve", "The fittest string always survives. It changed in:", grid, ending)
        yield step("keep the fittest", *self._fitness(r))

    def _breeding(self, made: Breeding, step: Callable[..., Step]) -> Iterator[Step]:
        bits, parents = self.model.encoding.bits, made.rivals[:, 0]
        rows = [
            (t + 1, bits(made.rivals[t, i]), made.fitness[t, i]) for t in (0, 1) for i in (0, 1)
        ]
        yield step(
            "selection",
            "Each parent is the fitter of two strings drawn at random. For one child:",
            Grid(("Tournament", "String", "Fitness"), rows, [0, 2]),
        )
        how = f"The child has parent 1 up to bit {made.cut}, and parent 2 after it."
        if made.cut == len(made.child):
            how = "By chance these parents do not cross, so the child is a copy of parent 1."
        family = {"parent 1": parents[0], "parent 2": parents[1], "child": made.crossed}
        yield step("crossover", how, self._strings(family))
        flipped = np.flatnonzero(made.crossed != made.child) + 1
        yield step(
            "mutation",
            f"Each bit has a small chance to flip. Flipped here: {listed(flipped) or 'none'}.",
            self._strings({"before": made.crossed, "after": made.child}),
            Decision(f"The child joins generation 1: {self.model.encoding.text(made.child)}."),
        )

    def _strings(self, named: dict[str, Bools]) -> Grid:
        rows = [(name, self.model.encoding.bits(string)) for name, string in named.items()]
        return Grid(("", "String"), rows, marked=[len(rows) - 1])

    def _fitness(self, r: int) -> list[Block]:
        run = self.model.runs[r]
        c = run.covered.argmax()
        true, false = run.covered[c], run.covered.sum() - run.covered[c]
        positives, negatives = run.left[c], run.left.sum() - run.left[c]
        sensitivity = quantity("TP", true) / quantity("P", positives)
        specificity = quantity("TN", negatives - false) / quantity("N", negatives)
        idle = (self.model.strings[r] != run.champions[-1]).any()
        opening = "Less the conditions that turn no tuple away: " if idle else ""
        return [
            f"{opening}{self.rules.text(r)}.",
            Equation(written("fitness"), sensitivity * specificity, run.best[-1]),
            Decision(
                f"Keep it, and remove the {counted(true + false, 'tuple')} that it covers, which "
                f"leaves {number(run.left.sum() - true - false)}."
            ),
        ]
