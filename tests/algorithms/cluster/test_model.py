"""Placing new rows in the clusters that were found."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import orebench
from algorithms.core.show.working import ROW, Subject
from orebench.api import as_project
from orebench.project import save
from tests.algorithms.cluster.points import decisions, eight, of_matrix
from tests.support import outline, table

IRIS = orebench.load_sample("iris")
PLACERS = [
    ("k-means", {}),
    ("k-means", {"k": 6, "max_rounds": 1}),
    ("k-medoids", {}),
    ("k-medoids", {"measure": "cosine"}),
    ("dbscan", {}),
    ("dbscan", {"eps": 0.8, "min_points": 8, "measure": "manhattan"}),
    ("hierarchical", {"linkage": "single", "k": 5}),
]


def placed(outcome, rows):
    return outcome.predict(rows).tables["predictions"]["predicted"].tolist()


def mixed():
    rng = np.random.default_rng(0)
    x = [None if i % 17 == 0 else value for i, value in enumerate(rng.normal(size=80))]
    return table({"x": x, "y": rng.normal(size=80), "kind": rng.choice(list("abc"), 80).tolist()})


@pytest.mark.parametrize(("method", "settings"), PLACERS)
@pytest.mark.parametrize("step", [None, "normalize", "pca"])
def test_raw_training_rows_land_in_their_own_clusters(method, settings, step):
    for raw in (IRIS, mixed()):
        outcome = orebench.run(method, orebench.run(step, raw).dataset if step else raw, **settings)
        if outcome.values["k"]:
            assert placed(outcome, raw) == list(outcome.dataset.cells("cluster"))


def test_by_hand_a_row_joins_the_nearest_centre_and_the_working_gives_the_distances():
    outcome = orebench.run("k-means", eight(), k=3, start="A1, B1, C1", scale="none")
    case = outcome.predict(table({"x": [1.5], "y": [1.5]}))
    # The centres are (3.67, 9), (7, 4.33) and (1.5, 3.5).
    assert (case.values["predicted"], case.values["distance"]) == ("cluster 3", 2)
    assert decisions(case.result.steps()) == [
        "The nearest centre is c3, at 2, so X is in cluster 3."
    ]


def test_dbscan_takes_the_nearest_core_row_within_eps_and_else_noise():
    points, new = np.random.default_rng(1).normal(size=(2, 300, 2))
    outcome = orebench.run("dbscan", of_matrix(points), eps=0.25, min_points=5)
    peer = DBSCAN(0.25, min_samples=5).fit(points)
    apart = cdist(new, peer.components_)
    clusters = peer.labels_[peer.core_sample_indices_][apart.argmin(axis=1)]
    names = np.where(apart.min(axis=1) <= 0.25, [f"cluster {j + 1}" for j in clusters], "noise")
    assert placed(outcome, of_matrix(new)) == names.tolist()


def test_a_border_row_stays_in_the_first_cluster_though_a_core_row_of_another_is_nearer():
    data = table({"x": [0, 0.1, 0.2, 0.5, 1.45, 2.3, 2.6, 2.7, 2.8]})
    outcome = orebench.run("dbscan", data, eps=1, min_points=4)
    new = table({"x": [1.45, 1.46, 9]})
    assert placed(outcome, new) == ["cluster 1", "cluster 2", "noise"]
    assert "equals a row" in decisions(outcome.predict(new).result.explain(Subject(ROW, 0)))[0]


@pytest.mark.parametrize("old_class", ["species", "cluster"])
def test_an_old_class_is_not_scored_and_there_are_no_probabilities(old_class):
    data = table({"x": [1, 2, 8, 9], old_class: ["cluster 1", "b", "b", "c"]}, old_class)
    predicted = orebench.run("k-means", data, k=2).predict(data)
    assert "accuracy" not in predicted.values and not predicted.result.figures
    assert list(predicted.tables["predictions"]) == ["row", "predicted", "distance"]
    outline(predicted.result)


def test_rows_set_aside_as_nearly_empty_leave_the_recipe_in_the_model():
    columns = {name: [None, *IRIS.column(name)[1:]] for name in [a.name for a in IRIS.features()]}
    raw = table(columns)
    outcome = orebench.run("k-medoids", orebench.run("normalize", raw).dataset)
    assert outcome.values["nearly_empty"] == 1
    assert placed(outcome, raw)[1:] == list(outcome.dataset.cells("cluster"))[1:]


def test_there_is_no_model_where_a_new_row_has_no_place():
    assert orebench.run("hierarchical", eight()).result.model is None
    assert orebench.run("dbscan", eight(), eps=0.1).result.model is None
    mapped = orebench.run("tsne", eight()).dataset
    assert orebench.run("k-means", mapped).result.model is None


def test_a_saved_project_predicts_with_its_classifier_or_else_its_clusters(tmp_path):
    bayes, clusters = orebench.run("naive-bayes", IRIS), orebench.run("dbscan", IRIS)
    for name, runs in (("both", [bayes, clusters]), ("alone", [clusters, clusters.predict(IRIS)])):
        save(as_project(runs), path := tmp_path / f"{name}.orebench")
        found = orebench.predict(orebench.open_project(path), IRIS)
        assert found.tables["predictions"]["predicted"].tolist() == placed(runs[0], IRIS)


def test_a_row_with_no_values_is_not_taken_for_a_copy_of_an_empty_medoid():
    gaps = [None] * 8
    data = table({"a": ["x", None, *gaps], "b": ["u", None, *gaps], "c": [1.0, *gaps, 2.0]})
    outcome = orebench.run("k-medoids", data, k=3, measure="mixed")
    # It is as far from every medoid, and a tie goes to the first, as it did in the clustering.
    assert outcome.dataset.cells(outcome.dataset.target.name)[3:9] == ["cluster 1"] * 6
    assert list(outcome.predict(data).tables["predictions"]["predicted"][3:9]) == ["cluster 1"] * 6
