"""Conditions on rows, built with the mouse or typed as "Age >= 30 and Sex = male"."""

import re
from typing import Any

import numpy as np

from algorithms.core.contract.errors import Unfit
from algorithms.core.contract.parameters import Parameter, Real
from algorithms.core.data.arrays import Array, Bools
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Attribute, Kind, Table
from algorithms.core.show.text import listed
from algorithms.core.storage.stored import stored

_EQUALITY = {"=": "is", "!=": "is not"}
_ORDER = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_SUBSTRING = {"contains": "contains", "lacks": "does not contain"}
_PRESENCE = {"is missing": "is missing", "is known": "is known"}
_COMPARE = {
    "=": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_WORDS = _EQUALITY | _ORDER | _SUBSTRING | _PRESENCE
_SPELLINGS = (
    {name: name for name in _WORDS}
    | {words: name for name, words in _WORDS.items()}
    | {"==": "=", "≠": "!=", "<>": "!=", "is not missing": "is known"}
)
_KEYWORDS = (*_SPELLINGS, "missing", "known", "not")
_OPERATOR = "|".join(
    rf"\b{spelling}\b" if spelling[0].isalpha() else spelling
    for spelling in sorted(_SPELLINGS, key=len, reverse=True)
)
_QUOTED = r""""(?:[^"]|"")*"|'[^']*'"""


@stored("condition")
class Condition:
    attribute: str
    operator: str
    value: str = ""

    def __str__(self) -> str:
        value = f" {_quoted(self.value)}" if takes_value(self.operator) else ""
        return f"{_quoted(self.attribute)} {self.operator}{value}"

    def holds(self, data: Table) -> Bools:
        """A missing value meets no condition but "is missing"."""
        known = ~data.missing(self.attribute)
        if not takes_value(self.operator):
            return known if self.operator == "is known" else ~known
        attribute, column = data.attribute(self.attribute), data.column(self.attribute)
        if self.operator in _SUBSTRING:
            part = self.value.casefold()
            found = [part in (text or "").casefold() for text in data.cells(self.attribute)]
            return known & (np.array(found, bool) == (self.operator == "contains"))
        return known & _COMPARE[self.operator](*self._operands(attribute, column))

    def _operands(self, attribute: Attribute, column: Array) -> tuple[Array, Any]:
        """The column and the value in forms that compare; ValueError if the value has none."""
        if attribute.kind is Kind.TEXT:
            return column, self.value
        if attribute.kind is Kind.DATE:
            if not re.match(r"\d{4}(-|$)", self.value):
                raise ValueError
            moment = np.datetime64(self.value)
            return column.astype(moment.dtype), moment  # so that 2024-03 is all of March
        if attribute.kind is Kind.NUMERIC:
            return column, _number(self.value)
        if self.operator in _ORDER and attribute.kind is not Kind.ORDINAL:
            return np.array([*map(float, attribute.values), np.nan])[column], _number(self.value)
        return column, attribute.values.index(self.value)


def operators_for(attribute: Attribute) -> dict[str, str]:
    """Each operator that suits the attribute, and the words to show for it."""
    if attribute.kind is Kind.TEXT:
        return _SUBSTRING | _EQUALITY | _PRESENCE
    if not attribute.is_categorical:
        return {">=": "≥", **_ORDER, "=": "=", "!=": "≠", **_PRESENCE}
    numerals = all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", value) for value in attribute.values)
    ordered = attribute.kind is Kind.ORDINAL or numerals
    return _EQUALITY | (_ORDER if ordered else {}) | _SUBSTRING | _PRESENCE


def takes_value(operator: str) -> bool:
    return operator not in _PRESENCE


class Conditions(Parameter):
    """The value is a tuple of `Condition`."""

    @property
    def allowed(self) -> str:
        return "conditions such as Age >= 30 and Sex = male"

    def parse(self, given: Any, data: Dataset | None) -> tuple[Condition, ...]:
        if not isinstance(data, Table) or not isinstance(given, str | tuple | list):
            raise ValueError
        conditions = _read(given, data) if isinstance(given, str) else given
        for condition in conditions:
            _check(condition, data)
        return tuple(conditions)

    def text(self, value: Any) -> str:
        return " and ".join(map(str, value))


def _number(text: str) -> float:
    return Real("", "").parse(text, None)


def _quoted(text: str) -> str:
    plain = re.fullmatch(r"[\w.:-]+", text) and text.lower() not in _KEYWORDS
    return text if plain else '"' + text.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]


def _read(text: str, data: Table) -> list[Condition]:
    names = sorted((a.name for a in data.attributes if a.name in text), key=len, reverse=True)
    name = "|".join((_QUOTED, *map(re.escape, names), r"[^\s<>=!]+"))
    start = rf"(?:{name})\s*(?i:{_OPERATOR})"
    clause = re.compile(
        rf"({name})\s*((?i:{_OPERATOR}))\s*({_QUOTED}|.*?)"
        rf"(?:\s*$|\s*(?<!\S)((?i:and|or))\s+(?={start}))",
        re.DOTALL,
    )
    conditions, rest = [], text.strip()
    while rest:
        if not (found := clause.match(rest)):
            raise Unfit(f"“{rest}” does not start with a column's name and a comparison.")
        attribute, operator, value, joined_by = found.groups("")
        if joined_by.lower() == "or":
            raise Unfit("Join them with “and”, and set match to any if one is enough.")
        operator = _SPELLINGS[operator.lower()]
        conditions.append(Condition(_unquoted(attribute), operator, _unquoted(value)))
        if value and not takes_value(operator):
            raise Unfit(f"“{operator}” takes no value.")
        rest = rest[found.end() :]
    return conditions


def _check(condition: object, data: Table) -> None:
    if not isinstance(condition, Condition):
        raise ValueError
    name = condition.attribute
    if name not in data:
        columns = listed((attribute.name for attribute in data.attributes), 12)
        raise Unfit(f"There is no column “{name}”. There are {columns}.")
    attribute = data.attribute(name)
    if condition.operator not in (operators := operators_for(attribute)):
        raise Unfit(f"“{name}” is {attribute.kind}: use {listed(operators, 12, 'or')}.")
    if takes_value(condition.operator) and not condition.value:
        raise Unfit(f"Give a value to compare “{name}” with.")
    try:
        condition.holds(data.take(np.arange(0)))
    except ValueError:
        takes = {Kind.NUMERIC: "a number", Kind.DATE: "a date such as 2024-03-15"}
        expected = takes.get(attribute.kind) or listed(attribute.values, 12, "or")
        raise Unfit(f"“{name}” takes {expected}, not “{condition.value}”.") from None
