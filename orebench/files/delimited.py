"""Delimited text: which character parts the cells, and the rows that it gives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from algorithms.core.context import Context
from algorithms.core.errors import Refusal
from orebench.files import limits, printed
from orebench.files.bulk import even_columns
from orebench.files.grid import Block, EvenBlock, Grid
from orebench.files.numerals import is_number
from orebench.files.options import Reading
from orebench.files.shapes import (
    BASKET_SUFFIXES,
    has_basket_header,
    is_prose,
    looks_like_baskets,
    moving_share,
)
from orebench.files.text import Text

_CANDIDATES = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')
_HINT = re.compile(r'"?sep=(.)"?[^\w\n]*\n', re.IGNORECASE)
_RULE = re.compile(r"^[ |:+]*[-=]{3}[-=|:+ ]*$", re.MULTILINE)
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\xa0\u3000]+)')
_ALIGNED = re.compile(r"\s{2,}|\t")


def grid_of(text: Text, reading: Reading) -> Grid:
    delimiter, start = reading.options.delimiter, 0
    if hint := _HINT.match(text.opening):
        delimiter, start = hint[1].strip('"') if delimiter is None else delimiter, hint.end()
    if _RULE.search(text.opening[:2000]):
        # The rules of a table copied from Markdown or a terminal.
        text = text.rewritten(partial(_RULE.sub, ""))
    if delimiter is None:
        sample = _sample(text.opening, reading.options.skip or 0) or [""]
        parted = printed.as_two_columns(text, sample)
        text, delimiter = (parted, "\t") if parted else (text, _guess(sample, reading.suffix))
    reading.found["delimiter"] = delimiter
    if delimiter == "" and reading.suffix != ".csv":
        return Grid(_blocks(text, start, None, reading.ctx.child(0, 0.5)))
    return Grid(_blocks(text, start, delimiter, reading.ctx.child(0, 0.5)))


def _sample(text: str, skip: int) -> list[str]:
    lines = text[:2_000_000].split("\n", 300 + skip)
    whole = lines[:-1] if len(lines) > 300 + skip or len(text) > 2_000_000 else lines
    return [line for line in whole[skip:] or lines if line.strip()]


def _guess(lines: list[str], suffix: str) -> str:
    lines = [line for line in lines if not line.startswith("#")] or lines
    bare = _QUOTED.sub("q", "\n".join(lines)).split("\n")
    present = [mark for mark in _CANDIDATES if sum(mark in line for line in bare) * 4 >= len(bare)]
    if _is_one_column(lines, bare, present, suffix):
        return ""
    if present == [","] and _spaced_with_decimal_commas(lines):
        return " "
    if len(present) > 1:
        evenness = {mark: _evenness(bare, mark) for mark in present}
        best = [mark for mark in present if evenness[mark] == max(evenness.values())]
        return best[0] if len(best) == 1 or "\t" in best else _most_consistent(lines, best)
    if present:
        return present[0]
    aligned = {len(_ALIGNED.split(line.strip())) for line in lines}
    if len(aligned) == 1 and aligned != {1} and aligned != {len(_words(line)) for line in lines}:
        return "  "
    if _parted_by_spaces(lines, suffix):
        return " "
    rare = [mark for mark in _CANDIDATES if any(mark in line for line in bare)]
    baskets = (mark for mark in rare if looks_like_baskets([b.split(mark) for b in bare], suffix))
    return next(baskets, "")


def _evenness(lines: list[str], mark: str) -> int:
    return max(Counter(n for line in lines if (n := line.count(mark))).values(), default=0)


def _most_consistent(lines: list[str], marks: list[str]) -> str:
    import clevercsv

    sample = "\n".join(line[:500] for line in lines[:50])
    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=marks)
    except clevercsv.Error:
        dialect = None
    return dialect.delimiter if dialect and dialect.delimiter in marks else marks[0]


def _is_one_column(lines: list[str], bare: list[str], present: list[str], suffix: str) -> bool:
    """Numbers such as 1,72 under one name, or sentences, whose commas part nothing."""
    if present == [","] and "," not in bare[0] and len(lines) > 1:
        below = [line.strip() for line in bare[1:]]
        if not is_number(lines[0]) and all(is_number(line) or line in "?NA" for line in below):
            return True
        spaced = all(line.count(",") == line.count(", ") <= 1 for line in below)
        halves = [line.split(", ") for line in below]
        words = not any(is_number(half) for row in halves for half in row)
        if (
            spaced
            and words
            and " " not in lines[0]
            and not looks_like_baskets([lines[:1], *halves], suffix)
        ):
            return True
    even = any(_evenness(bare, mark) >= 0.8 * len(bare) > 2 for mark in present)
    tight = any(re.search(r"\t|\||[,;]\S", line) for line in bare[:3])
    return not (even and suffix != ".txt") and not tight and is_prose(bare)


def _spaced_with_decimal_commas(lines: list[str]) -> bool:
    rows = [_words(line) for line in lines]
    commas = [word for row in rows for word in row if "," in word]
    return all(map(is_number, commas)) and len({len(row) for row in rows}) == 1 < len(rows[0])


def _parted_by_spaces(lines: list[str], suffix: str) -> bool:
    rows = [_words(line) for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if looks_like_baskets(rows, suffix) and _words_are_items(rows, suffix):
        return True
    if width < 2 or count < 0.6 * len(rows):
        return False
    if len(rows[0]) == 1 and (width == 2 or suffix == ".csv") and len(rows[min(1, count - 1)]) > 1:
        return False
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    numeric = any(sum(map(is_number, column)) * 2 >= count for column in columns)
    repeating = sum(len(set(column)) < count for column in columns)
    return numeric or (count == len(rows) and repeating >= 2)


def _words_are_items(rows: list[list[str]], suffix: str) -> bool:
    """As against a column of values such as “New York” and “very high” under one name."""
    if suffix in (*BASKET_SUFFIXES, ".dat") or all(w.isdigit() for row in rows for w in row):
        return True
    named = len(rows[0]) == 1 and not any(rows[0][0] in row for row in rows[1:])
    if named and not has_basket_header(rows):
        return False
    return max(map(len, rows)) > 2 and moving_share(rows) >= 0.2


def _words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [word or inner.replace('""', '"') for inner, word in _WORD.findall(line)]


def _blocks(text: Text, start: int, delimiter: str | None, ctx: Context) -> Iterator[Block]:
    """With no delimiter, quotes are ordinary characters; with "", they still wrap a cell."""
    line = 2 if start else 1
    runs = text.pieces(ctx, start)
    for count, piece in enumerate(runs):
        block: Block
        exact = delimiter not in (None, " ", "  ")
        if exact and count and (columns := even_columns(piece, delimiter or "")):
            block = EvenBlock(columns, line)
        elif exact and '"' in piece:
            block = _quoted_block(piece, runs, delimiter or "\0", line)
            line = block.lines[-1] + _lines_in(block.rows[-1]) - len(block.lines)
        else:
            lines = piece.removesuffix("\n").split("\n")
            block = Block(_split(lines, delimiter), range(line, line + len(lines)))
        yield block
        line += len(block.lines)


def _split(lines: list[str], delimiter: str | None) -> list[list[str]]:
    if delimiter == " ":
        return list(map(_words, lines))
    if delimiter == "  ":
        return [_ALIGNED.split(line.strip()) for line in lines]
    return [line.split(delimiter or "\0") for line in lines]


def _quoted_block(piece: str, later: Iterator[str], delimiter: str, first: int) -> Block:
    """The piece's rows. Later pieces are drawn in for as long as a quoted cell runs on."""
    lines = io.StringIO(piece.removesuffix("\n") + "\n").readlines()

    def feed() -> Iterator[str]:
        yield from lines
        for more in later:
            added = io.StringIO(more).readlines()
            lines.extend(added)
            yield from added

    csv.field_size_limit(limits.MOST_CELL_CHARACTERS)
    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            rows.append(row)
            if reader.line_num == len(lines):
                break
    except csv.Error:
        raise _unclosed(first + sum(map(_lines_in, rows))) from None
    if len(rows) == len(lines) and _lines_in(rows[-1]) == 1:
        return Block(rows, range(first, first + len(rows)))
    return Block(rows, _checked_starts(rows, lines, delimiter, first))


def _lines_in(row: list[str]) -> int:
    return 1 + "".join(row).count("\n")


def _checked_starts(
    rows: list[list[str]], lines: list[str], delimiter: str, first: int
) -> list[int]:
    """A cell that runs over several lines must be quoted by the book, or it has swallowed rows."""
    starts, offset = [], 0
    for row in rows:
        starts.append(first + offset)
        span = _lines_in(row)
        if span > 1:
            own = [re.sub(r'" +', '"', line) for line in lines[offset : offset + span]]
            try:
                list(csv.reader(own, delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error:
                raise _unclosed(first + offset) from None
        offset += span
    return starts


def _unclosed(line: int) -> Refusal:
    return Refusal(
        f'Line {line:,} opens a quotation mark (") that is not closed at the end of its cell. '
        "Close it or remove it."
    )
