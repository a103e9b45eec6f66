"""ARFF's dates, whose formats are those of Java's SimpleDateFormat."""

import re
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from algorithms.core.data.arrays import Array
from orebench.files.dates import moment

_FIELDS = {"M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "E": "%a", "EEEE": "%A"}
_FIELDS |= {"y": "%Y", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}
_FIELDS |= {"Z": "%z", "X": "%z", "z": "%Z"}
_FEW_MILLISECONDS = re.compile(r"(:[0-9]{1,2}[.,:])([0-9]{1,2})(?![0-9.,:])")
_YEARS_BACK = 80


def java_date(text: str, date_format: str) -> datetime:
    """Raises ValueError, KeyError or re.error if the text or the format is wrong."""
    if not date_format:
        if found := moment(text, "ymd"):
            return found
        raise ValueError(text)
    pattern, short_year = _pattern(date_format)
    if "%f" in pattern:
        # Java counts milliseconds, so .5 is 5 of them. More than three digits can only be meant
        # as a fraction, as they were by Orebench 1.0.0.
        text = _FEW_MILLISECONDS.sub(lambda match: match[1] + match[2].zfill(3), text)
    read = (short_year and _with_short_year(text, pattern)) or datetime.strptime(text, pattern)
    return read.astimezone(UTC).replace(tzinfo=None) if read.tzinfo else read


@lru_cache
def _pattern(date_format: str) -> tuple[str, bool]:
    """The format for strptime, and whether a year may have two digits."""
    years = []

    def field(match: re.Match[str]) -> str:
        if match[0][0] == "'":
            return match[0].strip("'")
        if match[1] == "y":
            years.append(len(match[0]) <= 2)
        return _FIELDS.get(match[0]) or _FIELDS[match[1]]

    return re.sub(r"'[^']*'|([A-Za-z])\1*", field, date_format.replace("%", "%%")), any(years)


def _with_short_year(text: str, pattern: str) -> datetime | None:
    """In the hundred years that began 80 years ago today."""
    try:
        read = datetime.strptime(text, pattern.replace("%Y", "%y"))
    except ValueError:
        return None
    now = datetime.now()
    first = now.year - _YEARS_BACK
    year = first + (read.year - first) % 100
    too_early = year == first and read.timetuple()[1:6] < now.timetuple()[1:6]
    return read.replace(year=year + 100 if too_early else year)


def may_be_skipped(dates: Array) -> bool:
    """Whether any falls when clocks go forward somewhere: early on a Sunday in spring.

    Unless a date has a zone, Weka reads it in the computer's, and refuses a time that never was.
    """
    known = dates[~np.isnat(dates)]
    hours = known.astype("datetime64[h]").astype(int) % 24
    early = known[(hours >= 1) & (hours <= 3)]
    in_spring = np.isin(early.astype("datetime64[M]").astype(int) % 12 + 1, (3, 4, 9, 10))
    return bool(np.is_busday(early[in_spring].astype("datetime64[D]"), weekmask="Sun").any())
