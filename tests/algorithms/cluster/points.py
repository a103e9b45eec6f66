"""Tables and readings that the clustering tests share."""

from algorithms.core.data.schema_edits import with_role
from algorithms.core.data.table import Role
from algorithms.core.show.working import Decision
from tests.support import table

POINTS = {"x": [2, 2, 8, 5, 7, 6, 1, 4], "y": [10, 5, 4, 8, 5, 4, 2, 9]}


def eight():
    ids = ["A1", "A2", "A3", "B1", "B2", "B3", "C1", "C2"]
    return with_role(table({"id": ids, **POINTS}), "id", Role.ID)


def of_matrix(matrix):
    return table({f"a{j}": column for j, column in enumerate(matrix.T)})


def labels(outcome):
    return outcome.dataset.column("cluster").tolist()


def decisions(steps):
    return [block.text for step in steps for block in step.blocks if isinstance(block, Decision)]
