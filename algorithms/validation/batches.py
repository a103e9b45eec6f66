"""How many rows a model is handed at once, so that classifying can be cancelled in good time."""

from algorithms.core.contract.model import Model
from algorithms.core.data.table import Table

MOST_ROWS = 20_000
NANOSECONDS_AT_ONCE = 200_000_000
NANOSECONDS_PER_CELL = 40


def rows_at_once(model: Model, data: Table) -> int:
    work = NANOSECONDS_PER_CELL * len(data.attributes) + model.work_per_row
    return min(max(NANOSECONDS_AT_ONCE // work, 1), MOST_ROWS)
