"""Exercises as a book prints them, rewritten as tab-separated text."""

import re
from functools import partial

from orebench.files.numerals import is_number
from orebench.files.shapes import looks_like_baskets, split_items
from orebench.files.text import Text

_LONGEST = 100_000
_POINT = re.compile(r"(?:([A-Za-z]\w{0,9}) ?[=:]? ?)?\(([^()]{3,200})\)(?:[\s,;.]|and\b)*")
_KEY = re.compile(r"^ *((?i:transaction id)|[^\s,;:]+)[:.)]? +(?=\S)", re.MULTILINE)


def as_column(text: str) -> str | None:
    """“30, 36, 47, 50”, on one line or running on after a comma."""
    text = text.strip().strip("{}[]").removesuffix(".")
    if len(text) > _LONGEST or re.search(r"[^,\s]\s*\n", text) or text.endswith(","):
        return None
    values = re.split(r";\s*|,\s+|\s+" if re.search(r"[;\s]", text) else ",", text)
    return "\n".join(["value", *values]) if values[2:] and all(map(is_number, values)) else None


def as_points(text: str) -> str | None:
    """“A1(2, 10), A2(2, 5)”, with or without the names."""
    if len(text) > _LONGEST or _POINT.sub("", text).strip():
        return None
    points = [(name, [x.strip() for x in xs.split(",")]) for name, xs in _POINT.findall(text)]
    sizes = {len(xs) for _, xs in points}
    if len(sizes) != 1 or sizes == {1} or not all(is_number(x) for _, xs in points for x in xs):
        return None
    size = sizes.pop()
    axes = "xyz"[:size] if size <= 3 else [f"x{i + 1}" for i in range(size)]
    rows = [["id", *axes], *([name or f"P{i}", *xs] for i, (name, xs) in enumerate(points, 1))]
    return "\n".join(map("\t".join, rows))


def as_two_columns(text: Text, lines: list[str]) -> Text | None:
    """“T100 I1, I2, I5”: a transaction id, a space, and a list. `lines` are the first few."""
    keys = [_KEY.match(line) for line in lines]
    rows = [(key[1], line[key.end() :]) for key, line in zip(keys, lines, strict=True) if key]
    if len(rows) < len(lines) or any("\t" in line for line in lines):
        return None
    body = rows if rows[0][0][-1].isdigit() else rows[1:]
    ids = {key for key, _ in body if key[-1].isdigit()}
    if len(ids) < len(body) or not any("," in items for _, items in body):
        return None
    if not looks_like_baskets([split_items(items) for _, items in body], ""):
        return None
    return text.rewritten(partial(_KEY.sub, "\\1\t"))
