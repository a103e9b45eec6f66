"""The limits on size that several methods share, and how one is refused. See docs/limits.md."""

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Table

# Numbers in one matrix or made table.
MAX_CELLS = 200_000_000
# Rows × classes, where each row has running class counts.
MAX_CLASS_COUNTS = 30_000_000


def check_limit(count: int, noun: str, most: int, why: str, instead: str = "") -> None:
    """For what grows with the rows, so that a sample of them would do."""
    if count > most:
        raise Refusal(
            f"{why}, so the limit is {most:,} {noun}, and there are {count:,}. Use a sample of "
            f"the rows{f', or {instead}' if instead else ''}.",
            remedy="sample",
            size=str(most) if noun == "rows" else share_within(most, count),
        )


def share_within(most: int, count: int) -> str:
    """The size of a sample that brings `count` below `most`."""
    return f"{max(90 * most // count, 1)}%"


def check_rows(data: Dataset, most: int, why: str, instead: str = "") -> None:
    check_limit(len(data), "rows", most, why, instead)


def check_class_counts(data: Table, what: str) -> None:
    why = f"{what} counts each class at every value"
    check_limit(len(data) * len(data.classes), "rows × classes", MAX_CLASS_COUNTS, why)
