"""The working of a join: which keys matched."""

from collections.abc import Iterator

from algorithms.core.data.table import MISSING
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import counted, listed
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.prepare.join.algorithm import Matching


@stored("join-working")
class JoinWorking(Working):
    matching: Matching
    names: tuple[str, str]
    reports: dict[str, ColumnTable]

    def steps(self) -> Iterator[Step]:
        matching = self.matching
        key = listed(attribute.name for attribute in matching.keys.attributes)

        def line(i: int) -> tuple[object, ...]:
            rows = (f"row {r + 1}" if r != MISSING else "none" for r in (left[i], right[i]))
            return matching.key_text(key_rows[i]), *rows

        left, right, key_rows = matching.left, matching.right, matching.key_rows
        yield Step(
            f"Match the rows on {key}", [Grid.of((key, *self.names), len(left), line)], "keys"
        )
        rows = quantity("pairs", matching.paired.sum())
        for name, lone in zip(self.names, (right == MISSING, left == MISSING), strict=True):
            if lone.any():
                rows += quantity("only in @", lone.sum(), name)
        outcome = Decision(f"The joined table has {counted(len(left), 'row')}.")
        yield Step("Count the rows", [Equation(written("rows"), rows, len(left)), outcome], "keys")
        for view, advice in ADVICE.items():
            if report := self.reports.get(view):
                yield Step(report.title, [_grid(report), Decision(advice)], view)


ADVICE = {
    "conflicts": "The first table's value stands; the second's is kept in an ignored column.",
    "filled": "Where the first table has no value, the second's is taken.",
    "redundant": "A column that both agree on is kept once. Of a correlated pair, one will do.",
}


def _grid(report: ColumnTable) -> Block:
    headings = [name[0].upper() + name[1:] for name in report.names]
    return Grid.of(headings, len(report), lambda i: [c[i] for c in report.columns.values()])
