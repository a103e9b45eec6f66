"""Columns that had been fitted to the class when they were exported without their recipe."""

from dataclasses import replace

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.recipe import root
from algorithms.core.data.table import Kind, Table
from algorithms.core.show.text import listed, quoted


def with_marks(data: Table, names: list[str]) -> Table:
    marked = [(replace(data.attribute(name), saw_class=True), data.column(name)) for name in names]
    return data.with_columns(marked) if marked else data


def check_unseen_classes(data: Table) -> None:
    """No split of such rows can hold their classes back."""
    if names := [a.name for a in root(data).features(tuple(Kind)) if a.saw_class]:
        raise Refusal(
            f"{listed(map(quoted, names), 4)} had been fitted to the classes of these very rows "
            "when the table was exported, so any score on them would be too high. Run this on the "
            "dataset that still has its recipe, or test with a separate file."
        )
