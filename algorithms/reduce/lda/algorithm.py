"""Fisher's discriminant, and what its semi-supervised form shares with it."""

import numpy as np

from algorithms.core.contract.cancelling import cancellable, stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, Ints, by_rows, row_blocks
from algorithms.core.data.encoder import fit_encoder
from algorithms.core.data.table import MISSING, Kind, Table
from algorithms.core.show.vectors import most_telling
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.figures import MATRIX_DRAWN, MATRIX_SHOWN
from algorithms.reduce.common.model import Projection, check_linear, encoded_column, numbered
from algorithms.shared.eigen import (
    REDUNDANT,
    deviations,
    eigenpairs,
    product,
    scatter,
    standard_axes,
    unit_directions,
)
from algorithms.shared.neighbours.centres import nearest

FAR_FROM_ZERO = 1e4
RIDGE_SHARE = 0.1
SAME_MEANS = "The classes have the same means, so no direction separates them."


@stored("discriminant")
class Discriminant(Projection):
    """Class `classes[i]` has `sizes[i]` tuples with the mean `means[i]`, measured from `centre`.
    `eigenvalues` are those of every direction, kept or not. `ridge` is 0 if none was added."""

    classes: Ints
    sizes: Floats
    means: Floats
    eigenvalues: Floats
    ridge: float

    @property
    def in_a_plane(self) -> bool:
        """Whether it was fitted to just two numeric attributes, among which it can be drawn."""
        return [attribute.kind for attribute in self.encoder.attributes] == [Kind.NUMERIC] * 2

    @property
    def midpoint(self) -> float:
        """Halfway between two classes' projected means."""
        return float((self.means @ self.directions[:, 0]).mean())

    def nearest_class(self, scores: Floats) -> Ints:
        """For each row of scores, the class whose projected mean is nearest, with each direction
        scaled so that the criterion's denominator is 1."""
        centres = self.means @ self.kept
        numerators = (weighted_means(centres, self.sizes) ** 2).sum(axis=0)
        units = np.sqrt(numerators / self.eigenvalues[: len(self.names)])
        return self.classes[nearest(scores / units, centres / units)[0]]


@stored("fisher-discriminant")
class Fisher(Discriminant):
    """Sᴡ adds up each class's scatter over its divisor, which is 1 or its size."""

    divisors: Floats


def check_discriminant(data: Table, params: Params) -> None:
    if len(data.classes) < 2:
        raise Refusal("This needs a class with two or more values. Choose the class column first.")
    check_linear(data, params)


def labelled_rows(y: Ints, weights: Floats) -> Ints:
    rows = np.flatnonzero((y != MISSING) & (weights > 0))
    if len(np.unique(y[rows])) < 2:
        raise Refusal("This needs labelled rows of at least two classes.")
    return rows


def labelled_part(data: Table) -> Table:
    rows = labelled_rows(data.y, data.weights)
    return data if len(rows) == len(data) else data.take(rows)


def class_means(points: Floats, y: Ints, weights: Floats) -> tuple[Ints, Floats, Floats]:
    """The classes that have tuples, their sizes and their means. Every row must have a class."""
    sizes = np.bincount(y, weights)
    classes = np.flatnonzero(sizes)
    columns = cancellable(points.T)
    sums = np.array([np.bincount(y, weights * column)[classes] for column in columns]).T
    return classes, sizes[classes].astype(float), sums / sizes[classes, None]


def weighted_means(means: Floats, sizes: Floats) -> Floats:
    """B, such that BᵀB = Σ nᵢ(μᵢ − μ)(μᵢ − μ)ᵀ."""
    return np.sqrt(sizes)[:, None] * (means - sizes @ means / sizes.sum())


def between_classes(means: Floats, sizes: Floats) -> Floats:
    """B, such that Sʙ = BᵀB. For two classes the course has Sʙ = (μ₂ − μ₁)(μ₂ − μ₁)ᵀ."""
    return means[1:] - means[:1] if len(sizes) == 2 else weighted_means(means, sizes)


