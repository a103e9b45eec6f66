"""The naive Bayesian classifier (Han, Kamber and Pei, §8.3.2): its counts, and its product."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from algorithms.classify.naive_bayes.algorithm import Counts, Gaussians, estimate, ln
from algorithms.classify.naive_bayes.working import Product
from algorithms.core.contract.model import Model
from algorithms.core.data.arrays import Floats
from algorithms.core.data.encoder import finite
from algorithms.core.data.table import Table
from algorithms.core.show.formula import Formula
from algorithms.core.show.working import Step
from algorithms.core.storage.stored import stored


@stored("naive-bayes")
class NaiveBayes(Model):
    classes: tuple[str, ...]
    class_counts: Floats
    added_to_priors: int
    tables: tuple[Counts, ...]
    gaussians: Gaussians

    @cached_property
    def priors(self) -> Floats:
        counts = self.class_counts + self.added_to_priors
        return counts / counts.sum()

    def prior_formula(self, c: int) -> Formula:
        counts = self.class_counts
        return estimate(counts[c], counts.sum(), self.added_to_priors, len(counts))

    def log_terms(self, data: Table) -> Iterator[Floats]:
        """ln P(x_k | C_i) for each attribute, rows × classes; 0 where the value is missing."""
        for table in self.tables:
            logs = np.vstack([ln(table.probabilities), np.zeros(len(self.classes))])
            yield logs.T.take(data.column(table.attribute.name), axis=1).T
        for a, name in enumerate(self.gaussians.names):
            x = finite(data, name)[:, None]
            densities = self.gaussians.log_density(a, x)
            densities[np.isnan(x[:, 0])] = 0
            yield densities

    def log_likelihoods(self, data: Table) -> Floats:
        total = np.zeros((len(data), len(self.classes)), order="F")
        with np.errstate(over="ignore"):
            for term in self.log_terms(data):
                total += term
        return total

    def probabilities(self, data: Table) -> Floats:
        joint = self.log_likelihoods(data) + ln(self.priors)
        joint[np.isneginf(joint).all(axis=1)] = ln(self.priors)
        # Rounding keeps products that are equal on paper tied.
        relative = np.exp(np.round(joint - joint.max(axis=1, keepdims=True), 12))
        return relative / relative.sum(axis=1, keepdims=True)

    def factors(self, data: Table) -> dict[str, Floats]:
        with np.errstate(over="ignore"):
            likelihoods = np.exp(self.log_likelihoods(data))
        priors = np.broadcast_to(self.priors, likelihoods.shape)
        joint = np.where(priors > 0, likelihoods, 0) * priors
        return {"prior": priors, "likelihood": likelihoods, "joint": joint}

    def explain(self, data: Table, position: int) -> Iterable[Step]:
        return Product(self, data.row(position)).steps()
