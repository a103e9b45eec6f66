"""Every table of a network as one vector of entries w_ijk, and the words for them."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.belief_network import Network

MAX_ENTRIES = 10_000_000


class Entries:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.starts = np.cumsum([0, *(variable.table.size for variable in network.variables)])
        self.sizes = [len(variable.states) for variable in network.variables]

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def weights(self) -> Floats:
        return np.concatenate([variable.table.ravel() for variable in self.network.variables])

    def of(self, variable: int) -> Ints:
        """Where a variable's entries are in the vector, in the shape of its table."""
        places = np.arange(self.starts[variable], self.starts[variable + 1])
        return places.reshape(self.network.variables[variable].table.shape)

    def rows_of(self, variable: int) -> Ints:
        """The same, with one row for each combination of the parents' states."""
        return self.of(variable).reshape(-1, self.sizes[variable])

    @cached_property
    def rows(self) -> list[Ints]:
        """The rows of all the tables, those of one length stacked together."""
        by_length: dict[int, list[Ints]] = {}
        for variable, size in enumerate(self.sizes):
            by_length.setdefault(size, []).append(self.rows_of(variable))
        return [np.concatenate(rows) for rows in by_length.values()]

    def row_sums(self, values: Array) -> Floats:
        """For each entry, the sum over its row."""
        sums = np.empty(len(self))
        for rows in self.rows:
            sums[rows] = values[rows].sum(axis=1, keepdims=True)
        return sums

    def network_with(self, weights: Floats) -> Network:
        variables = self.network.variables
        tables = (replace(each, table=weights[self.of(i)]) for i, each in enumerate(variables))
        return replace(self.network, variables=tuple(tables))

    def locate(self, entry: int) -> tuple[int, int, int]:
        """The variable i, the row k of its table, and the state j."""
        variable = int(self.starts.searchsorted(entry, "right")) - 1
        return variable, *divmod(int(entry - self.starts[variable]), self.sizes[variable])

    def event(self, entry: int, joiner: str = " | ") -> str:
        """Such as "LungCancer = yes | Smoker = no"."""
        variable, row, state = self.locate(entry)
        own = assignment(self.network, {variable: state})
        parents = given(self.network, variable, row)
        return own + joiner + parents if parents else own


def assignment(network: Network, states: dict[int, int]) -> str:
    """Such as "Smoker = yes, PositiveXRay = no"."""
    return ", ".join(
        f"{network.names[variable]} = {network.variables[variable].states[state]}"
        for variable, state in states.items()
    )


def parent_states(network: Network, variable: int, row: int) -> dict[int, int]:
    states = np.unravel_index(row, network.variables[variable].table.shape[:-1] or (1,))
    return dict(zip(network.families[variable][:-1], map(int, states), strict=False))


def given(network: Network, variable: int, row: int) -> str:
    return assignment(network, parent_states(network, variable, row))


def parent_labels(network: Network, variable: int, row: int) -> list[str]:
    states = parent_states(network, variable, row)
    return [network.variables[parent].states[state] for parent, state in states.items()]
