"""Clustering only the rows that have enough values to be compared."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.cluster.common.model import NearestCluster
from algorithms.cluster.common.result import clustered
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result
from algorithms.core.data.empty_rows import empty_notes, nearly_empty
from algorithms.core.data.named_rows import find_row
from algorithms.core.data.table import MISSING, Table

Run = Callable[[Table, Params, Context], Result]


def without_empty_rows(run: Run, check: Callable[[Table, Params], None]) -> Run:
    """The nearly empty rows take no part, unless named as a start, and get no cluster."""

    def on_the_rest(data: Table, params: Params, ctx: Context) -> Result:
        empty = nearly_empty(data)
        empty[[find_row(data, name, "start") for name in params.get("start") or ()]] = False
        if not empty.any():
            return run(data, params, ctx)
        rest, notes = data.take(~empty), empty_notes(data, empty, "Not clustered")
        try:
            check(rest, params)
        except Refusal as refusal:
            raise Refusal(f"{notes[0]} {refusal}") from None
        result = run(rest, params, ctx)
        assert isinstance(result.dataset, Table)
        codes = np.full(len(data), MISSING, np.int32)
        codes[~empty] = result.dataset.y
        model = result.model.model if result.model else None
        assert model is None or isinstance(model, NearestCluster)
        whole = clustered(data, codes, result.dataset.classes, model)
        set_aside = Result(values={"nearly_empty": int(empty.sum())})
        # The model of the rest knows nothing of the recipe, which may allow none.
        return Result(notes=notes) | replace(result, model=None) | set_aside | whole

    return on_the_rest
