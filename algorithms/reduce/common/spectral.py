"""Coordinates from a matrix of similarities, as in kernel PCA and classical scaling."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.parameters import Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Floats, chunks
from algorithms.core.data.table import Table
from algorithms.core.show.formula import quantity
from algorithms.core.show.notation import written
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.vectors import dot, vector
from algorithms.core.show.working import Block, Decision, Equation, Grid, Step
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.embedding import graph_view
from algorithms.reduce.common.figures import COMPONENT, component_bars
from algorithms.reduce.common.model import Embedding, check_pairs
from algorithms.reduce.common.working import WORKED, RowWorking
from algorithms.shared.eigen import leading_eigenpairs

MAX_ROWS = 10_000
SPARE_EIGENVALUES = 8
EIGENVALUES = "eigenvalues"


@stored("spectral-embedding")
class Spectral(Embedding):
    """`means[i]` is the mean similarity of point i. `eigenvalues` go on past those kept."""

    means: Floats
    eigenvalues: Floats

    def similarities(self, points: Floats) -> Floats:
        """Of these points with each training point."""
        raise NotImplementedError

    def centred(self, similarities: Floats) -> Floats:
        own = similarities.mean(axis=-1, keepdims=True)
        return similarities - own - self.means + self.means.mean()

    @property
    def coefficients(self) -> Floats:
        """v / √λ for each kept eigenvector v."""
        return self.coordinates / self.eigenvalues[: len(self.names)]

    def place_new(self, points: Floats, ctx: Context) -> Floats:
        placed = np.empty((len(points), len(self.names)))
        for rows in chunks(len(points), 500_000 // len(self.points)):
            placed[rows] = self.centred(self.similarities(points[rows])) @ self.coefficients
        return placed


def check_spectral(data: Table, params: Params) -> None:
    check_pairs(data, MAX_ROWS, "holds a matrix of all pairs of rows")


def decompose(similarities: Floats, count: int, ctx: Context) -> tuple[Floats, Floats, Floats]:
    """The coordinates, row means and eigenvalues. The matrix is centred in place."""
    ctx.progress(0.8, "eigenvectors")
    means = similarities.mean(axis=1)
    rounding = 1e-14 * len(means) * max(similarities.max(), -similarities.min())
    for rows in chunks(len(means), 500):
        similarities[rows] -= means[rows, None] + means - means.mean()
    values, vectors = leading_eigenpairs(similarities, max(count, SPARE_EIGENVALUES))
    values = values[values > rounding]
    if not len(values):
        raise Refusal(
            "The rows all look alike to this method. Try another scale or other settings."
        )
    count = min(count, len(values))
    return vectors[:, :count] * np.sqrt(values[:count]), means, values


@stored("spectral-working")
class SpectralWorking(RowWorking):
    fitted: Spectral

    def centring(self, opening: list[Block], symbol: str, first_row: Floats) -> Step:
        means = self.fitted.means
        entry = quantity(f"{symbol}_12", first_row[1])
        own, other = quantity("mean_1", means[0]), quantity("mean_2", means[1])
        formula = entry - own - other + quantity("mean_all", means.mean())
        centred = Equation(written("B_12"), formula, self.fitted.centred(first_row)[1])
        decision = Decision("Every row and column of B now adds up to 0.")
        return Step("Centre the matrix", [*opening, centred, decision], graph_view(self.before))

    def eigenvectors(self) -> Step:
        values, kept = self.fitted.eigenvalues, len(self.fitted.names)
        blocks: list[Block] = [
            "Solve Bv = λv. A row's coordinate is its entry in the unit eigenvector v, times √λ.",
            Decision(f"Keep the largest: λ = {vector(values[:kept])}."),
            Grid.of(
                ("Component", "λ", "Variance, λ / n"),
                len(values),
                lambda k: (k + 1, values[k], values[k] / len(self.fitted.points)),
                marked=range(kept),
            ),
        ]
        return Step("The eigenvectors", blocks, EIGENVALUES)

    def component_steps(self, k: int) -> Iterator[Step]:
        value, count = self.fitted.eigenvalues[k], len(self.fitted.points)
        variance = quantity("λ", value) / quantity("n", count)
        blocks = [Equation(written("variance"), variance, value / count)]
        yield Step(f"Component {k + 1}", blocks, EIGENVALUES)

    def placing(self, position: int, said: str, similarities: Floats) -> Step:
        fitted, scores = self.fitted, self.scores(self.fitted.names, position)
        centred, blocks = fitted.centred(similarities), list[Block]([said])
        for k, name in enumerate(fitted.names[: WORKED - 1]):
            formula = dot("B_i", centred, "(v_i / √λ)", fitted.coefficients[:, k], "i")
            blocks.append(Equation(written("@", name), formula, scores[k]))
        return self.row_step("Place {}", position, [*blocks, self.becomes(fitted.names, position)])


def spectrum(own: Result, fitted: Spectral) -> Result:
    """A method's own result, with its leading eigenvalues added."""
    values, numbers = fitted.eigenvalues, np.arange(1, len(fitted.eigenvalues) + 1)
    bars = component_bars("Eigenvalues", "λ", list(map(str, numbers)), values, len(fitted.names))
    listing = ColumnTable("Eigenvalues", {"component": numbers, "eigenvalue": values}, COMPONENT)
    leading: dict[str, Scalar] = {
        f"eigenvalue_{k + 1}": float(value) for k, value in enumerate(values[:2])
    }
    return own | Result({}, leading, {EIGENVALUES: bars}, {EIGENVALUES: listing})
