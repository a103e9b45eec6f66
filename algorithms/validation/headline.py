"""The few numbers above a classifier's result, put so that they cannot mislead."""

from collections.abc import Mapping
from itertools import islice

from algorithms.core.contract.result import Result
from algorithms.core.show.text import number, percent
from algorithms.validation.scoring import TOO_FEW_TUPLES

SHOWN = 4


def headline(
    scores: Result,
    own: Mapping[str, str],
    *,
    rivals: Mapping[str, float],
    on_training_rows: bool,
    rare: bool,
    split: str = "",
) -> dict[str, str]:
    """`own` is the model's, and `rare` says that the positive class is."""
    (label, accuracy), baseline, interval = scores.headline.items()
    values = {name: float(v) for name, v in scores.values.items() if isinstance(v, int | float)}
    others = [(name, percent(value)) for name, value in rivals.items()]
    if on_training_rows:
        return dict(
            islice([("Training accuracy", accuracy), *others, *own.items(), baseline], SHOWN)
        )
    if values["tested"] < TOO_FEW_TUPLES:
        shown = [(label, f"{accuracy} (too few rows to tell)"), *others, *own.items(), baseline]
        return dict(islice(shown, SHOWN))
    if values["accuracy"] <= values["baseline"] + 1e-12:
        accuracy += " (no better than the baseline)"
    elif values["accuracy_low"] <= values["baseline"]:
        accuracy += " (not clearly above the baseline)"
    added = [("Split", split)] if split else []
    leading = []
    if rare:
        recall = (f"Recall of {scores.values['positive']}", percent(values["recall"]))
        leading = [("AUC", number(values["auc"])), recall]
    shown = [*leading, (label, accuracy), *added, *others, baseline, *own.items(), interval]
    return dict(islice(shown, max(SHOWN, len(leading) + len(added) + 2)))
