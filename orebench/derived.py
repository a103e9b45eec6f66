"""Keeping derived datasets in step with the datasets that they were made from."""

from dataclasses import replace

import numpy as np

from algorithms import running
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.recipe import derive, recipe, root
from algorithms.core.data.table import Table
from algorithms.edits.edit_cells import EDIT_CELLS
from algorithms.edits.selected_rows import SELECTED_ROWS
from algorithms.settings import as_given, configure
from orebench.workspace import Entry, State


def remade(state: State, entry: Entry, data: Dataset, ctx: Context) -> dict[Entry, Dataset]:
    """What each dataset derived from `entry` becomes once that holds `data`. If one cannot follow,
    the change is refused, since a stale dataset would keep what was taken out."""
    if not isinstance(data, Table) or _same_but_for_its_name(entry.data, data):
        return {}
    before, now = {entry.id: entry.data}, {entry.id: data}
    made: dict[Entry, Dataset] = {}
    for child in state.lineage(entry.id):
        parent = before.get(child.parent or 0)
        if isinstance(child.data, Table) and isinstance(parent, Table) and child.data.origin:
            before[child.id] = child.data
            made[child] = now[child.id] = _replayed(child.data, parent, now[child.parent or 0], ctx)
    return made


def _same_but_for_its_name(old: Dataset, new: Table) -> bool:
    if not isinstance(old, Table) or old.attributes != new.attributes:
        return False
    return all(a is b for a, b in zip(old.columns, new.columns, strict=True))


def _replayed(child: Table, parent: Table, data: Table, ctx: Context) -> Table:
    inherited = {step.step for step in recipe(parent)}
    for step in (step for step in recipe(child) if step.step not in inherited):
        try:
            by_hand = step.step.method in (SELECTED_ROWS, EDIT_CELLS)
            if by_hand and _are_other_rows(step.parent, data):
                raise Refusal("Its rows were picked by hand, and these are other rows.")
            configured = configure(step.step.method, as_given(step.step), data)
            if refusal := running.why_not(configured, data):
                raise refusal
            seeded = replace(ctx, seed=configured.params.get("seed", ctx.seed))
            data = derive(data, step.step, seeded.quiet())
        except Refusal as refusal:
            raise Refusal(
                f"Nothing was changed, because “{child.name}” could not follow: its step "
                f"“{step.transformer.title}” fails. {refusal} Remove that dataset first."
            ) from None
    return replace(data, name=child.name)


def _are_other_rows(old: Table, new: Table) -> bool:
    """A file that was read again with more or fewer rows is numbered afresh."""
    first, second = root(old), root(new)
    shared = np.intersect1d(first.row_ids, second.row_ids)
    if np.array_equal(first.row_ids, second.row_ids) or not len(shared):
        return not len(shared)
    names = [a.name for a in first.attributes[:20] if a.name in second]
    pairs = (
        (first.cells(n, first.locate(shared[-50:])), second.cells(n, second.locate(shared[-50:])))
        for n in names
    )
    return not any(a == b for a, b in pairs)
