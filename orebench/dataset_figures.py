"""What a dataset shows before anything is run on it, besides its rows."""

from dataclasses import replace

from algorithms.classify.belief_network.figures import GRAPH, TABLES, Tables, graph, table_in_brief
from algorithms.core.data.belief_network import Network
from algorithms.core.data.dataset import Dataset
from algorithms.core.show.figures import Figure


def figures_of(data: Dataset) -> dict[str, Figure]:
    if not isinstance(data, Network) or not len(data):
        return {}
    details = [_detail(data, variable) for variable in range(len(data))]
    return {GRAPH: replace(graph(data, details, ()), colours=()), TABLES: Tables(data, 0)}


def _detail(network: Network, variable: int) -> str:
    """A conditional table means nothing without its row labels, so it is left to Tables."""
    own = network.variables[variable]
    if own.parents and len(own.states) == 2:
        return " / ".join(own.states)
    return table_in_brief(network, variable)
