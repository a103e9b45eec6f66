"""The order of labels, in which I2 comes before I10."""

import heapq
import re
from collections.abc import Iterable, Iterator

from algorithms.core.contract.cancelling import cancellable
from algorithms.core.data.arrays import OBJECTS_AT_ONCE, chunks

NUMBER = re.compile("0*([0-9]+)")


def in_natural_order(labels: Iterable[str]) -> list[str]:
    """Sorted in parts, as one sort of a million labels would hold up the window for seconds."""
    given = list(labels)
    parts = [sorted(map(_keyed, given[some])) for some in chunks(len(given), OBJECTS_AT_ONCE)]
    return [label for _, label in cancellable(heapq.merge(*map(_drained, parts)))]


def _drained(part: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Even freeing the keys is done one at a time."""
    part.reverse()
    while part:
        yield part.pop()


def _keyed(label: str) -> tuple[str, str]:
    return NUMBER.sub(_length_first, label.casefold()), label


def _length_first(number: re.Match[str]) -> str:
    """The NUL puts a number before any letter, and its length puts 9 before 10."""
    return f"\0{len(number[1]):09}{number[1]}"
