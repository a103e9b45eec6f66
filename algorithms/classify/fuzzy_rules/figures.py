"""One case's memberships, the strength of each rule, and the rules as a table."""

from typing import Any

import numpy as np

from algorithms.classify.common.figures import whole_if_all_are
from algorithms.classify.common.rules import RULE, Rules
from algorithms.classify.fuzzy_rules.model import FuzzyRules
from algorithms.classify.fuzzy_rules.prediction_working import Inference
from algorithms.classify.fuzzy_rules.sets import FuzzySets
from algorithms.core.show.coded_table import CodedTable
from algorithms.core.show.figures import (
    Axis,
    Bars,
    Drawing,
    Labels,
    Layer,
    Lines,
    Panels,
    Picker,
    Plot,
    Points,
)
from algorithms.core.show.text import counted, number
from algorithms.core.storage.stored import stored
from algorithms.validation.case import OfOneCase

MEMBERSHIPS, STRENGTHS = "memberships", "strengths"
PANELS, RULES_DRAWN = 4, 16


def membership_plot(name: str, sets: FuzzySets, x: float) -> Plot:
    span, layers = sets.span(x), list[Layer]()
    for s, title in enumerate(sets.names):
        along, up = sets.outline(s, span)
        layers += [
            Lines(along, up, colour="muted"),
            Labels(along[1:3].mean(keepdims=True), np.ones(1), (title,), colour="muted"),
        ]
    if np.isfinite(x):
        degrees = sets.memberships(np.array([x]))[:, 0]
        degrees = degrees[degrees > 0]
        at = np.full(len(degrees), x)
        layers += [
            Lines(np.array([x, x]), np.array([0.0, 1.0]), dashed=True),
            Points(at, degrees),
            Labels(at, degrees, tuple(map(number, degrees)), "right", colour="ink"),
        ]
    title = f"{name} = {number(x)}" if np.isfinite(x) else name
    return Plot(title, Axis(name, span=span), Axis("membership", span=(0.0, 1.25)), tuple(layers))


def strength_bars(inference: Inference) -> Plot:
    rules, drawn = inference.rules, inference.fired[:RULES_DRAWN]
    x, heights = np.arange(len(drawn), dtype=float), inference.strengths[drawn]
    bars = Bars(
        *(x - 0.3, x + 0.3, np.zeros(len(x)), heights),
        colour=rules.consequents[drawn],
        subject=RULE,
        keys=drawn,
        tips=tuple(map(rules.text, drawn.tolist())),
    )
    labels = Labels(x, heights, tuple(map(number, heights)), colour="ink")
    title = f"{counted(len(inference.fired), 'rule')} fired by X"
    title += f", the strongest {len(drawn)}" if len(drawn) < len(inference.fired) else ""
    axes = Axis(title, tuple(f"R{r + 1}" for r in drawn)), Axis("strength", span=(0.0, 1.1))
    return Plot("Strengths", *axes, (bars, labels), rules.classes)


@stored("fuzzy-strengths")
class Strengths(OfOneCase):
    """The rules that the one tuple in `row` fires."""

    model: FuzzyRules

    title = "Strengths"

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        return strength_bars(self.model.inference(self.row))


@stored("fuzzy-memberships")
class Memberships(Strengths):
    """The sets of a few numbers at a time, with the tuple's values in them. `order` has the
    numbers' names, if they are not paged as the columns stand."""

    order: tuple[str, ...] = ()

    title = "Memberships"

    def pickers(self) -> tuple[Picker, ...]:
        names = self.order or tuple(self.model.terms.sets)
        pages = tuple(f"from {name}" for name in names[::PANELS])
        return (Picker("Attributes", pages),) if len(pages) > 1 else ()

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        start = picked[0] * PANELS if picked else 0
        sets = self.model.terms.sets
        page = (self.order or tuple(sets))[start : start + PANELS]
        plots = (membership_plot(name, sets[name], self.row.column(name)[0]) for name in page)
        return Panels(self.title, tuple(plots))


def weighed_rules(rules: Rules) -> CodedTable:
    """Tuples match a fuzzy rule by degrees, so it has a strength and no count."""
    terms = rules.items
    labels = {f"if {attribute.name} is": attribute.values for attribute in terms.attributes}
    codes = rules.antecedents - terms.starts[:-1].astype(np.int32)
    columns: dict[str, Any] = {
        "rule": tuple(f"R{r + 1}" for r in range(len(rules))),
        "class": rules.consequents,
        "weight": rules.confidence,
        "total strength": whole_if_all_are(rules.matched),
        **dict(zip(labels, codes.T, strict=True)),
    }
    return CodedTable("Rules", columns, RULE, labels={"class": rules.classes, **labels})