def best_ratios(between: Floats, values: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    """The solutions of BᵀB a = λMa with λ > 0, the largest first, given M's eigenpairs."""
    whitening = vectors / np.sqrt(values)
    _, roots, directions = np.linalg.svd(between @ whitening, full_matrices=False)
    useful = roots**2 > REDUNDANT * roots[0] ** 2
    return roots[useful] ** 2, whitening @ directions[useful].T


def _ridge(asked: float | None, least: float, totals: Floats) -> float:
    """`least` is the smallest eigenvalue of Sᴡ, and `totals` are those of the total scatter."""
    if least > 0.01 * REDUNDANT * totals[0]:
        return asked or 0.0
    if asked is None:
        return float(RIDGE_SHARE * totals.mean())
    if asked < REDUNDANT * totals[0]:
        raise SettingError(
            "ridge",
            "Sᴡ is singular: the rows are too few for the attributes, or an attribute is "
            "constant within each class. Clear the ridge to have one chosen, or raise it.",
        )
    return asked


def fit_lda(data: Table, params: Params, ctx: Context) -> Fisher:
    ctx.progress(0.0, "class means")
    encoder = fit_encoder(data, params["scale"])
    labelled = labelled_part(data)
    y, weights = labelled.y, labelled.weights
    mean, centred = deviations(encoder.encode(labelled), weights)
    stop_if_cancelled()
    roots = np.sqrt(weights)[:, None]
    classes, sizes, means = class_means(by_rows(np.divide, centred, roots), y, weights)
    # The course projects x itself, but values such as 10¹² + 3 would lose their last digits.
    reach = np.maximum(centred.max(axis=0), -centred.min(axis=0)) / roots.max()
    centre = np.where((np.abs(mean) > FAR_FROM_ZERO * reach) & (reach > 0), mean, 0.0)

    # In these axes, columns that are constant or repeat others no longer make Sᴡ singular.
    totals, axes = standard_axes(centred, ctx)
    if np.abs(weighted_means(means, sizes) @ axes).max() < 1e-9:
        raise Refusal(SAME_MEANS)
    own = classes.searchsorted(y)
    divisors = sizes if params["within"] == "covariances" else np.ones(len(sizes))
    for rows in row_blocks(len(centred), centred.size):
        centred[rows] -= roots[rows] * means[own[rows]]
    centred *= np.sqrt(divisors.mean() / divisors)[own, None]
    values, vectors = eigenpairs(scatter(product(centred, axes)))
    ridge = _ridge(params["ridge"], values[-1], totals)

    between = between_classes(means, sizes) @ axes
    ratios, directions = best_ratios(between, (values + ridge) / divisors.mean(), vectors)
    names = numbered(data, "LD", len(ratios[: params["components"]]))
    projection = encoder, names, centre, unit_directions(axes @ directions)
    return Fisher(*projection, classes, sizes, means + (mean - centre), ratios, ridge, divisors)


def separating_columns(fitted: Discriminant, totals: Floats) -> Ints:
    """Those with the largest share of their total scatter between the classes."""
    between = (weighted_means(fitted.means, fitted.sizes) ** 2).sum(axis=0)
    return most_telling(between / np.where(totals > 0, totals, np.inf), MATRIX_DRAWN)


def shown_scatter(fitted: Fisher, labelled: Table) -> tuple[Floats, Ints, Floats, Floats]:
    """Sᴡ over the first columns, the most telling columns, Sᴡ over those, and what the ridge adds
    along each direction."""
    weights, points = labelled.weights, fitted.encoder.encode(labelled)
    own = fitted.classes.searchsorted(labelled.y)
    roots = np.sqrt(weights / fitted.divisors[own])[:, None]

    def within(x: Floats, columns: Ints | slice) -> Floats:
        centre, means = fitted.centre[columns], fitted.means[:, columns]
        return scatter(by_rows(lambda x, i, root: (x - centre - means[i]) * root, x, own, roots))

    first = within(points[:, :MATRIX_SHOWN], slice(MATRIX_SHOWN))
    _, centred = deviations(points, weights)
    totals = np.einsum("ij,ij->j", centred, centred)
    penalties = fitted.ridge / fitted.divisors.mean() * totals @ fitted.directions**2
    telling = separating_columns(fitted, totals)
    if telling.max() < len(first):
        return first, telling, first[np.ix_(telling, telling)], penalties
    # `deviations` has overwritten the points.
    x = np.column_stack([encoded_column(fitted.encoder, labelled, j) for j in telling])
    return first, telling, within(x, telling), penalties
