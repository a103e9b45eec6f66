"""From a grid to a dataset: the one decision that text, workbooks and the clipboard share."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from algorithms.core.data import Dataset
from algorithms.core.errors import Question
from algorithms.core.table import Table
from orebench.files import itemsets, sequence_files
from orebench.files.contingency import weighted_rows
from orebench.files.grid import Cells, Grid, Record
from orebench.files.kinds import typed_columns
from orebench.files.layout import Sheet, after_skip, list_rows, note_titles, sheet_of
from orebench.files.options import Reading
from orebench.files.roles import with_schema
from orebench.files.shapes import (
    has_basket_header,
    has_header,
    has_transaction_ids,
    looks_like_baskets,
    may_be_baskets,
    names_values,
)


def dataset_of(grid: Grid, reading: Reading) -> Dataset:
    options = reading.options
    head = after_skip(grid, reading)
    titles = _titles_above_lists(head) if options.skip is None else 0
    rows = [record.cells for record in head[titles:]]
    if options.as_ == "sequences" and _are_lists(rows, reading) and not _are_events(rows):
        note_titles(head[:titles], reading)
        lists = list_rows(grid, head[titles].line + bool(options.header), reading)
        return sequence_files.from_rows((Record.of(0, row).cells for row in lists), reading)
    if options.as_ == "baskets" and _are_lists(rows, reading):
        return itemsets.from_rows(grid, head, titles, reading)
    if options.as_ is None and not _wants_table(reading):
        sample = rows[bool(options.header) and not has_basket_header(rows) :]
        if sample and not _is_pair_table(rows) and looks_like_baskets(sample, reading.suffix):
            return itemsets.from_rows(grid, head, titles, reading)
        if options.header is None and may_be_baskets(rows):
            raise Question(
                "as_",
                "These rows may be a table, or baskets of items. Say which they are.",
                {"table": "a table", "baskets": "baskets"},
            )
    if options.as_ == "counts":
        reading.options = replace(options, header=True)
    sheet = sheet_of(grid, reading)
    del grid
    columns = typed_columns(
        _released(sheet, reading), reading, lambda r: reading.place(sheet.line(r))
    )
    return finished(Table.of(columns, has_header=sheet.has_header), reading)


def _released(sheet: Sheet, reading: Reading) -> Iterator[tuple[str, Cells]]:
    """Each column's text is let go once its values are made."""
    sheet.columns.reverse()
    for name in reading.ctx.child(0.5, 1).each(sheet.names, "column"):
        yield name, sheet.columns.pop()


def finished(
    data: Table, reading: Reading, *, declared: bool = False, guess: bool = True
) -> Dataset:
    """A typed table with its roles, or the baskets or sequences that it lists."""
    wanted = reading.options.as_
    if wanted is None and guess and not _wants_table(reading):
        if itemsets.is_basket_table(data):
            wanted = "baskets"
        elif sequence_files.is_sequence_table(data):
            wanted = "sequences"
    if wanted == "sequences":
        return sequence_files.from_table(data, reading)
    if wanted == "counts":
        return with_schema(weighted_rows(data, reading), reading, guess=False)
    if wanted == "baskets":
        unclassed = replace(reading, options=replace(reading.options, target=""), notes=[])
        return itemsets.from_table(with_schema(data, unclassed, declared=declared), reading)
    return with_schema(data, reading, declared=declared, guess=guess)


def _wants_table(reading: Reading) -> bool:
    options = reading.options
    named = (options.target, options.weights, options.ignore, options.kind, options.role)
    return any((*named, options.order, options.positive))


def _titles_above_lists(head: list[Record]) -> int:
    """A basket may hold one item, so only a comment or a line set apart is a title."""
    titles = 0
    for i, record in enumerate(head[: min(10, len(head) - 2)]):
        below = head[i + 1 : i + 40]
        gaps = sum(b.line > a.line + 1 for a, b in pairwise(below))
        apart = below[0].line > record.line + 1 and not gaps
        words = record.cells[0].count(" ") or len(record.cells) > 2 or has_header([record.cells])
        recurs = any(record.cells[0] in other.cells for other in head[i + 1 :])
        comment = record.cells[0].startswith("#") and i == titles
        heading = apart and words and all(above.filled == 1 for above in head[titles : i + 1])
        if (comment or heading) and not recurs:
            titles = i + 1
    return titles


def _is_pair_table(rows: list[list[str]]) -> bool:
    return all(len(row) <= 2 for row in rows) and len(rows[0]) == 2 and has_basket_header(rows)


def _are_events(rows: list[list[str]]) -> bool:
    """Rows of id, time and item with no header."""
    return all(len(row) == 3 and row[1][:1].isdigit() for row in rows)


def _are_lists(rows: list[list[str]], reading: Reading) -> bool:
    """Asked for baskets or sequences: is each row one, or is this a table to be converted?"""
    if reading.options.columns or _is_pair_table(rows):
        return False
    if all(len(row) == 2 for row in rows):
        keys, seconds = [row[0] for row in rows], {row[1] for row in rows}
        numbered = all(key[-1:].isdigit() for key in keys) and seconds.isdisjoint(keys)
        if numbered and (len(set(keys)) < len(keys) or has_transaction_ids(rows)):
            return False
    if looks_like_baskets(rows, reading.suffix) or max(map(len, rows)) == 1:
        return True
    if reading.options.header is not None:
        return not reading.options.header
    flags = {cell for row in rows for cell in row} <= {"0", "1", ""}
    even = len({len(row) for row in rows}) == 1 or any("" in row for row in rows)
    return not (flags or names_values(rows) or (even and len(rows) > 2 and has_header(rows)))
