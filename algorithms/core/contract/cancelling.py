"""Cancel, for code that is handed no context: a table, a model, a measure, a cached property.

While a run is watched, its thread looks for Cancel whenever it reads a column of a table or goes
on to the next of `chunks`. So a loop over columns or over blocks needs no check of its own.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from algorithms.core.contract.errors import Cancelled

T = TypeVar("T")

_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


@contextmanager
def watching(cancelled: Event) -> Iterator[None]:
    """Holds for this thread alone, so the window can go on reading the same table."""
    token = _cancelled.set(cancelled)
    try:
        yield
    finally:
        _cancelled.reset(token)


def stop_if_cancelled() -> None:
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise Cancelled


def cancellable(things: Iterable[T]) -> Iterator[T]:
    for thing in things:
        stop_if_cancelled()
        yield thing
