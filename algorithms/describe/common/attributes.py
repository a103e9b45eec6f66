"""Which attributes a description covers, and the groups that it splits the rows into."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.parameters import Column, Params
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import CATEGORICAL, MISSING, NUMERIC, Table
from algorithms.core.show.text import counted, listed
from algorithms.core.show.working import Hinted, Step
from algorithms.shared.columns import described

MAX_GROUPS = 100
NO_GROUP = "(missing)"
BY = Column(
    "by",
    "Split by",
    kinds=CATEGORICAL,
    none="nothing",
    auto="the class",
    told="by",
    help="The attribute whose values divide the rows into groups, each with its own colour.",
)
COLOUR_BY = replace(BY, label="Colour by")


def with_chosen(data: Table, params: Params, *chosen: str | None) -> tuple[str, ...]:
    """The numeric attributes that are `described`, and any that other settings name."""
    named = tuple(name for name in chosen if name)
    if named and not (params["attributes"] or data.features(NUMERIC)):
        return tuple(dict.fromkeys(named))
    return tuple(dict.fromkeys((*described(data, params), *named)))


def missing_notes(data: Table, names: Sequence[str]) -> list[str]:
    gaps = [f"{name} ({count:,})" for name in names if (count := data.missing(name).sum())]
    return [f"Missing values are left out: {listed(gaps)}."] if gaps else []


def grouping(data: Table, params: Params) -> str:
    """The attribute to split by, or "" for none."""
    if params["by"] is None:
        return data.target.name if data.target and 0 < len(data.classes) <= MAX_GROUPS else ""
    if params["by"] and (count := len(data.attribute(params["by"]).values)) > MAX_GROUPS:
        raise SettingError(
            "by",
            f"“{params['by']}” has {counted(count, 'value')}, and at most {MAX_GROUPS} groups can "
            "be drawn. Choose an attribute with fewer.",
        )
    return params["by"]


def outcome(data: Table, by: str) -> str:
    """What the attributes are judged against: the groups, or else the target, or ""."""
    target = data.target
    return by or (target.name if target and target.kind in NUMERIC else "")


def groups(data: Table, by: str) -> list[tuple[str, int, Ints]]:
    """Each group that has rows: its name, its colour and its rows' positions."""
    if not by:
        return [("", 0, np.arange(len(data)))]
    codes = data.column(by)
    named = (*enumerate(data.attribute(by).values), (MISSING, NO_GROUP))
    found = ((name, code, np.flatnonzero(codes == code)) for code, name in named)
    return [group for group in found if len(group[2])]


def left_out_step(title: str, rest: str, hint: str) -> Step:
    return Step(title, [Hinted(f"Not written out: {rest}.", hint)])
