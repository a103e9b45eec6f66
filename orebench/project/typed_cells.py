"""Cells that are typed but not yet applied, as part of an autosave.

They travel as three more datasets at the end of the project, so that one file holds them with the
data that they change, and that data is stored once.
"""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.data.table import Attribute, Kind, Table
from orebench.files.draft import Draft, Field
from orebench.project.contents import Project
from orebench.workspace import Entry

KEY = "typed"


@dataclass(frozen=True)
class TypedCells:
    """`entry` is the id of the dataset that is being edited, or None for new data. `open_cell`
    is the line, column and text of a cell that is still being typed in."""

    draft: Draft
    name: str
    entry: int | None = None
    open_cell: tuple[int, int, str] | None = None


def with_cells(project: Project, typed: TypedCells | None) -> Project:
    if typed is None:
        return project
    draft, entries = typed.draft, project.state.entries
    if typed.open_cell:
        line, column, text = typed.open_cell
        draft = draft.with_cells(line, column, [[text]])
    texts = np.array([text for own in draft.fields for text in own.edits.values()], object)
    keys = np.array([key for own in draft.fields for key in own.edits], float)
    rows = Table.of([(Attribute("key", Kind.NUMERIC), draft.rows.astype(float))])
    edits = Table.of(
        [(Attribute("key", Kind.NUMERIC), keys), (Attribute("text", Kind.TEXT), texts)]
    )
    first = 1 + max((max(each.id, each.parent or 0) for each in entries), default=0)
    added = (Entry(i, data, i) for i, data in enumerate((draft.base, rows, edits), first))
    about = {
        "name": typed.name,
        "entry": typed.entry,
        "shape": draft.shape,
        "next_key": draft.next_key,
        "fields": [
            [own.name, own.source.name if own.source else None, own.is_weight, len(own.edits)]
            for own in draft.fields
        ],
    }
    return Project(replace(project.state, entries=(*entries, *added)), {**project.view, KEY: about})


def without_cells(project: Project) -> tuple[Project, TypedCells | None]:
    """Undoes `with_cells`."""
    view, entries = dict(project.view), project.state.entries
    about = view.pop(KEY, None)
    if about is None:
        return project, None
    base, rows, edits = (each.data for each in entries[-3:] if isinstance(each.data, Table))
    attributes = {attribute.name: attribute for attribute in base.attributes}
    keys, texts = edits.column("key").astype(np.int64), edits.column("text")
    fields, start = [], 0
    for name, source, is_weight, count in about["fields"]:
        own = slice(start, start + count)
        cells = dict(zip(keys[own].tolist(), texts[own].tolist(), strict=True))
        fields.append(Field(name, attributes.get(source), cells, is_weight))
        start += count
    order = rows.column("key").astype(np.int64)
    draft = Draft(about["shape"], base, tuple(fields), order, about["next_key"])
    rest = Project(replace(project.state, entries=entries[:-3]), view)
    return rest, TypedCells(draft, about["name"], about["entry"])
