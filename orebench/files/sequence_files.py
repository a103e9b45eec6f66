"""Sequences: in the book's notation, as nested lists, or as a table of id, time and item."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.item_lists import are_item_lists, split_items
from algorithms.core.data.schema_edits import labelled
from algorithms.core.data.sequences import Sequences
from algorithms.core.data.table import MISSING, Kind, Table
from algorithms.core.show.text import counted
from algorithms.patterns.common.purchase_log import says_items
from orebench.files import itemsets
from orebench.files.options import Reading, quoted
from orebench.files.text import NARROW_MARKS, Text

SEQUENCE_NAME = re.compile(r"sid|seq(?:uence)?[-_ ]?(?:id|no)?", re.IGNORECASE)
_OWNER_NAME = re.compile(rf"{SEQUENCE_NAME.pattern}|id|(?:cust|user|sess|pat).*", re.IGNORECASE)
_TIME_NAME = re.compile(r".*(?:time|date).*|eid|event[-_ ]?id|day|step|position", re.IGNORECASE)
_BOOK = re.compile(r'(?P<id>[^<⟨〈]{0,80}?)"?[<⟨〈](?P<body>[^<>]*)[>⟩〉]"?[\s,;]*')
_TOKEN = re.compile(r'"(?:[^"]|"")*"|[(){}]|[^\s(){},;]+')
_NESTED = re.compile(r"\[ *(?:\[[^][]*\][, ]*)+\],?")
_NUMBERED_ITEM = re.compile(r"[^\W\d][0-9]*|[0-9]+|.")
_NUMBERED_TIME = re.compile(r"(?P<word>\D{0,9}?) ?(?P<number>(?:(?<!\S)-)?[0-9]{1,15})")
# The columns that Orebench writes, in which a cell is one item whatever it holds.
EVENT_NAMES = ("sequence id", "time", "item")

Elements = list[list[str]]


def are_bare(lines: list[str]) -> bool:
    """a(bc)d"""
    bare = [re.fullmatch(r"(?:[a-z]|\(([a-z]+)\))+", line) for line in lines]
    return all(bare) and sum("(" in line for line in lines) * 2 > len(lines)


def are_in_angles(lines: list[str]) -> bool:
    """<a(bc)d>, perhaps after an id."""
    matches = [_BOOK.fullmatch(line) for line in lines]
    tagged = any(re.match(r"<[/?!]|<(?:html|body|table)\b", line) for line in lines)
    book = [m for m in matches if m and len(re.findall(r"[,;\t]", m["id"])) <= 1]
    return bool(book) and not tagged and len(book) * 2 >= len(lines)


def are_nested(lines: list[str]) -> bool:
    """[[a, b], [c]] on each of several lines."""
    return len(lines) > 1 and all(map(_NESTED.fullmatch, lines))


def read_bare(text: Text, reading: Reading) -> Sequences:
    return from_notation(list(text.numbered_lines(reading.ctx)), reading)


def read_nested(text: Text, reading: Reading) -> Sequences:
    def sequences() -> Iterator[Elements]:
        for number, line in text.numbered_lines(reading.ctx):
            if not _NESTED.fullmatch(line):
                raise Refusal(f"Line {number:,} is not a list of lists, such as [[a, b], [c]].")
            yield [split_items(inner) for inner in re.findall(r"\[([^][]+)\]", line)]

    return assembled(sequences(), reading)


def counted_times(offsets: Ints) -> Floats:
    """1, 2, 3, … along each sequence: the times of elements that were given none."""
    return np.arange(1.0, offsets[-1] + 1) - np.repeat(offsets[:-1], np.diff(offsets))


def assembled(
    sequences: Iterable[Elements], reading: Reading, times: Sequence[float] = ()
) -> Sequences:
    """Sequences are taken one at a time, as millions of small lists are slow to make and free.
    `times` is complete once they have all been taken."""
    ends = array("q", [0])

    def each_element() -> Iterator[list[str]]:
        for sequence in sequences:
            ends.append(ends[-1] + len(sequence))
            yield from sequence
        if not ends[-1]:
            raise Refusal("There are no items in these sequences.")

    elements = itemsets.from_lists(each_element(), reading)
    offsets = np.array(ends, np.int64)
    stamps = np.array(times) if times else counted_times(offsets)
    return Sequences(elements, stamps, offsets, np.arange(len(ends) - 1))


def read_book(text: Text, reading: Reading) -> Sequences:
    """<a(bc)d>, where each letter is an item, or <(milk, tea) bread>, where each word is."""
    bodies: list[tuple[int, str]] = []
    ids = []
    for position, (number, line) in enumerate(text.numbered_lines(reading.ctx)):
        match = _BOOK.fullmatch(line.translate(NARROW_MARKS))
        if match:
            bodies.append((number, match["body"]))
            ids.append(match["id"].strip(' \t,;:="|'))
        elif line.startswith(("#", "%")) or (position < 2 and not bodies and "<" not in line):
            reading.note(f"Skipped as a heading or comment: {quoted([line])}.")
        else:
            raise Refusal(
                f"Line {number:,}, {quoted([line])}, is not a sequence such as <a(bc)d>. "
                "Check its angle brackets."
            )
    return replace(from_notation(bodies, reading), labels=tuple(ids) if all(ids) else ())


def from_notation(bodies: list[tuple[int, str]], reading: Reading) -> Sequences:
    """From each sequence's line number, and what stands between its angle brackets."""
    by_letter = _letters_are_items([body for _, body in bodies])
    each = reading.ctx.each(bodies, "sequence")
    sequences = (list(_elements(body, by_letter, number)) for number, body in each)
    return assembled(sequences, reading)


