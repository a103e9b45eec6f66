"""The support vector classifier, as it is stored and explained."""

from collections.abc import Iterable

from algorithms.classify.svm.machines import Machines
from algorithms.classify.svm.prediction_working import Verdict
from algorithms.core.data.table import Table
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored


@stored("svm")
class SupportVectors(Machines):
    def explain(self, data: Table, position: int) -> Iterable[Step]:
        return Verdict(self, data.row(position)).steps()
