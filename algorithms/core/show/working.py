"""The working: the solution as a teacher writes it, narrated from what the algorithm kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product, zip_longest
from numbers import Number
from typing import Literal, NamedTuple

from algorithms.core.data.arrays import Ints
from algorithms.core.show.figures import Figure
from algorithms.core.show.formula import Formula
from algorithms.core.show.notation import Glyphs, Notation, plain
from algorithms.core.show.text import MOST_ADDED, digits_to_differ, number, shown

ROW = "row"
GRID_ROWS = 30


class Subject(NamedTuple):
    """Something that can be clicked: ("node", 3), ("rule", 17), or (ROW, a row id)."""

    kind: str
    key: int


@dataclass(frozen=True)
class HowMuch:
    """A question for practice, answered with a number."""

    question: str
    value: float


@dataclass(frozen=True)
class Which:
    """A question for practice, answered with one of the `right` choices, or with all of them."""

    question: str
    choices: Sequence[str]
    right: Sequence[str]
    take: Literal["one", "all", "in order"] = "one"

    @classmethod
    def whether(cls, question: str, holds: bool) -> Which:
        return cls(question, ("yes", "no"), ("yes" if holds else "no",))


Question = HowMuch | Which


class Finding(str):
    """Text, as a block or in a cell, that practice shows only once `asks` have been answered."""

    asks: tuple[Question, ...]

    def __new__(cls, text: str, *asks: Question) -> Finding:
        made = super().__new__(cls, text)
        made.asks = asks
        return made

    @classmethod
    def worth(cls, text: str, value: float) -> Finding:
        """A cell such as "2/9 = 0.222". Its row and column say what is asked."""
        return cls(text, HowMuch("", value))


class Hinted(str):
    """Text with a `hint`, such as what to click. Only the window shows the hint."""

    hint: str

    def __new__(cls, text: str, hint: str) -> Hinted:
        made = super().__new__(cls, text)
        made.hint = hint
        return made


@dataclass(frozen=True)
class Equation:
    """left = symbols = numbers = value. `value` is the number that the algorithm itself used.
    `otherwise` is its value under conventions that are not settings: {"the divisor n − 1": s²}.
    """

    left: Notation
    formula: Formula
    value: float
    remark: str = ""
    show_symbols: bool = True
    otherwise: Mapping[str, float] = field(default_factory=dict)

    def sides(self, more: int = 0) -> list[Notation]:
        """What stands between the equals signs, with no side repeating the one before it. `more`
        adds so many digits to the usual ones."""
        symbols = [self.formula.symbols.notation] if self.show_symbols else []
        sides = [self.left]
        for side in (*symbols, self._adding_up(more), Glyphs(number(self.value, more))):
            if plain(side) != plain(sides[-1]):
                sides.append(side)
        return sides

    def _adding_up(self, more: int) -> Notation:
        """The numbers, with the fewest digits from which a calculator gives the last side."""
        for added in range(more, more + MOST_ADDED + 1):
            form, value = self.formula.as_written(added)
            if _rounds_to(value, number(self.value, more)):
                return form.notation
        return self.formula.as_written(more)[0].notation


def _rounds_to(value: float, text: str) -> bool:
    digits, _, exponent = text.replace("−", "-").partition("e")
    if not digits[-1].isdecimal():
        return True  # undefined or infinite
    last_place = 10.0 ** (int(exponent or 0) - max(len(digits.partition(".")[2]), 3))
    return abs(value - float(text.replace("−", "-"))) <= last_place / 2


@dataclass(frozen=True)
class Grid:
    """A small table. `marked` rows stand out; `left_out` counts rows that are not listed.

    Practice asks for the `asked` cells, each a (row, column) that holds a number or yes or no.
    It keeps the `withheld` cells and the marks back until the step is done, and the whole table
    until `asks` have been answered.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    marked: Sequence[int] = ()
    left_out: int = 0
    asked: Sequence[tuple[int, int]] = ()
    withheld: Sequence[tuple[int, int]] = ()
    asks: Sequence[Question] = ()

    @classmethod
    def of(
        cls,
        columns: Sequence[str],
        count: int,
        row: Callable[[int], Sequence[object]],
        marked: Sequence[int] = (),
    ) -> Grid:
        """The first rows of a table that may be long."""
        listed = min(count, GRID_ROWS)
        return cls(columns, [row(i) for i in range(listed)], marked, count - listed)

    @classmethod
    def first(cls, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> Grid:
        """`of`, for rows that are all at hand."""
        return cls.of(columns, len(rows), rows.__getitem__)

    def is_numeric(self, column: int) -> bool:
        """Whether the column is set to the right."""
        cells = (row[column] for row in self.rows)
        return any(isinstance(cell, Number) and not isinstance(cell, bool) for cell in cells)

    def texts(self, more: int = 0) -> list[list[str]]:
        """Each cell as it is written. A column has the digits that tell its numbers apart."""
        added = [max(more, digits_to_differ(cells)) for cells in zip_longest(*self.rows)]
        return [list(map(shown, row, added)) for row in self.rows]

    def asking(self, *columns: int, rows: Iterable[int] | None = None) -> Grid:
        return replace(self, asked=[*self.asked, *self._cells(columns, rows)])

    def withholding(self, *columns: int, rows: Iterable[int] | None = None) -> Grid:
        return replace(self, withheld=[*self.withheld, *self._cells(columns, rows)])

    def _cells(self, columns: Sequence[int], rows: Iterable[int] | None) -> list[tuple[int, int]]:
        chosen = range(len(self.rows)) if rows is None else rows
        return [(i, j % len(self.columns)) for i, j in product(chosen, columns)]


@dataclass(frozen=True)
class Decision:
    """What follows from the step's numbers: age has the highest gain, so split on it.
    Practice puts `asks` before it shows the text."""

    text: str
    asks: Sequence[Question] = ()


Block = str | Equation | Grid | Decision


@dataclass(frozen=True)
class Step:
    """Stepping here raises the result's view named `view`, draws `figure()` in it in place of
    the finished figure, and lights up `highlight`.

    Practice calls the step `posed`, if its title tells the outcome. It draws `given()` while the
    step is asked, and once it is done `so_far()`, or else `figure()`. Code knows a step by its
    `id`, never by its title.
    """

    title: str
    blocks: Sequence[Block]
    view: str = ""
    figure: Callable[[], Figure] | None = None
    highlight: Sequence[Subject] = ()
    posed: str = ""
    given: Callable[[], Figure] | None = None
    so_far: Callable[[], Figure] | None = None
    id: str = ""


class Working:
    """One chapter of a result's working. Subclasses are `stored`: they hold arrays and events,
    and write steps only when asked, so a reopened project explains as a fresh run does."""

    def steps(self) -> Iterable[Step]:
        """The solution from start to end: at most a few hundred steps, saying what is left out."""
        return ()

    def explain(self, subject: Subject) -> Iterable[Step]:
        """The working for one clicked thing; nothing if it belongs to another chapter."""
        return ()

    def rows(self, subject: Subject) -> Ints | None:
        """The ids of the rows behind a clicked thing."""
        return None
