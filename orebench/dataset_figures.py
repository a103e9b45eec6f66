"""What a dataset shows before anything is run on it, besides its rows."""

from dataclasses import replace

from algorithms.classify.belief_network.figures import GRAPH, TABLES, Tables, graph, table_in_brief
from algorithms.core.data.belief_network import Network
from algorithms.core.data.dataset import Dataset
from algorithms.core.show.figures import Figure


def figures_of(data: Dataset) -> dict[str, Figure]:
    if not isinstance(data, Network) or not len(data):
        return {}
    details = [table_in_brief(data, variable) for variable in range(len(data))]
    return {GRAPH: replace(graph(data, details, ()), colours=()), TABLES: Tables(data, 0)}
