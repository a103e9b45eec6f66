"""Co-training: in each round each classifier labels the tuples it is surest of, for the other."""

import math
from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Ints
from algorithms.core.data.hidden_labels import hidden_rows
from algorithms.core.data.table import MISSING, Table
from algorithms.semisupervised.co_training.model import CoTrained, Lessons, TwoViews, seen_through
from algorithms.semisupervised.common.few_labels import (
    doubt,
    surest,
    train,
    unlabelled,
    usual_per_round,
)
from algorithms.semisupervised.common.rounds import Rounds, Safeguard, each_round
from algorithms.validation.applying import classify

MOST_IN_RATIO = 10


def fit(data: Table, params: Params, ctx: Context) -> CoTrained:
    rng, views, shared = ctx.rng(), chosen_views(data, params), params["variant"] == "shared"
    labels = np.where(hidden_rows(data, params["hide"], rng), MISSING, data.y)
    tables = [seen_through(unlabelled(data), view) for view in views]
    given = np.bincount(labels[labels != MISSING], minlength=len(data.classes))
    left = np.flatnonzero(labels == MISSING)
    left = rng.permutation(left) if shared else left
    usual = _in_ratio(given) if shared else usual_per_round(len(left), teachers=2)
    per_round = params["per_round"] or usual
    rounds = Rounds.starting(labels, per_round, per_round > 1)
    lessons = Lessons(rounds, np.zeros((2, len(data)), bool), shared)

    def trained(within: Context) -> TwoViews:
        sets = zip(tables, (lessons.seen_by(view).labels for view in (0, 1)), strict=True)
        return TwoViews(views, tuple(train(params["learner"], *each, within) for each in sets))

    def offers(teacher: int, pool: Ints, within: Context) -> list[tuple[float, int, int, int]]:
        """The doubt, row, label and teacher of each tuple that one classifier passes on."""
        guesses, probabilities = classify(pair.models[teacher], tables[teacher].take(pool), within)
        chosen = surest(probabilities, guesses, given, in_turns=rounds.balanced)[:per_round]
        doubts = doubt(probabilities, guesses)
        return [(doubts[i], pool[i], guesses[i], teacher) for i in chosen]

    first = pair = trained(ctx.child(0, 0))
    guard = Safeguard(first, data, labels, params["fall_back"], ctx.child(0, 0))
    for number, within in each_round(params["rounds"], math.ceil(len(left) / per_round / 2), ctx):
        if len(left) == 0:
            break
        pool = left[: params["pool"]] if shared else left
        # The surest go first, so they settle a tuple that the two would label differently.
        offered = sorted(offers(0, pool, within) + offers(1, pool, within))
        for unsure, row, label, teacher in offered:
            if labels[row] == MISSING:
                rounds.add(row, label, 1 - unsure, number)
            lessons.taught[teacher, row] = labels[row] == label
        left = left[labels[left] == MISSING]
        pair = trained(within)
        guard.offer(pair, within)
    lessons = replace(lessons, rounds=replace(rounds, right=guard.right))
    return CoTrained(first, guard.kept, lessons)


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
