"""A glance at each attribute, for the dataset panel."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.data.arrays import Array
from algorithms.core.data.table import Kind, Table
from algorithms.core.show.text import counted, listed, shown

BARS = 12


@dataclass(frozen=True)
class Profile:
    missing: int
    bars: Array
    values: str


def profiles(data: Table, ctx: Context) -> list[Profile]:
    return [_profile(data, attribute.name) for attribute in ctx.each(data.attributes, "attribute")]


def _profile(data: Table, name: str) -> Profile:
    attribute, missing = data.attribute(name), data.missing(name)
    known, gaps = data.column(name)[~missing], int(missing.sum())
    if attribute.is_categorical:
        counts = np.bincount(known, data.weights[~missing], len(attribute.values))
        words = f"{counted(len(counts), 'value')}: {listed(attribute.values)}"
        return Profile(gaps, counts[:BARS], words)
    if attribute.kind is Kind.TEXT or not len(known):
        return Profile(gaps, np.zeros(0), "")
    x = known.astype(float)
    finite = np.isfinite(x)
    bars: Array = np.zeros(0)
    if finite.any():
        x = x[finite] / 2  # halved, so that the range of the largest numbers is finite too
        places = ((x - x.min()) / (np.ptp(x) or 1) * BARS).astype(int).clip(max=BARS - 1)
        bars = np.bincount(places, data.weights[~missing][finite], BARS)
    return Profile(gaps, bars, f"{shown(known.min())} to {shown(known.max())}")
