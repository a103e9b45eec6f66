"""The map after some rounds, and the cost as it falls."""

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Axis, Lines, Plot, Points
from algorithms.reduce.common.figures import RowScatter
from algorithms.reduce.common.model import with_components


def lay_out(data: Table, names: tuple[str, ...], y: Floats, done: int) -> RowScatter:
    return RowScatter(f"Round {done}", with_components(data, names, y), names)


def cost_curve(rounds: Ints, costs: Floats) -> Plot:
    layers = Lines(rounds + 0.0, costs), Points(rounds + 0.0, costs, size=5.0)
    return Plot("Cost", Axis("round"), Axis("KL divergence"), layers)
