"""How far predicted numbers are from the actual ones: RMSE, MAE and R²."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Floats
from algorithms.core.show.figures import Axis, Lines, Plot, Points
from algorithms.core.show.formula import quantity, sqrt
from algorithms.core.show.marks import point_size
from algorithms.core.show.notation import written
from algorithms.core.show.text import number
from algorithms.core.show.working import ROW, Block, Equation, Grid, Step, Working
from algorithms.core.storage.stored import stored
from algorithms.validation.predictions import PREDICTION, Predictions

VIEW = "errors"


@stored("numeric-errors")
class NumericErrors(Working):
    """Sums over `n` tuples: of |e|, of e², and of the actual values' squares about their mean."""

    predictions: Predictions
    n: float
    absolute: float
    squared: float
    spread: float

    @property
    def values(self) -> dict[str, float]:
        return {
            "rmse": math.sqrt(self.squared / self.n),
            "mae": self.absolute / self.n,
            "r2": 1 - self.squared / self.spread if self.spread > 0 else math.nan,
            "baseline": math.sqrt(self.spread / self.n),
            "tested": self.n,
        }

    def steps(self) -> Iterator[Step]:
        found, values = self.predictions, self.values

        def row(i: int) -> tuple[object, ...]:
            y, guess = found.actual[i], found.predicted[i]
            return found.data.row_name(found.positions[i]), y, guess, y - guess, (y - guess) ** 2

        grid = Grid.of(("Tuple", "y", "ŷ", "e = y − ŷ", "e²"), len(found.actual), row)
        yield Step("The error of each prediction", [grid], VIEW)
        n, squared = quantity("n", self.n), quantity("SSE", self.squared)
        blocks: list[Block] = [
            "SSE is the sum of e², SAE that of |e|, and SST that of (y − mean)².",
            Equation(written("RMSE"), sqrt(squared / n), values["rmse"]),
            Equation(written("MAE"), quantity("SAE", self.absolute) / n, values["mae"]),
        ]
        if self.spread > 0:
            explained = 1 - squared / quantity("SST", self.spread)
            blocks.append(Equation(written("R²"), explained, values["r2"]))
        yield Step("The mean errors", blocks, VIEW)


def scored_numbers(found: Predictions, tally: Floats) -> Result:
    """`tally` is a `NumberScorer`'s."""
    n, absolute, squared, total, squares = tally.tolist()
    errors = NumericErrors(found, n, absolute, squared, max(squares - total**2 / n, 0.0))
    titles = {"rmse": "RMSE", "mae": "MAE", "r2": "R²", "baseline": "RMSE of the mean"}
    ends = np.array([np.nanmin(found.actual), np.nanmax(found.actual)])
    subject, keys = (ROW, found.ids) if found.own_rows else (PREDICTION, None)
    size = point_size(len(found.ids))
    layers = (
        Lines(ends, ends, dashed=True, colour="muted"),
        Points(found.actual, found.predicted, size=size, subject=subject, keys=keys),
    )
    return Result(
        {title: number(errors.values[name]) for name, title in titles.items()},
        dict(errors.values),
        {VIEW: Plot("Predicted against actual", Axis("actual"), Axis("predicted"), layers)},
        working=(errors,),
    )
