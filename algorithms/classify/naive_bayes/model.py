"""The naive Bayesian classifier, as it is stored and explained."""

from collections.abc import Iterable

from algorithms.classify.naive_bayes.algorithm import Likelihoods
from algorithms.classify.naive_bayes.working import Product
from algorithms.core.data.table import Table
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored


@stored("naive-bayes")
class NaiveBayes(Likelihoods):
    def explain(self, data: Table, position: int) -> Iterable[Step]:
        return Product(self, data.row(position)).steps()
