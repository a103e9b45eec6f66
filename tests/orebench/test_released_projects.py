"""What a release has written opens in every later one."""

import copy
import json
import subprocess
import sys

import numpy as np
import pytest

import orebench
from algorithms.core.data.recipe import recipe
from algorithms.settings import parameters_of
from orebench.project.format_1 import UPGRADES
from tests.orebench.released.make import FOLDER, SNAPSHOT
from tests.orebench.released.schema import breaking_changes, current
from tests.support import assert_formulas_hold, outline, subjects

ADVICE = """Saved projects hold these tags, fields and method ids. New ones are compatible, if
a new field has a default. Otherwise keep the old type and add one under a new tag; or raise
FORMAT_VERSION, migrate older documents as they are opened, and run
`python -m tests.orebench.released.make`. See docs/project-format.md."""


def test_every_type_of_format_1_is_unchanged_or_upgraded():
    released = json.loads((FOLDER / "format-1-types.json").read_text(encoding="utf-8"))
    assert set(UPGRADES) <= set(released["types"])
    released["types"] = {tag: t for tag, t in released["types"].items() if tag not in UPGRADES}
    assert breaking_changes(released, current()) == [], ADVICE


def test_no_type_of_this_format_has_changed():
    assert breaking_changes(json.loads(SNAPSHOT.read_text(encoding="utf-8")), current()) == [], (
        ADVICE
    )


def test_additions_are_compatible_and_other_changes_are_not():
    now = current()
    earlier = copy.deepcopy(now)
    earlier["methods"].pop()
    earlier["types"]["kind"]["members"].pop()
    del earlier["types"]["graph"], earlier["types"]["axis"]["fields"]["hidden"]
    earlier["types"]["entry"]["fields"]["data"] = "table"
    assert breaking_changes(earlier, now) == []
    assert len(breaking_changes(now, earlier)) == 5
    earlier["types"]["entry"]["required"].remove("numbering")
    assert breaking_changes(earlier, now) == ["entry: numbering needs a default"]


def test_every_stored_type_is_known_before_any_method_has_run():
    script = """
import importlib, pkgutil, algorithms, orebench
from algorithms.core.storage.stored import STORED_TYPES
known = set(STORED_TYPES)
for module in pkgutil.walk_packages(algorithms.__path__, "algorithms."):
    importlib.import_module(module.name)
print(sorted(set(STORED_TYPES) - known))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr


@pytest.fixture(scope="module", params=["format-1", "format-2"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def project(name):
    return orebench.open_project(FOLDER / f"{name}.orebench")


def example(project, method_id):
    return next(o for o in orebench.outcomes(project) if o.configured.method.id == method_id)


def test_each_format_has_the_books_numbers(project, name):
    answers = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    assert answers
    for method_id, expected in answers.items():
        values = example(project, method_id).values
        assert {key: values[key] for key in expected} == pytest.approx(expected, rel=1e-5, abs=1e-6)


def test_each_format_shows_its_figures_and_writes_out_its_workings(project):
    for run in project.state.runs:
        assert outline(run.result) and run.result.steps()
        assert_formulas_hold(run.result.steps())
        for subject in subjects(run.result):
            assert_formulas_hold(run.result.explain(subject))
    assert "Info(D)" in example(project, "decision-tree").working_text


def test_each_format_predicts_the_books_customer(project, tmp_path):
    customer = tmp_path / "customer.csv"
    customer.write_text("age,income,student,credit_rating\nyouth,medium,yes,fair\n")
    for method_id in ("decision-tree", "naive-bayes"):
        predictions = example(project, method_id).predict(customer).tables["predictions"]
        assert list(predictions["predicted"]) == ["yes"]


def test_each_format_takes_raw_rows_through_its_recipe(project):
    from sklearn.naive_bayes import GaussianNB

    trained_on = project.state.runs[-2].entry.data
    assert [each.step.method.id for each in recipe(trained_on)] == ["normalize", "select-features"]
    iris = orebench.load_sample("iris")
    petals = np.column_stack(iris.columns[2:4])
    expected = np.array(iris.classes)[GaussianNB().fit(petals, iris.y).predict(petals)]
    afresh, as_saved = orebench.predict(project, iris), orebench.outcomes(project)[-1]
    for outcome in (afresh, as_saved):
        assert list(outcome.tables["predictions"]["predicted"]) == list(expected)


def test_each_format_keeps_its_layout(project):
    assert project.view["run"] == project.state.runs[-1].id
    assert project.view["docks"]


def test_format_1_is_given_the_settings_that_it_predates():
    project = orebench.open_project(FOLDER / "format-1.orebench")
    for run in project.state.runs:
        method, params = run.configured.method, run.configured.params
        assert set(params) == {parameter.name for parameter in parameters_of(method)}
    split = example(project, "decision-tree").configured.params
    assert (split["group"], split["time"], split["copies"]) == ("", "", "apart")
