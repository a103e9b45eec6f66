"""Values as aligned text for a person, and as standard JSON for a program."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from algorithms.core.data.dataset import Dataset
from algorithms.core.show.text import iso, shown

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NUMBER = re.compile(r"[−-]?[\d.,]+(e[+-]\d+)?%?|−?∞|undefined|")


def printable(text: str) -> str:
    """Line breaks and escape codes in users' text are spelt out, so they move no cursor."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def width(text: str) -> int:
    """Columns on a terminal: a Chinese character takes two, and an accent none."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def aligned(names: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """A heading, a rule and the rows, with numbers to the right."""
    columns = []
    for i, name in enumerate(names):
        cells = [printable(shown(row[i])) if i < len(row) else "" for row in rows]
        heading = printable(str(name))
        room = max(map(width, [heading, *cells]))
        right = all(map(_NUMBER.fullmatch, cells))
        columns.append([_padded(text, room, right) for text in (heading, "-" * room, *cells)])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def _padded(text: str, room: int, right: bool) -> str:
    gap = " " * (room - width(text))
    return gap + text if right else text + gap


def jsonable(value: Any) -> Any:
    """Full precision, with null for NaN and the infinities, which standard JSON does not have."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, datetime):
        return iso(value)
    if isinstance(value, Mapping):
        return {name: jsonable(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return list(map(jsonable, value))
    return value.name if isinstance(value, Dataset) else str(value)


def note_lines(notes: Sequence[str], warnings: Sequence[str]) -> list[str]:
    others = [note for note in notes if note not in warnings]
    return [*(f"Warning: {each}" for each in warnings), *(f"Note: {each}" for each in others)]
