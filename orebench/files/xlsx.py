"""Writing a workbook, a row at a time."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from tempfile import TemporaryDirectory
from typing import IO, Any

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.table import Attribute
from algorithms.core.show.text import iso
from orebench.files.labels import guarded, unguarded
from orebench.files.role_words import role_words
from orebench.files.workbook import SCHEMA_SHEET

MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
_FIRST_DATE = datetime(1900, 3, 1)


class _AllDigits(float):
    """XlsxWriter formats numbers to 16 digits, and a float needs up to 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def write_xlsx(
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    count: int,
    schema: Sequence[Attribute],
    file: IO[bytes],
) -> None:
    import xlsxwriter

    if count > MOST_ROWS or len(names) > MOST_COLUMNS:
        raise _too_much(f"{MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(file, settings)
        looks = {
            "name": book.add_format({"bold": True}),
            "date": book.add_format({"num_format": "yyyy-mm-dd"}),
            "moment": book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        try:
            sheet = book.add_worksheet("data")
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(names):
                sheet.set_column(column, column, min(max(len(name) + 2, 12), 40))
                _write_text(sheet, 0, column, name, looks["name"])
            _write_rows(sheet, rows, looks)
            if schema:
                about = book.add_worksheet(SCHEMA_SHEET)
                about.write_row(0, 0, ["column", "kind", "role", "values"], looks["name"])
                saved = ([a.name, a.kind.value, role_words(a), *a.values] for a in schema)
                _write_rows(about, (row[:MOST_COLUMNS] for row in saved), looks)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for each in book.worksheets():
                each.row_data_fh.close()


def _too_much(limit: str) -> Refusal:
    return Refusal(f"A sheet of a workbook holds at most {limit}. Save this as CSV.")


def _write_rows(sheet: Any, rows: Iterable[Sequence[Any]], looks: dict[str, Any]) -> None:
    for row, cells in enumerate(rows, 1):
        for column, value in enumerate(cells):
            if value is None or value != value:
                continue
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float) and math.isfinite(value):
                sheet.write_number(row, column, _AllDigits(value))
            elif not isinstance(value, datetime):
                _write_text(sheet, row, column, str(value))
            elif value < _FIRST_DATE or value.microsecond:
                _write_text(sheet, row, column, iso(value))
            else:
                look = looks["date" if value.time() == time() else "moment"]
                sheet.write_datetime(row, column, value, look)


def _write_text(sheet: Any, row: int, column: int, text: str, *look: Any) -> None:
    """Always as a string, so that =, +, - and @ start no formula."""
    if unguarded(text) != text:
        text = guarded(text)
    if len(text) > MOST_CHARACTERS:
        raise _too_much(f"{MOST_CHARACTERS:,} characters in a cell")
    if text.startswith("<r>"):
        # Whole, XlsxWriter would take this for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *look)
    else:
        sheet.write_string(row, column, text, *look)
