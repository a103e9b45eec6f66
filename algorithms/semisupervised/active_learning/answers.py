"""A person's answers as a setting: "12=setosa, 40=?" is row 12's class, and a pass on row 40."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.core.contract.errors import Unfit
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.hidden_labels import with_labels
from algorithms.core.data.table import MISSING, Attribute, Kind, Role, Table
from algorithms.core.show.text import listed
from algorithms.semisupervised.active_learning.algorithm import Answer
from algorithms.validation.labels import NO_CLASS, positions
from algorithms.validation.settings import Pairs


@dataclass(frozen=True)
class Answers(Pairs):
    @property
    def allowed(self) -> str:
        return "row numbers with their classes, such as 12=yes, 40=no, 7=?"

    def parse(self, given: Any, data: Dataset | None) -> str:
        text = super().parse(given, data)
        if isinstance(data, Table):
            ids = np.array([row_id for row_id, _ in read_answers(text, data.classes)], int)
            if len(absent := ids[~np.isin(ids, data.row_ids)]):
                raise Unfit(f"There is no row {absent[0] + 1}.")
            distinct, times = np.unique(ids, return_counts=True)
            if (times > 1).any():
                raise Unfit(f"Row {distinct[times.argmax()] + 1} is answered twice.")
        return text


def read_answers(text: str | None, classes: Sequence[str]) -> list[Answer]:
    before, *parts = re.split(r"(?:^|[,;])\s*([0-9]{1,15})\s*=", text or "")
    if before.strip():
        raise ValueError
    labels = [label.strip() for label in parts[1::2]]
    if labels and labels[-1] not in classes:
        labels[-1] = labels[-1].rstrip(",; ")
    codes = positions(labels, classes)
    for label, code in zip(labels, codes, strict=True):
        if code == MISSING and label not in (NO_CLASS, ""):
            raise Unfit(f"“{label}” is not among the classes {listed(classes)}.")
    return [(int(row) - 1, code) for row, code in zip(parts[::2], codes, strict=True)]


def write_answers(answers: Sequence[Answer], classes: Sequence[str]) -> str:
    names = (*classes, "" if NO_CLASS in classes else NO_CLASS)
    return ", ".join(f"{row_id + 1}={names[label]}" for row_id, label in answers)


def ready_for_labels(data: Table) -> Table:
    """A table with no class, or with an empty column for one, gets a class with no values yet."""
    target = data.target
    if target and (target.is_categorical or not data.missing(target.name).all()):
        return data
    name = target.name if target else data.unused_name("class")
    empty = np.full(len(data), MISSING, np.int32)
    return data.with_columns([(Attribute(name, Kind.NOMINAL, Role.TARGET), empty)])


def with_class_added(data: Table, name: str) -> Table:
    assert data.target is not None
    target = replace(data.target, kind=Kind.NOMINAL, values=(*data.classes, name))
    return data.with_columns([(target, data.y)])


def with_answers(data: Table, answers: Sequence[Answer]) -> Table:
    labels = data.y.copy()
    for row_id, label in answers:
        if label != MISSING:
            labels[data.row_ids == row_id] = label
    return replace(with_labels(data, labels), name=f"{data.name} with answers")


def founding(data: Table, answers: Sequence[Answer]) -> list[Answer]:
    """The first answer of each class that no row has yet."""
    present = {MISSING, *np.unique(data.y).tolist()}
    firsts = {label: (row_id, label) for row_id, label in reversed(answers)}
    return [answer for label, answer in firsts.items() if label not in present]
