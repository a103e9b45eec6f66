"""TrAdaBoost (Dai, Yang, Xue and Yu 2007): boosting that borrows tuples from a related task."""

from __future__ import annotations

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Learner, LearnerChoice
from algorithms.core.contract.parameters import Input, Integer, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.semisupervised.common.few_labels import check_learner, unlabelled
from algorithms.semisupervised.tradaboost.algorithm import (
    Boosting,
    first_voter,
    reweighted,
    source_beta,
    target_error,
)
from algorithms.semisupervised.tradaboost.model import Transferred
from algorithms.semisupervised.tradaboost.source_rows import check_source, pooled, prepare_source
from algorithms.semisupervised.tradaboost.working import present_boosting
from algorithms.validation.applying import classify
from algorithms.validation.settings import Pairs


def fit(data: Table, params: Params, ctx: Context) -> Transferred:
    base, rounds, both = params["learner"], params["rounds"], pooled(data, params, ctx)
    n, blank = len(both) - len(data), unlabelled(both)
    column = Attribute(both.unused_name("weight"), Kind.NUMERIC, Role.WEIGHT)
    beta, weights = source_beta(n, rounds), np.full(len(both), 1 / len(both))
    # First, so that a fault in the target is reported by the target's own row numbers.
    alone = base.method.fit(data, base.params, ctx.child(0, 0))
    models, errors, mistakes = [], [], []
    for t in range(rounds):
        within = ctx.child(t / rounds, t / rounds, f"round {t + 1} of {rounds}")
        # Learners read weights as counts, so they are handed over with a mean of 1.
        weighted = both.with_columns([(column, weights * len(both))])
        model = base.method.fit(weighted, base.params, within)
        wrong = classify(model, blank, within)[0] != both.y
        errors.append(target_error(weights, wrong, n))
        weights = reweighted(weights, wrong, n, beta)
        models.append(model)
        mistakes.append(np.packbits(wrong))
    boosting = Boosting(n, len(data), np.array(errors), np.array(mistakes))
    voters = tuple(models[first_voter(rounds) - 1 :])
    return Transferred(voters, boosting, alone, models[0], len(data.columns))


def check(data: Table, params: Params) -> None:
    check_source(data, params)
    check_learner(data, params)


def present(model: Transferred, data: Table, params: Params, ctx: Context) -> Result:
    return present_boosting(model.boosting, data, params, ctx)


TRADABOOST = Learner(
    id="tradaboost",
    title="TrAdaBoost",
    summary="Borrows tuples from a related table, and fades out those that mislead.",
    citation="W. Dai, Q. Yang, G.-R. Xue and Y. Yu, Boosting for transfer learning (2007); "
    "Han, Kamber and Pei, §9.7.4",
    parameters=(
        Input(
            "source",
            "Source",
            help="The related table to borrow from. It has the attributes "
            "and classes of this one, which is the target.",
        ),
        LearnerChoice(
            "learner",
            "Learner",
            "naive-bayes",
            requires=(Ability.WEIGHTS,),
            help="The classifier of each round.",
        ),
        Integer(
            "rounds",
            "Rounds",
            20,
            minimum=1,
            maximum=1000,
            help="N, the number of rounds. The later half vote.",
        ),
        Pairs(
            "source_labels",
            "Source map",
            auto="by value",
            advanced=True,
            help="What the source's classes are called in the target, such as Y=yes, N=no.",
        ),
    ),
    example=Example(
        "new_orchard",
        {"rounds": 10, "evaluation": "test"},
        {"beta": 0.510281, "source_rows": 100},
        {"source": "old_orchards", "test": "new_orchard_later"},
    ),
    check=check,
    prepare_inputs=prepare_source,
    fit=fit,
    present=present,
)
