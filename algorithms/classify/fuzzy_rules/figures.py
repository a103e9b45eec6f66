"""One case's memberships, and the strength of each rule."""

from __future__ import annotations

from algorithms.classify.fuzzy_rules.inference import membership_plot
from algorithms.classify.fuzzy_rules.model import FuzzyRules
from algorithms.classify.fuzzy_rules.working import PANELS
from algorithms.core.show.figures import Drawing, Panels, Picker
from algorithms.core.storage.stored import stored
from algorithms.validation.case import OfOneCase


@stored("fuzzy-strengths")
class Strengths(OfOneCase):
    """The rules that the one tuple in `row` fires."""

    model: FuzzyRules

    title = "Strengths"

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        return self.model.inference(self.row).figure()


@stored("fuzzy-memberships")
class Memberships(Strengths):
    """The sets of a few numbers at a time, with the tuple's values in them."""

    title = "Memberships"

    def pickers(self) -> tuple[Picker, ...]:
        names = list(self.model.terms.sets)
        pages = tuple(f"from {name}" for name in names[::PANELS])
        return (Picker("Attributes", pages),) if len(pages) > 1 else ()

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        start = picked[0] * PANELS if picked else 0
        page = list(self.model.terms.sets.items())[start : start + PANELS]
        plots = (membership_plot(name, sets, self.row.column(name)[0]) for name, sets in page)
        return Panels(self.title, tuple(plots))
