"""Training the naive Bayesian classifier (Han, Kamber and Pei, §8.3.2)."""

import numpy as np

from algorithms.classify.naive_bayes.algorithm import Counts, Gaussians
from algorithms.classify.naive_bayes.figures import VIEW, Estimates
from algorithms.classify.naive_bayes.model import NaiveBayes
from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Choice, Params, Switch
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Floats, Ints, chunks
from algorithms.core.data.encoder import finite
from algorithms.core.data.rounding import varies
from algorithms.core.data.table import CATEGORICAL, MISSING, NUMERIC, Attribute, Table
from algorithms.core.show.text import listed

CELLS_AT_ONCE = 200_000
FIRST_ROWS = 10_000


def fit(data: Table, params: Params, ctx: Context) -> NaiveBayes:
    data = data.counted_rows()
    class_counts = np.bincount(data.y, data.weights, len(data.classes)).astype(float)
    tables = (
        _count(data, attribute, int(params["laplace"]))
        for attribute in ctx.each(data.features(CATEGORICAL), "attribute")
    )
    return NaiveBayes(
        data.classes,
        class_counts,
        int(params["laplace"] and params["laplace_priors"]),
        tuple(table for table in tables if table.counts.any()),
        _gaussians(data, int(params["variance"] == "sample"), ctx),
    )


def _count(data: Table, attribute: Attribute, added: int) -> Counts:
    codes, shape = data.column(attribute.name), (len(attribute.values), len(data.classes))
    known = codes != MISSING
    cells = codes[known].astype(np.int64) * shape[1] + data.y[known]
    counts = np.bincount(cells, data.weights[known], shape[0] * shape[1])
    return Counts(attribute, counts.astype(float).reshape(shape), added)


def _gaussians(data: Table, lost: int, ctx: Context) -> Gaussians:
    """The variance is divided by n − `lost`. A constant attribute is of no use, and left out."""
    names, classes = [a.name for a in data.features(NUMERIC)], len(data.classes)
    moments, floors = np.zeros((2, len(names), classes)), np.zeros(len(names))
    members = [np.flatnonzero(data.y == c) for c in range(classes)]
    weights = [data.weights[rows] for rows in members]
    for some in chunks(len(names), CELLS_AT_ONCE // len(data)):
        ctx.progress(some.start / len(names), "means and deviations")
        x = np.array([finite(data, name) for name in names[some]])
        for c, rows in enumerate(members):
            moments[:, some, c] = _moments(x.take(rows, axis=1), weights[c], lost)
        if (unseen := np.isnan(own := moments[:, some])).any():
            np.copyto(own, _moments(x, data.weights, lost)[..., None], where=unseen)
        floors[some] = _floors(x, moments[1, some].min(axis=1))
    used = floors > 0
    deviations = np.maximum(moments[1], floors[:, None])
    kept = tuple(name for name, is_used in zip(names, used, strict=True) if is_used)
    return Gaussians(kept, moments[0, used], deviations[used], floors[used])


def _floors(x: Floats, least_deviations: Floats) -> Floats:
    """A sixth of the precision, which is the mean gap between neighbouring distinct values: a
    value rounded to it lies within three such deviations of the truth. The first rows give an
    upper bound, which serves where even that raises no deviation, and spares sorting the rest."""
    ends = zip(np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1), strict=True)
    ranges = np.array([high - low if varies(low, high) else 0.0 for low, high in ends])
    floors = ranges / _gaps(x[:, :FIRST_ROWS]) / 6
    may_raise = floors >= least_deviations
    floors[may_raise] = ranges[may_raise] / _gaps(x[may_raise]) / 6
    return floors


def _gaps(x: Floats) -> Ints:
    """How many lie between each attribute's distinct values, and at least one."""
    x = np.sort(x, axis=1)
    return np.count_nonzero(x[:, 1:] > x[:, :-1], axis=1).clip(min=1)


def _moments(x: Floats, weights: Floats, lost: int) -> Floats:
    """Each attribute's mean and deviation over its known values; NaN if it has none."""
    counts = weights[None]
    if (missing := np.isnan(x)).any():
        x, counts = np.where(missing, 0, x), np.where(missing, 0, weights)
    n = counts.sum(axis=1)
    n[n == 0] = np.nan
    mean = (x * counts).sum(axis=1) / n
    squares = ((x - mean[:, None]) ** 2 * counts).sum(axis=1)
    return np.array([mean, np.sqrt(squares / np.where(n > lost, n - lost, n))])


def present(model: NaiveBayes, data: Table, params: Params, ctx: Context) -> Result:
    estimates = Estimates(model, data)
    notes = []
    if model.tables:
        where = "the counts and the priors" if model.added_to_priors else "the counts"
        notes.append(f"Laplace's correction is {f'on {where}' if params['laplace'] else 'off'}.")
    if model.gaussians.names:
        divisor = "n − 1" if params["variance"] == "sample" else "n"
        notes.append(
            f"Numbers are Gaussian in each class, the variance divided by {divisor}, and no "
            "deviation is below a sixth of the mean gap between an attribute's values."
        )
    used = set(estimates.names)
    if unused := [a.name for a in data.features() if a.name not in used]:
        notes.append(f"Left out, being constant or empty: {listed(unused)}.")
    return Result(
        figures={VIEW: estimates} if used else {},
        tables={"counts": estimates.table()},
        notes=tuple(notes),
        working=(estimates,),
    )


NAIVE_BAYES = Learner(
    id="naive-bayes",
    title="Naive Bayes",
    summary="Picks the most probable class, taking the attributes to be independent within each.",
    citation="R. O. Duda and P. E. Hart, Pattern Classification and Scene Analysis (1973); "
    "Han, Kamber and Pei, §8.3",
    parameters=(
        Switch(
            "laplace",
            "Laplace",
            True,
            help="Add 1 to every count, so that a value unseen in a class cannot rule it out.",
            convention=True,
        ),
        Switch(
            "laplace_priors",
            "On priors",
            False,
            advanced=True,
            when=("laplace", True),
            help="Add 1 to the count of each class too.",
            convention=True,
        ),
        Choice(
            "variance",
            "Variance",
            "population",
            options={"population": "divide by n", "sample": "divide by n − 1"},
            advanced=True,
            help="How a numeric attribute's variance within a class is estimated.",
            convention=True,
        ),
    ),
    abilities=(Ability.WEIGHTS, Ability.PROBABILITIES),
    example=Example(
        "buys_computer",
        {
            "laplace": False,
            "evaluation": "training",
            "case": "age=youth, income=medium, student=yes, credit_rating=fair",
        },
        {"likelihood": 0.0438957, "joint": 0.0282187, "posterior": 0.804505},
    ),
    fit=fit,
    present=present,
)
