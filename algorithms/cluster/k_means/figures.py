"""The table of rounds. The scatter, with its centres, is the family's."""

import numpy as np

from algorithms.cluster.k_means.algorithm import Run
from algorithms.core.show.result_table import ColumnTable


def rounds_table(run: Run) -> ColumnTable:
    rounds = np.arange(1, len(run.moved) + 1)
    return ColumnTable("Rounds", {"round": rounds, "rows moved": run.moved, "sse": run.errors})
