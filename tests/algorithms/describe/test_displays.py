import numpy as np
import pytest
from scipy import stats

import orebench
from algorithms.core.contract.errors import Refusal
from algorithms.core.show.figures import first_drawing
from algorithms.core.show.working import ROW, Subject
from algorithms.describe.pixel_map import cells
from tests.support import assert_formulas_hold, lines, table


def counts(columns, **settings):
    return orebench.run("histogram", table(columns), **settings).tables["buckets"]


@pytest.mark.parametrize("bins", [1, 7, 40])
def test_a_histogram_agrees_with_numpy(bins):
    x = np.random.default_rng(bins).normal(size=500)
    assert counts({"x": x}, bins=bins)["count"].tolist() == np.histogram(x, bins)[0].tolist()


def test_a_value_on_an_edge_goes_right_whatever_its_binary_form():
    found = counts({"x": [v / 10 for v in range(10)]}, width=0.1)
    assert found["count"].tolist() == [1] * 10
    assert found["bucket"][3] == "[0.3, 0.4)"


@pytest.mark.parametrize("scale", [1e-9, 1, 37, 1e11])
def test_automatic_buckets_hold_every_value(scale):
    found = counts({"x": np.random.default_rng(0).lognormal(size=300) * scale})
    assert found["count"].sum() == 300
    assert 6 <= len(found) <= 25


def test_small_whole_numbers_and_labels_get_a_bar_each():
    found = counts({"x": [1, 1, 3, None], "a": list("ppqp")})
    assert found["bucket"].tolist() == ["1", "2", "3", "p", "q"]
    assert found["count"].tolist() == [2, 0, 1, 3, 1]


def test_too_narrow_a_width_is_refused():
    with pytest.raises(Refusal, match="more than 1,000 buckets"):
        counts({"x": [0, 1e9]}, width=0.001)


def test_a_stacked_bar_names_its_rows_and_counts_their_weights():
    columns = {"x": [1, 1, 1, 2], "class": ["a", "b", None, "b"], "w": [2, 3, 1, 4]}
    result = orebench.run("histogram", table(columns, "class", "w")).result
    bars = result.figures["histogram"].plots[0].layers[0]
    rows = [result.rows(Subject("bar", key)).tolist() for key in bars.keys]
    assert rows == [[0], [1], [3], [2]]
    assert (bars.top - bars.bottom).tolist() == [2, 3, 4, 1]
    assert bars.colour.tolist() == [0, 1, 1, -1]


def test_the_quantile_plot_uses_the_books_f_values():
    outcome = orebench.run("quantile-plot", table({"x": [9, None, 3, 5, 7]}))
    assert outcome.tables["quantiles"].to_numpy().tolist() == [
        [0.125, 3], [0.375, 5], [0.625, 7], [0.875, 9]
    ]  # fmt: skip
    assert lines(outcome.result.explain(Subject(ROW, 4)))[0].endswith("(3 − 0.5)/4 = 0.625")


def test_a_q_q_plot_interpolates_the_larger_sample():
    x = np.random.default_rng(0).normal(size=30)
    data = table({"x": x, "class": ["a"] * 23 + ["b"] * 7}, "class")
    pairs, f = orebench.run("quantile-plot", data).tables["q-q"], (np.arange(7) + 0.5) / 7
    assert pairs["x"].tolist() == pytest.approx(np.quantile(x[:23], f, method="hazen"))
    assert pairs["y"].tolist() == sorted(x[23:])
    normal = orebench.run("quantile-plot", data, by="none").tables["q-q"]
    assert normal["x"].tolist() == pytest.approx(stats.norm.ppf(normal["f"], x.mean(), x.std()))


def test_a_q_q_plot_of_two_attributes():
    data = table({"x": [3, 1, 2], "y": [10, 30, 20]})
    pairs = orebench.run("quantile-plot", data, attribute="y", against="x").tables["q-q"]
    assert (pairs["x"].tolist(), pairs["y"].tolist()) == ([1, 2, 3], [10, 20, 30])


def test_the_scatters_correlation_agrees_with_scipy_over_the_complete_rows():
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    y += x
    x[0] = y[1] = np.nan
    outcome = orebench.run("scatter", table({"x": x, "y": y}))
    assert outcome.values["r"] == pytest.approx(stats.pearsonr(x[2:], y[2:]).statistic)
    assert first_drawing(outcome.result.figures["scatter"]).layers[0].keys.tolist() == [
        *range(2, 50)
    ]
    assert_formulas_hold(outcome.working)


def test_the_scatter_matrix_reaches_every_pair():
    data = table({name: [i, i + 2, i + 1] for i, name in enumerate("abcdef")})
    matrix = orebench.run("scatter", data).result.figures["matrix"]
    plots = [plot for i in (0, 1) for j in (0, 1) for plot in matrix.draw((i, j)).plots]
    assert len({(plot.x.title, plot.y.title) for plot in plots}) == 36


@pytest.mark.parametrize("layout", ["row", "hilbert", "z"])
@pytest.mark.parametrize("count", [1, 2, 17, 64, 300])
def test_rows_map_one_to_one_onto_the_same_cells_of_every_window(layout, count):
    x = np.random.default_rng(count).permutation(count)
    outcome = orebench.run("pixel-map", table({"x": x, "y": -x}), layout=layout, trim=False)
    first, second = (plot.layers[0] for plot in outcome.result.figures["pixels"].plots)
    used = first.keys >= 0
    assert sorted(first.keys[used]) == list(range(count))
    assert (first.keys == second.keys).all()
    assert (first.values[used] == x[first.keys[used]]).all()
    assert first.values[::-1][cells(count, layout)].tolist() == list(range(count))
    assert_formulas_hold(outcome.working)


def test_consecutive_hilbert_cells_share_an_edge_and_z_cells_interleave_bits():
    assert (np.abs(np.diff(cells(4096, "hilbert"))).sum(axis=0) == 1).all()
    down, across = cells(16, "z")
    assert (down[0b1101], across[0b1101]) == (0b10, 0b11)


def test_pixels_sort_by_distance_from_a_query_row():
    result = orebench.run("pixel-map", table({"x": [0, 9, 4, 6]}), near="3").result
    assert result.figures["pixels"].plots[0].layers[0].values[::-1].tolist() == [[4, 6], [0, 9]]


def test_one_outlier_does_not_flatten_the_colours():
    result = orebench.run("pixel-map", table({"x": [*range(399), 1e9]})).result
    image = result.figures["pixels"].plots[0].layers[0]
    assert (image.span, image.values.max()) == ((4, 395), 1e9)
