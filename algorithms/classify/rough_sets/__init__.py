"""Classifying by rough sets (Pawlak, 1982; Han, Kamber and Pei, §9.6.2)."""

from collections.abc import Iterator

import numpy as np

from algorithms.classify.common.items import BINS, Tuples
from algorithms.classify.rough_sets.algorithm import DecisionTable, find_reducts, induce
from algorithms.classify.rough_sets.figures import GROWTH, MOST_TILES, VIEW, Blocks, Growth, tables
from algorithms.classify.rough_sets.model import RoughClassifier
from algorithms.classify.rough_sets.working import RoughWorking
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.limits import check_limit
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Columns, Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Figure
from algorithms.core.show.text import number

MAX_BLOCKS = 100_000


def check(data: Table, params: Params) -> None:
    features = {attribute.name for attribute in data.features()}
    for name in params["attributes"] or ():
        if name not in features:
            raise SettingError("attributes", f"“{name}” is not a feature. Leave it out.")


def _chosen(data: Table, params: Params) -> Table:
    wanted = params["attributes"]
    return data.without(a.name for a in data.features() if wanted and a.name not in wanted)


def fit(data: Table, params: Params, ctx: Context) -> RoughClassifier:
    tuples = Tuples.of(_chosen(data, params), params["bins"], ctx, gaps=True)
    table = DecisionTable(*tuples.distinct())
    why = "Rough sets can make a rule for every block"
    check_limit(len(table.counts), "blocks", MAX_BLOCKS, why, "fewer attributes")
    reducts = find_reducts(table)
    return RoughClassifier(induce(tuples, table, reducts, ctx), reducts)


def _notes(model: RoughClassifier, blocks: Blocks) -> Iterator[str]:
    reducts, attributes = model.reducts, model.rules.items.attributes
    if not reducts.found[0]:
        yield "No block lies inside one class, so γ is 0 and the rules have no conditions."
    if reducts.added:
        yield "With too many subsets to try, one reduct was found greedily. The core is exact."
    for a in reducts.found[0]:
        if len(np.unique(blocks.cells[a])) == len(blocks.data) > 10:
            yield (
                f"“{attributes[a].name}” differs in every row, so it is a reduct that predicts "
                "nothing. Give it the role “id”."
            )


def present(model: RoughClassifier, data: Table, params: Params, ctx: Context) -> Result:
    rules, reducts = model.rules, model.reducts
    blocks = Blocks(rules.items, data)
    values: dict[str, Scalar] = {
        "dependency": blocks.dependency,
        "blocks": len(blocks.counts),
        "reducts": len(reducts.found),
        "reduct": model.names(reducts.found[0]),
        "core": model.names(reducts.core),
        "rules": len(rules),
    }
    for c, name in enumerate(data.classes):
        values[f"approximation_accuracy_{name}"] = blocks.accuracy(c)
    figures: dict[str, Figure] = {VIEW: blocks}
    if len(blocks.counts) > MOST_TILES and reducts.found[0]:
        figures = {GROWTH: Growth(blocks, reducts.found[0]), **figures}
    return Result(
        headline={"Dependency γ": number(blocks.dependency), "Rules": f"{len(rules):,}"},
        values=values,
        figures=figures,
        tables=tables(model, blocks),
        notes=(*_notes(model, blocks), *rules.items.notes(_chosen(data, params))),
        working=(RoughWorking(model, data, blocks),),
    )


ROUGH_SETS = Learner(
    id="rough-sets",
    title="Rough sets",
    summary="Approximates each class by blocks of like tuples, and makes rules from a reduct.",
    citation="Z. Pawlak, Rough sets (1982); Han, Kamber and Pei, §9.6.2",
    parameters=(
        Columns("attributes", "Attributes", help="The set B of features that tell tuples apart."),
        BINS,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "rough_flu",
        {"evaluation": "training"},
        {
            "dependency": 0.666667,
            "approximation_accuracy_yes": 0.6,
            "approximation_accuracy_no": 0.333333,
            "reducts": 2,
        },
    ),
    check=check,
    fit=fit,
    present=present,
)
