"""Which column is the class, and whether that is sure."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.data.schema_edits import FEW_NUMBERS, MOST_CLASSES
from algorithms.core.data.table import Kind, Role, Table
from algorithms.core.show.text import words_of
from algorithms.patterns.common.purchase_log import find_log, is_named_as_log
from algorithms.shared.contingency import cross_table
from algorithms.shared.entropy import expected_info, info
from orebench.files import names
from orebench.files.ids import TINY, Column
from orebench.files.rules import first_verdict

# So many other columns with the same labels make a column one of a series.
_SERIES = 5
_NARROW = 8
_FILLERS = {"att", "attribute", "name", "variable", "value", "true", "y", "is", "the"}
_VERDICTS = frozenset(("result", "output"))
_SEXES = ({"m", "f"}, {"m", "f", "i"}, {"male", "female"}, {"男", "女"})


@dataclass(frozen=True)
class Guess:
    """One that is not `sure` is confirmed before a method relies on it."""

    name: str
    sure: bool


NO_CLASS = Guess("", True)


@dataclass(frozen=True)
class _Columns:
    data: Table
    free: list[Column]
    declared: bool

    @cached_property
    def ends(self) -> tuple[Column, Column]:
        """The first and the last column that could tell rows apart."""
        first, last = (
            next((c for c in order if _varies(c)), order[0])
            for order in (self.free, self.free[::-1])
        )
        return first, last

    @property
    def first(self) -> Column:
        return self.ends[0]

    @property
    def last(self) -> Column:
        return self.ends[1]

    @cached_property
    def labelled(self) -> list[Column]:
        return [column for column in self.free if _has_classes(column)]

    def named(self, words: frozenset[str]) -> list[Column]:
        return [column for column in self.free if names.mentions(column.name, words)]


def guess_class(data: Table, taken: Iterable[str], declared: bool) -> Guess | None:
    left_out = set(taken)
    free = [Column(data, a, declared) for a in data.features() if a.name not in left_out]
    if not free or len(data.attributes) < 2:
        return None
    guess = first_verdict(_RULES, _Columns(data, free, declared))
    return guess if guess and guess.name else None


def _varies(column: Column) -> bool:
    nameless = column.is_nameless and not column.is_first
    return len(column.attribute.values) != 1 and not (column.is_mostly_empty or nameless)


def _has_classes(column: Column) -> bool:
    """Labels that are few, repeat, and are mostly there."""
    count, rows = len(column.attribute.values), len(column.data)
    most = rows - 1 if rows < TINY else min(MOST_CLASSES, rows // 2)
    return count >= 2 and (column.declared or count <= most) and not column.is_mostly_empty


def _is_coded(column: Column, most: int = FEW_NUMBERS) -> bool:
    """A few whole numbers, which may stand for classes."""
    few = column.is_whole and 2 <= column.distinct <= min(most, len(column.data) // 4)
    return few and not column.is_mostly_empty


def _is_two_valued(column: Column) -> bool:
    """And not just one of many such columns."""
    two = len(column.attribute.values) == 2 and _has_classes(column)
    return two and not _is_background(column) and _twins(column) < _SERIES


def _twins(column: Column) -> int:
    """How many other columns have most of its labels."""
    own = set(column.attribute.values)
    others = (a for a in column.data.attributes[-200:] if a is not column.attribute)
    return sum(len(own.intersection(a.values[:50])) * 2 > len(own) for a in others)


def _is_background(column: Column) -> bool:
    values = {value.lower() for value in column.attribute.values[:4]}
    words = words_of(column.name)
    return not names.BACKGROUND.isdisjoint(words[:1] + words[-1:]) or values in _SEXES


def _is_called(column: Column, words: frozenset[str]) -> bool:
    """By these words and no others of note."""
    own = set(words_of(column.name)) - _FILLERS
    return bool(own) and own <= words


def _by_name(column: Column) -> Guess:
    """A name makes classes of labels and of codes, but a measurement stays a number."""
    if column.attribute.is_categorical:
        return Guess(column.name, True)
    labelling = names.TARGET | names.CLASS | names.KIND | {"species", "variety", "diagnosis", "y"}
    codes = column.is_whole and column.distinct <= max(FEW_NUMBERS, len(column.data) // 10)
    coded = codes and column.distinct <= MOST_CLASSES and names.mentions(column.name, labelling)
    return Guess(column.name, coded or (column.is_whole and column.distinct == 2))


def _called_the_target(table: _Columns) -> Guess | None:
    """Such a column may be mostly empty, as it is when few rows are labelled."""
    both = names.TARGET | names.CLASS
    called = [c for c in table.named(names.TARGET) if _is_called(c, both) and len(c.known)]
    # Of a label and its number, as in “target” and “target name”, the label is the more readable.
    return _by_name(max(called[::-1], key=lambda c: c.attribute.is_categorical)) if called else None


def _called_y(table: _Columns) -> Guess | None:
    """At an end, and no coordinate beside an x."""
    for column in table.ends[::-1]:
        labels = _has_classes(column) or (column.is_whole and _is_coded(column, 2))
        coordinate = any(other.name.lower() == "x" for other in table.free[:50])
        if column.name.lower() == "y" and (labels or (len(table.data) >= TINY and not coordinate)):
            return _by_name(column)
    return None


def _last_and_named_as_an_outcome(table: _Columns) -> Guess | None:
    last, words = table.last, names.TARGET | names.CLASS | names.OUTCOME | names.VERDICT
    few = _has_classes(last) or _is_coded(last, MOST_CLASSES)
    amount = len(table.data) >= TINY and names.mentions(last.name, names.TARGET | names.OUTCOME)
    is_class = (few or (amount and not last.attribute.is_categorical)) and not _is_background(last)
    called_class = [c for c in table.named(names.CLASS) if _is_called(c, names.CLASS)]
    rival = table.first in called_class or names.mentions(table.first.name, names.AMOUNT)
    rival = rival or any(
        _is_called(c, names.OUTCOME) and len(c.attribute.values) == 2
        for c in table.named(names.OUTCOME)
    )
    outranked = (
        rival and not names.mentions(last.name, words - names.VERDICT) and last is not table.first
    )
    return (
        _by_name(last) if is_class and names.mentions(last.name, words) and not outranked else None
    )


def _called_the_class(table: _Columns) -> Guess | None:
    called = [c for c in table.named(names.CLASS) if _is_called(c, names.CLASS) and len(c.known)]
    return _by_name(called[-1]) if called else None


def _last_of_a_declared_file(table: _Columns) -> Guess | None:
    """Weka takes the last attribute for the class, and ARFF files are written for that."""
    last = table.free[-1]
    return Guess(last.name, True) if table.declared and _has_classes(last) else None


def _purchases(table: _Columns) -> Guess | None:
    """A purchase log is for mining, and has nothing to predict."""
    log = find_log(table.data.take(slice(20_000))) if is_named_as_log(table.data) else None
    return NO_CLASS if log and log.sure else None


def _labels_beside_text(table: _Columns) -> Guess | None:
    """Documents, and the one thing that is said about each."""
    if not table.data.features((Kind.TEXT,)):
        return None
    said = table.labelled or [column for column in table.free if _is_coded(column)]
    return Guess(said[0].name, True) if len(said) == 1 else None


def _too_little_to_tell(table: _Columns) -> Guess | None:
    """An exercise of a few rows has a class only if its last column is labels that repeat."""
    rows, last = len(table.data), table.last
    if len(table.free) < 2:
        return NO_CLASS
    if rows >= TINY or table.declared:
        return None
    enough = rows >= 5 or (rows == 4 and not table.data.with_role(Role.WEIGHT))
    ticks = last.attribute.values == ("0", "1") and _twins(last) >= _SERIES
    if ticks or not (enough and _has_classes(last)):
        return NO_CLASS
    return Guess(last.name, sum(c.attribute.is_categorical for c in table.free) == 1)


def _named_as_an_outcome(table: _Columns) -> Guess | None:
    """Such as “churn”. In the middle it gives way to a last column of two values."""
    verdicts = [c for c in table.named(_VERDICTS) if _is_called(c, _VERDICTS)]
    named = table.named(names.OUTCOME | names.TARGET) or verdicts
    outcomes = [c for c in named if _has_classes(c) or _is_coded(c, 2)]
    exact = [column for column in outcomes if _is_called(column, names.OUTCOME)]
    if table.first in outcomes:
        return _by_name(table.first)
    if outcomes and (outcomes == verdicts or not _is_two_valued(table.last)):
        return Guess((exact or outcomes)[0].name, len(outcomes) == 1 and bool(exact))
    return None


def _amount_at_an_end(table: _Columns) -> Guess | None:
    """A price or the like, as the first column, the last, or the last number. It gives way to a
    last column of 0 and 1, or of two labels of its own."""
    amounts = _amounts(table)
    numbers = [column for column in table.free if column.attribute.kind is Kind.NUMERIC]
    last = table.last
    flag = last.attribute.values == ("0", "1")
    if not amounts or (_is_two_valued(last) and (flag or not _twins(last))):
        return None
    at_an_end = (c for c in (numbers[-1], table.first) if c in amounts)
    return next((Guess(column.name, False) for column in at_an_end), None)


def _amounts(table: _Columns) -> list[Column]:
    """Of several, only one that has no other word to it, such as “price” beside “tax price”."""
    named = (c for c in table.named(names.AMOUNT) if c.attribute.kind is Kind.NUMERIC)
    amounts = [c for c in named if words_of(c.name)[-1] in names.AMOUNT and _varies(c)]
    amounts = [column for column in amounts if words_of(column.name) != ["value"]]
    if len(amounts) > 1:
        amounts = [c for c in amounts if _is_called(c, names.AMOUNT | {"sale", "selling"})]
    return amounts if len(amounts) == 1 and len(table.free) > 1 else []


def _only_labels_among_numbers(table: _Columns) -> Guess | None:
    if len(table.labelled) != 1 or (only := table.labelled[0]) not in table.ends:
        return None
    thin = len(only.attribute.values) * 10 > len(table.data) > 2 * TINY
    if only is table.first and (thin or _is_background(only) or _is_coded(table.last, 2)):
        return None
    calendar = names.mentions(only.name, names.CALENDAR)
    return None if calendar else Guess(only.name, not _is_background(only))


def _first_and_called_a_kind(table: _Columns) -> Guess | None:
    first = table.first
    is_kind = _is_called(first, names.KIND | names.VERDICT) and first in table.labelled
    return Guess(first.name, False) if is_kind and not _is_two_valued(table.last) else None


def _first_unlike_the_others(table: _Columns) -> Guess | None:
    """The last column has the labels of many others, as votes do, and the first has its own."""
    first, last = table.ends
    if first not in table.labelled or last not in table.labelled or _is_background(first):
        return None
    own, shared = (
        sum(set(c.attribute.values) == set(end.attribute.values) for c in table.labelled[:200])
        for end in table.ends
    )
    enough = shared * 2 > len(table.free) or (shared > 1 and not table.data.has_header)
    return Guess(first.name, False) if own == 1 and enough else None


def _first_is_better_explained(table: _Columns) -> Guess | None:
    """Without names to go by, the other columns say far more about the first than the last."""
    first, last = table.ends
    if table.data.has_header or first not in table.labelled or last not in table.labelled:
        return None
    best, rival = (_explained(end, table.labelled[1:-1][:60]) for end in table.ends)
    fewer = len(first.attribute.values) < len(last.attribute.values) and not _is_background(first)
    return Guess(first.name, False) if fewer and best > max(0.3, 1.5 * rival) else None


def _explained(column: Column, others: list[Column]) -> float:
    """The largest share of its entropy that one other column takes away."""
    shares = [0.0]
    for other in others:
        a, b = (each.data.column(each.name) for each in (other, column))
        shape = (len(other.attribute.values), len(column.attribute.values))
        counts = cross_table(a, b, shape, np.ones(len(a)))
        if before := float(info(counts.sum(axis=0))):
            shares.append(1 - float(expected_info(counts)) / before)
    return max(shares)


def _one_of_a_series(table: _Columns) -> Guess | None:
    """The last of many like it: an item of a basket, or a question of a survey. Without names,
    a first and a last column of the same codes could either be the class."""
    last, some = table.last, table.free[-50:]
    if last.attribute.values == ("0", "1") or last.attribute.kind is Kind.ORDINAL:
        alike = [c for c in some if c.attribute.kind is last.attribute.kind]
        if len(alike) == len(some):
            return NO_CLASS
    if last.attribute.is_categorical:
        many = _twins(last) >= (_SERIES if len(last.attribute.values) == 2 else 2)
        return NO_CLASS if many else None
    if not last.is_whole:
        return None
    if not table.data.has_header:
        first = table.first
        twins = _is_coded(first) and _is_coded(last) and set(first.known) == set(last.known)
        return NO_CLASS if twins else None
    alike = [c for c in some if c.is_whole and words_of(c.name) == words_of(last.name)]
    ranges = [(c.known.min(initial=0), c.known.max(initial=0)) for c in alike]
    return NO_CLASS if ranges and ranges.count(ranges[-1]) * 2 > len(some) else None


def _last_labels_after_numbers(table: _Columns) -> Guess | None:
    """Labels set at the end, apart from any others, or a last column of 0 and 1."""
    last = table.last
    if last not in table.labelled or _is_background(last):
        return None
    before = table.free[table.free.index(last) - 1]
    apart = before.attribute.kind is Kind.NUMERIC and not _describes(last, table)
    flag = last.attribute.values == ("0", "1") and not _one_of_a_series(table)
    return Guess(last.name, False) if apart or flag else None


def _describes(column: Column, table: _Columns) -> bool:
    """Many labels, where other columns have several too, are just one more thing about a row."""
    several = sum(len(other.attribute.values) > 2 for other in table.labelled)
    return table.data.has_header and len(column.attribute.values) > 5 and several > 1


def _amount_anywhere(table: _Columns) -> Guess | None:
    words = (names.AMOUNT | {"sale", "selling"}) - {"sales"}  # which any list of firms has
    exact = [column for column in _amounts(table) if _is_called(column, words)]
    return Guess(exact[0].name, False) if exact else None


def _last_by_position(table: _Columns) -> Guess | None:
    """In a wide table with names, only if it is unlike the column before it. A named count beside
    another is just one more."""
    last, before = table.last, table.free[table.free.index(table.last) - 1]
    if table.data.has_header and len(table.free) > _NARROW and _is_like(last, before):
        return None
    if table.data.has_header and last.is_whole and last.distinct > 2 and _is_coded(before, 20):
        return None
    most = FEW_NUMBERS if table.data.has_header else MOST_CLASSES
    # Classes and ratings are small numbers, and a count of months need not be.
    coded = _is_coded(last, most) and (last.known.min() <= 5 or last.distinct == 2)
    few = (last in table.labelled and not _describes(last, table)) or coded
    return Guess(last.name, False) if few and not _is_background(last) else None


def _is_like(one: Column, other: Column) -> bool:
    """Both are labels or both are counts, and either both have two values or neither has."""
    labels = one.attribute.is_categorical and other.attribute.is_categorical
    counts = _is_coded(one, MOST_CLASSES) and _is_coded(other, MOST_CLASSES)
    return (labels or counts) and (one.distinct == 2) == (other.distinct == 2)


def _first_by_position(table: _Columns) -> Guess | None:
    """Codes before measurements, in a file without names."""
    coded = _is_coded(table.first) and not any(map(_is_coded, table.free[1:4]))
    return Guess(table.first.name, False) if coded and not table.data.has_header else None


_RULES = (
    _called_the_target,
    _called_y,
    _last_and_named_as_an_outcome,
    _called_the_class,
    _last_of_a_declared_file,
    _purchases,
    _labels_beside_text,
    _too_little_to_tell,
    _named_as_an_outcome,
    _amount_at_an_end,
    _only_labels_among_numbers,
    _first_and_called_a_kind,
    _first_unlike_the_others,
    _first_is_better_explained,
    _last_labels_after_numbers,
    _amount_anywhere,
    _one_of_a_series,
    _last_by_position,
    _first_by_position,
)
