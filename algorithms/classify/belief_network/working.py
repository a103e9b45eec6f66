"""How a network was trained: its graph, and then the counts or the first gradient step."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from algorithms.classify.belief_network import figures as views
from algorithms.classify.belief_network.algorithm import Ascent
from algorithms.classify.belief_network.elimination_working import step_on_graph
from algorithms.classify.belief_network.entries import Entries, parent_states
from algorithms.classify.belief_network.gradient_working import GradientNarration
from algorithms.classify.belief_network.model import BeliefNetwork, Counted
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import Table
from algorithms.core.show.formula import constant, quantity
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed
from algorithms.core.show.working import (
    Block,
    Decision,
    Equation,
    Grid,
    Hinted,
    Step,
    Subject,
    Working,
)
from algorithms.core.storage.stored import stored

VARIABLES_WORKED, ROWS_WORKED = 12, 4


@stored("belief-working")
class TrainingWorking(Working):
    """`ranked` has the variables of a learned graph, the most telling first."""

    model: BeliefNetwork
    data: Table
    ranked: tuple[int, ...] = ()

    @cached_property
    def _entries(self) -> Entries:
        return Entries(self.model.network)

    @cached_property
    def _gradient(self) -> GradientNarration | None:
        how = self.model.training
        return GradientNarration(self.model, how, self.data) if isinstance(how, Ascent) else None

    def steps(self) -> Iterator[Step]:
        yield from self._intervals()
        yield self._graph()
        if self._gradient:
            yield from self._gradient.opening()
        network = self.model.network
        many = len(network) > VARIABLES_WORKED
        order = self.ranked if many and self.ranked else range(len(network))
        for variable in order[:VARIABLES_WORKED]:
            yield from self._table(variable)
        if many:
            rest = listed(network.names[variable] for variable in order[VARIABLES_WORKED:])
            said = Hinted(f"Not written out: {rest}.", "Click a variable, or a row of Entries.")
            yield Step("The other tables", [said], views.GRAPH)
        if self._gradient:
            yield self._gradient.closing()

    def explain(self, subject: Subject) -> Iterable[Step]:
        if subject.kind == views.VARIABLE:
            steps = list(self._table(subject.key))
            return [self._finished(subject.key), *steps] if self._gradient else steps
        if subject.kind != views.ENTRY:
            return ()
        variable, row, _ = self._entries.locate(subject.key)
        if self._gradient:
            return self._gradient.row_steps(variable, row)
        if isinstance(self.model.training, Counted):
            fraction = self._fraction(self.model.training, subject.key)
            return [Step(f"P({self._entries.event(subject.key)})", [fraction])]
        return [self._finished(variable)]

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != views.ENTRY:
            return None
        variable, row, state = self._entries.locate(subject.key)
        states = {**parent_states(self.model.network, variable, row), variable: state}
        shown = [self.model.sources[v].states(self.data) == s for v, s in states.items()]
        return self.data.row_ids[np.all(shown, axis=0)]

    def _intervals(self) -> Iterator[Step]:
        variables = zip(self.model.network.variables, self.model.sources, strict=True)
        cut = [(each.name, listed(each.states)) for each, at in variables if at.cuts is not None]
        if cut and self.model.arcs is not None:
            how = "A variable has states, so each number is cut where entropy falls most, for as "
            grid = Grid.first(("Attribute", "States"), cut)
            yield Step("Cut the numbers", [how + "long as a cut pays for itself (MDL).", grid])

    def _graph(self) -> Step:
        network, arcs = self.model.network, self.model.arcs
        names = network.names
        if arcs is None:
            parents = [(each.name, listed(each.parents) or "none") for each in network.variables]
            blocks: list[Block] = [
                "The graph is given. P(x₁, …, xₙ) is the product of P(xᵢ | the parents of Yᵢ).",
                Grid.first(("Variable", "Parents"), parents),
            ]
            return Step("The graph", blocks, views.GRAPH)
        blocks = [f"The class, {names[0]}, is a parent of every attribute."]
        if arcs:
            joined = (f"{names[arc.parent]} → {names[arc.child]}" for arc in arcs)
            lines = [
                (name, arc.information, arc.tuples * arc.information, arc.cost)
                for name, arc in zip(joined, arcs, strict=True)
            ]
            blocks += [
                "An attribute's second parent comes from a maximum spanning tree. I(A; B | C) is "
                "what A tells of B within a class, in nats: over n tuples the arc adds n × I to "
                "the log-likelihood, and it pays if that is more than the probabilities it adds.",
                Grid.first(("Arc", "I(A; B | C)", "n × I", "Added"), lines),
            ]
        verdict = f"{counted(len(arcs), 'arc')} between attributes."
        blocks.append(Decision(verdict if arcs else "No arc joins two attributes: naive Bayes."))
        return Step("Learn the graph", blocks, views.GRAPH)

    def _table(self, variable: int) -> Iterator[Step]:
        training, rows = self.model.training, self._entries.rows_of(variable)
        if self._gradient:
            for row in range(min(len(rows), ROWS_WORKED)):
                yield from self._gradient.row_steps(variable, row)
            if len(rows) > ROWS_WORKED:
                rest = counted(len(rows) - ROWS_WORKED, "other row")
                words = Hinted(
                    f"With the {rest}, training ends at this table.",
                    "Click a row under Entries for its working.",
                )
                yield self._finished(variable, [words])
        elif isinstance(training, Counted):
            counts = training.counts[rows]
            fullest = rows[counts.sum(axis=1).argmax()]
            blocks: list[Block] = [
                self._fraction(training, fullest[0]),
                "The counts, from the tuples that show the variable and its parents:",
                views.table_grid(self.model.network, variable, counts),
            ]
            yield self._finished(variable, [*blocks, "The table:"])
        else:
            yield self._finished(variable)

    def _finished(self, variable: int, before: Sequence[Block] = ()) -> Step:
        network = self.model.network
        blocks = [*before, views.table_grid(network, variable)]
        return step_on_graph(f"The table of {network.names[variable]}", blocks, [variable])

    def _fraction(self, training: Counted, entry: int) -> Block:
        variable, row, _ = self._entries.locate(entry)
        own = training.counts[self._entries.rows_of(variable)[row]]
        above, below = quantity("n_{ijk}", training.counts[entry]), quantity("n_{ik}", own.sum())
        if training.added:
            above, below = above + training.added, below + constant(len(own)).called("v")
        elif not own.any():
            return "No tuple shows these states of the parents, so the row is left as it was."
        left = written("P(@)", self._entries.event(entry))
        return Equation(left, above / below, self._entries.weights[entry])
