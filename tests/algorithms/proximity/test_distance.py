import math
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import orebench
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.schema_edits import with_kind, with_order
from algorithms.core.data.table import Kind
from algorithms.core.show.working import Decision, Subject
from orebench.samples import load_sample
from tests.support import assert_formulas_hold, lines, table

SIX = ["fever", "cough", "test1", "test2", "test3", "test4"]


def of_matrix(matrix):
    return table({f"a{j}": column for j, column in enumerate(np.transpose(matrix))})


def square(outcome):
    assert_formulas_hold(outcome.working)
    return outcome.tables["matrix"].to_numpy()[:, 1:].astype(float)


def pairs(data, **settings):
    matrix = square(orebench.run("distance", data, **settings))
    return [matrix[pair] for pair in combinations(range(len(matrix)), 2)]


@pytest.mark.parametrize(
    ("sample", "settings", "expected"),
    [
        ("patients", {"measure": "asymmetric-binary"}, [2 / 3, 1 / 3, 0.75]),
        ("patients", {"measure": "jaccard"}, [1 / 3, 2 / 3, 0.25]),
        ("patients", {"measure": "symmetric-binary", "attributes": SIX}, [1 / 3, 1 / 6, 0.5]),
        ("two_points", {"measure": "manhattan"}, [5]),
        ("two_points", {}, [3.60555]),
        ("two_points", {"measure": "minkowski", "h": 3}, [3.27107]),
        ("two_points", {"measure": "supremum"}, [3]),
        ("mixed_types", {}, [0.849206, 0.650794, 0.134921, 0.833333, 0.714286, 0.785714]),
        ("mixed_types", {"attributes": "test2"}, [1, 0.5, 0, 0.5, 1, 0.5]),
        (
            "term_vectors",
            {"measure": "cosine"},
            [0.935601, 0.155523, 0.0707992, 0.122226, 0.166924, 0.231229],
        ),
    ],
)
def test_the_books_examples(sample, settings, expected):
    assert pairs(load_sample(sample), **settings) == pytest.approx(expected, rel=1e-5)


def test_a_clicked_cell_shows_the_formula_with_its_pairs_numbers():
    result = orebench.run("distance", load_sample("patients"), measure="asymmetric-binary").result
    assert lines(result.explain(Subject("pair", 1 * 3 + 2))) == [
        "d(Jim, Mary) = (r + s)/(q + r + s) = (1 + 2)/(1 + 1 + 2) = 0.75"
    ]
    assert result.rows(Subject("pair", 5)).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("measure", "peer", "options"),
    [
        ("manhattan", "minkowski", {"p": 1}),
        ("euclidean", "minkowski", {"p": 2}),
        ("minkowski", "minkowski", {"p": 3}),
        ("supremum", "minkowski", {"p": np.inf}),
        ("cosine", "cosine", {}),
        ("symmetric-binary", "hamming", {}),
        ("asymmetric-binary", "jaccard", {}),
        ("jaccard", "jaccard", {}),
    ],
)
def test_it_agrees_with_scipy(measure, peer, options):
    matrix = np.random.default_rng(0).normal(size=(300, 20))
    matrix = matrix > 1.2 if peer in ("hamming", "jaccard") else matrix
    expected = pdist(matrix, peer, **options)
    outcome = orebench.run("distance", of_matrix(matrix), measure=measure)
    found = [square(outcome), *(outcome.values[k] for k in ("closest", "furthest", "mean"))]
    if measure in ("cosine", "jaccard"):
        found = [1 - each for each in found]
    np.testing.assert_allclose(found[0], squareform(expected), atol=1e-12)
    assert found[1:] == pytest.approx([expected.min(), expected.max(), expected.mean()])
    assert outcome.values["metric_holds"] or measure == "cosine"


def test_mixed_types_skip_gaps_and_shared_zeros_and_count_declared_ranks():
    columns = {"x": [0, 10, None], "rare": list("001"), "size": ["S", "M", None], "c": [7, 7, None]}
    data = with_kind(table(columns), "rare", Kind.ASYMMETRIC_BINARY)
    data = with_order(with_kind(data, "size", Kind.ORDINAL), "size", ["S", "M", "L"])
    assert pairs(data) == [(1 + 0.5 + 0) / 3, 1, 1]


def test_what_is_undefined_is_said_to_be():
    outcome = orebench.run("distance", of_matrix([[0, 0], [1, 2], [2, 4]]), measure="cosine")
    assert math.isnan(outcome.values["similarity"]) and outcome.values["closest"] == 1
    assert "undefined for 2 pairs" in outcome.notes[-1]
    assert math.isnan(pairs(table({"x": [1, None], "y": [None, 2]}))[0])


def test_yes_counts_as_one_wherever_it_sorts():
    data = table({"a": ["present", "present"], "b": ["P", "N"], "c": ["true", "untrue"]})
    assert pairs(data, measure="jaccard") == [1 / 3]


def test_a_high_order_does_not_overflow():
    data = of_matrix([[0, 0], [3e5, 4e5]])
    assert pairs(data, measure="minkowski", h=500) == pytest.approx([4e5])


def test_scaling_happens_only_when_asked():
    data = of_matrix([[0, 0], [1, 1000]])
    assert pairs(data, measure="manhattan") == [1001]
    assert pairs(data, measure="manhattan", scale="min-max") == [2]


def test_the_metric_check_finds_a_counter_example_in_the_data():
    data = of_matrix([[0, 0], [1, 1], [1, 0]])
    check = orebench.run("distance", data, measure="minkowski", h=0.5).tables["metric"]
    assert check["holds here"].tolist() == [True, True, False]
    assert check["counter-example"][2] == "d(row 1, row 2) = 4 > 1 + 1, by way of row 3"


@pytest.mark.parametrize(
    "settings", [{"measure": m, "h": 0.5} for m in ("cosine", "minkowski", "mixed")]
)
def test_a_measure_that_is_no_metric_gets_a_counter_example_even_if_the_data_has_none(settings):
    verdict = orebench.run("distance", load_sample("two_points"), **settings).working[-1].blocks[-1]
    assert isinstance(verdict, Decision) and verdict.text.endswith("the inequality fails.")


def test_too_big_a_matrix_is_refused_but_nearest_rows_and_a_pair_work():
    matrix = np.random.default_rng(0).normal(size=(60_000, 3))
    data, expected = of_matrix(matrix), np.linalg.norm(matrix - matrix[6], axis=1)
    with pytest.raises(Refusal, match=r"28\.8 GB") as refusal:
        orebench.run("distance", data)
    assert refusal.value.remedy == "sample"
    outcome = orebench.run("distance", data, row="7", other="60000")
    assert outcome.values["distance"] == pytest.approx(expected[-1])
    assert outcome.tables["nearest"]["distance"].tolist() == pytest.approx(np.sort(expected)[1:11])


def test_a_cell_on_a_later_page_is_still_its_own_pair():
    result = orebench.run("distance", table({"x": np.arange(1200) ** 2})).result
    page = result.figures["matrix"].draw((0, 1))
    assert page.values[2, 3] == 1003**2 - 2**2
    assert result.rows(Subject(page.subject, 2 * 200 + 3)).tolist() == [2, 1003]
