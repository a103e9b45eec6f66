"""Columns that were made or chosen with the help of the class. Without their recipe they cannot
be fitted again in each fold, so they are marked when a table leaves Orebench."""

from dataclasses import replace

from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Behaviour
from algorithms.core.data.recipe import Derivation, recipe, root
from algorithms.core.data.table import Kind, Table
from algorithms.core.show.text import listed, quoted

# The key of a DataFrame's `attrs` that lists such columns.
FRAME_MARK = "fitted_to_class"


def _uses_class(step: Derivation) -> bool:
    target, params = step.parent.target, step.step.params
    by_class = target is not None and params.get("within") == target.name
    learns = step.behaviour in (Behaviour.FITTED, Behaviour.TRAINING_ONLY)
    return learns and (by_class or step.step.method.needs_class(params))


def _shaped_by(step: Derivation, made: Table) -> set[str]:
    """The features that the step made or changed; all of them, if it only chose among them."""
    before, features = step.parent, [a.name for a in made.features(tuple(Kind))]
    changed = {n for n in features if n not in before or made.column(n) is not before.column(n)}
    return changed or set(features)


def fitted_with_class(data: Table) -> list[str]:
    steps = recipe(data)
    results = [*(step.parent for step in steps[1:]), data]
    shaped = [
        _shaped_by(s, made) if _uses_class(s) else set()
        for s, made in zip(steps, results, strict=False)
    ]
    marked = {a.name for a in root(data).attributes if a.saw_class}
    if not marked and not any(shaped):
        return []

    def is_marked(name: str) -> bool:
        needed = {name}
        for step, own in zip(steps[::-1], shaped[::-1], strict=True):
            if needed & own:
                return True
            needed = step.fitted.reads(needed)
        return bool(needed & marked)

    return [a.name for a in data.features(tuple(Kind)) if is_marked(a.name)]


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
