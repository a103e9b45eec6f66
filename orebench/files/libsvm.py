"""LIBSVM and SVMlight: `label qid:3 1:0.5 7:2 # comment`, where an absent feature is 0."""

import re
from dataclasses import dataclass, field

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.schema_edits import with_class
from algorithms.core.data.table import Attribute, Kind, Role, Table
from orebench.files import limits
from orebench.files.kinds import Column, without_marked
from orebench.files.options import Reading, quoted
from orebench.files.records import CELLS_AT_ONCE, finite
from orebench.files.tabular import finished
from orebench.files.text import Text

_NUMBER = r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?|nan|inf)"
_ROW = re.compile(
    rf"(?P<label>{_NUMBER}(?:,[0-9]++)*+)(?:\s++qid:(?P<qid>[0-9]++))?"
    rf"(?P<pairs>(?:\s++(?:0|[1-9][0-9]{{0,17}}):{_NUMBER})*+)\s*+(?:#.*)?",
    re.IGNORECASE | re.ASCII,
)
_CLOCKS = re.compile(r"(?:\s+(?:1?[0-9]|2[0-4]):[0-5][0-9])*")
_FEATURE = re.compile(r"x(0|[1-9][0-9]{0,8})")
_LABEL, _QID = "label", "qid"


def is_libsvm(opening: str) -> bool:
    lines = (line.strip() for line in opening.split("\n", 200)[:200])
    rows = [_ROW.fullmatch(line) for line in lines if line and line[0] != "#"]
    pairs = [row["pairs"] for row in rows if row]
    if not rows or not rows[0] or len(pairs) * 2 <= len(rows):
        return False
    # “7 9:30 17:45” is a day's working hours.
    return not all(map(_CLOCKS.fullmatch, pairs))


@dataclass
class _Sparse:
    """The rows so far. Only when their width is known to be within the limits are they spread."""

    labels: list[float] = field(default_factory=list)
    queries: list[float] = field(default_factory=list)
    entries: list[tuple[Ints, Ints, Floats]] = field(default_factory=list)
    lowest: int = 1
    highest: int = 0

    def add(self, rows: list[tuple[int, re.Match[str]]]) -> None:
        pairs = [row["pairs"] for _, row in rows]
        numbers = np.array("".join(pairs).replace(":", " ").split(), float)
        indexes = numbers[::2].astype(np.int64)
        self.cover(indexes, len(self.labels) + len(rows))
        owners = np.repeat(np.arange(len(rows)), [written.count(":") for written in pairs])
        places = np.sort(owners * (self.highest + 1) + indexes)
        for twice in places[1:][places[1:] == places[:-1]][:1]:
            owner, index = divmod(int(twice), self.highest + 1)
            raise Refusal(f"Line {rows[owner][0]:,} gives feature {index} twice.")
        owners += len(self.labels)
        self.entries.append(
            (indexes.astype(np.int32), owners.astype(np.int32), numbers[1::2].copy())
        )
        self.labels += [float(row["label"]) for _, row in rows]
        self.queries += [float(row["qid"] or "nan") for _, row in rows]

    def cover(self, indexes: Ints, rows: int) -> None:
        self.lowest = int(indexes.min(initial=self.lowest))
        self.highest = int(indexes.max(initial=self.highest))
        limits.check_shape(rows, self.highest - self.lowest + 2)

    def features(self, reading: Reading) -> list[Column]:
        dense = np.zeros((self.highest - self.lowest + 1, len(self.labels)))
        for indexes, owners, values in reading.ctx.child(0.8, 1).each(self.entries, "block"):
            dense[indexes - self.lowest, owners] = finite(without_marked(values, reading))
        return [(Attribute(f"x{i}", Kind.NUMERIC), row) for i, row in enumerate(dense, self.lowest)]


def read_libsvm(text: Text, reading: Reading) -> Dataset:
    sparse, batch, size = _Sparse(), [], 0
    # A test file need not mention the training file's last features.
    known = [int(name[1:]) for name in reading.options.like if _FEATURE.fullmatch(name)]
    sparse.cover(np.array(known, np.int64), 1)
    for number, line in text.numbered_lines(reading.ctx.child(0, 0.8)):
        if line[0] != "#":
            batch.append((number, _row(line, number)))
            if (size := size + len(line)) > 10 * CELLS_AT_ONCE:
                sparse.add(batch)
                batch, size = [], 0
    sparse.add(batch)
    labels, queries = finite(np.array(sparse.labels)), finite(np.array(sparse.queries))
    columns: list[Column] = [(Attribute(_LABEL, Kind.NUMERIC, Role.TARGET), labels)]
    if not np.isnan(queries).all():
        columns.append((Attribute(_QID, Kind.NUMERIC, Role.IGNORED), queries))
    data = Table.of([*columns, *sparse.features(reading)])
    if reading.options.kind_of(_LABEL) is not Kind.NUMERIC:
        data = with_class(data, _LABEL)
    reading.note(f"Read as LIBSVM: “{_LABEL}” is the class, and a feature that is left out is 0.")
    return finished(data, reading, declared=True, guess=False)


def _row(line: str, number: int) -> re.Match[str]:
    row = _ROW.fullmatch(line)
    if row is None:
        raise Refusal(
            f"Line {number:,}, {quoted([line])}, is not a LIBSVM row such as “1 3:0.5 7:2”."
        )
    if "," in row["label"]:
        raise Refusal(
            f"Line {number:,} of this LIBSVM file has several labels. Orebench takes one class "
            "for each row."
        )
    return row
