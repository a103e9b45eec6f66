"""A table of an SQLite database. A copy in memory is read, and none of its own SQL is run."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from algorithms.core.contract.cancelling import is_cancelled, stop_if_cancelled
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.data.dataset import Dataset
from algorithms.core.show.text import counted
from orebench.files import limits
from orebench.files.options import Reading, quoted
from orebench.files.parts import chosen_part
from orebench.files.records import CELLS_AT_ONCE, Named, Values, dataset_of_columns

if TYPE_CHECKING:
    from sqlite3 import Connection

_VERSIONS, _WRITE_AHEAD, _PLAIN = slice(18, 20), b"\2\2", b"\1\1"
_COMPUTED_ON_READING = 2


def is_database(raw: bytes) -> bool:
    return raw.startswith(b"SQLite format 3\0")


def read_database(raw: bytes, reading: Reading) -> Dataset:
    import sqlite3

    try:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.deserialize(_without_log(raw, reading))
            connection.execute("PRAGMA query_only = ON")
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA cell_size_check = ON")
            connection.set_progress_handler(is_cancelled, 100_000)
            columns, key = _chosen_table(connection, reading)
    except (sqlite3.Error, UnicodeError):
        stop_if_cancelled()
        raise Refusal(
            "The SQLite database is damaged or cut short. Copy or download it again."
        ) from None
    return dataset_of_columns(columns, reading, key)


def _without_log(raw: bytes, reading: Reading) -> bytes | bytearray:
    """SQLite will not open a database in memory that says it has a write-ahead log."""
    if raw[_VERSIONS] != _WRITE_AHEAD:
        return raw
    reading.note("If a program has this database open, its latest changes may be absent here.")
    copy = bytearray(raw)
    copy[_VERSIONS] = _PLAIN
    return copy


def _escaped(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _row_counts(connection: Connection) -> dict[str, int]:
    """Of the stored tables with rows, apart from SQLite's own and those of its search indexes."""
    listing = "SELECT CAST(name AS TEXT), rootpage FROM sqlite_master WHERE type = 'table'"
    pages = dict(connection.execute(listing))
    inner = ("sqlite_", *(f"{name}_" for name, page in pages.items() if not page))
    names = [name for name, page in pages.items() if page and not name.startswith(inner)]
    queries = {name: f"SELECT count(*) FROM {_escaped(name)}" for name in names}
    counts = {name: connection.execute(query).fetchone()[0] for name, query in queries.items()}
    return {name: count for name, count in counts.items() if count}


def _chosen_table(connection: Connection, reading: Reading) -> tuple[list[Named], str | None]:
    """Its columns, and its primary key if that is one column."""
    counts = _row_counts(connection)
    if not counts:
        raise Refusal("There is no data: the SQLite database has no table with rows.")
    sizes = {name: counted(count, "row") for name, count in counts.items()}
    table = chosen_part(sizes, "database", "table", reading)
    listing = "SELECT name, pk, hidden FROM pragma_table_xinfo(?)"
    fields = connection.execute(listing, [table]).fetchall()
    names = [name for name, _, hidden in fields if hidden != _COMPUTED_ON_READING]
    if computed := [name for name, _, hidden in fields if hidden == _COMPUTED_ON_READING]:
        reading.note(f"Columns that are formulas are left out: {quoted(computed)}.")
    limits.check_shape(counts[table], len(names))
    keys = [name for name, key, _ in fields if key]
    columns = _columns(connection, table, names, counts[table], reading)
    return columns, keys[0] if len(keys) == 1 else None


def _columns(
    connection: Connection, table: str, names: list[str], rows: int, reading: Reading
) -> list[Named]:
    connection.text_factory = lambda raw: _text(raw, reading.options.encoding or "utf-8")
    query = f"SELECT {', '.join(map(_escaped, names))} FROM {_escaped(table)} NOT INDEXED"
    cursor, columns = connection.execute(query), [Values() for _ in names]
    while batch := cursor.fetchmany(max(20, CELLS_AT_ONCE // len(names))):
        reading.ctx.progress(0.6 * min(columns[0].length / rows, 1), "reading rows")
        limits.check_shape(columns[0].length + len(batch), len(names))
        for column, values in zip(columns, zip(*batch, strict=True), strict=True):
            column.extend(values)
    return [column.column(name) for name, column in zip(names, columns, strict=True)]


def _text(raw: bytes, encoding: str) -> str:
    """SQLite stores whatever bytes it was given as text."""
    try:
        return raw.decode(encoding)
    except (LookupError, ValueError):
        problem = f"The table's text is not {encoding}. Choose an encoding, such as cp1252 or gbk."
        raise SettingError("encoding", problem) from None
