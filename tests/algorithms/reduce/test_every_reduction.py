"""What all the reductions promise of their derived datasets."""

from dataclasses import replace

import numpy as np
import pytest

import orebench
from algorithms import running
from algorithms.catalogue import find
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.data.table import Attribute, Kind, Role
from algorithms.core.show.working import ROW, Subject
from algorithms.settings import configure
from orebench.assets import resource
from tests.algorithms.reduce.helpers import correlated, features, fitted, matrix_table, reduce
from tests.algorithms.reduce.make_samples import SAMPLES, as_csv
from tests.support import assert_formulas_hold, lines, subjects, table

PLACING = ["pca", "lsi", "ica", "cca", "lda", "sda", "kernel-pca", "isomap", "lle"]


def mixed(count=50):
    rng = np.random.default_rng(0)
    y = np.arange(count) % 3
    a, b, c = (correlated(rng, count, 3) ** 3 / 9 + y[:, None]).T
    a[::7] = np.nan
    columns = {"a": a, "b": b, "c": c, "same": [0.1] * count}
    columns |= {"colour": rng.choice(list("rgb"), count).tolist(), "class": [f"c{k}" for k in y]}
    ids = Attribute("id", Kind.TEXT, Role.ID), np.array([f"P{i}" for i in range(count)], object)
    return table(columns, "class").with_columns([ids])


def numbers(data):
    return np.column_stack([data.column(a.name) for a in data.features((Kind.NUMERIC,))])


@pytest.mark.parametrize("method", [*PLACING, "tsne"])
def test_the_class_and_the_ids_stay_with_their_rows(method):
    data = mixed().take(np.arange(49, 4, -1))
    result = reduce(method, data)
    made = result.dataset
    assert "a" not in made and np.isfinite(numbers(made)).all()
    assert list(made.row_ids) == list(data.row_ids) and list(made.y) == list(data.y)
    assert made.cells("id") == data.cells("id")
    steps = result.explain(Subject(ROW, 12))
    assert "P12" in steps[0].title and lines(steps)


@pytest.mark.parametrize("method", PLACING)
def test_a_new_row_is_placed_alone_and_without_its_class(method):
    data = mixed()
    step, new = fitted(reduce(method, data.take(np.arange(40)))), data.take(np.arange(35, 50))
    together = numbers(step.apply(new, Context()))
    unlabelled = new.without(["class"])
    alone = [
        numbers(step.apply(unlabelled.take(np.array([i])), Context()))[0] for i in range(len(new))
    ]
    assert np.array(alone) == pytest.approx(together)
    assert numbers(step.apply(new.take(np.arange(0)), Context())).shape == (0, together.shape[1])


@pytest.mark.parametrize("method", ["pca", "ica", "cca", "lda"])
def test_a_weight_of_two_counts_as_two_rows(method):
    data, counts = mixed(), np.random.default_rng(1).integers(0, 4, 50)
    weight = Attribute("count", Kind.NUMERIC, Role.WEIGHT), counts.astype(float)
    settings = {"components": 2} if method == "ica" else {}
    weighted = reduce(method, data.with_columns([weight]), **settings)
    repeated = reduce(method, data.take(np.repeat(np.arange(50), counts)), **settings)
    assert weighted.values == pytest.approx(repeated.values)
    assert features(weighted.dataset) == pytest.approx(
        features(fitted(repeated).apply(data, Context()))
    )
    assert list(weighted.dataset.weights) == list(counts)


@pytest.mark.parametrize("method", [m for m in (*PLACING, "tsne") if m != "cca"])
def test_more_columns_than_rows(method):
    points = np.random.default_rng(2).normal(size=(24, 300))
    result = reduce(method, matrix_table(points, [0, 1] * 12))
    assert 0 < result.values["components"] < 24 and np.isfinite(features(result.dataset)).all()


@pytest.mark.parametrize("method", ["sda", "kernel-pca", "isomap", "lle", "tsne"])
def test_too_many_rows_are_refused_at_once_with_the_offer_of_a_sample(method):
    data = mixed().take(np.arange(200_000) % 50)
    assert running.why_not(configure(find(method), {}, data), data).remedy == "sample"


def test_a_component_never_takes_the_name_of_a_column_that_stays():
    data = mixed()
    data = data.with_columns(
        [(replace(data.attribute("b"), name="PC1", role=Role.IGNORED), data.column("b"))]
    )
    made = reduce("pca", data, components=2).dataset
    assert [a.name for a in made.features()] == ["PC1 2", "PC2"]


def test_evaluation_refits_a_discriminant_so_noise_stays_noise():
    noise = matrix_table(np.random.default_rng(3).normal(size=(60, 200)), [0, 1] * 30)
    projected = reduce("lda", noise).dataset
    assert orebench.run("naive-bayes", projected, evaluation="training").values["accuracy"] == 1
    assert orebench.run("naive-bayes", projected).values["accuracy"] < 0.7


def test_evaluation_refuses_a_map_that_cannot_place_new_rows():
    with pytest.raises(Refusal, match="t-SNE"):
        orebench.run("naive-bayes", reduce("tsne", mixed()).dataset)


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_generated_sample_is_what_its_script_makes(sample):
    kept = resource("samples", f"{sample.__name__}.csv").read_text(encoding="utf-8")
    assert kept == as_csv(sample)


@pytest.mark.parametrize("method", ["pca", "lda"])
def test_a_cell_is_explained_on_a_long_table_with_a_nominal_attribute(method):
    rng = np.random.default_rng(0)
    labels = {name: rng.choice(list("abc"), 2500).tolist() for name in ("colour", "class")}
    data = table({"x": rng.normal(size=2500), "y": rng.normal(size=2500), **labels}, "class")
    result = orebench.run(method, data).result
    for subject in subjects(result, most=25):
        assert_formulas_hold(result.explain(subject))
