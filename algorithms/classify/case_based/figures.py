"""The retrieved cases as a figure."""

from __future__ import annotations

from algorithms.classify.case_based.algorithm import CaseBase
from algorithms.classify.case_based.retrieval import TITLE
from algorithms.core.show.figures import Drawing
from algorithms.core.storage.stored import stored
from algorithms.validation.case import OfOneCase


@stored("similar-cases")
class SimilarCases(OfOneCase):
    """The cases retrieved for the one tuple in `row`."""

    model: CaseBase

    title = TITLE

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        return self.model.retrieval(self.row).figure()
