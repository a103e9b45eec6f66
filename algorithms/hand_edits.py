"""Changes made by hand. On a derived table each becomes a step of its recipe."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Ints
from algorithms.core.data.recipe import derive
from algorithms.core.data.schema_edits import kind_as_class
from algorithms.core.data.table import Role, Table
from algorithms.edits.edit_attribute import EDIT_ATTRIBUTE
from algorithms.edits.edit_cells import EDIT_CELLS, CellEdits, TypedCells
from algorithms.edits.selected_rows import SELECTED_ROWS
from algorithms.settings import configure


def edit_attribute(data: Table, name: str, **change: Any) -> Table:
    """`change` is any of `kind`, `role` and `order`."""
    if change.get("role") == Role.TARGET:
        change = {"kind": kind_as_class(data, name), **change}
    edited = derive(data, configure(EDIT_ATTRIBUTE, {"attribute": name, **change}, data), Context())
    return edited if data.origin else replace(edited, origin=None)


def with_hand_edits(
    base: Table, edited: Table, kept: Ints, sources: dict[str, str], ctx: Context
) -> Table:
    """The steps that make `edited` from the rows of `base` at `kept`. `sources` gives each of its
    columns' former name."""
    data, before = base, base.take(kept)
    if len(kept) < len(base):
        data = derive(data, configure(SELECTED_ROWS, {"row_ids": edited.row_ids}, data), ctx)
    cells = []
    for name, source in sources.items():
        old, new = before.column(source), edited.column(name)
        rows = np.flatnonzero((old != new) & ~(before.missing(source) & edited.missing(name)))
        row_ids, firsts = np.unique(edited.row_ids[rows], return_index=True)
        if len(rows):
            attribute = replace(edited.attribute(name), name=source)
            cells.append(TypedCells(attribute, row_ids, new[rows[firsts]]))
    dropped = {attribute.name for attribute in base.attributes}.difference(sources.values())
    names = {source: name for name, source in sources.items() if name != source}
    if cells or dropped or names:
        edits = CellEdits(tuple(cells), tuple(sorted(dropped)), names)
        data = derive(data, configure(EDIT_CELLS, {"edits": edits}, data), ctx)
    for attribute in edited.attributes:
        if data.attribute(attribute.name).role is not attribute.role:
            data = edit_attribute(data, attribute.name, role=attribute.role)
    return data
