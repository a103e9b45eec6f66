"""A Bayesian belief network, as data."""

from collections.abc import Iterable
from functools import cached_property
from graphlib import TopologicalSorter

from algorithms.core.data.arrays import Floats
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored


@stored("variable")
class Variable:
    """`table[u1, ..., uk, j]` is P(state j | the parents in their states u1, ..., uk).
    `place` is where it was put in the editor, if it was put anywhere."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats
    place: tuple[float, float] | None = None


@stored("network")
class Network:
    variables: tuple[Variable, ...]
    name: str = ""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # A cycle raises graphlib's CycleError, which is a ValueError.
        TopologicalSorter({each.name: each.parents for each in self.variables}).prepare()

    def __len__(self) -> int:
        return len(self.variables)

    @property
    def size(self) -> str:
        return f"{counted(len(self), 'variable')} · {counted(len(self.arcs), 'arc')}"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def families(self) -> tuple[tuple[int, ...], ...]:
        """For each variable, the positions of its parents and then its own: its table's axes."""
        position = {name: i for i, name in enumerate(self.names)}
        return tuple(
            tuple(position[name] for name in (*each.parents, each.name)) for each in self.variables
        )

    @cached_property
    def arcs(self) -> tuple[tuple[int, int], ...]:
        """Pairs (parent, child)."""
        return tuple((parent, child) for *parents, child in self.families for parent in parents)

    def with_ancestors(self, variables: Iterable[int]) -> set[int]:
        found = set(variables)
        waiting = list(found)
        while waiting:
            parents = set(self.families[waiting.pop()]) - found
            found |= parents
            waiting += parents
        return found
