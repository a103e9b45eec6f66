"""A table's columns while they are still text."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from orebench.files import limits
from orebench.files.grid import Block, Cells, EvenBlock
from orebench.files.options import Reading, quoted


@dataclass
class Sheet:
    names: list[str]
    columns: list[Cells]
    has_header: bool
    _starts: list[int] = field(default_factory=list)
    _lines: list[Sequence[int]] = field(default_factory=list)
    rows: int = 0

    def add(self, block: Block) -> None:
        limits.check_shape(self.rows + len(block.lines), len(self.columns))
        self._starts.append(self.rows)
        self._lines.append(block.lines)
        self.rows += len(block.lines)
        if isinstance(block, EvenBlock):
            for cells, column in zip(self.columns, block.columns, strict=True):
                cells.extend_even(column)
            return
        width = len(self.columns)
        flat = list(chain.from_iterable(block.rows))
        for i, cells in enumerate(self.columns):
            cells.extend(flat[i::width])

    def drop_rows(self, rows: Sequence[int]) -> None:
        kept = sorted(set(range(self.rows)) - set(rows))
        self._starts, self._lines = [0], [[self.line(row) for row in kept]]
        for i, cells in enumerate(self.columns):
            texts = cells.texts()
            self.columns[i] = Cells.of([texts[row] for row in kept])
        self.rows = len(kept)

    def line(self, row: int) -> int:
        block = bisect_right(self._starts, row) - 1
        return self._lines[block][row - self._starts[block]]


def distinct_names(names: Sequence[str], reading: Reading | None) -> list[str]:
    taken, copies, made = set(names), Counter[str](), []
    for position, written in enumerate(names, 1):
        name = stem = written or f"column {position}"
        copies[stem] += 1
        while name in taken and (not written or copies[stem] > 1):
            name = f"{stem} {max(copies[stem], 2)}"
            copies[stem] += name in taken
        taken.add(name)
        made.append(name)
    if reading and (new := [b for a, b in zip(names, made, strict=True) if a != b]):
        reading.note(f"Columns with no name or a repeated one are called {quoted(new)}.")
    return made
