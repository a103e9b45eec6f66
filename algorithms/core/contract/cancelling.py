"""Cancel. A job runs inside `watching`, and its thread then stops at `stop_if_cancelled`.

Reporting progress, reading a table's column and taking the next of `chunks` all call it, so most
loops need no check of their own.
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


def is_cancelled() -> bool:
    return (cancelled := _cancelled.get()) is not None and cancelled.is_set()


def stop_if_cancelled() -> None:
    if is_cancelled():
        raise Cancelled


def cancellable(things: Iterable[T]) -> Iterator[T]:
    for thing in things:
        stop_if_cancelled()
        yield thing
