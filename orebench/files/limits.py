"""The most that is read. docs/files.md states the same figures."""

from algorithms.core.contract.errors import Refusal

MOST_BYTES = 1_000_000_000
MOST_WORKBOOK_BYTES = 2_000_000_000
MOST_ROWS = 20_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 200_000_000
MOST_CELL_CHARACTERS = 10_000_000
MOST_PROBABILITIES = 10_000_000


def check_size(size: float, verb: str = "unpacks to more than") -> None:
    if size > MOST_BYTES:
        raise Refusal(
            f"The file {verb} {MOST_BYTES / 1e6:,.0f} MB, the most that Orebench reads. "
            "Open a part of it."
        )


def check_shape(rows: int, columns: int) -> None:
    _check(columns, MOST_COLUMNS, "columns")
    _check(rows, MOST_ROWS, "rows")
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    _check(cells, MOST_CELLS, "cells")


def _check(count: int, most: int, noun: str) -> None:
    if count > most:
        raise Refusal(
            f"The data has more than {most:,} {noun}, the most that Orebench reads. "
            "Open a part of it."
        )
