"""CBA (Liu, Hsu and Ma, 1998): a decision list chosen from the class association rules."""

import numpy as np

from algorithms.classify.common import rule_mining as mining
from algorithms.classify.common.decision_list import VIEW, DecisionList, ListWorking
from algorithms.classify.common.items import BINS, Tuples
from algorithms.classify.common.rule_mining import Candidates, Database
from algorithms.classify.common.rule_mining_working import Mined, all_but
from algorithms.classify.common.rules import TABLE, RuleTable
from algorithms.classify.decision_tree.pruning import z_for
from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Params, Switch
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Bools
from algorithms.core.data.table import Table
from algorithms.shared.wilson_interval import score_limit

PRUNING_CONFIDENCE = 0.25


def fit(data: Table, params: Params, ctx: Context) -> DecisionList:
    tuples = Tuples.of(data, params["bins"], ctx)
    database = Database(tuples, ctx)
    min_count, cap = mining.thresholds(database, params)
    found = mining.by_levels(database, min_count, cap, ctx.child(0.1, 0.7))
    ranking = found.ranking(params["min_confidence"])
    pruned = _worse_than_a_parent(found) if params["prune"] else np.zeros(len(found), bool)

    # The classifier builder M1. Place 0 of `left` is before any rule.
    chosen, taken, left = [], [], [tuples.class_counts()]
    remaining = np.ones(len(tuples), bool)
    for rule, covered in mining.covering(found, ranking[~pruned[ranking]], 1, ctx.child(0.7, 1)):
        remaining &= ~covered
        chosen.append(rule)
        taken.append(tuples.class_counts(covered))
        left.append(tuples.class_counts(remaining))

    walk = np.array(chosen, int)
    tests = {"a shorter rule errs less": pruned} if params["prune"] else {}
    tests["right about no remaining tuple"] = all_but(len(found), walk)
    return DecisionList(
        found.rules(walk, ctx),
        np.array(taken, float).reshape(len(walk), len(tuples.classes)),
        np.array(left),
        Mined.of(found, (min_count, params["min_confidence"]), ranking, tests, ctx),
    )


def _worse_than_a_parent(found: Candidates) -> Bools:
    """C4.5's pessimistic error rate is higher than that of the rule less one of its conditions."""
    size, errors = np.array([found.matched, found.matched - found.correct]) / found.database.scale
    rate = score_limit(np.minimum((errors + 0.5) / size, 1), size, z_for(PRUNING_CONFIDENCE))
    return rate > found.least_of_parents(rate)


def present(model: DecisionList, data: Table, params: Params, ctx: Context) -> Result:
    working, rules = ListWorking(model, data), model.rules
    errors = float(model.errors[model.cut])
    return Result(
        headline={"Rules": f"{model.cut:,} of {len(model.mined):,}"},
        values={"rules": model.cut, "rules_mined": len(model.mined), "training_errors": errors},
        figures={VIEW: working.figure()},
        tables={TABLE: RuleTable(rules, {"decides": model.decided.sum(axis=1)})},
        notes=(*model.mined.notes(), *rules.items.notes(data)),
        working=(working,),
        front=TABLE,
    )


CBA = Learner(
    id="cba",
    title="CBA",
    summary="Classification based on associations: the first matching rule of a ranked list.",
    citation="B. Liu, W. Hsu and Y. Ma, Integrating classification and association rule mining "
    "(1998); Han, Kamber and Pei, §9.4.1",
    parameters=(
        *mining.SETTINGS,
        Switch(
            "prune",
            "Prune",
            False,
            advanced=True,
            help="Drop a rule whose pessimistic error rate, as in C4.5, is higher than that of "
            "the same rule less one condition.",
        ),
        BINS,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "buys_computer", {"min_support": 2, "evaluation": "training"}, {"training_errors": 0}
    ),
    fit=fit,
    present=present,
)
