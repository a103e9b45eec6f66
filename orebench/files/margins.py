"""The lines round the data that are not data: titles, rows of units, and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from algorithms.core.show.text import counted
from orebench.files.grid import Record
from orebench.files.header import has_header
from orebench.files.numerals import ABSENT, is_number
from orebench.files.options import Reading, quoted
from orebench.files.rules import first_verdict
from orebench.files.shapes import is_value, names_values, value_columns

MOST_FOOTNOTES = 150
COMMENT = re.compile(r"(?:#|//|%)(?: |$)")
_MOST_TITLES = 60
_FOOTNOTE = re.compile(
    r"[*†#(©].*|_{3,}|(?:source|note|generated|exported)s?\b.*|.*: .*|.*：.*", re.I
)


def cells_of(records: Sequence[Record]) -> list[list[str]]:
    return [record.cells for record in records]


def after_blank_lines(records: Sequence[Record]) -> list[int]:
    """The positions of the records that a blank line parts from the one before."""
    return [i for i, (a, b) in enumerate(pairwise(records), 1) if b.line > a.line + 1]


def _indent(record: Record) -> int:
    return next(i for i, cell in enumerate(record.cells) if cell)


@dataclass(frozen=True)
class _Line:
    """A line near the top. The table is `width` wide, after `margin` empty columns; `topmost`
    says that only titles stand above the line."""

    record: Record
    below: list[Record]
    width: int
    margin: int
    topmost: bool

    @cached_property
    def rows(self) -> list[list[str]]:
        return cells_of(self.below)

    @property
    def apart(self) -> bool:
        """A blank line follows it, and none follows the next."""
        return after_blank_lines([self.record, *self.below[:2]]) == [1]


def count_titles(head: list[Record]) -> int:
    """Rows above a table."""
    usual = Counter(len(record.cells) for record in head[-200:])
    length = max(usual, key=lambda length: (usual[length] * (length > 1), length))
    margin = min(map(_indent, head[len(head) // 2 :]))
    titles, width = 0, length - margin
    for i, record in enumerate(head[: min(_MOST_TITLES, len(head) - 1)]):
        line = _Line(record, head[i + 1 : i + 200], width, margin, i == titles)
        if first_verdict(_TITLE_RULES, line):
            titles = i + 1
        elif record.filled >= width and (width != 2 or not titles):
            break
    return titles


def _comment(line: _Line) -> bool | None:
    """It starts with #, // or %, and is not the header."""
    record, first = line.record, line.record.cells[0]
    if not COMMENT.match(first) or (len(first) == 1 and record.filled == line.width):
        return None
    plain = [row for row in line.rows if not COMMENT.match(row[0])]
    return len(record.cells) != line.width + line.margin or (bool(plain) and names_values(plain))


def _above_one_column(line: _Line) -> bool | None:
    """Only a blank line tells a title from the column's name."""
    if line.width != 1:
        return None
    wordy = " " in line.record.cells[-1] and len(line.rows) > 1 and has_header(line.rows)
    return line.topmost and line.apart and (wordy or names_values(line.rows))


def _lone_cell(line: _Line) -> bool | None:
    """One cell of words, unless it names the second of two columns."""
    record = line.record
    if record.filled != 1 or not line.topmost or is_number(record.cells[-1]):
        return None
    corner = line.width == 2 and _indent(record) > line.margin
    return not corner and (line.apart or record.width == 1 or has_header(line.rows))


def _narrow_above_a_wide_header(line: _Line) -> bool | None:
    """A line such as “Last updated, 2025” with far fewer cells than the header below it."""
    if line.record.filled * 2 > line.width or line.below[0].filled < line.width - 1:
        return None
    return True if len(line.rows) > 2 and line.width > 3 and has_header(line.rows) else None


def _numbers_the_columns(line: _Line) -> bool | None:
    """Whole numbers that rise along the row, above a row of names."""
    cells = [cell for cell in line.record.cells if cell]
    if len(cells) < 3 or len(line.rows) < 3 or not all(c.isdecimal() and len(c) < 4 for c in cells):
        return None
    names = line.rows[0]
    headed = not any(map(is_value, names)) and len(set(names)) * 2 > len(names) >= len(cells)
    return True if headed and len(set(cells)) == len(cells) and names_values(line.rows) else None


def _above_data(line: _Line) -> bool | None:
    """What stands right above the data is its header, or its first row."""
    full = not line.topmost and line.record.filled >= line.width
    return False if len(line.rows) < 2 or any(map(is_number, line.rows[0])) or full else None


def _full_but_set_apart(line: _Line) -> bool | None:
    if line.record.filled < line.width:
        return None
    return line.apart and line.below[0].filled >= line.width and names_values(line.rows)


def _above_a_fuller_header(line: _Line) -> bool:
    record = line.record
    if line.below[0].filled <= record.filled:
        return False
    narrow = record.filled * 2 <= line.width + 1 and _indent(record) <= line.margin
    return has_header(line.rows) if line.apart else narrow and names_values(line.rows)


