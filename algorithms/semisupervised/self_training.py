"""Self-training (Han, Kamber and Pei, §9.7.2): a classifier labels the tuples it is surest of."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Learner, LearnerChoice
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Integer, Params, Share, Switch
from algorithms.core.contract.result import Result
from algorithms.core.data.hidden_labels import HIDE, hidden_rows
from algorithms.core.data.table import MISSING, Table
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.common.few_labels import (
    EXERCISE_POOL,
    Taught,
    check_learner,
    doubt,
    in_turns,
    labelled,
    train,
    unlabelled,
    usual_per_round,
)
from algorithms.semisupervised.common.rounds import Rounds, present_rounds
from algorithms.semisupervised.common.safeguard import FALL_BACK, safeguard
from algorithms.validation.applying import classify


@stored("self-trained")
class SelfTrained(Taught):
    """`first` saw only the given labels, and `last` also those added up to `rounds.kept`."""

    first: Classifier
    last: Classifier
    rounds: Rounds

    def rivals(self) -> dict[str, Classifier]:
        return {"Labelled only": self.first}


def fit(data: Table, params: Params, ctx: Context) -> SelfTrained:
    base, limit = params["learner"], params["rounds"]
    labels = np.where(hidden_rows(data, params["hide"], ctx.rng()), MISSING, data.y)
    blank = unlabelled(data)
    pool = np.flatnonzero(labels == MISSING)
    per_round = params["per_round"] or usual_per_round(len(pool))
    expected = max(1, min(limit, math.ceil(len(pool) / per_round)))
    round_of, confidence = np.where(labels == MISSING, -1, 0), np.full(len(data), np.nan)

    given = np.bincount(labels[labels != MISSING], minlength=len(data.classes))
    balanced = params["balance"] and per_round > 1

    first = last = model = train(base, data, labels, ctx.child(0, 0))
    guard = safeguard(first, data, labels, params, ctx.child(0, 0))
    for number in range(1, limit + 1):
        if len(pool) == 0:
            break
        done = min(number / expected, 1)
        within = ctx.child(done, done, f"round {number}")
        guesses, probabilities = classify(model, blank.take(pool), within)
        sureness = probabilities[np.arange(len(pool)), guesses]
        surest = np.argsort(doubt(probabilities, guesses), kind="stable")
        surest = surest[sureness[surest] >= params["min_confidence"] - 1e-12]
        if balanced:
            surest = surest[in_turns(guesses[surest], given)]
        surest = surest[:per_round]
        if len(surest) == 0:
            break
        moved, pool = pool[surest], np.delete(pool, surest)
        labels[moved], confidence[moved] = guesses[surest], sureness[surest]
        round_of[moved] = number
        model = train(base, data, labels, within)
        if guard.passes(model, within):
            last = model
    rounds = Rounds(labels, round_of, confidence, per_round, balanced, tuple(guard.right))
    return SelfTrained(first, last, rounds)


def present(model: SelfTrained, data: Table, params: Params, ctx: Context) -> Result:
    base = params["learner"]
    own = present_rounds(model.rounds, data, params, ctx)
    used = np.where(model.rounds.round_of <= model.rounds.kept, model.rounds.labels, MISSING)
    last = base.method.present(model.last, labelled(data, used), base.params, ctx)
    return replace(
        own,
        figures=own.figures | last.figures,
        notes=(*own.notes, *last.notes),
        working=(*own.working, *last.working),
        tables=own.tables | last.tables,
    )


SELF_TRAINING = Learner(
    id="self-training",
    title="Self-training",
    summary="Lets a classifier label the unlabelled tuples it is surest of, and learn from them.",
    citation="D. Yarowsky, Unsupervised word sense disambiguation rivaling supervised methods "
    "(1995); Han, Kamber and Pei, §9.7.2",
    parameters=(
        LearnerChoice(
            "learner",
            "Learner",
            "naive-bayes",
            requires=(Ability.PROBABILITIES,),
            help="The classifier that teaches itself. Its probabilities say how sure it is.",
        ),
        HIDE,
        Share(
            "min_confidence",
            "Sure from",
            0.75,
            help="A tuple is labelled only if its most probable class has this probability.",
        ),
        Integer(
            "per_round",
            "Per round",
            minimum=1,
            advanced=True,
            help="The most tuples labelled in a round. Left alone, it is one, as in the book, for "
            f"up to {EXERCISE_POOL} unlabelled tuples, and a tenth of them for more.",
        ),
        Switch(
            "balance",
            "Balance",
            True,
            advanced=True,
            help="Where a round labels several tuples, take each class's surest, in the "
            "proportions of the given labels, so that one class cannot swallow the others.",
        ),
        FALL_BACK,
        Integer(
            "rounds",
            "Rounds",
            30,
            minimum=1,
            maximum=10_000,
            advanced=True,
            help="Training stops after this many rounds, if nothing stops it sooner.",
        ),
    ),
    abilities=(Ability.PROBABILITIES, Ability.UNLABELLED),
    example=Example("wine", {"hide": 0.95}, {"labelled": 9, "hidden": 169}),
    check=check_learner,
    fit=fit,
    present=present,
)
