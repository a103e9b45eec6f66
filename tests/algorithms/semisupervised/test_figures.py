"""The tuples of a large table, as they get their labels."""

import numpy as np

import orebench
from algorithms.core.show.figures import first_drawing
from tests.support import table


def large():
    rng, y = np.random.default_rng(0), np.arange(1000) % 2
    noise = rng.normal(size=(2, 1000))
    columns = {}
    for view in (0, 1):
        columns |= {f"noise{view}{i}": rng.normal(noise[view], 0.5) for i in range(3)}
        columns |= {f"telling{view}{i}": rng.normal(y) for i in range(2)}
    return table({**columns, "c": ["ab"[c] for c in y]}, "c")


def test_each_view_draws_a_sample_on_its_telling_attributes():
    data = large()
    figure = orebench.run("co-training", data, evaluation="training").result.figures["views"]
    panels = first_drawing(figure)
    assert "400 of the 1,000 rows" in panels.title
    for view, plot in enumerate(panels.plots):
        assert (plot.x.title, plot.y.title) == (f"telling{view}0", f"telling{view}1")
        assert sum(len(layer.x) for layer in plot.layers) == 400
        for layer in plot.layers:
            assert np.allclose(layer.x, data.column(plot.x.title)[layer.keys])


def test_no_answered_query_is_left_out_of_the_sample():
    run = orebench.run("active-learning", large(), evaluation="training", learner="naive-bayes")
    layers = {layer.name: layer for layer in first_drawing(run.result.figures["queries"]).layers}
    assert len(layers["answered"].x) == 20 and len(layers["unlabelled"].x) <= 800
