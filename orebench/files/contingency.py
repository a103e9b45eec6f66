"""A printed contingency table as weighted rows."""

import re
from itertools import compress

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.arrays import Floats
from algorithms.core.data.schema_edits import labelled
from algorithms.core.data.table import MISSING, Attribute, Kind, Role, Table
from algorithms.core.data.totals import without_totals
from orebench.files.labels import as_listed
from orebench.files.numerals import numeral
from orebench.files.options import Reading, quoted
from orebench.files.sheet import distinct_names


def weighted_rows(grid: Table, reading: Reading) -> Table:
    """The first column labels the rows and the header the columns; a corner such as
    “gender \\ reading” names both attributes."""
    corner, *tops = (attribute.name for attribute in grid.attributes)
    labels, codes = labelled(grid, corner)
    sides = [labels[code] if code != MISSING else "" for code in codes.tolist()]
    counts = np.column_stack([_counts(grid, top) for top in tops] or [np.empty((len(sides), 0))])
    down, across = without_totals(counts, sides, tops)
    if not (down.all() and across.all()):
        reading.note("The totals are left out.")
    counts = counts[np.ix_(down, across)]
    sides, columns = list(compress(sides, down)), list(compress(tops, across))
    if not counts.size or "" in sides or len(set(sides)) < len(sides):
        raise Refusal(
            "A contingency table needs a different label at the start of each row, "
            "a label above each column, and counts between them."
        )
    if not (counts >= 0).all():
        faulty = quoted(
            top for top, own in zip(columns, counts.T, strict=True) if not (own >= 0).all()
        )
        raise Refusal(f"Column {faulty} must hold a count, 0 or more, in every row.")
    given = [] if corner == "column 1" else re.split(r"\s*[\\/]\s*", corner, maxsplit=1)
    down_name, across_name = given + ["row", "column"][len(given) :]
    names = distinct_names([down_name, across_name, "count"], None)
    return Table.of(
        [
            as_listed(names[0], sides, np.repeat(np.arange(len(sides)), len(columns))),
            as_listed(names[1], columns, np.tile(np.arange(len(columns)), len(sides))),
            (Attribute(names[2], Kind.NUMERIC, Role.WEIGHT), counts.ravel()),
        ]
    )


def _counts(grid: Table, top: str) -> Floats:
    """The book prints the expected count after the observed one: 250 (90)."""
    labels, codes = labelled(grid, top)
    numbers = [numeral(label.partition("(")[0].strip()) for label in labels]
    return np.array([*(number and number.point for number in numbers), None], float)[codes]
