import numpy as np
import pytest
from scipy.spatial.distance import cdist

import orebench
from algorithms.core.contract.errors import Refusal
from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import ROW, Grid, Subject
from tests.algorithms.cluster.points import decisions, labels, of_matrix
from tests.support import assert_formulas_hold, outline, table


def ten(**settings):
    return orebench.run("k-medoids", orebench.load_sample("pam10"), k=2, **settings)


def test_the_exercise_swaps_x2_for_x1():
    outcome = ten(start="X2, X8")
    assert outcome.tables["swaps"]["cost"].tolist() == pytest.approx([17.0486, 14.3585], rel=1e-5)
    assert outcome.values["medoids"] == "X1, X8"
    assert labels(outcome) == [0] * 4 + [1] * 6
    assert decisions(outcome.working)[0] == "S is negative, so X1 replaces X2."
    rings = [first_drawing(step.figure()).layers[0] for step in outcome.working[1:] if step.figure]
    assert [ring.x.tolist() for ring in rings] == [[3, 7], [3, 7], [2, 7], [2, 7]]


def test_the_exercise_with_the_manhattan_distance():
    outcome = ten(start="X2, X8", measure="manhattan")
    assert (outcome.values["starting_cost"], outcome.values["cost"]) == (20, 18)
    grid = next(block for block in outcome.working[2].blocks if isinstance(block, Grid))
    assert grid.rows[1][0] == "in place of X8"
    assert grid.rows[1][grid.columns.index("X7")] == 22


def test_an_outlier_does_not_pull_a_medoid():
    outcome = orebench.run("k-medoids", orebench.load_sample("outlier7"), k=2)
    assert outcome.values["cost"] == 20
    assert sorted(outcome.tables["medoids"]["x"]) in ([2, 9], [2, 10])
    assert orebench.run("k-medoids", outcome.data, k=2, restarts=1).values["cost"] == 21


def test_the_row_nearest_to_the_mean_is_not_the_medoid():
    data = table({"x": [1, 2, 3, 4, 20]})
    shortcut = orebench.run("k-medoids", data, k=1, algorithm="nearest-mean")
    assert (shortcut.values["medoids"], shortcut.values["cost"]) == ("row 4", 22)
    proper = orebench.run("k-medoids", data, k=1)
    assert (proper.values["medoids"], proper.values["cost"]) == ("row 3", 21)
    outline(shortcut.result)


def brute_force_costs(distances, k):
    def cost(medoids):
        return round(distances[medoids].min(axis=0).sum(), 9)

    rows, medoids = range(len(distances)), []
    for _ in range(k):
        medoids = min(([*medoids, row] for row in rows if row not in medoids), key=cost)
    costs = [cost(medoids)]
    while True:
        swaps = ([*medoids[:j], row, *medoids[j + 1 :]] for row in rows for j in range(k))
        if cost(best := min(swaps, key=cost)) >= costs[-1]:
            return medoids, costs
        medoids = best
        costs.append(cost(best))


@pytest.mark.parametrize("seed", range(12))
def test_every_swap_agrees_with_brute_force(seed):
    rng, k = np.random.default_rng(seed), 1 + seed % 6
    name, theirs = [("euclidean",) * 2, ("manhattan", "cityblock"), ("cosine",) * 2][seed % 3]
    matrix = rng.integers(1, 9, (15 + 4 * seed, 3)) / 10
    outcome = orebench.run("k-medoids", of_matrix(matrix), k=k, measure=name, restarts=1)
    medoids, costs = brute_force_costs(cdist(matrix, matrix, theirs), k)
    assert outcome.tables["swaps"]["cost"].tolist() == pytest.approx(costs)
    assert outcome.values["medoids"] == ", ".join(f"row {row + 1}" for row in medoids)
    assert_formulas_hold(outcome.working)


def test_on_many_rows_quick_searches_improve_on_build_and_no_swap_is_left():
    gains = []
    for seed in range(4):
        matrix = np.random.default_rng(seed).normal(size=(1000, 4))
        outcome = orebench.run("k-medoids", of_matrix(matrix), k=4)
        cost, distances = outcome.values["cost"], cdist(matrix, matrix)
        gains.append(orebench.run("k-medoids", outcome.data, k=4, restarts=1).values["cost"] - cost)
        theirs = cdist(outcome.tables["medoids"][["a0", "a1", "a2", "a3"]], matrix)
        for j in range(4):
            swapped = np.minimum(distances, np.delete(theirs, j, 0).min(axis=0)).sum(axis=1)
            assert swapped.min() == pytest.approx(cost)
        assert_formulas_hold(outcome.working)
    assert min(gains) >= 0 < max(gains)


def test_large_data_goes_to_clara_and_its_cost_covers_every_row():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=6000)
    matrix = rng.normal(size=(6000, 2)) + 20 * truth[:, None]
    outcome = orebench.run("k-medoids", of_matrix(matrix))
    assert outcome.values["algorithm"] == "clara"
    medoids = outcome.tables["medoids"][["a0", "a1"]].to_numpy()
    assert outcome.values["cost"] == pytest.approx(cdist(matrix, medoids).min(axis=1).sum())
    ideal = np.linalg.norm(matrix - 20 * truth[:, None], axis=1).sum()
    assert outcome.values["cost"] == pytest.approx(ideal, rel=0.01)
    assert_formulas_hold(outcome.working)


def test_clara_finds_a_rare_value_when_k_needs_it():
    data = table({"x": [0] * 500 + [1] * 500 + [9]})
    assert orebench.run("k-medoids", data, sample_size=10).values["cost"] == 0


def test_nominal_attributes_and_gaps_use_the_mixed_measure():
    data = table({"x": [0, 1, None, 9, 10, None], "kind": [*"aaabb", None]})
    outcome = orebench.run("k-medoids", data, k=2, start="1, 4")
    # The last row has nothing to compare, so it is at 1; rows 4 and 5 are (0.1 + 0)/2 apart.
    assert (outcome.values["measure"], outcome.values["cost"]) == ("mixed", pytest.approx(1.05))
    assert_formulas_hold(outcome.result.explain(Subject(ROW, 5)))


@pytest.mark.parametrize(
    ("values", "settings", "message"),
    [
        ([1, 1, 5, 5], {}, "Lower k to 2"),
        ([1, 2, 3], {"start": "1, 2"}, "names 2 rows"),
        ([1, 2, 3], {"sample_size": 2}, "3 rows or more"),
        (range(10_001), {"algorithm": "pam"}, "choose CLARA"),
    ],
)
def test_refusals(values, settings, message):
    with pytest.raises(Refusal, match=message):
        orebench.run("k-medoids", table({"x": values}), **settings)
