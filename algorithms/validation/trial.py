"""Training and testing a learner on every part of a scheme."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Configured
from algorithms.core.contract.model import Model, Predictor
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.formula import Formula, quantity, series
from algorithms.core.show.notation import written
from algorithms.core.show.text import counted, percent
from algorithms.core.show.working import Block, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.validation.applying import classify, prepared_rows
from algorithms.validation.confusion_matrix import accuracy_of, confusion_counts
from algorithms.validation.division import Division
from algorithms.validation.fitting import Task
from algorithms.validation.predictions import Maker, Predictions
from algorithms.validation.splits import SCHEMES, Bootstrap, Splits

LEFT_OUT_SHARE = 0.632
# The models of later parts are fitted again when one of their predictions is explained.
MODELS_KEPT = 20


@runtime_checkable
class HasRivals(Protocol):
    """A model that brings simpler ones along, to be tested on the same rows."""

    def rivals(self) -> dict[str, Model]: ...


def rivals_of(model: Model) -> dict[str, Model]:
    return model.rivals() if isinstance(model, HasRivals) else {}


@dataclass(frozen=True)
class Tested:
    """`counts` is the confusion matrix, and `rivals` holds the accuracy of each rival model."""

    predictions: Predictions
    counts: Floats
    rivals: dict[str, float]
    maker: Maker


@stored("trial")
class Trial(Maker, Working):
    """Entry i of the predictions was made in part `parts[i]`. `sizes` and `correct` count each
    part's test tuples, and `overall` is a bootstrap model's accuracy on the whole table."""

    data: Table
    learner: Configured
    parts: Ints
    kept: tuple[Predictor, ...]
    sizes: Floats
    correct: Floats
    overall: Floats
    division: Division = field(default_factory=Division)

    @property
    def scheme(self) -> str:
        return self.learner.params["evaluation"]

    @property
    def noun(self) -> str:
        return SCHEMES[self.scheme].noun

    @cached_property
    def _task(self) -> Task:
        return Task(self.data)

    def made(self, entry: int) -> tuple[Predictor, str]:
        part = int(self.parts[entry])
        called = f"The model of {self.noun} {part + 1}, which was trained without this tuple,"
        if len(self.sizes) == 1:
            called = "The model that was trained without this tuple"
        if part < len(self.kept):
            return self.kept[part], called
        params = self.learner.params
        training = SCHEMES[self.scheme](self._task.asked, params, self.division)[part].training
        ctx = Context(params["seed"], recording=False)
        return self._task.fit_part(self.learner, training, ctx), called

    def description(self) -> str:
        return " ".join([self._scheme_in_words(), *self.division.sentences()])

    def _scheme_in_words(self) -> str:
        parts, dated = len(self.sizes), self.division.time
        left_out = "run" if dated else "group" if self.division.blocks is not None else "tuple"
        return {
            "cross-validation": f"{'' if dated else 'Stratified '}{parts}-fold cross-validation: "
            "each tuple is tested once, by a model trained on the other folds.",
            "holdout": f"{'Holdout of the latest rows' if dated else 'Stratified holdout'}: "
            f"{counted(self.sizes[0], 'tuple')} tested by a model trained on the rest.",
            "leave-one-out": f"Leave-one-out: each {left_out} is tested by a model trained on the "
            "rest.",
            "bootstrap": f"The .632 bootstrap, over {counted(parts, 'sample')}: the matrix is the "
            "same blend as the accuracy, so its counts are fractions. The predictions and the "
            "ROC curve are from the first sample that left each row out.",
        }[self.scheme]

    def steps(self) -> Iterable[Step]:
        blocks = self._bootstrap() if self.scheme == "bootstrap" else self._pooled()
        yield Step("Test on tuples that the model has not seen", [self.description(), *blocks])

    def _pooled(self) -> Iterator[Block]:
        correct, sizes = self.correct, self.sizes
        right = series(lambda i: quantity("correct_i", correct[i]), correct)
        pooled = right / quantity("tested", sizes.sum())
        mean = {"the mean of the folds' accuracies": float(np.mean(correct / sizes))}
        yield Equation(written("accuracy"), pooled, correct.sum() / sizes.sum(), otherwise=mean)
        if len(sizes) > 1:
            yield Grid.of(
                (self.noun.capitalize(), "Tested", "Correct", "Accuracy"),
                len(sizes),
                lambda i: (i + 1, sizes[i], correct[i], percent(correct[i] / sizes[i])),
            )

    def _bootstrap(self) -> Iterator[Block]:
        left_out = self.correct / self.sizes
        blends = LEFT_OUT_SHARE * left_out + (1 - LEFT_OUT_SHARE) * self.overall

        def blend(i: int) -> Formula:
            unseen = LEFT_OUT_SHARE * quantity("Acc_test", left_out[i])
            return unseen + (1 - LEFT_OUT_SHARE) * quantity("Acc_all", self.overall[i])

        mean = series(blend, blends) / quantity("k", len(blends))
        plain = {"testing only on the tuples never drawn": float(left_out.mean())}
        yield Equation(written("accuracy"), mean, float(blends.mean()), otherwise=plain)
        yield Grid.of(
            ("Sample", "Never drawn", "Accuracy on those", "On all the tuples", "Blend"),
            len(blends),
            lambda i: (i + 1, self.sizes[i], left_out[i], self.overall[i], blends[i]),
        )


def run_trial(task: Task, learner: Configured, division: Division, ctx: Context) -> Tested:
    asked, classes = task.asked, task.asked.classes
    splits = SCHEMES[learner.params["evaluation"]](asked, learner.params, division)
    bootstrap, count = isinstance(splits, Bootstrap), len(splits)
    everyone = np.where(asked.y == MISSING, 0, asked.weights)
    listed = np.zeros(len(asked), bool)
    counts: dict[str, Floats] = {}
    entries: list[tuple[Array, ...]] = []
    kept: list[Predictor] = []
    record = np.zeros((3, count))
    for index in range(count):
        doing = f"{splits.noun} {index + 1} of {count}"
        within, part = ctx.child(index / count, (index + 1) / count, doing), splits[index]
        predictor = _fitted(task, learner, splits, index, part.training, within)
        kept += [predictor] * (index < MODELS_KEPT)

        rows = np.flatnonzero(everyone if bootstrap else part.testing)
        prepared = prepared_rows(predictor, task.raw.take(rows), within)
        actual, testing = asked.y[rows], part.testing[rows]
        weights = _blended(testing, everyone[rows]) / count if bootstrap else testing
        for name, model in {**rivals_of(predictor.model), "": predictor.model}.items():
            predicted, probabilities = classify(model, prepared, within.child(1, 1))
            found = confusion_counts(actual, predicted, weights, len(classes))
            counts[name] = counts.get(name, 0) + found

        right = predicted == actual
        overall = everyone[rows] @ right / everyone.sum()
        record[:, index] = testing.sum(), testing @ right, overall
        new = (testing > 0) & ~listed[rows]
        listed[rows[new]] = bootstrap
        of_part = (rows, np.full(len(rows), index), predicted, probabilities, testing)
        entries.append(tuple(column[new] for column in of_part))

    columns = [np.concatenate(column) for column in zip(*entries, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    rows, parts, predicted, probabilities, weights = (column[order] for column in columns)
    if bootstrap:
        weights = everyone[rows]
    predictions = Predictions(
        task.raw,
        rows,
        True,
        classes,
        asked.y[rows],
        predicted,
        probabilities,
        weights,
        predictor.probable,
    )
    trial = Trial(task.data, learner, parts, tuple(kept), record[0], record[1], record[2], division)
    own = counts.pop("")
    return Tested(predictions, own, {name: accuracy_of(c) for name, c in counts.items()}, trial)


def _fitted(
    task: Task, learner: Configured, splits: Splits, index: int, training: Floats, ctx: Context
) -> Predictor:
    try:
        return task.fit_part(learner, training, ctx)
    except Refusal as refusal:
        where = f"{splits.noun} {index + 1}"
        raise Refusal(
            f"Training for {where} failed. {refusal}", refusal.remedy, **refusal.settings
        ) from None


def _blended(left_out: Floats, everyone: Floats) -> Floats:
    """Weights under which accuracy is 0.632 of that on the left out and 0.368 of that on all."""
    scaled = left_out * everyone.sum() / left_out.sum()
    return LEFT_OUT_SHARE * scaled + (1 - LEFT_OUT_SHARE) * everyone
