"""The summary's tables. Its boxplots are those of the family."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.core.contract.result import Scalar
from algorithms.core.data.table import Table
from algorithms.core.show.result_table import ColumnTable, ResultTable
from algorithms.describe.common.boxes import heading
from algorithms.describe.summary.algorithm import Statistics, most_frequent, value_counts
from algorithms.describe.summary.working import VALUE
from algorithms.shared.columns import ATTRIBUTE

_CENTRE = ("n", "missing", "mean", "median", "modes", "midrange", "skew", "estimated_mode")
_SPREAD = (
    *("minimum", "q1", "median", "q3", "maximum", "range", "iqr", "variance", "deviation"),
    *("sample_variance", "sample_deviation", "lower_fence", "upper_fence", "outliers"),
)


def numeric_tables(
    names: Sequence[str], numbers: Sequence[dict[str, Scalar]], statistics: Sequence[Statistics]
) -> dict[str, ResultTable]:
    def table(title: str, wanted: Sequence[str]) -> ColumnTable:
        present = [key for key in wanted if key in numbers[0]]
        columns = {heading(key): tuple(each[key] for each in numbers) for key in present}
        return ColumnTable(title, {"attribute": tuple(names), **columns}, ATTRIBUTE)

    tables: dict[str, ResultTable] = {
        "centre": table("Centre", (*_CENTRE, "unweighted_mean")),
        "spread": table("Spread", _SPREAD),
    }
    owners = np.repeat(np.arange(len(names)), [len(each.modes) for each in statistics])
    if len(owners):
        columns = {
            "attribute": np.array(names)[owners],
            "mode": np.concatenate([each.modes for each in statistics]),
            "count": np.array([each.mode_count for each in statistics])[owners],
        }
        tables["modes"] = ColumnTable("Modes", dict(columns), ATTRIBUTE, owners)
    return tables


def counts_table(data: Table, names: Sequence[str]) -> ColumnTable:
    counts = [value_counts(data, name) for name in names]
    labels = [data.attribute(name).values for name in names]
    return ColumnTable(
        "Counts",
        {
            "attribute": tuple(
                name for name, each in zip(names, labels, strict=True) for _ in each
            ),
            "value": tuple(label for each in labels for label in each),
            "count": np.concatenate(counts),
            "share": np.concatenate([each / (each.sum() or math.nan) for each in counts]),
            "mode": np.concatenate([most_frequent(each) for each in counts]),
        },
        VALUE,
        shares=("share",),
    )
