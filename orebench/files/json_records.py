"""JSON that holds a table: an array of records, JSON Lines, or one of pandas' orientations."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.dataset import Dataset
from algorithms.core.show.text import counted
from orebench.files import limits
from orebench.files.options import Reading
from orebench.files.parts import chosen_part
from orebench.files.records import CELLS_AT_ONCE, Records, dataset_of_columns
from orebench.files.sheet import distinct_names
from orebench.files.text import Text

Record = dict[str, Any]
_OBJECT = re.compile(r'[\s\[]*+(?:(?:\{\s*\}|null)[\s,]*+)*+\{\s*+"(?:[^"\\\n]|\\.)*+"\s*+:')
_ARRAY_ON_A_LINE = re.compile(r"\s*+\[[^\n]+\],?[ \t]*(?:\n|\Z)")
_SPACE, _BETWEEN = re.compile(r"\s*"), re.compile(r"\s*,?\s*")
_COMMENTS = re.compile(r"(?:\s*+(?:(?://|#)[^\n]*+|/\*.*?\*/))*+\s*+", re.DOTALL)
_LINES = (".jsonl", ".ndjson")
_INDEX = "index"
_NO_TABLE = (
    "This is JSON, but not a table. Orebench reads an array of records, such as "
    '[{"age": 20}, {"age": 31}], or a record on each line.'
)


def is_json(text: Text, reading: Reading) -> bool:
    """Lines of bare arrays are baskets or sequences, and {a, b} is a basket."""
    start = text.opening[_after(_COMMENTS, text.opening, 0) :]
    if _OBJECT.match(start):
        return True
    return (
        reading.suffix == ".json"
        and start.startswith(("[", "{"))
        and not _ARRAY_ON_A_LINE.match(start)
    )


def read_json(text: Text, reading: Reading) -> Dataset:
    whole, ctx = text.whole(), reading.ctx.child(0, 0.6)
    try:
        records, key = _records(whole, ctx, reading)
        table = _gathered(records)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno:,}, character {error.colno:,}"
        raise Refusal(f"The JSON is damaged or cut short at {place}.") from None
    except (RecursionError, ValueError):
        raise Refusal("The JSON is nested too deeply, or has an endless number.") from None
    del whole, records
    return dataset_of_columns(table.columns(), reading, key)


def _gathered(records: Iterable[Any]) -> Records:
    table, batch, cells = Records(), [], 0
    for record in records:
        if not isinstance(record, dict | None):
            raise Refusal(_NO_TABLE)
        batch.append(record or {})
        cells += max(len(batch[-1]), len(table.fields), 10)
        if cells >= CELLS_AT_ONCE and len(batch) >= 20:
            stop_if_cancelled()
            table.extend(batch)
            batch, cells = [], 0
    table.extend(batch)
    return table


def _records(whole: str, ctx: Context, reading: Reading) -> tuple[Iterable[Any], str | None]:
    """The records, and the field that names them. An array or lines are parsed as they are used."""
    start = _after(_COMMENTS, whole, 0)
    if whole[:start].strip():
        reading.note("Skipped above the data: a comment.")
    if whole[start] == "[":
        return _streamed(whole, start + 1, "]", ctx), None
    first, end = _watchful_decoder(ctx).raw_decode(whole, start)
    if _after(_BETWEEN, whole, end) < len(whole) or reading.suffix in _LINES:
        return _streamed(whole, start, "", ctx), None
    return _unwrapped(first, reading)


def _after(pattern: re.Pattern[str], whole: str, position: int) -> int:
    found = pattern.match(whole, position)
    return found.end() if found else position


def _streamed(whole: str, position: int, closing: str, ctx: Context) -> Iterator[Any]:
    decode, reported = json.JSONDecoder(strict=False).raw_decode, 0
    position = _after(_SPACE, whole, position)
    while whole[position : position + 1] != closing:
        if position >= reported:
            ctx.progress(position / len(whole), "reading records")
            reported = position + (1 << 18)
        value, position = decode(whole, position)
        yield value
        position = _after(_BETWEEN, whole, position)
    if (end := _after(_SPACE, whole, position + len(closing))) < len(whole):
        raise json.JSONDecodeError("more follows the array", whole, end)


def _watchful_decoder(ctx: Context) -> json.JSONDecoder:
    """Its calls back into Python let the window run, and stop at Cancel or past the limit."""
    numbers = 0

    def record(fields: Record) -> Record:
        stop_if_cancelled()
        return fields

    def number(text: str) -> float:
        nonlocal numbers
        numbers += 1
        if numbers % CELLS_AT_ONCE == 0:
            ctx.progress(0.0, f"reading values: {numbers:,}")
            limits.check_cells(numbers)
        return int(text) if text.lstrip("-").isdecimal() else float(text)

    return json.JSONDecoder(object_hook=record, parse_float=number, parse_int=number, strict=False)


def _unwrapped(top: Record, reading: Reading) -> tuple[Iterable[Any], str | None]:
    if found := _split(top) or _by_columns(top) or _by_keys(top, reading):
        records, index = found
        if index is None or list(map(str, index)) == list(map(str, range(len(index)))):
            return records, None
        return map(_with_index, index, records), _INDEX
    if arrays := dict(_arrays(top)):
        if top.keys() == {"schema", "data"} and "data" in arrays:
            return arrays["data"], _INDEX
        sizes = {name: counted(len(array), "record") for name, array in arrays.items()}
        name = chosen_part(sizes, "JSON", "array", reading)
        if len(arrays) == 1:
            reading.sheets = ()
            reading.note(f"The records are read from “{name}”.")
        return arrays[name], None
    if reading.options.like:
        return [top], None  # one new row for a model
    raise Refusal(_NO_TABLE)


def _with_index(label: Any, record: Record) -> Record:
    return {f"{_INDEX} " if _INDEX in record else _INDEX: label, **record}


def _arrays(top: Record, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """The arrays of records in an object, or one level further in."""
    for name, value in top.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + name, value
        elif isinstance(value, dict) and not prefix:
            yield from _arrays(value, f"{name}.")


# The records, and the label of each if they have labels.
Oriented = tuple[Iterable[Record], list[Any] | None]


def _split(top: Record) -> Oriented | None:
    names, rows, index = top.get("columns"), top.get("data"), top.get(_INDEX)
    if not (isinstance(names, list) and isinstance(rows, list)):
        return None
    if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
        return None
    limits.check_shape(len(rows), len(names))
    written = [" ".join(map(str, n)) if isinstance(n, list) else str(n) for n in names]
    keys = distinct_names(written, None)
    labelled = isinstance(index, list) and len(index) == len(rows)
    return (dict(zip(keys, row, strict=True)) for row in rows), index if labelled else None


def _by_columns(top: Record) -> Oriented | None:
    """Lists of one length."""
    columns = list(top.values())
    if not columns or not all(isinstance(c, list) and len(c) == len(columns[0]) for c in columns):
        return None
    if any(isinstance(value, dict) for column in columns for value in column[:1]):
        return None
    limits.check_shape(len(columns[0]), len(columns))
    return (dict(zip(top, row, strict=True)) for row in zip(*columns, strict=True)), None


def _by_keys(top: Record, reading: Reading) -> Oriented | None:
    """Objects with the same keys, which are the columns (pandas' default) or the rows."""
    inner = list(top.values())
    if not inner or not all(isinstance(each, dict) and each for each in inner):
        return None
    keys = inner[0].keys()
    numbered_outside, numbered_inside = (all(map(str.isdecimal, each)) for each in (top, keys))
    if numbered_outside and not numbered_inside:
        return inner, list(top)
    if not all(each.keys() == keys for each in inner) or (len(top) == 1 and not numbered_inside):
        return None
    if not numbered_inside and not _are_columns(inner, reading):
        return inner, list(top)
    limits.check_shape(len(keys), len(top))
    return ({name: each[key] for name, each in top.items()} for key in keys), list(keys)


def _are_columns(inner: list[Record], reading: Reading) -> bool:
    """A column's values are of one type. Failing that, a table has more rows than columns."""
    along = all(_of_one_type(each.values()) for each in inner)
    across = all(_of_one_type(each[key] for each in inner) for key in inner[0])
    if along != across:
        return along
    columns = len(inner) <= len(inner[0])
    reading.note(f"Each of the JSON's outer keys is taken as a {'column' if columns else 'row'}.")
    return columns


def _of_one_type(values: Iterable[Any]) -> bool:
    return len({float if type(v) is int else type(v) for v in values if v is not None}) <= 1
