"""Changes to an open dataset. On a derived table each becomes a step of its recipe."""

from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.recipe import derive
from algorithms.core.data.table import Role, Table
from algorithms.edits.selected_rows import SELECTED_ROWS
from algorithms.hand_edits import edit_attribute
from algorithms.settings import configure


def choose_class(data: Table, name: str) -> Table:
    """No name means no class."""
    if name:
        return edit_attribute(data, name, role=Role.TARGET)
    return edit_attribute(data, data.target.name, role=Role.FEATURE) if data.target else data


def selected_rows(data: Dataset, row_ids: Ints) -> Dataset:
    if isinstance(data, Network):
        raise Refusal("A network has no rows to select.")
    positions = np.flatnonzero(np.isin(data.row_ids, row_ids))
    if not len(positions):
        raise Refusal(f"None of the selected rows is in {data.name}.")
    name = f"{data.name} · selection"
    if isinstance(data, Table):
        step = configure(SELECTED_ROWS, {"row_ids": row_ids}, data)
        return replace(derive(data, step, Context()), name=name)
    return replace(data.take(positions), name=name)
