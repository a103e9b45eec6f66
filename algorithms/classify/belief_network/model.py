"""A trained belief network as a classifier."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from algorithms.classify.belief_network.algorithm import Ascent
from algorithms.classify.belief_network.elimination import MAX_CELLS, Elimination, Plan, batches
from algorithms.classify.belief_network.elimination_working import Narration
from algorithms.classify.belief_network.entries import Entries
from algorithms.classify.belief_network.inference import ask, evidence_in
from algorithms.classify.belief_network.sources import Source, tuples_of
from algorithms.classify.belief_network.structure import Arc
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.working import Decision, Step
from algorithms.core.storage.stored import stored
from algorithms.shared.entropy import ln
from algorithms.shared.ties import TIE

NANOSECONDS_PER_CELL = 20


@stored("belief-counts")
class Counted:
    """The tuples behind each entry; Laplace's correction has `added` to each."""

    counts: Floats
    added: int


@stored("belief-network")
class BeliefNetwork(Classifier):
    """`target` is the class's variable. `arcs` are those learned between attributes."""

    network: Network
    sources: tuple[Source, ...]
    target: int
    training: Counted | Ascent | None
    arcs: tuple[Arc, ...] | None

    @cached_property
    def work_per_row(self) -> int:
        """For a row that shows nothing, which is the worst case."""
        everything = range(len(self.network))
        try:
            return NANOSECONDS_PER_CELL * Plan(Entries(self.network), everything, everything).cells
        except Refusal:
            return NANOSECONDS_PER_CELL * MAX_CELLS

    def _tuples(self, data: Table) -> Ints:
        tuples = tuples_of(data, self.sources)
        tuples[:, self.target] = MISSING
        return tuples

    def probabilities(self, data: Table) -> Floats:
        entries, tuples = Entries(self.network), self._tuples(data)
        logs = ln(entries.weights)
        posterior = np.zeros((len(data), entries.sizes[self.target]))
        for plan, rows in batches(entries, tuples, self.target):
            posterior[rows] = Elimination(plan, logs, tuples[rows]).last_posterior
        scores = self._by_class(posterior)
        if (impossible := ~scores.any(axis=1)).any():
            prior = self._by_class(ask(entries, self.target, {}).last_posterior)
            scores[impossible] = prior if prior.any() else 1
        return scores / scores.sum(axis=1, keepdims=True)

    def _by_class(self, posterior: Floats) -> Floats:
        state_of = self.sources[self.target].state_of
        assert state_of is not None
        return np.where(state_of == MISSING, 0.0, posterior[:, state_of])

    def explain(self, data: Table, position: int) -> Iterator[Step]:
        row = data.row(position)
        narration = Narration(self.network, self.target, evidence_in(self._tuples(row)[0]))
        yield from narration.steps()
        kept = self._by_class(narration.done.last_posterior).sum()
        if kept < 1 - TIE:
            reason = (
                "The states that are no class of this table are set aside"
                if kept
                else "No class is possible with this evidence, so the prior decides"
            )
            answer = data.classes[self.predict(row)[0]]
            yield Step("Choose among the classes", [Decision(f"{reason}: predict “{answer}”.")])