def _letters_are_items(bodies: list[str]) -> bool:
    """Items are words once commas part them, or spaces do and the words are not runs of letters
    that also stand alone, as in <a (abc) d>."""
    if any("," in body or '"' in body for body in bodies):
        return False
    if not any(re.search(r"[^\s(){}]\s+[^\s(){}]", body) for body in bodies):
        words = [word for body in bodies for word in re.findall(r"\w+", body)]
        bare = any(re.sub(r"[({][^(){}]*[)}]|\s", "", body) for body in bodies)
        spelt = any(len(set(word)) < len(word) or word.isdigit() for word in words)
        return bare or not spelt
    words = [word for body in bodies for word in re.findall(r"\w+", body)]
    spaced_inside = any(re.search(r"[({]\s*\w+\s+\w", body) for body in bodies)
    alone = {word for word in words if len(word) == 1 and word.isalpha()}
    return not spaced_inside and bool(alone) and all(word.isalpha() for word in words)


def _elements(body: str, by_letter: bool, number: int) -> Iterator[list[str]]:
    group: list[str] | None = None
    for token in _TOKEN.findall(body):
        if token in ("(", "{") and group is None:
            group = []
        elif token in (")", "}") and group:
            yield group
            group = None
        elif token in ("(", "{", ")", "}"):
            raise Refusal(f"Line {number:,} has a bracket that is empty or out of place.")
        else:
            if len(token) > 2 and token[0] == token[-1] == '"':
                items = [token[1:-1].replace('""', '"')]
            else:
                items = _NUMBERED_ITEM.findall(token) if by_letter else [token]
            if group is None:
                yield from ([item] for item in items)
            else:
                group += items
    if group is not None:
        raise Refusal(f"Line {number:,} has a bracket that is not closed.")


def from_rows(rows: Iterable[list[str]], reading: Reading) -> Sequences:
    """One sequence a row, of single items, as in a log of clicks."""
    return assembled(([[item] for item in row if item] for row in rows), reading)


def is_sequence_table(data: Table) -> bool:
    names = [attribute.name for attribute in data.attributes]
    return len(names) == 3 and bool(
        SEQUENCE_NAME.fullmatch(names[0])
        and _TIME_NAME.fullmatch(names[1])
        and (says_items(names[2]) or names[2].lower() in ("event", "events"))
    )


def _columns(data: Table, reading: Reading) -> tuple[str, ...]:
    if len(reading.options.columns) in (2, 3):
        return reading.options.columns
    tests = (_OWNER_NAME.fullmatch, _TIME_NAME.fullmatch, says_items)
    named = [itemsets.column_that(data, says) for says in tests]
    if not reading.options.columns:
        if len(set(named) - {None}) == 3:
            return tuple(attribute.name for attribute in named if attribute)
        if len(data.attributes) in (2, 3):
            return tuple(attribute.name for attribute in data.attributes)
    raise SettingError("columns", "Name the columns of the sequence id, the time and the item.")


def _times(data: Table, name: str, reading: Reading) -> Floats:
    kind, column = data.attribute(name).kind, data.column(name)
    if kind is Kind.DATE:
        reading.note(f"Times are the days of “{name}”.")
        return (column - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    if kind is Kind.NUMERIC:
        return column
    labels, codes = labelled(data, name)
    # “day 9” comes before “day 10”, but “Feb 1” not before “Jan 30”.
    found = [match for label in labels if (match := _NUMBERED_TIME.fullmatch(label))]
    if len(found) == len(labels) and len({match["word"].casefold() for match in found}) <= 1:
        return np.array([*(float(match["number"]) for match in found), np.nan])[codes]
    raise SettingError("columns", f"“{name}” holds neither numbers nor dates, so it is no time.")


def from_table(data: Table, reading: Reading) -> Sequences:
    """Rows of one id and time form an element. With no time column, rows come in order."""
    key, *clock, item = _columns(data, reading)
    ids, owners = itemsets.in_order_of_appearance(data, itemsets.id_columns(data, key), reading)
    times = _times(data, clock[0], reading) if clock else np.arange(float(len(data)))
    texts, codes = labelled(data, item)
    usable = (codes != MISSING) & ~np.isnan(times)
    if dropped := int((~usable & (owners != MISSING)).sum()):
        reading.note(f"Left out for having no time or item: {counted(dropped, 'row')}.")
    kept = np.flatnonzero(usable & (owners != MISSING))
    kept = kept[np.lexsort((times[kept], owners[kept]))]
    owners, times, codes = owners[kept], times[kept], codes[kept]
    opens = np.ones(len(kept), bool)
    opens[1:] = (np.diff(owners) != 0) | (np.diff(times) != 0)
    element, size = opens.cumsum() - 1, int(opens.sum())
    row_each = opens.all() and item != "item" and any("," in text for text in texts)
    if row_each or ((key, *clock, item) != EVENT_NAMES and are_item_lists(texts)):
        lists = [split_items(text) for text in texts]
        elements = itemsets.baskets_of_lists(lists, codes, element, size, reading)
    else:
        elements = itemsets.baskets_of(texts, codes, element, size, reading)
    lengths = np.bincount(owners[opens], minlength=len(ids))
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
    if not clock:
        times = counted_times(offsets)
    reading.note(f"Read as sequences from {quoted([key, *clock, item])}.")
    return Sequences(elements, times[opens], offsets, np.arange(len(ids)), ids)
