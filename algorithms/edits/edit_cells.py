"""Cells, names and columns of a derived table that were edited by hand, as a step of its recipe."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Behaviour, Transformer
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Parameter
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Array, Ints
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.schema_edits import recoded
from algorithms.core.data.table import BINARY, MISSING, Attribute, Kind, Table
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored


@stored("typed-cells")
class TypedCells:
    """The rows with these sorted ids hold `values`, which are stored as `attribute` says."""

    attribute: Attribute
    row_ids: Ints
    values: Array

    def put_into(self, data: Table) -> tuple[Attribute, Array]:
        attribute, column = data.attribute(self.attribute.name), data.column(self.attribute.name)
        values = self.values
        if attribute.is_categorical:
            # A fold's own intervals may lack a typed label.
            typed = [self.attribute.values[code] for code in np.unique(values[values != MISSING])]
            labels = tuple(dict.fromkeys([*attribute.values, *typed]))
            kind = Kind.NOMINAL if attribute.kind in BINARY and labels[2:] else attribute.kind
            attribute = replace(attribute, kind=kind, values=labels)
            values = recoded(values, self.attribute.values, labels)
        rows, column = np.isin(data.row_ids, self.row_ids), column.copy()
        column[rows] = values[self.row_ids.searchsorted(data.row_ids[rows])]
        return attribute, column


@stored("cell-edits")
class CellEdits(Fitted):
    """`cells` are changed, then the `dropped` columns go, and then the others get `names`."""

    cells: tuple[TypedCells, ...]
    dropped: tuple[str, ...]
    names: dict[str, str]

    def apply(self, data: Table, ctx: Context) -> Table:
        typed = [cells for cells in self.cells if cells.attribute.name in data]
        data = data.with_columns(cells.put_into(data) for cells in ctx.each(typed, "column"))
        data = data.without(self.dropped)
        renamed = (replace(a, name=self.names.get(a.name, a.name)) for a in data.attributes)
        return replace(data, attributes=tuple(renamed))

    def for_new_rows(self) -> Fitted:
        return replace(self, cells=())

    def reads(self, needed: set[str]) -> set[str]:
        former = {new: old for old, new in self.names.items()}
        return {former.get(name, name) for name in needed}


class Edits(Parameter):
    def parse(self, given: Any, data: Dataset | None) -> CellEdits:
        if not isinstance(given, CellEdits):
            raise ValueError
        return given

    def text(self, value: Any) -> str:
        counts = (
            (sum(len(cells.row_ids) for cells in value.cells), "cell", "changed"),
            (len(value.dropped), "column", "deleted"),
            (len(value.names), "column", "renamed"),
        )
        return ", ".join(f"{counted(n, noun)} {done}" for n, noun, done in counts if n)


EDIT_CELLS = Transformer(
    id="edit-cells",
    title="Edit cells",
    summary="Changes cells, and renames or deletes columns, as was done in the editor.",
    parameters=(Edits("edits", "Edits"),),
    abilities=(Ability.WEIGHTS,),
    fit=lambda data, params, ctx: params["edits"],
    present=lambda *_: Result(),
    behaviour=lambda data, params: Behaviour.ROW_WISE,
)
