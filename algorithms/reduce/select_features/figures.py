"""The attributes' scores."""

from typing import Any

import numpy as np

from algorithms.core.show.result_table import ColumnTable
from algorithms.reduce.select_features.algorithm import Selection
from algorithms.shared.columns import ATTRIBUTE
from algorithms.shared.contingency import p_value


def scores(fitted: Selection, heading: str) -> ColumnTable:
    order = fitted.order
    columns: dict[str, Any] = {
        "rank": np.arange(1, len(order) + 1),
        "attribute": tuple(fitted.names[j] for j in order),
        heading.lower(): fitted.scores[order],
    }
    if fitted.freedom is not None:
        columns["df"] = fitted.freedom[order]
        columns["p"] = p_value(fitted.scores, fitted.freedom)[order]
    columns["kept"] = np.isin(order, fitted.kept)
    return ColumnTable("Scores", columns, ATTRIBUTE, order)
