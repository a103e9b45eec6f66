"""A pandas DataFrame as a table. Its own types hold; columns of text are read like a file's."""

from typing import Any

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.seen_classes import with_marks
from algorithms.core.data.table import FRAME_MARK, Attribute, Kind, Table
from orebench.files import limits
from orebench.files.grid import Cells, cell_text
from orebench.files.kinds import Column, typed_columns
from orebench.files.labels import as_listed
from orebench.files.options import Reading
from orebench.files.records import finite
from orebench.files.sheet import distinct_names
from orebench.files.tabular import finished


def read_frame(frame: Any, reading: Reading) -> Dataset:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise Refusal(f"A {type(frame).__name__} cannot be loaded. Give a path or a DataFrame.")
    if frame.empty:
        raise Refusal("There is no data: the DataFrame is empty.")
    limits.check_shape(*frame.shape)
    numbered = isinstance(frame.columns, pd.RangeIndex)
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    written = (" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns)
    names = distinct_names([name.strip() for name in written], reading)
    series = (frame.iloc[:, i] for i in reading.ctx.each(range(len(names)), "column"))
    cells = ((name, _column(name, each)) for name, each in zip(names, series, strict=True))
    columns = typed_columns(cells, reading)
    data = finished(Table.of(columns, has_header=not numbered), reading)
    marked = [name for name in frame.attrs.get(FRAME_MARK, ()) if name in names]
    return with_marks(data, marked) if isinstance(data, Table) else data


def _column(name: str, series: Any) -> Cells | Column:
    kind = series.dtype.kind
    if series.dtype == "category":
        labels = [cell_text(label) for label in series.cat.categories]
        codes = series.cat.codes.to_numpy(np.int32)
        if len(set(labels)) == len(labels):
            if series.cat.ordered:
                return Attribute(name, Kind.ORDINAL, values=tuple(labels)), codes
            return as_listed(name, labels, codes)
    if kind == "f" or (kind in "iu" and not (series.abs() >= 10**15).any()):
        return Attribute(name, Kind.NUMERIC), finite(series.to_numpy(float, na_value=np.nan))
    if kind == "M":
        naive = series.dt.tz_convert(None) if series.dt.tz else series
        return Attribute(name, Kind.DATE), naive.to_numpy("datetime64[us]", copy=True)
    cells = zip(series.tolist(), series.isna().tolist(), strict=True)
    return Cells.of(["" if absent else cell_text(value) for value, absent in cells])
