"""How classes and their scores are written."""

import re

import numpy as np
import pandas as pd
import pytest

import orebench
from algorithms.core.show.figures import Tree, first_drawing


@pytest.fixture
def coded():
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    return orebench.load(pd.DataFrame({"x": x, "y": y, "ill": (x > 0) * 1}), target="ill")


@pytest.mark.parametrize("method", ["decision-tree", "pca", "lda"])
def test_a_legend_names_a_class_whose_labels_are_bare_numbers(coded, method):
    drawings = map(first_drawing, orebench.run(method, coded).result.figures.values())
    legends = [d.classes if isinstance(d, Tree) else getattr(d, "legend", ()) for d in drawings]
    assert ("ill = 0", "ill = 1") in legends and ("0", "1") not in legends


def test_both_ends_of_an_interval_have_one_decimal():
    apart = pd.DataFrame({"x": [0] * 20 + [9] * 20, "ill": ["no"] * 20 + ["yes"] * 20})
    perfect = orebench.run("decision-tree", orebench.load(apart, target="ill")).result.headline
    assert re.fullmatch(r"\d+\.\d–100\.0%", perfect["95% interval"])
