"""Co-training: in each round each classifier labels the tuples it is surest of, for the other."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Ints
from algorithms.core.data.hidden_labels import hidden_rows
from algorithms.core.data.table import MISSING, Table
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.co_training.figures import Lessons
from algorithms.semisupervised.co_training.model import TwoViews, seen_through
from algorithms.semisupervised.co_training.working import present_lessons
from algorithms.semisupervised.common.few_labels import (
    Taught,
    doubt,
    in_turns,
    train,
    unlabelled,
    usual_per_round,
)
from algorithms.semisupervised.common.rounds import Rounds
from algorithms.semisupervised.common.safeguard import safeguard
from algorithms.validation.applying import classify

MOST_IN_RATIO = 10


@stored("co-trained")
class CoTrained(Taught):
    """`first` saw only the given labels, and `last` also those passed on up to the round kept."""

    first: TwoViews
    last: TwoViews
    lessons: Lessons

    def rivals(self) -> dict[str, Classifier]:
        return {"Labelled only": self.first}


def fit(data: Table, params: Params, ctx: Context) -> CoTrained:
    rng, views, shared = ctx.rng(), chosen_views(data, params), params["variant"] == "shared"
    labels = np.where(hidden_rows(data, params["hide"], rng), MISSING, data.y)
    tables = [seen_through(unlabelled(data), view) for view in views]
    given = np.bincount(labels[labels != MISSING], minlength=len(data.classes))
    left = np.flatnonzero(labels == MISSING)
    left = rng.permutation(left) if shared else left
    usual = _in_ratio(given) if shared else usual_per_round(len(left), teachers=2)
    per_round = params["per_round"] or usual
    expected = min(params["rounds"], math.ceil(len(left) / per_round / 2))
    round_of, confidence = np.where(labels == MISSING, -1, 0), np.full(len(data), np.nan)
    rounds = Rounds(labels, round_of, confidence, per_round, per_round > 1)
    lessons = Lessons(rounds, np.zeros((2, len(data)), bool), shared)

    def trained(within: Context) -> TwoViews:
        sets = zip(tables, (lessons.seen_by(view).labels for view in (0, 1)), strict=True)
        return TwoViews(views, tuple(train(params["learner"], *each, within) for each in sets))

    first = last = pair = trained(ctx.child(0, 0))
    guard = safeguard(first, data, labels, params, ctx.child(0, 0))
    for number in range(1, params["rounds"] + 1):
        if len(left) == 0:
            break
        done = min(number / expected, 1)
        within = ctx.child(done, done, f"round {number}")
        pool = left[: params["pool"]] if shared else left
        offers = [
            (*offer, teacher)
            for teacher, model in enumerate(pair.models)
            for offer in _surest(model, tables[teacher], pool, given, per_round, within)
        ]
        # The surest go first, so they settle a tuple that the two would label differently.
        for unsure, row, label, teacher in sorted(offers):
            if labels[row] == MISSING:
                labels[row], round_of[row], confidence[row] = label, number, 1 - unsure
            lessons.taught[teacher, row] = labels[row] == label
        left = left[labels[left] == MISSING]
        pair = trained(within)
        if guard.passes(pair, within):
            last = pair
    rounds = replace(rounds, right=tuple(guard.right))
    return CoTrained(first, last, replace(lessons, rounds=rounds))


def _surest(
    model: Classifier, view: Table, pool: Ints, given: Ints, count: int, ctx: Context
) -> Iterable[tuple[float, int, int]]:
    """The doubt, row and label of each tuple that this classifier passes on."""
    guesses, probabilities = classify(model, view.take(pool), ctx)
    doubts = doubt(probabilities, guesses)
    order = np.argsort(doubts, kind="stable")
    if count > 1:
        order = order[in_turns(guesses[order], given)]
    order = order[:count]
    return zip(doubts[order].tolist(), pool[order].tolist(), guesses[order].tolist(), strict=True)


def _in_ratio(given: Ints) -> int:
    """The paper's p + n: one of the rarest class, and the others in proportion."""
    present = given[given > 0]
    return int(np.minimum(np.round(present / present.min()), MOST_IN_RATIO).sum())


def chosen_views(data: Table, params: Params) -> tuple[tuple[str, ...], ...]:
    names = [attribute.name for attribute in data.features()]
    if len(names) < 2:
        raise Refusal("Co-training needs at least two features, one for each view.")
    first, second = params["first"], params["second"]
    if first is None:
        first = set(names) - set(second) if second else names[: len(names) // 2]
    if second is None:
        second = set(names) - set(first)
    views = tuple(tuple(filter(set(view).__contains__, names)) for view in (first, second))
    if not all(views):
        setting = "first" if params["first"] else "second"
        raise SettingError(setting, "Each view needs a feature of its own. Leave one for each.")
    return views


def present(model: CoTrained, data: Table, params: Params, ctx: Context) -> Result:
    return present_lessons(model.lessons, model.last.views, data, params, ctx)
