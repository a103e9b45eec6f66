"""The files of SPSS, Stata and SAS, by pyreadstat."""

import io
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Array, chunks
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Kind
from orebench.files import limits
from orebench.files.native import Reply, clear_failures, read_in_child, reply
from orebench.files.options import Reading
from orebench.files.parts import chosen_part
from orebench.files.records import dataset_of_columns
from orebench.files.source import note_of_guess
from orebench.files.variables import Variables

_KINDS = re.compile(
    rb"(?P<sav>\$FL[23]@\(#\)|\$FL[23].{60}[\x02\x03\0]\0\0)"
    rb"|(?P<por>.{40}ASCII SPSS PORT FILE|.{400,500}SPSSPORT)"
    rb"|(?P<dta><stata_dta>|[\x66-\x73][\x01\x02]\x01)"
    rb"|(?P<sas7bdat>\0{12}\xc2\xea\x81\x60)"
    rb"|(?P<xport>HEADER RECORD\*{7}LIB(?:RARY|V8  ) HEADER)",
    re.DOTALL,
)
_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
_CARD = 80
_MEMBER = re.compile(rb"HEADER RECORD\*{7}MEMB(?:ER|(?P<long>V8))  HEADER RECORD")
# The library makes an object of each cell, so a large file is read some columns at a time.
_CELLS_AT_ONCE = 20_000_000


def kind_of(raw: bytes) -> str:
    found = _KINDS.match(raw)
    return (found and found.lastgroup) or ""


def read_statistical(raw: bytes, reading: Reading) -> Dataset:
    kind, options = kind_of(raw), reading.options
    if kind == "xport":
        raw = _chosen_member(raw, reading)
    as_codes = [n for n in (*options.kind, *options.like) if options.kind_of(n) is Kind.NUMERIC]
    settings = kind, options.encoding, options.missing or (), as_codes
    columns = read_in_child(_PROGRAMS[kind], statistical_columns, raw, reading, *settings)
    return dataset_of_columns(columns, reading)


def _chosen_member(raw: bytes, reading: Reading) -> bytes:
    """A transport file may hold several datasets, and the library would read them all as one."""
    if len(raw) % _CARD:
        raise Refusal("The SAS file is damaged or cut short. Copy or download it again.")
    headers = [found for found in _MEMBER.finditer(raw) if found.start() % _CARD == 0]
    if len(headers) < 2:
        return raw
    width, members = 32 if headers[0]["long"] else 8, {}
    for start, end in pairwise([*(found.start() for found in headers), len(raw)]):
        name = raw[start + 2 * _CARD + 8 : start + 3 * _CARD][:width]
        members[name.decode("latin-1").strip()] = slice(start, end)
    sizes = {name: f"{(span.stop - span.start) / 1e3:,.0f} kB" for name, span in members.items()}
    return raw[: headers[0].start()] + raw[members[chosen_part(sizes, "file", "dataset", reading)]]


def statistical_columns(
    content: Array,
    kind: str,
    encoding: str | None,
    marks: tuple[str, ...],
    as_codes: tuple[str, ...],
) -> Reply:
    import pyreadstat

    raw, program = content.tobytes(), _PROGRAMS[kind]
    settings: dict[str, Any] = {"output_format": "dict", "disable_datetime_conversion": True}
    settings |= {"user_missing": True} if kind == "sav" else {}

    def columns(encoding: str | None, notes: list[str]) -> Reply:
        chosen = settings | ({"encoding": encoding} if encoding and kind != "por" else {})

        def read(**more: Any) -> Any:
            return getattr(pyreadstat, f"read_{kind}")(io.BytesIO(raw), **chosen, **more)

        found = []
        for names in _groups(read):
            data, about = read(usecols=names)
            variables = Variables(program, about, marks, as_codes, notes)
            found += [variables.column(name, data.pop(name)) for name in list(data)]
        return reply(found, notes)

    with clear_failures(program):
        try:
            return columns(encoding, [])
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            if not re.search("codec|encoding|character set", str(error)):
                raise
        if encoding:
            raise Refusal(f"The file's text is not {encoding}. Choose another encoding.")
        return columns("cp1252", [note_of_guess("cp1252")])


def _groups(read: Callable[..., Any]) -> list[list[str] | None]:
    """The columns to read together, once the size is known to be within the limits."""
    about = read(metadataonly=True)[1]
    names, rows = about.column_names, about.number_rows
    limits.check_shape(1, len(names))
    if rows is None or rows < 0:
        rows = len(read(usecols=names[:1])[0][names[0]])
    limits.check_shape(rows, len(names))
    limits.check_size(rows * sum(about.variable_storage_width.values()))
    if rows * len(names) <= _CELLS_AT_ONCE:
        return [None]
    return [names[some] for some in chunks(len(names), max(_CELLS_AT_ONCE // rows, 1))]
