"""Ways of writing rows, points and assignments that the workings share."""

from collections.abc import Sequence

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.text import counted, number
from algorithms.core.show.working import GRID_ROWS, Grid

COORDINATES_SHOWN = 6
CENTRES_SHOWN = 10
# So few rows fit the pane as columns, with a line for each centre.
ROWS_ACROSS = 10


def point(coordinates: Floats) -> str:
    more = ", …" if len(coordinates) > COORDINATES_SHOWN else ""
    return f"({', '.join(map(number, coordinates[:COORDINATES_SHOWN]))}{more})"


def row_set(data: Table, rows: Ints, most: int = GRID_ROWS) -> str:
    """ "{A1, B1}", or "62 rows"."""
    if len(rows) > most:
        return counted(len(rows), "row")
    return "{" + ", ".join(map(data.row_name, rows.tolist())) + "}"


def assignment_grid(
    data: Table, heads: Sequence[str], distances: Floats, labels: Ints, changed: Sequence[int] = ()
) -> Grid:
    """The leading rows' distances to each centre, and the cluster that each joins."""
    rows = [(data.row_name(i), *line, int(labels[i]) + 1) for i, line in enumerate(distances)]
    columns = ("Distance", *heads, "Cluster")
    if len(data) > ROWS_ACROSS:
        return Grid(columns, rows, changed, len(data) - len(rows)).asking(*range(1, len(columns)))
    names, *lines = zip(columns, *rows, strict=True)
    return Grid(list(map(str, names)), lines, [len(lines) - 1]).asking(*range(1, len(names)))
