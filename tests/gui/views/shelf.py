"""Figures to look at."""

from itertools import combinations

import numpy as np

from algorithms.core.show.figures import (
    Axis,
    Bars,
    Boxes,
    Graph,
    HeaderTable,
    Image,
    Labels,
    Lines,
    Matrix,
    Panels,
    Plot,
    Points,
    Tree,
)
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.working import ROW

MARKUP = "<b>性别 & x"


def floats(*values):
    return np.array(values, float)


def plot(*layers, x=None, y=None, **details):
    return Plot("Plot", x or Axis("x"), y or Axis("y"), layers, **details)


def scatter():
    """Rows 10 to 15 on a diagonal, in two classes."""
    along = np.arange(6.0)
    points = Points(along, along, colour=np.repeat([0, 1], 3), subject=ROW, keys=np.arange(10, 16))
    return plot(points, legend=(MARKUP, "<=50K"))


def every_layer():
    one, two = floats(1, 2), floats(3, 4)
    return plot(
        Image(np.array([[0.0, 1], [np.nan, 3]]), (10, 12, 0, 2), subject="pixel", name="heat"),
        Bars(one, one + 0.5, floats(0, 0), two, subject="bar", keys=np.array([7, 8])),
        Boxes(floats(5), *(floats(level) for level in (1, 2, 2, 2, 4)), subject="box"),
        Lines(floats(7, 8, 7, 8), floats(1, 1, 3, 3), pairs=True, subject="segment", name="cuts"),
        Points(floats(9), floats(4), subject="point", symbol="diamond", tips=(MARKUP,)),
        Labels(floats(9), floats(4), (MARKUP,)),
    )


def panels(count):
    along = np.arange(4.0)
    plots = (
        Plot(f"p{i}", Axis("x"), Axis("y"), (Points(along, along, subject=f"p{i}"),))
        for i in range(count)
    )
    return Panels("Panels", tuple(plots))


def confusion(classes=2):
    names = tuple(f"a-long-class-name-{i}" for i in range(classes))
    values = np.eye(classes, dtype=int) * 88 + 1
    recall = np.linspace(0.5, 1, classes)
    measures = ColumnTable("All", {"class": names, "recall": recall}, "class", shares=("recall",))
    titles = ("actual", "predicted")
    return Matrix("Matrix", values, names, names, *titles, "agreement", True, "cell", measures)


def buys_computer():
    counts = [[5, 9], [3, 2], [0, 4], [2, 3], [3, 0], [0, 2], [0, 3], [2, 0]]
    return Tree(
        "Tree",
        np.array([-1, 0, 0, 0, 1, 1, 3, 3]),
        ("age?", "student?", "yes", "credit_rating?", "no"),
        np.array([0, 1, 2, 3, 4, 2, 2, 4]),
        np.sum(counts, axis=1),
        ("", "youth", "middle_aged", "senior", "no", "yes", "fair", "excellent"),
        np.array(counts, float),
        ("no", "yes"),
        subject="node",
    )


def allelectronics():
    return Tree(
        "FP-tree",
        np.array([-1, 0, 1, 2, 1, 1, 2, 0, 7, 2, 9]),
        ("I2", "I1", "I3", "I4", "I5", "null"),
        np.array([5, 0, 1, 4, 3, 2, 3, 1, 2, 2, 4]),
        np.array([9, 7, 4, 1, 1, 2, 1, 2, 2, 2, 1]),
        header=HeaderTable(np.arange(5), np.array([7, 6, 6, 2, 2]), "item", np.arange(20, 25)),
        subject="node",
    )


def random_tree(count, seed=0, header=False):
    """Bushy near the root. A node's size is the number of nodes from it down."""
    rng = np.random.default_rng(seed)
    parents = np.append(-1, (rng.random(count - 1) ** 2 * np.arange(1, count)).astype(int))
    sizes = np.ones(count, int)
    for node in range(count - 1, 0, -1):
        sizes[parents[node]] += sizes[node]
    texts = tuple("word " * (i % 6) + str(i) for i in range(60))
    text_of = rng.integers(0, 60, count)
    table = HeaderTable(np.arange(60), np.bincount(text_of, minlength=60), "item")
    branches = () if header else tuple(texts[i] for i in rng.integers(0, 60, count))
    extras = {"header": table if header else None, "subject": "node"}
    return Tree("Tree", parents, texts, text_of, sizes, branches, **extras)


def lattice(items="ABCD"):
    sets = [each for k in range(len(items) + 1) for each in combinations(items, k)]
    edges = [
        (sets.index(sub), i)
        for i, s in enumerate(sets[1:], 1)
        for sub in combinations(s, len(s) - 1)
    ]
    labels = tuple("".join(s) or "∅" for s in sets)
    levels = np.array([*map(len, sets)])
    return Graph("Lattice", labels, np.array(edges), levels, subject="itemset")


def perceptron(*layers):
    levels = np.repeat(np.arange(len(layers)), layers)
    edges = np.argwhere(levels[:, None] + 1 == levels)
    labels = tuple(f"unit {i + 1}\nθ = −0.408" for i in range(len(levels)))
    weights = tuple(f"w{a + 1}{b + 1} = −0.306" for a, b in edges)
    details = {"across": True, "edge_labels": weights, "edge_subject": "weight"}
    return Graph("Network", labels, edges, levels, subject="unit", **details)


def network(count):
    rng = np.random.default_rng(0)
    labels = tuple(f"item {i}" if i % 2 else "" for i in range(count))
    return Graph("Rules", labels, rng.integers(0, count, (count, 2)), subject="rule")
