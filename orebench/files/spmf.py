"""The files of SPMF and cSPADE: numbered items, with their names and comments among the lines."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.sequences import Sequences
from orebench.files.itemsets import from_lists
from orebench.files.options import Reading
from orebench.files.sequence_files import Elements, assembled
from orebench.files.text import Text

_TIME = re.compile(r"<(-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]{1,2})?)>")
_WITH_UTILITIES = re.compile(r"[0-9 ]+:-?[0-9.]+:[-0-9. ]+")
_UNCLOSED = re.compile(r"[0-9]++(?: (?:-1 )?[0-9]++)*+(?: -1)?")
_DATA_LINE = re.compile(r"^[ \t]*([^#%@\s].*)", re.MULTILINE)


def first_lines(opening: str) -> list[str]:
    """Those that are data, however many names and comments come first."""
    return [match[1].strip() for match in islice(_DATA_LINE.finditer(opening), 50)]


def are_sequences(lines: list[str]) -> bool:
    spaced = (line.replace("\t", " ") for line in lines)
    closed = sum(line.endswith(" -2") and " -1 " in line for line in spaced)
    return closed * 2 > len(lines) - 1 > 0 or closed == len(lines) > 0 or _are_unclosed(lines)


def _are_unclosed(lines: list[str]) -> bool:
    """Item numbers with -1 between them and no -2, in lines of many lengths."""
    parted = sum(" -1 " in line for line in lines) * 4 >= len(lines)
    uneven = len({line.count(" ") for line in lines}) > 2
    return parted and uneven and all(map(_UNCLOSED.fullmatch, lines))


def are_itemsets(opening: str, lines: list[str]) -> bool:
    """Plain lines of numbers are left to the ordinary reader."""
    named = opening.startswith(("@CONVERTED_FROM", "@ITEM="))
    return bool(lines) and (named or all(map(_WITH_UTILITIES.fullmatch, lines)))


def are_events(lines: list[str]) -> bool:
    """Each line has a sequence's id, a time, a number of items, and that many items."""
    rows = [line.split() for line in lines]
    if not all(len(row) > 3 and all(map(str.isdecimal, row[:2])) for row in rows):
        return False
    return len(set(map(len, rows))) > 1 and all(row[2] == str(len(row) - 3) for row in rows)


def _data_lines(text: Text, names: dict[str, str], reading: Reading) -> Iterator[tuple[int, str]]:
    """`names` is filled in as the lines that give them go by."""
    comments = []
    for number, line in text.numbered_lines(reading.ctx):
        if line.startswith("@ITEM="):
            code, _, names[code] = line[6:].partition("=")
        elif line.startswith(("#", "%")):
            comments.append(number)
        elif not line.startswith("@"):
            yield number, line
    if comments:
        reading.note(f"Skipped as a comment: {reading.places(comments)}.")


def read_itemsets(text: Text, reading: Reading) -> Baskets:
    names: dict[str, str] = {}

    def baskets() -> Iterator[list[str]]:
        for _, line in _data_lines(text, names, reading):
            items, utilities, _ = line.partition(":")
            if utilities:
                reading.note("The utilities after each basket's items are left out.")
            yield [names.get(item, item) for item in items.split()]

    return from_lists(baskets(), reading)


def read_sequences(text: Text, reading: Reading) -> Sequences:
    times = array("d")
    return assembled(_sequences(text, times, reading), reading, times)


def _sequences(text: Text, times: array[float], reading: Reading) -> Iterator[Elements]:
    """Items, -1 after each element and -2 after each sequence; <t> gives an element a time."""
    names: dict[str, str] = {}
    elements, ending = 0, " -2" if _are_unclosed(first_lines(text.opening)) else ""
    for number, line in _data_lines(text, names, reading):
        *tokens, end = f"{line}{ending}".split()
        if end != "-2" or "-2" in tokens:
            raise Refusal(f"Line {number:,} does not end in its only -2, as a sequence must.")
        sequence: Elements = [[]]
        for token in tokens:
            if token == "-1":
                sequence.append([])
            elif token[0] == "<" and (stamp := _TIME.fullmatch(token)):
                times.append(float(stamp[1]))
            else:
                sequence[-1].append(names.get(token, token))
        sequence = list(filter(None, sequence))
        elements += len(sequence)
        own = list(times[elements - len(sequence) :])
        if times and (len(times) != elements or own != sorted(own)):
            raise Refusal(
                f"Line {number:,}: give every element one time, in rising order, or none."
            )
        yield sequence


def read_events(text: Text, reading: Reading) -> Sequences:
    events: dict[str, list[tuple[float, list[str]]]] = {}
    for number, line in _data_lines(text, {}, reading):
        owner, time, size, *items = [*line.split(), "", ""][: max(len(line.split()), 3)]
        if not time.isdecimal() or size != str(len(items)) or not items:
            raise Refusal(f"Line {number:,} is not an id, a time, a count and that many items.")
        events.setdefault(owner, []).append((float(time), items))
    times = array("d")

    def sequences() -> Iterator[Elements]:
        for own in events.values():
            sequence = []
            for time, together in groupby(sorted(own), key=lambda event: event[0]):
                times.append(time)
                sequence.append([item for _, items in together for item in items])
            yield sequence

    reading.note("Each line is read as an event: a sequence's id, a time, a count and the items.")
    return replace(assembled(sequences(), reading, times), labels=tuple(events))
