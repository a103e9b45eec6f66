"""A variable of SPSS, Stata or SAS as a column: its value labels, missing values and dates."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np

from algorithms.core.data.arrays import Array, Floats
from algorithms.core.data.table import MISSING, Attribute, Kind
from algorithms.core.show.text import exact
from orebench.files.grid import Cells, cell_text
from orebench.files.labels import as_listed
from orebench.files.options import quoted
from orebench.files.records import Named, date_column, number_column

_DAY = 86_400
_SAS_DAYS = (
    r"DATE|DAY|DOWNAME|JULIAN|MONNAME|MONTH|MONYY|NLDATE|WEEKDAT[EX]|WORDDAT[EX]|YEAR|YYMON"
    r"|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(?:[BE]|IS)8601DA"
)
_SAS_MOMENTS = r"DATETIME|DATEAMPM|DTDATE|MDYAMPM|NLDATM|(?:[BE]|IS)8601D[TNZ]"
# By the display format: whether a number is a time or a date, and its unit in seconds or months.
_TIMES = {
    "SPSS": (
        (r"[DM]?TIME[0-9.]*", "time", 1),
        (r"(?:[AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)[0-9.]*", "seconds", 1),
    ),
    "Stata": (
        (r"%-?t[cC][Hh][HhMSsAaPm:._]*", "time", 0.001),
        (r"%-?t[cC].*", "seconds", 0.001),
        (r"%-?t?d.*", "seconds", _DAY),
        (r"%-?tm.*", "months", 1),
        (r"%-?tq.*", "months", 3),
        (r"%-?th.*", "months", 6),
    ),
    "SAS": (
        (r"(?:TIME|TIMEAMPM|TOD|HHMM|MMSS|(?:[BE]|IS)8601TM)[0-9.]*", "time", 1),
        (rf"(?:{_SAS_MOMENTS})[0-9.]*", "seconds", 1),
        (rf"(?:{_SAS_DAYS})[0-9.]*", "seconds", _DAY),
    ),
}
_EPOCHS = {"SPSS": "1582-10-14", "Stata": "1960-01-01", "SAS": "1960-01-01"}


@dataclass
class Variables:
    """`about` is pyreadstat's metadata. `marks` are the user's own for a missing value, and
    `as_codes` the variables that are wanted as numbers although they have labels."""

    program: str
    about: Any
    marks: tuple[str, ...]
    as_codes: tuple[str, ...]
    notes: list[str]

    def column(self, name: str, values: list[Any]) -> Named:
        labels = self.about.variable_value_labels.get(name, {})
        if self.about.readstat_variable_types[name] == "string":
            absent = {span["lo"] for span in self.about.missing_ranges.get(name, ())}
            texts = ["" if v in absent else cell_text(labels.get(v) or v) for v in values]
            return name, Cells.of(texts)
        numbers = self._numbers(name, values, labels)
        display = self.about.original_variable_types.get(name) or ""
        for pattern, counts, unit in _TIMES[self.program]:
            if re.fullmatch(pattern, display, re.IGNORECASE):
                return self._timed(name, numbers, counts, unit)
        if labels and name not in self.as_codes:
            return self._labelled(name, numbers, labels)
        return number_column(name, numbers)

    def _numbers(self, name: str, values: list[Any], labels: dict[Any, str]) -> Floats:
        numbers = np.array(values, float)
        if self.about.readstat_variable_types[name] == "float":
            # By way of its shortest digits, 3.58 does not become 3.57999992.
            short, codes = np.unique(numbers.astype(np.float32), return_inverse=True)
            numbers = np.where(short % 1 == 0, short, short.astype(str).astype(float))[codes]
        declared = np.zeros(len(numbers), bool)
        for span in self.about.missing_ranges.get(name, ()):
            declared |= ~(numbers < span["lo"]) & ~(numbers > span["hi"]) & ~np.isnan(numbers)
        if declared.any():
            written = quoted(_explained(code, labels) for code in np.unique(numbers[declared]))
            self.notes.append(f"In “{name}”, {written} counts as missing, as the file declares.")
        marked = [
            code
            for code, label in labels.items()
            if not isinstance(code, str) and (label in self.marks or exact(code) in self.marks)
        ]
        return np.where(declared | np.isin(numbers, marked) | np.isinf(numbers), np.nan, numbers)

    def _timed(self, name: str, numbers: Floats, counts: str, unit: float) -> Named:
        if counts == "time":
            seconds = numbers * unit % _DAY if self.program == "Stata" else numbers
            spans = (timedelta(seconds=s) if abs(s) < 1e12 else None for s in seconds.tolist())
            return name, Cells.of(list(map(cell_text, spans)))
        epoch = _EPOCHS[self.program]
        dates: Array
        if counts == "months":
            months = (numbers.clip(-1e6, 1e6) * unit).astype("timedelta64[M]")
            dates = np.datetime64(epoch).astype("datetime64[M]") + months
        else:
            # SPSS's seconds since 1582 are too many for a float to tell microseconds.
            milliseconds = np.rint((numbers.clip(-1e15, 1e15) * unit * 1000).clip(-1e15, 1e15))
            dates = np.datetime64(epoch) + milliseconds.astype("timedelta64[ms]")
        return date_column(name, dates.astype("datetime64[us]"), self.notes)

    def _labelled(self, name: str, numbers: Floats, labels: dict[Any, str]) -> Named:
        """Labels, unless only a few of the values have one, as “89 or older” among ages."""
        measure = self.about.variable_measure.get(name)
        codes = np.unique(numbers[~np.isnan(numbers)]).tolist()
        named = [code for code in codes if labels.get(code)]
        mostly = len(named) * 2 > len(codes) and measure != "scale"
        if not named or not (len(named) == len(codes) or mostly):
            if named:
                written = quoted(_explained(code, labels) for code in named)
                self.notes.append(f"“{name}” stays numeric, with {written} among its numbers.")
            return number_column(name, numbers)
        texts = [cell_text(labels.get(code, "")).strip() or exact(code) for code in codes]
        copies = Counter(texts)
        texts = [
            t if copies[t] == 1 else f"{t} ({exact(c)})" for t, c in zip(texts, codes, strict=True)
        ]
        places = np.where(np.isnan(numbers), MISSING, np.searchsorted(codes, numbers))
        if measure == "ordinal" and len(codes) > 2:
            attribute = Attribute(name, Kind.ORDINAL, values=tuple(texts))
            return name, (attribute, places.astype(np.int32))
        return name, as_listed(name, texts, places)


def _explained(code: float, labels: dict[Any, str]) -> str:
    return f"{exact(code)} = {labels[code]}" if labels.get(code) else exact(code)
