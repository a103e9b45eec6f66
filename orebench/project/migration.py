"""What projects of release 1.0.0 lack, filled in as they are opened."""

import re
from dataclasses import replace
from typing import Any

from algorithms.core.contract.method import Configured
from algorithms.core.data.recipe import recipe, root
from algorithms.core.data.table import Table
from algorithms.core.data.units import typical_sizes
from algorithms.settings import parameters_of
from orebench.workspace import State

# That release read 12% as 12 and 125K as 125, and kept no trace of it but this note.
_UNIT_DROPPED = re.compile(r"In “(.*)”, numbers are read without “([%kK])”\.", re.DOTALL)


def with_newer_settings(thing: Any) -> Any:
    """A stored run gets each setting that it predates, at the value that does what it did."""
    if not isinstance(thing, Configured):
        return thing
    # A learner inside another has no settings of evaluation.
    known = parameters_of(thing.method) if "evaluation" in thing.params else thing.method.parameters
    newer = [parameter for parameter in known if parameter.name not in thing.params]
    former = {p.name: p.default if p.formerly is None else p.formerly for p in newer}
    return replace(thing, params=thing.params | former) if former else thing


def fill_in_units(state: State) -> None:
    """No stored number changes. The objects are completed in place, since runs share them and
    nothing else has seen them yet."""
    for entry in (*state.entries, *(run.entry for run in state.runs)):
        if isinstance(entry.data, Table):
            for table in (*(step.parent for step in recipe(entry.data)), entry.data):
                _mark_units(table, table)
    for run in state.runs:
        model, data = run.result.model, run.entry.data
        if model and not model.sizes and isinstance(data, Table):
            _mark_units(model.raw, root(data))
            object.__setattr__(model, "sizes", typical_sizes(root(data)))
            object.__setattr__(model, "prepared_sizes", typical_sizes(data))


def _mark_units(table: Table, read: Table) -> None:
    for note in read.notes:
        if (found := _UNIT_DROPPED.fullmatch(note)) and found[1] in table:
            object.__setattr__(table.attribute(found[1]), "unit", f"in {found[2].upper()}")
