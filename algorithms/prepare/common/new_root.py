"""Joining, appending and aggregating start a new root, which evaluation cannot see behind."""

from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.limits import MAX_CELLS, share_within
from algorithms.core.contract.parameters import Switch
from algorithms.core.data.arrays import distinct_ids
from algorithms.core.data.recipe import recipe
from algorithms.core.data.table import Table

FREEZE = Switch(
    "freeze",
    "Freeze steps",
    False,
    advanced=True,
    help="Accept a table that has been through fitted steps. They become part of the data, so a "
    "classifier's scores on the result can be too high.",
)


def refuse_hidden_leak(made: Table, sources: tuple[Table, ...], freeze: bool) -> None:
    if freeze or made.target is None:
        return
    for source in sources:
        steps = recipe(source)
        unsafe = [s for s in steps if s.behaviour.learns]
        if unsafe:
            cause = f"“{unsafe[0].transformer.title}” has learned from all the rows"
        elif steps and len(distinct_ids(source.row_ids)) < len(source):
            cause = "The sample holds copies of rows"
        else:
            continue
        raise SettingError(
            "freeze",
            f"{cause}, and the new table would hide that from evaluation. Do this step first "
            "and prepare its result, or switch on “Freeze steps”.",
        )


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise Refusal(
            f"The result would have {rows:,} rows × {columns:,} columns, past the limit of "
            f"{MAX_CELLS:,} values. Use a sample of the rows.",
            remedy="sample",
            size=share_within(MAX_CELLS, rows * columns),
        )
