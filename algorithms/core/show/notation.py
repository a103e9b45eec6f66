"""How a formula looks, apart from what it means. The window paints this; `plain` prints it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Style = Literal["variable", "upright", "name", "operator", "large"]


@dataclass(frozen=True)
class Glyphs:
    """The style "name" is a user's text; a line may break before an "operator"."""

    text: str
    style: Style = "upright"


@dataclass(frozen=True)
class Row:
    parts: tuple[Notation, ...]


@dataclass(frozen=True)
class Stack:
    """A fraction."""

    above: Notation
    below: Notation


@dataclass(frozen=True)
class Scripts:
    base: Notation
    lower: Notation | None = None
    upper: Notation | None = None


@dataclass(frozen=True)
class Fenced:
    opening: str
    inner: Notation
    closing: str


@dataclass(frozen=True)
class Radical:
    inner: Notation


@dataclass(frozen=True)
class Overline:
    inner: Notation


Notation = Glyphs | Row | Stack | Scripts | Fenced | Radical | Overline

MACRON = "\u0304"
_OPERATORS = "=+−×·<>≤≥≠≈∪∩→⇒∧∨∈⊆"
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|.")


def row(*parts: Notation) -> Notation:
    flat = [inner for p in parts for inner in (p.parts if isinstance(p, Row) else (p,))]
    return flat[0] if len(flat) == 1 else Row(tuple(flat))


def operator(sign: str) -> Glyphs:
    return Glyphs(sign, "operator")


def written(template: str, *names: object) -> Notation:
    """Notation from a template such as "Info_@(D)", "x_{i+1}", "σ^2" or "x̄".

    `_` and `^` take the next word, or a group in braces. Each `@` is the next of `names`: users'
    text goes there, never into the template.
    """
    pending = iter(names)
    tokens = iter(_TOKEN.findall(re.sub(rf" *([{_OPERATORS}]) *", r"\1", template)))
    return _group(tokens, pending)


def _group(tokens: Iterator[str], names: Iterator[object]) -> Notation:
    parts: list[Notation] = []
    for token in tokens:
        if token == "}":
            break
        if token == MACRON:
            parts.append(Overline(parts.pop()))
        elif token in "_^":
            base, script = parts.pop(), _atom(next(tokens), tokens, names)
            old = base if isinstance(base, Scripts) else Scripts(base)
            lower, upper = (script, old.upper) if token == "_" else (old.lower, script)
            parts.append(Scripts(old.base, lower, upper))
        else:
            parts.append(_atom(token, tokens, names))
    return row(*parts)


def _atom(token: str, tokens: Iterator[str], names: Iterator[object]) -> Notation:
    if token == "{":
        return _group(tokens, names)
    if token == "@":
        return Glyphs(str(next(names)), "name")
    if token in _OPERATORS:
        return operator(token)
    return Glyphs(token, "variable" if len(token) == 1 and token.isalpha() else "upright")


def plain(notation: Notation) -> str:
    """One line of text."""
    match notation:
        case Glyphs(text, style):
            return f" {text} " if style == "operator" else text
        case Row(parts):
            return "".join(map(plain, parts))
        case Stack(above, below):
            return f"{_grouped(above)}/{_grouped(below)}"
        case Fenced(opening, inner, closing):
            return f"{opening}{plain(inner)}{closing}"
        case Radical(inner):
            return f"√{_grouped(inner)}"
        case Overline(inner):
            return plain(inner) + MACRON
        case Scripts(base, lower, upper):
            text = plain(base) + (f"_{_grouped(lower)}" if lower else "")
            if upper is None:
                return text
            return text + ("²" if plain(upper) == "2" else f"^{_grouped(upper)}")


def _grouped(notation: Notation) -> str:
    text = plain(notation)
    compound = isinstance(notation, Stack) or (isinstance(notation, Row) and " " in text)
    return f"({text})" if compound else text
