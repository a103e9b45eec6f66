"""Every method's result is the same after it has been saved and reopened."""

import pytest

import orebench
from algorithms import running
from algorithms.catalogue import METHODS
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Learner, Transformer
from algorithms.core.data.recipe import root
from algorithms.core.data.table import Table
from orebench.api import as_project
from orebench.project import save
from tests.algorithms.test_contract import each, every_method, example, shelf
from tests.support import outline


@pytest.fixture
def reopened(tmp_path, monkeypatch):
    def save_and_open(history):
        path = tmp_path / "work.orebench"
        save(as_project(history), path)
        with monkeypatch.context() as patched:
            patched.setattr(running, "run", pytest.fail)
            return orebench.outcomes(orebench.open_project(path))

    return save_and_open


@every_method
def test_the_example_reopens_as_it_was(method, reopened):
    before = example(method)
    (after,) = reopened([before])
    assert outline(after.result) == outline(before.result)
    assert outline(after.configured) == outline(before.configured)
    assert outline(after.data) == outline(before.data)


@each([method for method in METHODS if isinstance(method, Learner)])
def test_a_reopened_model_predicts_and_explains_the_same(method, reopened):
    before = example(method)
    if before.result.model is None:  # an exercise with a single tuple
        before = orebench.run(method.id, orebench.load_sample("iris"), folds=2)
    predicted = before.predict(root(before.data))
    after, predicted_as_saved = reopened([before, predicted])
    assert len(predicted.tables["predictions"]) == len(before.data)
    assert outline(after.predict(root(before.data)).result) == outline(predicted.result)
    assert outline(predicted_as_saved.result) == outline(predicted.result)


@each([method for method in METHODS if isinstance(method, Transformer)])
def test_a_reopened_step_transforms_the_same(method, reopened):
    before = example(method)
    (after,) = reopened([before])
    transformed = after.dataset.origin.fitted.apply(before.data, Context())
    assert outline(transformed.columns) == outline(before.dataset.columns)


@each([method for method in METHODS if Table in method.accepts])
def test_results_on_awkward_tables_reopen_as_they_were(method, reopened):
    history, quickly = [], {"folds": 2} if isinstance(method, Learner) else {}
    for data in shelf().values():
        try:
            history.append(orebench.run(method.id, data, **quickly))
        except Refusal:
            continue
    for before, after in zip(history, reopened(history), strict=True):
        assert outline(after.values) == outline(before.values)
        assert outline(after.result.tables) == outline(before.result.tables)
