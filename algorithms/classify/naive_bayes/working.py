"""The working of naive Bayes for one tuple."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.classify.naive_bayes.algorithm import Likelihoods, ln
from algorithms.core.data.table import Table
from algorithms.core.show.formula import Formula, constant, function, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import listed, number, shown
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step, Which

CLASSES_EXPLAINED = 4
# A product past e to this power, either way, is too extreme to write out.
EXTREME = 600


class Product:
    """The working for one tuple. Term k is the k-th attribute whose value is known."""

    def __init__(self, model: Likelihoods, row: Table) -> None:
        self.model, self.row = model, row
        names = [*(table.attribute.name for table in model.tables), *model.gaussians.names]
        in_order = sorted(range(len(names)), key=lambda i: row.position(names[i]))
        self.known = [i for i in in_order if not row.missing(names[i])[0]]
        self.names, self.missing = names, [name for name in names if row.missing(name)[0]]
        terms = np.array(list(model.log_terms(row))).reshape(len(names), len(model.classes))
        self.logs = terms[self.known]
        self.log_likelihoods = model.log_likelihoods(row)[0]
        self.posteriors = model.probabilities(row)[0]
        self.shown = np.sort(
            np.argsort(-self.posteriors, kind="stable")[:CLASSES_EXPLAINED]
        ).tolist()
        # In powers of e: how small the winner's product gets on the way, and how large any does.
        reach = np.abs(np.nan_to_num(self.logs[:, self.posteriors.argmax()], neginf=0)).sum()
        self.extreme = max(reach, np.maximum(self.logs, 0).sum(axis=0).max()) > EXTREME

    def steps(self) -> Iterator[Step]:
        yield Step("Look up each value's probability in each class", [*self._look_up()])
        if self.extreme:
            yield Step("Add the logarithms, class by class", [*self._sums()])
        else:
            yield Step("Multiply, class by class", [*self._products()])
        yield Step("Choose the most probable class", [*self._posteriors()])

    def _term(self, k: int, c: int) -> Formula:
        i, tables = self.known[k], self.model.tables
        if i < len(tables):
            term = tables[i].formula(self.row.column(self.names[i])[0], c)
        else:
            term = constant(math.exp(self.logs[k, c]))
        return term.called("P(x_k | C_i)")

    def _log_term(self, k: int, c: int) -> Formula:
        return quantity("ln P(x_k | C_i)", self.logs[k, c])

    def _look_up(self) -> Iterator[Block]:
        model = self.model

        def cell(k: int, c: int) -> str:
            i = self.known[k]
            if i >= len(model.tables):
                return number(math.exp(self.logs[k, c]))
            return model.tables[i].worked(self.row.column(self.names[i])[0], c)

        def line(k: int) -> tuple[str, ...]:
            name = self.names[self.known[k]]
            return f"{name} = {shown(self.row.cells(name)[0])}", *(cell(k, c) for c in self.shown)

        if self.known:
            columns = ("x", *(f"P(x | {model.classes[c]})" for c in self.shown))
            yield Grid.of(columns, len(self.known), line)
        numeric = [k for k, i in enumerate(self.known) if i >= len(model.tables)]
        if numeric:
            k, c = numeric[0], int(self.posteriors.argmax())
            name, a = self.names[self.known[k]], self.known[k] - len(model.tables)
            x = float(self.row.column(name)[0])
            left = written("P(@ = @ | @)", name, number(x), model.classes[c])
            yield "A number takes the density of its class's Gaussian, for example:"
            yield Equation(left, model.gaussians.formula(a, x, c), math.exp(self.logs[k, c]))
        if self.missing:
            yield f"Left out of the product, being missing: {listed(self.missing)}."
        if len(model.classes) > len(self.shown):
            yield f"The {len(self.shown)} most probable of {len(model.classes)} classes are shown."

    def _products(self) -> Iterator[Block]:
        model = self.model
        for c in self.shown:
            name, likelihood = model.classes[c], math.exp(self.log_likelihoods[c])
            terms = np.exp(self.logs[:, c])
            product = series(partial(self._term, c=c), terms, "k", product=True)
            yield Equation(written("P(X | @)", name), product, likelihood)
            joint = constant(likelihood) * model.prior_formula(c)
            left = written("P(X | @) P(@)", name, name)
            yield Equation(left, joint, likelihood * model.priors[c], show_symbols=False)

    def _sums(self) -> Iterator[Block]:
        yield "The products are too extreme to write, so their logarithms are compared."
        for c in self.shown:
            name, prior = self.model.classes[c], self.model.priors[c]
            summed = series(partial(self._log_term, c=c), self.logs[:, c], "k")
            formula = function("ln", np.log, self.model.prior_formula(c).called("P(C_i)")) + summed
            value = self.log_likelihoods[c] + ln(prior)
            yield Equation(written("ln(P(X | @) P(@))", name, name), formula, value)

    def _posteriors(self) -> Iterator[Block]:
        model, best = self.model, int(self.posteriors.argmax())
        logs = self.log_likelihoods + ln(model.priors)
        if np.isneginf(logs).all():
            yield "A count of 0 makes every product 0, so the priors decide. Laplace avoids this."
        else:
            if self.extreme:
                yield "Each product is first divided by the largest."
            joint = np.exp(logs - logs.max() * self.extreme)
            evidence = series(lambda i: quantity("P(X | C_i) P(C_i)", joint[i]), joint)
            for c in self.shown:
                name = model.classes[c]
                share = quantity("P(X | @) P(@)", joint[c], name, name) / evidence
                left = written("P(@ | X)", name)
                yield Equation(left, share, self.posteriors[c], show_symbols=c == self.shown[0])
        tied = np.count_nonzero(self.posteriors == self.posteriors[best]) > 1
        why = "the first of the classes that tie" if tied else "the most probable class"
        names = {model.classes[c]: self.posteriors[c] for c in self.shown}
        right = [name for name, posterior in names.items() if posterior == self.posteriors[best]]
        asks = [Which("Which class is predicted?", list(names), right)]
        yield Decision(f"Naive Bayes predicts “{model.classes[best]}”, {why}.", asks)
