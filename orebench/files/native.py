"""Readers in C or Rust run in a child process: Cancel can end it, and its crash is not ours."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.isolation import STOPPED, isolated
from orebench.files.grid import Cells
from orebench.files.options import Reading
from orebench.files.records import Named

# Columns and notes, as values that can pass between processes.
Reply = tuple[tuple[Any, ...], tuple[str, ...]]


def read_in_child(
    what: str, read: Callable[..., Reply], raw: bytes, reading: Reading, *args: Any
) -> list[Named]:
    """`read` gets the bytes as an array, and then `args`."""
    reading.ctx.progress(0.05, f"reading the {what} file")
    try:
        columns, notes = isolated(read, np.frombuffer(raw, np.uint8), *args)
    except Refusal as refusal:
        if str(refusal) != STOPPED:
            raise
        raise Refusal(f"The {what} file is damaged, or too large for the memory.") from None
    for note in notes:
        reading.note(note)
    return [(name, Cells(list(b), a) if isinstance(a, int) else (a, b)) for name, a, b in columns]


def reply(columns: Iterable[Named], notes: Iterable[str]) -> Reply:
    plain = tuple(
        (name, content.length, content.runs) if isinstance(content, Cells) else (name, *content)
        for name, content in columns
    )
    return plain, tuple(notes)


@contextmanager
def clear_failures(what: str) -> Iterator[None]:
    """On a damaged file these libraries raise errors of any class, and Rust's panics have none."""
    try:
        yield
    except (Refusal, MemoryError, ImportError, KeyboardInterrupt):
        raise
    except BaseException:
        raise Refusal(
            f"The {what} file is damaged, cut short, or of a kind that Orebench does not read. "
            "Download it again, or save the data as CSV."
        ) from None
