"""Matching labels by their value, and reading which class a new file's label stands for."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from algorithms.core.contract.errors import Question, SettingError
from algorithms.core.data.table import MISSING
from algorithms.core.show.text import listed

IGNORE = "ignore"
NO_CLASS = "?"
_SYNONYMS = (("yes", "y", "true", "t", "1", "positive"), ("no", "n", "false", "f", "0", "negative"))


def by_value(label: str) -> str:
    """1 and 1.0 are one label, and so are “New York” and “new  york”."""
    words = " ".join(label.split()).casefold()
    try:
        return repr(float(words) + 0.0) if abs(float(words)) < 1e15 else words
    except ValueError:
        return words


def positions(
    labels: Sequence[str], known: Sequence[str], key: Callable[[str], str] = by_value
) -> list[int]:
    """Where each label is among the known ones; MISSING if it is not, or could be either of two."""
    exact = {label: i for i, label in enumerate(known)}
    if all(label in exact for label in labels):
        return [exact[label] for label in labels]
    keys = [key(label) for label in known]
    times = Counter(keys)
    alike = {each: i for i, each in enumerate(keys) if times[each] == 1}
    return [exact.get(label, alike.get(key(label), MISSING)) for label in labels]


def pairs(text: str, names: Sequence[str]) -> dict[str, str] | None:
    """Take "a=b, c=d" apart at the known names, so that either side may hold = or a comma."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    before, *parts = re.split(rf"(?:^|[,;])\s*({choices})\s*=", text, flags=re.IGNORECASE)
    found = positions(parts[::2], names)
    if before.strip() or not parts or MISSING in found:
        return None
    return {names[i]: value.strip(" ,;") for i, value in zip(found, parts[1::2], strict=True)}


def mapped(text: str, labels: Sequence[str], classes: Sequence[str]) -> dict[str, int]:
    """The class that the `labels` setting gives to each label that it names."""
    if text.casefold() == IGNORE:
        return dict.fromkeys(labels, MISSING)
    # A map that was written for a whole file also serves a part of it that lacks some labels.
    ends = "|".join(map(re.escape, sorted([*classes, NO_CLASS], key=len, reverse=True)))
    pair = re.compile(rf"\s*(.+?)\s*=\s*({ends})\s*(?:[,;]|$)", re.IGNORECASE)
    given = dict(pair.findall(text))
    named = positions(list(given), labels, _letters)
    whole = not pair.sub("", text).strip() and not any(_swallows(name, labels) for name in given)
    if not whole:
        raise SettingError(
            "labels",
            f"labels must pair the new rows' classes ({listed(labels)}) with the model's "
            f"({listed(classes)}), as in “{labels[0]}={classes[0]}”, not “{text}”.",
        )
    meant = positions(list(given.values()), classes)
    return {labels[i]: c for i, c in zip(named, meant, strict=True) if i != MISSING}


def _swallows(name: str, labels: Sequence[str]) -> bool:
    """A pair whose class is misspelt runs on into the next pair."""
    return name not in labels and "=" in name and "," in name


def _letters(label: str) -> str:
    return by_value(label.strip(" .'\"").replace(" ", "").replace("_", ""))


def _meaning(label: str) -> str:
    word = _letters(label).removesuffix(".0")
    return next((words[0] for words in _SYNONYMS if word in words), word)


def unknown_classes(labels: Sequence[str], classes: Sequence[str], may_ignore: bool) -> Question:
    """For new rows none of whose classes the model knows."""

    def answer(meant: Sequence[int]) -> dict[str, str]:
        both = [(label, classes[c]) for label, c in zip(labels, meant, strict=True) if c != MISSING]
        meaning = listed((f"“{label}” is “{known}”" for label, known in both), 4)
        return {", ".join(f"{label}={known}" for label, known in both): meaning}

    answers: dict[str, str] = {}
    evident = positions(labels, classes, _meaning)
    if set(evident) != {MISSING}:
        answers = answer(evident)
    elif len(labels) == len(classes):
        answers = answer(range(len(classes))) | (answer([1, 0]) if len(classes) == 2 else {})
    elif len(labels) == 1:
        answers = {
            text: what for c in range(len(classes))[:6] for text, what in answer([c]).items()
        }
    if may_ignore:
        answers[IGNORE] = "Predict without scoring"
    message = (
        f"The new rows' classes are {listed(f'“{label}”' for label in labels)}, but the model "
        f"knows {listed(f'“{label}”' for label in classes)}. Which is which?"
    )
    return Question("labels", message, answers)
