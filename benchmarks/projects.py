"""Saving and opening a project of a million rows, beside NumPy's own archives of its arrays."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from algorithms.core.data.table import Attribute, Kind, Table
from algorithms.core.storage.codec import encode
from benchmarks.tables import MILLION
from benchmarks.timing import Comparison, measure
from orebench.project import Project, open_project, save
from orebench.workspace import Workspace


def table(rows: int) -> Table:
    """Five measured columns, five rounded ones, five of labels and one of texts."""
    rng = np.random.default_rng(0)
    numbers = [rng.normal(size=rows) for _ in range(10)]
    numbers[5:] = [column.round(2) for column in numbers[5:]]
    columns = [(Attribute(f"x{i}", Kind.NUMERIC), column) for i, column in enumerate(numbers)]
    for i in range(5):
        labels = Attribute(f"c{i}", Kind.NOMINAL, values=tuple("abcdef"))
        columns.append((labels, rng.integers(0, 6, rows, np.int32)))
    texts = np.array([f"customer {i}" for i in range(rows)], object)
    return Table.of([*columns, (Attribute("name", Kind.TEXT), texts)])


def projects(folder: Path) -> Iterator[Comparison]:
    workspace = Workspace()
    workspace.add_dataset(table(MILLION))
    project, arrays = Project(workspace.state), encode(workspace.state)[1]
    with tempfile.TemporaryDirectory() as scratch:
        own, peer = Path(scratch, "work.orebench"), Path(scratch, "arrays.npz")
        ours = measure(lambda: save(project, own))
        theirs = measure(lambda: np.savez_compressed(peer, *arrays))
        sizes = " and ".join(f"{path.stat().st_size / 1e6:.0f} MB" for path in (own, peer))
        yield Comparison("Save 1,000,000 × 16", ours, "savez_compressed", theirs, remark=sizes)
        ours, theirs = measure(lambda: open_project(own)), measure(lambda: dict(np.load(peer)))
        yield Comparison("Open it", ours, "load", theirs)
