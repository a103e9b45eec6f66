"""The rows that were selected with the mouse, as a step of a recipe."""

from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Behaviour, Transformer
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Parameter
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Ints
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Table
from algorithms.core.storage.stored import stored


class RowIds(Parameter):
    def parse(self, given: Any, data: Dataset | None) -> Ints:
        if isinstance(given, str):
            raise ValueError
        return np.asarray(given)

    def text(self, value: Any) -> str:
        return f"{len(value):,}"


@stored("row-selection")
class RowSelection(Fitted):
    row_ids: Ints

    def apply(self, data: Table, ctx: Context) -> Table:
        return data.take(np.isin(data.row_ids, self.row_ids))


SELECTED_ROWS = Transformer(
    id="selected-rows",
    title="Selected rows",
    summary="Keeps the rows that were selected.",
    parameters=(RowIds("row_ids", "Rows"),),
    abilities=(Ability.WEIGHTS,),
    fit=lambda data, params, ctx: RowSelection(params["row_ids"]),
    present=lambda *_: Result(),
    behaviour=lambda data, params: Behaviour.CHOOSES_ROWS,
)
