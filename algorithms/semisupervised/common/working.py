"""What the methods that label in rounds say in the same words."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, listed, quoted
from algorithms.core.show.working import Block, Equation, Grid
from algorithms.semisupervised.common.rounds import Rounds

ROUNDS_NARRATED = 40


def opening(rounds: Rounds, classes: tuple[str, ...]) -> str:
    given = np.bincount(rounds.labels[rounds.round_of == 0], minlength=len(classes))
    each = listed(f"{given[c]:,} of “{classes[c]}”" for c in np.flatnonzero(given))
    return (
        f"Xₗ is the {counted(given.sum(), 'labelled tuple')} ({each}), and Xᵤ the "
        f"{len(rounds.labels) - given.sum():,} without a label."
    )


def with_turns(rule: str, rounds: Rounds) -> str:
    return f"{rule} The classes take turns, in the proportions above." if rounds.balanced else rule


def size_equation(name: str, rounds: Rounds, number: int) -> Equation:
    before, after = rounds.size_after(number - 1), rounds.size_after(number)
    size = quantity("before", before) + quantity("added", after - before)
    return Equation(written(name), size, after)


def added_grid(rounds: Rounds, rows: Ints, data: Table) -> Grid:
    columns = ["Tuple", "Predicted", "Probability"]
    if (data.y[rows] != MISSING).any():
        columns.append("Hidden label")

    def line(i: int) -> tuple[object, ...]:
        row = int(rows[i])
        truth = "" if data.y[row] == MISSING else data.classes[data.y[row]]
        cells = data.row_name(row), data.classes[rounds.labels[row]], rounds.confidence[row], truth
        return cells[: len(columns)]

    return Grid.of(columns, len(rows), line)


def rounds_left_out(count: int) -> Iterator[str]:
    if count > ROUNDS_NARRATED:
        yield f"{counted(count - ROUNDS_NARRATED, 'more round')} went the same way."


def closing(rounds: Rounds, hidden: Ints) -> Iterator[Block]:
    yield from rounds_left_out(rounds.count)
    right, checked = rounds.checked(hidden)
    if checked:
        share = quantity("right", right) / quantity("added", checked)
        yield Equation(written("label accuracy"), share, right / checked)
    if rounds.kept < rounds.count:
        columns = ("After round", "Given labels right")
        yield Grid.of(columns, len(rounds.right), lambda i: (i, rounds.right[i]), [rounds.kept])


def fallen_back(rounds: Rounds) -> str:
    """Why the last round is not the one kept, if it is not."""
    if rounds.kept == rounds.count:
        return ""
    kept = f"That of round {rounds.kept} is the latest to do as well, so it is kept."
    return (
        f"The first classifier gets {rounds.right[0]:,} of the {rounds.size_after(0):,} given "
        f"labels right, and the last only {rounds.right[-1]:,}. "
        + (kept if rounds.kept else "No round does as well, so the first is kept.")
    )


def hidden_note(data: Table, hidden: int, given: int) -> str:
    """Labels cannot be hidden from a step that has already used them."""
    if seen := data.fitted_to_class():
        raise Refusal(
            f"{listed(map(quoted, seen), 4)} came from a step that used every label, and this "
            "experiment hides most of them. Run it on the dataset from before that step. Inside "
            "another learner, set “Hide labels” to 0."
        )
    return f"For the experiment, {hidden:,} of {hidden + given:,} labels are hidden."


def summary(rounds: Rounds, data: Table, method: str) -> Result:
    given = rounds.size_after(0)
    hidden, (right, checked) = int((data.y != MISSING).sum()) - given, rounds.checked(data.y)
    values: dict[str, Scalar] = {
        "labelled": given,
        "hidden": hidden,
        "self_labelled": len(rounds.added),
        "rounds": rounds.count,
        "round_kept": rounds.kept,
        "label_accuracy": right / checked if checked else None,
    }
    notes = [f"“Labelled only” is the same learner without {method}, tested on the same rows."]
    if why := fallen_back(rounds):
        notes.insert(0, why)
    if hidden:
        notes.insert(0, hidden_note(data, hidden, given))
    elif given == len(data):
        notes.insert(0, "Every row has a label, so there is nothing to add. Hide some labels.")
    return Result(
        headline={"Labels": f"{given:,} given + {rounds.size_after(rounds.kept) - given:,}"},
        values=values,
        notes=tuple(notes),
    )
