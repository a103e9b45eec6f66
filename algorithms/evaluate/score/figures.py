"""A ROC curve part-way drawn, and with its convex hull. The matrix is that of any classifier."""

from dataclasses import replace

import numpy as np

from algorithms.core.data.arrays import Ints
from algorithms.core.show.figures import Layer, Lines, Plot, Points
from algorithms.core.show.text import number
from algorithms.validation.roc import POINTS_MARKED, Curve, roc_plot


def hull_plot(curve: Curve, hull: Ints) -> Plot:
    plot, x, y = roc_plot([curve]), curve.fpr[hull], curve.tpr[hull]
    name = f"convex hull (area {np.trapezoid(y, x):.3f})"
    line = Lines(x, y, dashed=True, colour="ink", name=name)
    return replace(plot, layers=(plot.layers[0], line, *plot.layers[1:]))


def curve_so_far(curve: Curve, i: int) -> Plot:
    whole, drawn = roc_plot([curve]), curve.drawn()
    reached = np.append(drawn[drawn < i], i)
    x, y = curve.fpr[reached], curve.tpr[reached]
    here = f"score ≥ {number(curve.thresholds[i])}" if i else "the start"
    layers: list[Layer] = [
        whole.layers[0],
        Lines(x, y, width=2.0, colour=curve.colour, name=curve.name),
        *([Points(x, y, size=7.0, colour=curve.colour)] if len(drawn) <= POINTS_MARKED else []),
        Points(x[-1:], y[-1:], "ring", 16.0, colour="ink", name=here),
    ]
    return replace(whole, layers=tuple(layers))
