"""Classifying by fuzzy rules (Han, Kamber and Pei, §9.6.3)."""

from algorithms.classify.common.items import gap_notes
from algorithms.classify.common.rules import TABLE
from algorithms.classify.fuzzy_rules.algorithm import learn
from algorithms.classify.fuzzy_rules.figures import (
    MEMBERSHIPS,
    PANELS,
    STRENGTHS,
    Memberships,
    Strengths,
    weighed_rules,
)
from algorithms.classify.fuzzy_rules.model import FuzzyRules
from algorithms.classify.fuzzy_rules.sets import NAMES, SPECIMEN, fit_sets, given_sets
from algorithms.classify.fuzzy_rules.terms import Terms
from algorithms.classify.fuzzy_rules.working import FuzzyWorking
from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Integer, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Figure
from algorithms.validation.class_plane import most_telling, typical_row
from algorithms.validation.settings import Pairs


def check(data: Table, params: Params) -> None:
    given_sets(data, params["sets"])


def fit(data: Table, params: Params, ctx: Context) -> FuzzyRules:
    data = data.counted_rows()
    return learn(data, Terms.of(data, fit_sets(data, params)), ctx)


def present(model: FuzzyRules, data: Table, params: Params, ctx: Context) -> Result:
    rules, terms, typical = model.rules, model.terms, typical_row(data)
    numbers = list(map(data.attribute, terms.sets))
    order = most_telling(data, numbers) if len(numbers) > PANELS else ()
    memberships = Memberships(model, typical, tuple(numbers[a].name for a in order))
    figures: dict[str, Figure] = {MEMBERSHIPS: memberships} if terms.sets else {}
    notes = [
        "AND is min, and each class sums its rules' strengths × weights. If no rule fires, those "
        "that fail the fewest conditions do.",
        *gap_notes(list(terms.gaps)),
    ]
    if not terms.sets:
        notes.insert(0, "No feature is a number that varies, so every set is crisp.")
    return Result(
        headline={"Rules": f"{len(rules):,}"},
        values={"rules": len(rules)},
        figures=figures | {STRENGTHS: Strengths(model, typical)},
        tables={TABLE: weighed_rules(rules)},
        notes=tuple(notes),
        working=(FuzzyWorking(model, data, None if params.get("case") else typical),),
    )


FUZZY_RULES = Learner(
    id="fuzzy-rules",
    title="Fuzzy rules",
    summary="Learns rules over overlapping sets such as low and high, which hold by degrees.",
    citation="L.-X. Wang and J. M. Mendel, Generating fuzzy rules by learning from examples "
    "(1992), for classes as by Z. Chi, H. Yan and T. Pham; Han, Kamber and Pei, §9.6.3",
    parameters=(
        Integer(
            "set_count",
            "Sets each",
            3,
            minimum=min(NAMES),
            maximum=max(NAMES),
            help="How many evenly spaced sets a number gets, over its range in the training rows.",
        ),
        Pairs(
            "sets",
            "Own sets",
            auto="none",
            help=f"Sets by their corners, such as x={SPECIMEN}, with ; between attributes.",
        ),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "iris",
        {
            "case": "sepal length (cm)=5.8, sepal width (cm)=2.7, petal length (cm)=4.2, "
            "petal width (cm)=1.4"
        },
        {"score": 0.720616},
    ),
    check=check,
    fit=fit,
    present=present,
)
