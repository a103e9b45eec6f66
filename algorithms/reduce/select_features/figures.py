"""The attributes' scores and the path of a search, as figures and tables."""

from typing import Any

import numpy as np

from algorithms.core.data.arrays import Ints
from algorithms.core.show.figures import Axis, Bars, Labels, Layer, Lines, Plot, Points
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import listed, number
from algorithms.reduce.select_features.algorithm import Selection
from algorithms.shared.columns import ATTRIBUTE
from algorithms.shared.contingency import p_value

ROUND = "round"
BARS_DRAWN = 20
SCORES = {"gain": "Gain", "chi-square": "χ²"}


def score_name(method: str) -> str:
    return SCORES.get(method, "Correlation")


def score_table(fitted: Selection, method: str) -> ColumnTable:
    order = fitted.order
    columns: dict[str, Any] = {
        "rank": np.arange(1, len(order) + 1),
        "attribute": tuple(fitted.names[j] for j in order),
        score_name(method).lower(): fitted.scores[order],
    }
    if fitted.freedom is not None:
        columns["df"] = fitted.freedom[order]
        columns["p"] = p_value(fitted.scores, fitted.freedom)[order]
    columns["kept"] = np.isin(order, fitted.kept)
    return ColumnTable("Scores", columns, ATTRIBUTE, order)


def move(fitted: Selection, method: str, i: int) -> str:
    """What round i of the search did: "+ age"."""
    reached = fitted.path[i]
    if not len(reached.rivals):
        return "all" if method == "backward" else f"best {len(reached.members)}"
    return f"{'+' if method == 'forward' else '−'} {fitted.names[reached.rivals[0]]}"


def ranking_figure(fitted: Selection, method: str) -> Plot:
    drawn = fitted.order[:BARS_DRAWN]
    y, scores = np.arange(len(drawn), dtype=float)[::-1], fitted.scores[drawn]
    kept = np.isin(drawn, fitted.kept)
    layers: list[Layer] = [
        Bars(
            *(np.zeros(rows.sum()), scores[rows], y[rows] - 0.38, y[rows] + 0.38),
            colour="accent" if name == "kept" else "muted",
            name=name,
            subject=ATTRIBUTE,
            keys=drawn[rows],
        )
        for name, rows in (("kept", kept), ("dropped", ~kept))
        if rows.any()
    ]
    layers.append(Labels(scores, y, tuple(map(number, scores)), "right", colour="ink"))
    measure = f"{score_name(method)} (bits)" if method == "gain" else score_name(method)
    if len(drawn) < len(fitted.names):
        measure += f", the best {len(drawn)} of {len(fitted.names):,} attributes"
    x = Axis(measure, span=(0, 1.12 * scores.max() or 1))
    names = tuple(fitted.names[j] for j in drawn[::-1])
    return Plot("Ranking", x, Axis(categories=names), tuple(layers))


def scored_so_far(fitted: Selection, method: str, worked: Ints, done: int) -> Plot:
    """A place for each attribute that is worked, and a bar for the first `done` of them."""
    y, scores = np.arange(len(worked), dtype=float)[::-1][:done], fitted.scores[worked[:done]]
    layers = (
        Bars(np.zeros(done), scores, y - 0.38, y + 0.38, subject=ATTRIBUTE, keys=worked[:done]),
        Labels(scores, y, tuple(map(number, scores)), "right", colour="ink"),
    )
    x = Axis(score_name(method), span=(0, 1.12 * fitted.scores[worked].max() or 1))
    names = tuple(fitted.names[j] for j in worked[::-1])
    return Plot("Scores so far", x, Axis(categories=names), layers)


def path_figure(fitted: Selection, method: str, rounds: int) -> Plot:
    path = fitted.path[:rounds]
    x = np.array([len(each.members) for each in path], float)
    y = np.array([each.merit for each in path])
    chosen = x == len(fitted.kept)
    moves = tuple(move(fitted, method, i) for i in range(len(path)))
    labelled = slice(len(path) if len(path) <= 10 else 0)
    layers = (
        Lines(x, y, colour="muted"),
        Points(x, y, subject=ROUND, tips=moves),
        Points(x[chosen], y[chosen], "ring", 18, colour="ink", name="chosen"),
        Labels(x[labelled], y[labelled], moves[labelled], colour="ink"),
    )
    return Plot("Search path", Axis("attributes in the subset"), Axis("merit"), layers)


def path_table(fitted: Selection, method: str) -> ColumnTable:
    lines = []
    for i, reached in enumerate(fitted.path):
        subset = listed((fitted.names[j] for j in reached.members), 20)
        lines.append((move(fitted, method, i), len(reached.members), reached.merit, subset))
    names = ("move", "size", "merit", "subset")
    return ColumnTable.of_rows("Search path", names, lines, subject=ROUND)
