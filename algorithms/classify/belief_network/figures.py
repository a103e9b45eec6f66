"""A network as figures and tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any

import numpy as np

from algorithms.classify.belief_network.entries import Entries, given, parent_labels
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.show.figures import (
    Axis,
    Bars,
    Colour,
    Graph,
    Labels,
    Lines,
    Matrix,
    Panels,
    Picker,
    Plot,
    Points,
    Switchable,
)
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import percent
from algorithms.core.show.working import Grid
from algorithms.core.storage.stored import stored

GRAPH, TABLES, POSTERIORS, CURVE = "network", "tables", "posteriors", "likelihood"
VARIABLE, ENTRY = "variable", "entry"
MOST_PANELS, MOST_BARS, MOST_TABLE_ROWS, MOST_COLUMNS = 60, 12, 500, 12
MOST_LAYERED, CLASS_ARCS_DRAWN, MOST_LEARNED_DRAWN = 20, 6, 21
# What a node has room for under its name.
NODE_LINES, LINE_LETTERS = 5, 21
ROWS_IN_TIP = 12


def levels(network: Network, *, sunk: bool = False) -> Ints:
    """A variable stands just below its lowest parent. One without parents, or any if `sunk`,
    then moves down to just above its children."""
    parents = {family[-1]: family[:-1] for family in network.families}
    order, level = list(TopologicalSorter(parents).static_order()), [0] * len(network)
    for variable in order:
        level[variable] = max((level[parent] + 1 for parent in parents[variable]), default=0)
    lowest: dict[int, int] = {}
    for variable in reversed(order):
        if sunk or not parents[variable]:
            level[variable] = lowest.get(variable, level[variable])
        for parent in parents[variable]:
            lowest[parent] = min(lowest.get(parent, len(network)), level[variable] - 1)
    return np.array(level, np.int64)


def graph(
    network: Network, details: Sequence[str], marked: Sequence[tuple[Colour, str, Sequence[int]]]
) -> Graph:
    """`details` go under the names. `marked` gives a colour and its meaning to some variables."""
    colour_of = {variable: colour for colour, _, variables in marked for variable in variables}
    ranks, arcs = levels(network), np.array(network.arcs, np.int64).reshape(-1, 2)
    # In levels, an arc that skips one could pass behind a node and seem to end there.
    layered = bool((np.diff(ranks[arcs]) == 1).all()) and len(network) <= MOST_LAYERED
    return Graph(
        "Network",
        tuple(f"{name}\n{more}".strip() for name, more in zip(network.names, details, strict=True)),
        arcs,
        ranks if layered else None,
        colours=tuple(colour_of.get(variable, "muted") for variable in range(len(network))),
        legend=tuple((colour, words) for colour, words, variables in marked if variables),
        subject=VARIABLE,
        across=layered and bool(ranks.max() >= np.bincount(ranks).max()),
    )


def trained_graph(network: Network, target: int, hidden: list[int], ranked: Sequence[int]) -> Graph:
    """If the graph was learned, `ranked` has its variables, the most telling first."""
    variables = range(len(network))
    details = [table_in_brief(network, variable) for variable in variables]
    role = "class, hidden" if target in hidden else "class"
    unseen = [variable for variable in hidden if variable != target]
    drawn = graph(network, details, [(1, "hidden", unseen), (0, role, [target])])
    if not ranked or len(network) <= 1 + CLASS_ARCS_DRAWN:
        return replace(drawn, tips=tuple(_table_tip(network, variable) for variable in variables))
    kept = np.sort(ranked[:MOST_LEARNED_DRAWN])
    arcs = drawn.edges[(drawn.edges[:, 0] != target) & np.isin(drawn.edges, kept).all(axis=1)]
    legend: list[tuple[Colour, str]] = [(0, "class: parent of all (arcs not drawn)")]
    if len(kept) < len(network):
        some = f"the {len(kept) - 1} most telling of {len(network) - 1:,} attributes"
        legend.append(("muted", f"{some}, and the arcs among them"))
    return replace(
        drawn,
        labels=tuple(network.names[variable] for variable in kept),
        edges=kept.searchsorted(arcs),
        levels=None,
        colours=tuple(drawn.colours[variable] for variable in kept),
        legend=tuple(legend),
        keys=kept,
        across=False,
    )


def table_in_brief(network: Network, variable: int) -> str:
    """A small table as a node can hold it, each row labelled; of a larger one, only the states."""
    own = network.variables[variable]
    states, table = own.states, own.table
    if table.ndim == 1 and len(states) <= NODE_LINES:
        return "\n".join(f"{state}: {p:.3f}" for state, p in zip(states, table, strict=True))
    if len(states) == 2 and table[..., 0].size < NODE_LINES:
        heading = f"P({states[0]} | {', '.join(own.parents)})"
        if len(heading) > LINE_LETTERS and len(own.parents) == 1:
            heading = f"P({states[0]} | parent)"
        rows = (
            f"if {', '.join(parent_labels(network, variable, row))}: {p:.3f}"
            for row, p in enumerate(table[..., 0].flat)
        )
        return "\n".join([heading, *rows])
    return "\n".join(states) if len(states) <= NODE_LINES else f"{len(states):,} states"


def _table_tip(network: Network, variable: int) -> str:
    own = network.variables[variable]
    if own.table.size > 2 * ROWS_IN_TIP or len(own.states) != 2 or not own.parents:
        return own.name
    return "\n".join(
        f"P({own.name} = {own.states[0]} | {given(network, variable, row)}) = {p:.3f}"
        for row, p in enumerate(own.table[..., 0].flat)
    )


def table_grid(network: Network, variable: int, values: Array | None = None) -> Grid:
    """A variable's table, or other numbers in its shape."""
    own = network.variables[variable]
    rows = (own.table if values is None else values).reshape(-1, len(own.states))
    more = ["…"] if len(own.states) > MOST_COLUMNS else []
    states = [f"{own.name} = {own.states[0]}", *own.states[1:MOST_COLUMNS], *more]

    def line(row: int) -> list[object]:
        return [*parent_labels(network, variable, row), *rows[row, :MOST_COLUMNS].tolist(), *more]

    return Grid.of([*own.parents, *states], len(rows), line)


