"""Equations in Word's own notation (OMML), so that they can be edited there."""

import re

from algorithms.core.show.notation import (
    Fenced,
    Glyphs,
    Notation,
    Overline,
    Radical,
    Row,
    Scripts,
    Stack,
)
from algorithms.core.show.working import Equation
from orebench.report.pieces import escaped
from orebench.report.terms import is_tall, terms

FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
# LibreOffice breaks no line inside a formula, so each term is one, with a place to break between.
BREAK = '<w:r><w:t xml:space="preserve"> </w:t></w:r>'
SYMBOLS = re.compile(r"[0-9]+(\.[0-9]+)?|[{}]")


def as_omml(equation: Equation) -> str:
    return BREAK.join(f"<m:oMath>{_set(term)}</m:oMath>" for term in terms(equation))


def _symbols(text: str) -> str:
    return f"<m:r>{FONT}<m:t>{escaped(text)}</m:t></m:r>"


def _words(text: str) -> str:
    """As normal text, which LibreOffice does not parse: x_1, "sum" and a lone bracket are safe."""
    written = f'<m:t xml:space="preserve">{escaped(text)}</m:t>'
    return f"<m:r><m:rPr><m:nor/></m:rPr>{FONT}{written}</m:r>"


def _set(notation: Notation) -> str:
    match notation:
        case Glyphs(text, "variable"):
            return _symbols(text)
        case Glyphs(text, "operator"):
            return _words(f"\N{THIN SPACE}{text}\N{THIN SPACE}")
        case Glyphs(text):
            parts = filter(None, re.split(r"([{}])", " ".join(text.splitlines())))
            return "".join((_symbols if SYMBOLS.fullmatch(p) else _words)(p) for p in parts)
        case Row(parts):
            return "".join(map(_set, parts))
        case Stack(above, below):
            return _element("f", "", num=above, den=below)
        case Scripts(base, lower, upper):
            kind = "s" + ("Sub" if lower else "") + ("Sup" if upper else "")
            return _element(kind, "", e=base, sub=lower, sup=upper)
        case Fenced("(", inner, ")") if not is_tall(inner):
            return _words("(") + _set(inner) + _words(")")
        case Fenced(opening, inner, closing):
            signs = f'<m:begChr m:val="{escaped(opening)}"/><m:endChr m:val="{escaped(closing)}"/>'
            return _element("d", f"<m:dPr>{signs}</m:dPr>", e=inner)
        case Radical(inner):
            return _element("rad", '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>', e=inner)
        case Overline(inner):
            return _element("bar", '<m:barPr><m:pos m:val="top"/></m:barPr>', e=inner)


def _element(kind: str, properties: str, **parts: Notation | None) -> str:
    inside = "".join(f"<m:{name}>{_set(part)}</m:{name}>" for name, part in parts.items() if part)
    return f"<m:{kind}>{properties}{inside}</m:{kind}>"
