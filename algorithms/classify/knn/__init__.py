"""Training the k-nearest-neighbour classifier, a lazy learner (Han, Kamber and Pei, §9.5.1)."""

from dataclasses import replace

import numpy as np

from algorithms.classify.knn.figures import VIEW
from algorithms.classify.knn.measure import fit_distance
from algorithms.classify.knn.model import Around, NearestNeighbours
from algorithms.classify.knn.working import LazyWorking
from algorithms.core.contract.context import Context
from algorithms.core.contract.limits import check_rows
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Choice, Integer, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Bools
from algorithms.core.data.empty_rows import empty_notes, nearly_empty
from algorithms.core.data.encoder import scale_setting
from algorithms.core.data.table import Table
from algorithms.shared.measures import (
    MEASURE,
    MINKOWSKI,
    H,
    VectorMeasure,
    check_measurable,
    suitable_measure,
)
from algorithms.validation.class_plane import typical_row

MAX_ROWS = 300_000


def check(data: Table, params: Params) -> None:
    check_measurable(data, params["measure"], data.features())
    check_rows(data, MAX_ROWS, "k-NN compares every tuple with every other")


def _passed_over(data: Table, params: Params) -> Bools:
    """The book's distances put a gap as far off as it could be. The others skip it or fill it."""
    by_the_book = (params["measure"] or suitable_measure(data, data.features())) in MINKOWSKI
    return np.zeros(len(data), bool) if by_the_book else nearly_empty(data)


def fit(data: Table, params: Params, ctx: Context) -> NearestNeighbours:
    ctx.progress(0.0, "keeping the training tuples")
    data = data.counted_rows()
    data = data.only(~_passed_over(data, params))
    return NearestNeighbours(
        params["k"], fit_distance(data, params)[0], data, params["votes"] == "distance"
    )


def present(model: NearestNeighbours, data: Table, params: Params, ctx: Context) -> Result:
    measure, typical = model.measure, typical_row(model.training)
    notes = fit_distance(model.training, params)[1]
    data = data.counted_rows()
    notes += empty_notes(data, _passed_over(data, params), "Never a neighbour")
    if isinstance(measure, VectorMeasure) and measure.scales:
        notes = (f"Numbers are scaled by {measure.encoder.scale} of the training rows.", *notes)
    if model.by_distance:
        notes = ("Each neighbour's vote is 1 / its distance.", *notes)
    ties = "All tuples tied at the k-th distance vote, and a tied vote goes to the first class."
    return Result(
        headline={"Measure": measure.title},
        values={"k": model.k, "measure": measure.name},
        figures={VIEW: Around(model, typical)},
        notes=(ties, *notes),
        working=(LazyWorking(model, None if params.get("case") else typical),),
    )


KNN = Learner(
    id="knn",
    title="k-nearest neighbours",
    summary="Gives a tuple the commonest class among the k training tuples nearest to it.",
    citation="E. Fix and J. L. Hodges, Discriminatory analysis (1951); T. Cover and P. Hart, "
    "Nearest neighbor pattern classification (1967); Han, Kamber and Pei, §9.5.1",
    parameters=(
        Integer("k", "k", 3, minimum=1, maximum=MAX_ROWS, help="How many neighbours vote."),
        replace(
            MEASURE,
            default="euclidean",
            help="How far apart two tuples are. The first four take attributes of any kind.",
        ),
        H,
        replace(scale_setting("min-max"), when=("measure", *MINKOWSKI, "cosine")),
        Choice(
            "votes",
            "Votes",
            options={"equal": "one each", "distance": "1 / distance"},
            advanced=True,
            help="Left alone, each neighbour has one vote, as in the book. In active learning it "
            "has 1 / distance, as a few labelled tuples would otherwise always tie.",
        ),
    ),
    abilities=(Ability.WEIGHTS, Ability.PROBABILITIES),
    example=Example(
        "buys_computer",
        {
            "evaluation": "training",
            "case": "age=youth, income=medium, student=yes, credit_rating=fair",
        },
        {"votes": 3, "posterior": 0.75},
    ),
    check=check,
    fit=fit,
    present=present,
)
