"""What tells the clusters apart comes first, and a step draws only what is known so far."""

import numpy as np
import pytest

import orebench
from algorithms.core.show.figures import Bars, Points, first_drawing
from algorithms.core.show.working import Grid
from tests.algorithms.cluster.points import of_matrix
from tests.support import table


def customers():
    """Two groups of 40, which differ in the last columns alone."""
    rng, heavy = np.random.default_rng(0), np.arange(80) >= 40
    minutes = np.where(heavy, 300, 100) + np.tile([-10, 10], 40)
    return table(
        {
            "state": [*"abcdefgh"] * 10,
            "age": rng.normal(size=80),
            "pool": ["good", *[None] * 78, "poor"],
            "plan": ["no"] * 48 + ["yes"] * 32,
            "minutes": minutes,
            "charge": 0.17 * minutes,
        }
    )


def test_the_chart_leads_with_what_differs_and_the_table_keeps_the_column_order():
    outcome = orebench.run("k-means", customers(), k=2, start="row 1, row 80")
    light = first_drawing(outcome.result.figures["profiles"]).plots[0]
    assert light.y.categories[::-1][:3] == ("minutes", "charge", "plan = yes")
    bars = next(layer for layer in light.layers if isinstance(layer, Bars))
    assert bars.left[-1] == pytest.approx(-100 / np.hypot(100, 10))
    assert list(outcome.tables["profiles"])[:5] == ["cluster", "rows", "silhouette", "state", "age"]


def test_a_sentence_skips_twins_and_attributes_that_few_rows_have():
    outcome = orebench.run("k-means", customers(), k=2, start="row 1, row 80")
    assert outcome.tables["descriptions"]["description"][1] == (
        "Cluster 2 (40 rows) has high minutes (300 against 200) and more plan = yes "
        "(80% against 40%)."
    )


def test_wide_centres_are_written_by_the_coordinates_that_differ():
    steps = orebench.run("k-means", customers(), k=2).working
    start, means = (next(b for b in steps[i].blocks if isinstance(b, Grid)) for i in (0, 2))
    assert start.rows[0][2].startswith("(minutes: ")
    assert means.columns[2:4] == ("minutes", "charge")


@pytest.mark.parametrize("method", ["k-means", "k-medoids", "hierarchical", "dbscan"])
def test_the_first_step_draws_no_clusters(method):
    plot = first_drawing(orebench.run(method, customers()).working[0].figure())
    assert (plot.layers[0].colour == -1).all()


def test_the_last_merges_of_a_large_dendrogram_appear_one_by_one():
    steps = orebench.run("hierarchical", customers()).working[2:7]
    drawn = [len(first_drawing(step.figure()).layers[0].x) // 6 for step in steps]
    assert drawn == [25, 26, 27, 28, 29]


def test_one_dense_mass_opens_on_the_k_distances_and_its_noise_stands_out():
    points = np.vstack([np.random.default_rng(0).uniform(size=(200, 2)), [[5, 5]]])
    result = orebench.run("dbscan", of_matrix(points), eps=0.5).result
    assert result.front == "k-distances" and "one dense mass" in result.warnings[0]
    layers = first_drawing(result.figures["clusters"]).layers
    assert [p.colour for p in layers if isinstance(p, Points) and p.name == "noise"] == ["ink"]
