"""On noise, no way of preparing the data may lift a classifier above chance."""

import numpy as np
import pytest

import orebench
from algorithms.core.data.schema_edits import with_role
from algorithms.core.data.table import Role
from tests.support import table


def noise(seed):
    rng = np.random.default_rng(seed)
    x = np.where(rng.random((8, 120)) < 0.5, np.nan, rng.normal(size=(8, 120)))
    columns = {f"x{j}": column for j, column in enumerate(x)}
    return table({**columns, "class": rng.permutation(["a", "b"] * 60).tolist()}, "class")


@pytest.mark.parametrize(
    "steps",
    [
        [("impute", {"within": "class"})],
        [("discretize", {"method": "entropy-bins", "bins": 12})],
        [("sample", {"method": "replacement", "size": 360})],
        [("sample", {"method": "replacement", "size": 360}), ("deduplicate", {})],
        [("remove-outliers", {}), ("smooth", {}), ("filter-rows", {"conditions": "x0 is known"})],
        [("discretize", {}), ("encode", {}), ("select-features", {"k": 4}), ("normalize", {})],
    ],
    ids=lambda steps: ", ".join(method for method, _ in steps),
)
def test_noise_stays_noise(steps):
    accuracies = []
    for seed in range(3):
        data = noise(seed)
        for method, settings in steps:
            data = orebench.run(method, data, **settings).dataset
        outcome = orebench.run("decision-tree", data, prune=False, folds=4)
        accuracies.append(outcome.values["accuracy"])
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.09)


def test_filling_within_an_attribute_that_later_becomes_the_class():
    accuracies = []
    for seed in range(3):
        unclassed = with_role(noise(seed), "class", Role.FEATURE)
        filled = orebench.run("impute", unclassed, within="class").dataset
        data = orebench.run("edit-attribute", filled, attribute="class", role="target").dataset
        accuracies.append(orebench.run("decision-tree", data, folds=4).values["accuracy"])
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.09)
