"""The classifier that has had its answers, and the one that it is measured against."""

from algorithms.core.contract.model import Classifier
from algorithms.core.data.arrays import Ints
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.few_labels import Taught


@stored("actively-trained")
class ActivelyTrained(Taught):
    """`answers` has a row id and a class in each line. `baseline` had as many random answers
    where the oracle is `simulated`, and none where it is a person."""

    last: Classifier
    baseline: Classifier
    answers: Ints
    simulated: bool

    def rivals(self) -> dict[str, Classifier]:
        return {"Random queries" if self.simulated else "Labelled only": self.baseline}
