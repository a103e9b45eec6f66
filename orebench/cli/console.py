"""The terminal: what it cannot print, and the progress bar."""

import codecs
import io
import shutil
import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from algorithms.core.contract.context import Context
from orebench.text_output import printable, width

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1
BAR_WIDTH = 20

_SPELT = {
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "⇒": "=>",
    "→": "->",
    "←": "<-",
    "“": '"',
    "”": '"',
    "…": "...",
    "⋯": "...",
    "±": "+/-",
    "²": "^2",
    "√": "sqrt",
    "∑": "sum",
    "∏": "product",
    "∞": "inf",
    "∧": "and",
}


def prepare_streams() -> None:
    """Spell out the signs that the console's encoding lacks."""
    codecs.register_error("orebench-spell", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="orebench-spell")


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelt, error.object[error.start : error.end])), error.end


def _spelt(sign: str) -> str:
    name = unicodedata.name(sign, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[-1].lower()
    return _SPELT.get(sign) or ascii(sign)[1:-1]


class _Bar:
    def __init__(self, label: str) -> None:
        self.label = label
        self.due = time.monotonic() + QUIET_SECONDS
        self.drawn = 0

    def draw(self, share: float, doing: str) -> None:
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + REDRAW_SECONDS
        bar = ("#" * round(BAR_WIDTH * share)).ljust(BAR_WIDTH, "-")
        line = printable(f"[{bar}] {share:4.0%}  {self.label}" + (f": {doing}" if doing else ""))
        room = shutil.get_terminal_size().columns - 1
        while line and width(line) > room:
            line = line[:-1]
        self.write(line)

    def write(self, line: str) -> None:
        print(f"\r{' ' * self.drawn}\r{line}", end="", file=sys.stderr, flush=True)
        self.drawn = width(line)


@contextmanager
def progress(label: str) -> Iterator[Context]:
    """A context that draws a bar, on a terminal only, once the work proves long."""
    if not sys.stderr.isatty():
        yield Context()
        return
    bar = _Bar(label)
    try:
        yield Context(on_progress=bar.draw)
    finally:
        if bar.drawn:
            bar.write("")
