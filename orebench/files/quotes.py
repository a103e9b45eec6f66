"""When quotation marks wrap cells, and when they are plain characters."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.errors import Question
from algorithms.core.data.item_lists import are_item_lists
from orebench.files.shapes import is_prose
from orebench.files.text import Text

_WHOLE_CELL = re.compile(r'(?:^|(?<=\t))"(?:[^"\t\n]|"")*+" *(?=\t|$)', re.MULTILINE)
# A quote that opens a cell, and does not close it before the next tab or line.
_STRAY = re.compile(r'"(?<![^\t\n]")(?!(?:[^"\t\n]|"")*+" *(?:[\t\n]|\Z))')
_WHOLE_LINE = re.compile(r'^"((?:[^"\n]|"")*+)"[;,]*[ \t]*$', re.MULTILINE)
_PLAIN = {"false": "read quotation marks as plain characters"}


def are_plain_between_tabs(text: Text, lines: Sequence[str]) -> bool:
    """Most programs that write tabs quote nothing. That shows where a quote opens a cell without
    closing it, although that line and the next are whole rows."""
    if len(_WHOLE_CELL.findall("\n".join(lines))) * 2 > len(lines):
        return False
    tabs = Counter(line.count("\t") for line in lines).most_common(1)[0][0]
    whole = []
    for run in text.runs:
        stop_if_cancelled()
        for stray in islice(_STRAY.finditer(run), 100):
            start = run.rfind("\n", 0, stray.start()) + 1
            own, _, rest = run[start : start + 100_000].partition("\n")
            after = rest.lstrip("\n").partition("\n")[0] or own
            whole.append(own.count("\t") == after.count("\t") == tabs)
    return bool(whole) and all(whole)


def unwrapped(text: Text, lines: Sequence[str]) -> Text | None:
    """Rows or baskets that a spreadsheet held in one cell each, and so quoted whole."""
    matches = [_WHOLE_LINE.fullmatch(line) for line in lines]
    inner = [match[1] for match in matches if match]
    loose = any("," in line for line, match in zip(lines, matches, strict=True) if not match)
    if len(inner) * 4 < len(lines) or len(inner) < 2 or loose or is_prose(inner):
        return None
    widths = {len(row) for row in csv.reader(line.replace('""', '"') for line in inner)}
    is_table = len(inner) == len(lines) and len(widths) == 1 and min(widths) > 2
    if not (is_table or are_item_lists(inner)):
        return None
    return text.rewritten(lambda run: _WHOLE_LINE.sub(lambda m: m[1].replace('""', '"'), run))


def check_spanning(
    lines: Sequence[str], width: int, delimiter: str, first: int, told: bool
) -> None:
    """A cell that runs over several lines must be quoted strictly, and they must not be rows."""
    try:
        tight = [re.sub(r'" +', '"', line) for line in lines]
        list(csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise unclosed(first) from None
    filled = [line for line in lines if line.strip()]
    rows = width > 1 and len(filled) > 1 and all(n.count(delimiter) == width - 1 for n in filled)
    if rows and not told and (len(filled) > 3 or width > 2):
        raise Question(
            "quotes",
            f"Quotation marks join lines {first:,} to {first + len(lines) - 1:,} into one row, "
            "though each looks like a row of its own. Say which they are.",
            {**_PLAIN, "true": "keep what is quoted in one cell"},
        )


def unclosed(line: int) -> Question:
    return Question(
        "quotes",
        f'Line {line:,} opens a quotation mark (") that is not closed at the end of its cell. '
        "Close it, remove it, or take such marks as plain characters.",
        _PLAIN,
    )
