"""Principal components: the eigenvectors of the covariance matrix."""

from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.parameters import Params
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.encoder import Encoder, fit_encoder
from algorithms.core.data.table import Table
from algorithms.core.show.vectors import most_telling
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.figures import MATRIX_DRAWN, MATRIX_SHOWN
from algorithms.reduce.common.model import Projection, numbered
from algorithms.shared.eigen import axes_of_scatter, deviations, principal_axes, scatter

SPARE_DIRECTIONS = 40


@stored("principal-components")
class PrincipalComponents(Projection):
    """`eigenvalues` are all those that are not 0. `directions` goes on past the kept components,
    to show the first of those that were dropped. `divisor` is the value of n or n − 1, and
    `covariance` is that of the first columns. `telling_covariance` is that of the columns
    `telling`, which weigh most in the first two components."""

    covariance: Floats
    eigenvalues: Floats
    divisor: float
    telling: Ints | None = None
    telling_covariance: Floats | None = None

    @property
    def shares(self) -> Floats:
        return self.eigenvalues / self.eigenvalues.sum()

    @property
    def squared_error(self) -> float:
        """Of all the training rows, when they are rebuilt from the kept components."""
        return float(self.divisor * self.eigenvalues[len(self.names) :].sum())

    def rebuild(self, scores: Floats) -> Floats:
        """x̂ = x̄ + Az, on the encoder's scale."""
        return self.centre + scores @ self.kept.T

    def errors(self, points: Floats, scores: Floats) -> Any:
        """The squared distance from each point to its rebuilt self."""
        return ((points - self.rebuild(scores)) ** 2).sum(axis=-1)


def enough_components(eigenvalues: Floats, share: float) -> int:
    """The fewest that hold this share of the variance."""
    if share == 1:
        return len(eigenvalues)
    return int(np.searchsorted(np.cumsum(eigenvalues) / eigenvalues.sum(), share - 1e-12)) + 1


def fit_pca(data: Table, params: Params, ctx: Context) -> PrincipalComponents:
    divisor = float(data.weights.sum()) - (params["divisor"] == "n-1")
    if divisor <= 0:
        raise SettingError("divisor", "The weights add up to 1 or less, so divide by n.")
    ctx.progress(0.0, "centring")
    encoder = fit_encoder(data, params["scale"])
    most = params["components"] and max(params["components"], SPARE_DIRECTIONS)
    if len(encoder.names) > len(data):
        mean, centred = deviations(encoder.encode(data), data.weights)
        sums = scatter(centred[:, :MATRIX_SHOWN])
        sums_of_squares, directions = principal_axes(centred, ctx, most=most)
        telling = _telling(sums_of_squares, directions)
        among = scatter(centred[:, telling])
    else:
        mean, sums = _mean_and_scatter(encoder, data, ctx)
        sums_of_squares, directions = axes_of_scatter(sums, ctx, most=most)
        telling = _telling(sums_of_squares, directions)
        among = sums[np.ix_(telling, telling)]
    covariance = sums[:MATRIX_SHOWN, :MATRIX_SHOWN] / divisor
    eigenvalues = sums_of_squares / divisor
    wanted = params["components"] or enough_components(eigenvalues, params["variance"])
    names = numbered(data, "PC", min(wanted, len(eigenvalues)))
    directions = directions[:, : max(len(names), SPARE_DIRECTIONS)].copy()
    return PrincipalComponents(
        encoder, names, mean, directions, covariance, eigenvalues, divisor, telling, among / divisor
    )


def _telling(sums_of_squares: Floats, directions: Floats) -> Ints:
    return most_telling(directions[:, :2] ** 2 @ sums_of_squares[:2], MATRIX_DRAWN)


def _mean_and_scatter(encoder: Encoder, data: Table, ctx: Context) -> tuple[Floats, Floats]:
    """x̄ and Σ w (x − x̄)(x − x̄)ᵀ, in one pass: the encoder's fill is the mean already."""
    mean, weighted = (encoder.fill - encoder.shift) / encoder.spread, (data.weights != 1).any()
    sums = np.zeros((len(mean), len(mean)))
    for rows, points in encoder.blocks(data):
        ctx.progress(0.5 * rows.start / len(data), "the covariance matrix")
        points -= mean
        if weighted:
            points *= np.sqrt(data.weights[rows, None])
        sums += scatter(points)
    # The mean of values that were centred before is 0, not the rounding error that they add up to.
    deviation = np.sqrt(sums.diagonal() / data.weights.sum())
    return np.where(np.abs(mean) > 1e-12 * deviation, mean, 0.0), sums