@stored("belief-tables")
class Tables(Switchable):
    network: Network
    first: int

    title = "Tables"

    def pickers(self) -> tuple[Picker, ...]:
        return (Picker("Variable", self.network.names, self.first),)

    def draw(self, picked: tuple[int, ...]) -> Matrix:
        own = self.network.variables[picked[0]]
        rows = own.table.reshape(-1, len(own.states))
        drawn, parents = rows[:MOST_TABLE_ROWS], ", ".join(own.parents)
        title = f"P({own.name} | {parents})" if parents else f"P({own.name})"
        if len(drawn) < len(rows):
            title += f", the first {len(drawn)} of {len(rows):,} rows"
        labels = (", ".join(parent_labels(self.network, picked[0], k)) for k in range(len(drawn)))
        return Matrix(title, drawn, tuple(labels), own.states, parents, own.name)


@stored("belief-entries")
class EntryTable(ResultTable):
    """One row for each entry of every table; `numbers` are columns of such entries."""

    network: Network
    numbers: dict[str, Floats]

    title = "Entries"
    subject = ENTRY

    @cached_property
    def _entries(self) -> Entries:
        return Entries(self.network)

    @property
    def names(self) -> tuple[str, ...]:
        return ("variable", "state", "given", *self.numbers)

    def __len__(self) -> int:
        return len(self._entries)

    def cells(self, name: str, rows: Ints) -> list[Any]:
        if name in self.numbers:
            return self.numbers[name][rows].tolist()
        network, places = self.network, map(self._entries.locate, rows.tolist())
        if name == "given":
            return [given(network, variable, row) for variable, row, _ in places]
        if name == "state":
            return [network.variables[variable].states[state] for variable, _, state in places]
        return [network.names[variable] for variable, _, _ in places]

    def sort_keys(self, name: str) -> Array:
        return self.numbers[name] if name in self.numbers else super().sort_keys(name)


def posterior_bars(
    network: Network, beliefs: Sequence[Floats], colours: dict[int, Colour]
) -> Panels:
    """The variables in `colours` come first."""
    order = list(dict.fromkeys([*colours, *range(len(network))]))

    def plot(variable: int) -> Plot:
        states = network.variables[variable].states
        drawn = np.sort(np.argsort(-beliefs[variable], kind="stable")[:MOST_BARS])[::-1]
        y, lengths = np.arange(len(drawn), dtype=float), beliefs[variable][drawn]
        colour, keys = colours.get(variable, "muted"), np.full(len(y), variable)
        layers = (
            Bars(0 * y, lengths, y - 0.35, y + 0.35, colour=colour, subject=VARIABLE, keys=keys),
            Labels(lengths, y, tuple(map(chance, lengths)), "right", colour="ink"),
        )
        x = Axis("probability", span=(0.0, 1.4), hidden=True)
        return Plot(network.names[variable], x, Axis("", tuple(states[s] for s in drawn)), layers)

    plots = tuple(map(plot, order[:MOST_PANELS]))
    return Panels("Posteriors", plots, columns=4 if len(order) > 3 else 0)


def chance(probability: float) -> str:
    """Only what is impossible reads 0%, and only what is certain 100%."""
    if 0 < probability < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= probability < 1 - 1e-12 else percent(probability)


def likelihood_curve(log_likelihoods: Floats) -> Plot:
    steps = np.arange(len(log_likelihoods), dtype=float)
    ends = np.unique([0, len(steps) - 1])
    layers = (Lines(steps, log_likelihoods), Points(steps[ends], log_likelihoods[ends]))
    return Plot("Likelihood", Axis("gradient step"), Axis("ln P(data)"), layers)
