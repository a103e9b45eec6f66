"""CMAR (Li, Han and Pei, 2001): pruned class association rules that vote by weighted χ²."""

import numpy as np

from algorithms.classify.common import rule_mining as mining
from algorithms.classify.common.items import BINS, Tuples
from algorithms.classify.common.rule_mining import Candidates, Database
from algorithms.classify.common.rule_mining_working import Mined, all_but
from algorithms.classify.common.rules import TABLE, RuleTable
from algorithms.classify.common.weighted_chi_square import (
    VIEW,
    ChiSquareVote,
    VoteWorking,
    chi_square,
)
from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Integer, Params, Real
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Bools, Ints
from algorithms.core.data.table import Table


def fit(data: Table, params: Params, ctx: Context) -> ChiSquareVote:
    database = Database(Tuples.of(data, params["bins"], ctx), ctx)
    min_count, cap = mining.thresholds(database, params)
    found = mining.by_growth(database, min_count, cap, ctx.child(0.1, 0.7))
    ranking = found.ranking(params["min_confidence"])
    specific = _outranked_by_a_subset(found, ranking)
    uncorrelated = ~_positively_correlated(found, params["min_chi_square"])
    strong = ranking[~(specific | uncorrelated)[ranking]]
    walk = mining.covering(found, strong, params["coverage"], ctx.child(0.7, 1))
    kept = np.array([rule for rule, _ in walk], int)
    tests = {
        "a more general rule ranks higher": specific,
        "not positively correlated": uncorrelated,
        "its tuples are covered enough": all_but(len(found), kept),
    }
    mined = Mined.of(found, (min_count, params["min_confidence"]), ranking, tests, ctx)
    return ChiSquareVote(found.rules(kept, ctx), mined)


def _outranked_by_a_subset(found: Candidates, ranking: Ints) -> Bools:
    rank = np.full(len(found), np.inf)
    rank[ranking] = np.arange(len(ranking))
    best = rank.copy()  # of each antecedent and all its subsets
    for size in np.unique(found.sizes):
        level = found.sizes == size
        best[level] = np.minimum(best[level], found.least_of_parents(best, level))
    return best < rank


def _positively_correlated(found: Candidates, min_chi_square: float) -> Bools:
    database = found.database
    sizes = np.bincount(database.tuples.y, database.copies).astype(np.int64)
    counts = found.correct, found.matched, sizes[found.consequents]
    more_than_expected = counts[0] * sizes.sum() > counts[1] * counts[2]
    observed, p, c = np.array(counts) / database.scale
    strength = chi_square(observed, p, c, sizes.sum() / database.scale)
    return more_than_expected & (strength >= min_chi_square)


def present(model: ChiSquareVote, data: Table, params: Params, ctx: Context) -> Result:
    working, rules = (
        VoteWorking(model, data, params["coverage"], params["min_chi_square"]),
        model.rules,
    )
    notes = [*model.mined.notes(), *rules.items.notes(data)]
    if len(model.mined) and not len(rules):
        notes.insert(0, "No rule passes the χ² test, so the commonest class is always predicted.")
    return Result(
        headline={"Rules": f"{len(rules):,} of {len(model.mined):,}"},
        values={"rules": len(rules), "rules_mined": len(model.mined)},
        figures={VIEW: working.figure()},
        tables={TABLE: RuleTable(rules, dict(reversed(model.measures.items())))},
        notes=tuple(notes),
        working=(working,),
        front=TABLE,
    )


CMAR = Learner(
    id="cmar",
    title="CMAR",
    summary="Classification by multiple association rules, which vote by weighted χ².",
    citation="W. Li, J. Han and J. Pei, CMAR: accurate and efficient classification based on "
    "multiple class-association rules (2001); Han, Kamber and Pei, §9.4.1",
    parameters=(
        *mining.SETTINGS,
        Integer(
            "coverage",
            "Coverage δ",
            4,
            minimum=1,
            maximum=1000,
            help="A tuple is removed once this many kept rules have matched it.",
        ),
        Real(
            "min_chi_square",
            "Min χ²",
            3.84146,
            minimum=0,
            advanced=True,
            help="The χ² that a rule needs. 3.84146 is the 5% level, at one degree of freedom.",
        ),
        BINS,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "cmar_credit",
        {"evaluation": "training", "case": "job=no, university=yes"},
        {"weighted_chi_square": 30.1669},
    ),
    fit=fit,
    present=present,
)