_TITLE_RULES = (
    _comment,
    _above_one_column,
    _lone_cell,
    _narrow_above_a_wide_header,
    _numbers_the_columns,
    _above_data,
    _full_but_set_apart,
    _above_a_fuller_header,
)


def count_titles_above_lists(head: list[Record]) -> int:
    """A basket may hold one item, so a title is set apart, or has more words than any item."""
    titles = 0
    for i, record in enumerate(head[: min(10, len(head) - 2)]):
        first, below = record.cells[0], head[i + 1 :]
        apart = after_blank_lines(head[i : i + 40]) == [1]
        words = " " in first or len(record.cells) > 2 or has_header([record.cells])
        others = {cell for other in below for cell in other.cells}
        wordy = record.filled == 1 and i == titles and first.count(" ") >= 2
        wordy = wordy and all(cell.count(" ") < first.count(" ") for cell in others)
        heading = apart and words and all(above.filled == 1 for above in head[titles : i + 1])
        comment = first.startswith("#") and i == titles
        if (comment or heading or wordy) and first not in others:
            titles = i + 1
    return titles


def note_titles(titles: Sequence[Record], reading: Reading) -> None:
    if titles:
        first = quoted([" ".join(filter(None, titles[0].cells))])
        more = f" and {counted(len(titles) - 1, 'more line')}" if titles[1:] else ""
        reading.note(f"Skipped above the data: {first}{more}.")


@dataclass(frozen=True)
class _Subhead:
    """A row just below the names, and the rows from it on. `valued` columns hold numbers."""

    rows: list[list[str]]
    width: int
    valued: list[int]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.rows[0]))


def count_subheads(head: list[Record]) -> int:
    """Rows below the names that say more about the columns."""
    rows = cells_of(head)
    valued = value_columns(rows[2:])
    for count in range(min(2, len(rows) - 3)):
        if not first_verdict(_SUBHEAD_RULES, _Subhead(rows[count + 1 :], len(rows[0]), valued)):
            return count
    return max(min(2, len(rows) - 3), 0)


def _survey_export(line: _Subhead) -> bool | None:
    """Qualtrics puts each question's text, and then its ImportId, below its name."""
    return any(row[0].startswith('{"ImportId"') for row in line.rows[:2]) or None


def _has_values(line: _Subhead) -> bool | None:
    return False if any(map(is_value, line.filled)) else None


def _questions(line: _Subhead) -> bool | None:
    """Most cells ask something, and hardly any below them do."""

    def asking(row: list[str]) -> int:
        return sum("?" in cell and " " in cell for cell in row)

    own = asking(line.rows[0])
    return True if own * 2 > line.width > 1 and sum(map(asking, line.rows[1:20])) < 2 else None


def _one_word_all_along(line: _Subhead) -> bool | None:
    """SurveyMonkey writes “Response” below most names. No row of data has that word."""
    word, times = Counter(line.filled).most_common(1)[0]
    others = (cell for row in line.rows[1:] for cell in row)
    along = times * 2 > line.width > 3 and len(line.rows) > 10 and word.lower() not in ABSENT
    return True if along and word not in others else None


def _dashes(line: _Subhead) -> bool | None:
    return True if len(line.rows[0]) > 1 and not "".join(line.filled).strip("-–—") else None


def _units(line: _Subhead) -> bool:
    """Words above numbers: several, or one that is bracketed or alone in its row."""
    row = line.rows[0]
    words = [row[i] for i in line.valued if i < len(row) and row[i].lower() not in ABSENT]
    alone = len(words) == len(set(line.filled)) == 1 < line.width
    # Above the only numbers, one word is a name if the other cells are as short as names too.
    names = len(line.filled) == line.width > 1 and all(cell.isalpha() for cell in line.filled)
    unique = names and len(line.rows) > 20 and not any(set(row) & set(r) for r in line.rows[1:])
    return len(words) > 1 or alone or any(word[0] in "([" or unique for word in words)


_SUBHEAD_RULES = (_survey_export, _has_values, _questions, _one_word_all_along, _dashes, _units)


def count_footnotes(last: list[Record], width: int) -> int:
    return max(_notes(last, width), _block_set_apart(last))


def _block_set_apart(last: list[Record]) -> int:
    """After the first blank line among many rows, only rows with far fewer cells than those."""
    start = min(after_blank_lines(last), default=0)
    if start < 5:
        return 0
    fewest = sorted(record.filled for record in last[:start])[start // 10]
    return len(last) - start if all(r.filled <= 0.7 * fewest for r in last[start:]) else 0


def _notes(last: list[Record], width: int) -> int:
    """Lone cells of words at the foot that are set apart, or begin as notes do."""
    start = len(last)
    for i in reversed(range(1, len(last))):
        record, apart = last[i], last[i].line > last[i - 1].line + 1
        narrow = record.filled == 1 or (record.filled == 2 and width > 4)
        words = narrow and not is_value(record.cells[-1])
        if not words or (width == 1 and not is_number(last[0].cells[-1])):
            break
        if apart or (len(record.cells) == 1 and _FOOTNOTE.fullmatch(record.cells[0])):
            start = i
    return len(last) - start
