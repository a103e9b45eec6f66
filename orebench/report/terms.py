"""An equation as a row of terms, for the formats that cannot measure their type."""

from collections.abc import Iterator

from algorithms.core.show.notation import (
    Fenced,
    Glyphs,
    Notation,
    Overline,
    Radical,
    Row,
    Scripts,
    Stack,
    operator,
    row,
)
from algorithms.core.show.working import Equation
from orebench.text_output import width

LINE_LETTERS = 72


def terms(equation: Equation) -> list[Notation]:
    return [term for side in terms_by_side(equation, LINE_LETTERS) for term in side]


def terms_by_side(equation: Equation, line: float) -> Iterator[list[Notation]]:
    """Each fits on a line of so many letters. All but the first start with the sign that a line
    may break before."""
    for place, side in enumerate(equation.sides()):
        made: list[Notation] = []
        term: list[Notation] = [operator("=")] if place else []
        long = letters(side) > line / 2
        for part in _opened(side, line):
            if long and len(term) > 1 and _starts_term(part, sum(map(letters, term)), line):
                kept = len(term) - (isinstance(term[-1], Glyphs) and term[-1].style == "operator")
                made.append(row(*term[:kept]))
                term = term[kept:]
            term.append(part)
        yield [*made, row(*term)]


def _starts_term(part: Notation, letters_before: float, line: float) -> bool:
    """A sum breaks before + and −, and a product only once it is long."""
    if part in (operator("+"), operator("−")):
        return True
    if part == operator("×"):
        return letters_before > line / 3
    return letters_before + letters(part) > line


def is_tall(notation: Notation) -> bool:
    """Whether brackets around it have to grow."""
    match notation:
        case Row(parts):
            return any(map(is_tall, parts))
        case Scripts(base=inner) | Fenced(inner=inner) | Radical(inner) | Overline(inner):
            return is_tall(inner)
    return isinstance(notation, Stack)


def _opened(notation: Notation, line: float) -> Iterator[Notation]:
    """What is too wide to stand under a bar or between tall brackets is written in line."""
    if isinstance(notation, Row):
        for part in notation.parts:
            yield from _opened(part, line)
        return
    match notation if letters(notation) > line else None:
        case Fenced(opening, inner, closing):
            yield from (Glyphs(opening), *_opened(inner, line), Glyphs(closing))
        case Stack(above, below):
            yield from (*_bracketed(above, line), Glyphs(" / "), *_bracketed(below, line))
        case Radical(inner):
            yield from (Glyphs("√"), *_bracketed(inner, line))
        case Scripts(Fenced(opening, inner, closing), lower, upper):
            scripted = Scripts(Glyphs(closing), lower, upper)
            yield from (Glyphs(opening), *_opened(inner, line), scripted)
        case _:
            yield notation


def _bracketed(notation: Notation, line: float) -> Iterator[Notation]:
    if isinstance(notation, Glyphs | Fenced):
        yield from _opened(notation, line)
    else:
        yield from (Glyphs("("), *_opened(notation, line), Glyphs(")"))


def letters(notation: Notation | None) -> float:
    """About how many letters wide it is set."""
    match notation:
        case Glyphs(text, style):
            return width(text) + (1.5 if style == "operator" else 0)
        case Row(parts):
            return sum(map(letters, parts))
        case Stack(above, below):
            return max(letters(above), letters(below)) + 1
        case Scripts(base, lower, upper):
            return letters(base) + 0.75 * max(letters(lower), letters(upper))
        case Fenced(inner=inner) | Radical(inner) | Overline(inner):
            return letters(inner) + 2
    return 0
