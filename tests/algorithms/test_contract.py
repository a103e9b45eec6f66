"""What every declared method must do."""

import copy
import math
import re
from functools import cache

import numpy as np
import pytest

import orebench
from algorithms import running
from algorithms.catalogue import METHODS, find
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Cancelled, Refusal
from algorithms.core.contract.method import Ability, Behaviour, Learner, Transformer
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Figure, Matrix, Panels, Plot, first_drawing
from algorithms.core.show.working import Subject
from algorithms.settings import as_given, configure, in_words, parameters_of
from orebench.assets import resource
from orebench.samples import load_example
from tests.support import assert_formulas_hold, equations, outline, subjects, table


def each(methods):
    return pytest.mark.parametrize("method", methods, ids=lambda method: method.id)


every_method = each(METHODS)


@cache
def example(method):
    data, settings = load_example(method)
    return orebench.run(method.id, data, **settings)


@every_method
def test_the_example_gives_the_books_numbers(method):
    assert method.example.expected
    values = example(method).values
    for name, expected in method.example.expected.items():
        assert values[name] == pytest.approx(expected, rel=1e-5, abs=1e-6), name


@every_method
def test_it_is_documented(method):
    assert method.summary and method.citation
    assert all(parameter.help for parameter in parameters_of(method))
    assert "## " in resource("help", f"{method.id}.md").read_text(encoding="utf-8")


@every_method
def test_it_has_a_headline_a_view_and_a_working_whose_formulas_hold(method):
    result = example(method).result
    steps = result.steps()
    assert result.headline and result.views() and steps
    assert result.front in ("", *result.views())
    assert_formulas_hold(steps)
    for step in steps:
        assert step.title and step.blocks
        assert step.view in ("", *result.views())
        if step.figure:
            assert step.view and isinstance(step.figure(), Figure)
    assert all(len(equation.sides()) > 1 for equation in equations(steps))


@every_method
def test_table_headings_start_in_lower_case_unless_they_are_names(method):
    data = load_example(method)[0]
    names = [each.title for each in METHODS] + ["Laplace", "Wilks"]
    names += [a.name for a in data.attributes] if isinstance(data, Table) else []
    for listing in example(method).result.tables.values():
        words = [name for name in listing.names if re.match(r"[A-Z][a-z]+\b", name)]
        assert [word for word in words if not word.startswith(tuple(names))] == []


@every_method
def test_whatever_can_be_clicked_names_its_rows_or_is_explained(method):
    outcome = example(method)
    for subject in subjects(outcome.result):
        steps, rows = outcome.result.explain(subject), outcome.result.rows(subject)
        assert steps or rows is not None, subject
        assert_formulas_hold(steps)
    assert outcome.result.explain(Subject("no such kind", 0)) == []


@every_method
def test_figures_are_labelled(method):
    for figure in example(method).result.figures.values():
        drawing = first_drawing(figure)
        assert figure.title and drawing.title
        if isinstance(drawing, Plot):
            for axis in (drawing.x, drawing.y):
                assert axis.title or axis.categories or axis.hidden
        elif isinstance(drawing, Panels):
            assert drawing.plots
        elif isinstance(drawing, Matrix):
            assert drawing.values.shape == (len(drawing.row_labels), len(drawing.column_labels))


@every_method
def test_a_second_run_gives_the_same_and_leaves_the_input_alone(method):
    first = example(method)
    before = copy.deepcopy(first.data)
    again = configure(method, as_given(first.configured), first.data)
    assert in_words(again) == in_words(first.configured)
    assert outline(running.run(again, first.data, Context())) == outline(first.result)
    assert outline(first.data) == outline(before)


@every_method
def test_the_recorder_changes_no_number(method):
    outcome = example(method)
    silent = running.run(outcome.configured, outcome.data, Context(recording=False))
    assert outline(silent.values) == outline(outcome.result.values)
    assert outline(silent.tables) == outline(outcome.result.tables)


@every_method
def test_it_stops_when_cancelled_under_way(method, cancel):
    outcome = example(method)
    reports = []

    def cancel_at_the_methods_first_report(share, doing):
        reports.append(share)
        if len(reports) == 2:
            cancel.set()

    ctx = Context(on_progress=cancel_at_the_methods_first_report)
    with pytest.raises(Cancelled):
        running.run(outcome.configured, outcome.data, ctx)


def shelf():
    x, y = [1, 2, 3, 4, 5, 6, 7, 9], [2, 1, 5, 3, 8, 9, 6, 7]
    plain = {"x": x, "y": y, "colour": list("rgrgbbrg"), "class": list("aaaabbbb")}
    changes = {
        "plain": {},
        "one class": {"class": list("aaaaaaaa")},
        "a class of one row": {"class": list("aaaabbbc")},
        "unlabelled rows": {"class": ["a", None, "a", "a", "b", None, "b", "b"]},
        "a constant column": {"x": [3] * 8},
        "only constant columns": {"x": [3] * 8, "y": [0] * 8, "colour": list("rrrrrrrr")},
        "an all-missing column": {"x": [None] * 8},
        "gaps": {"x": [None, *x[1:]], "colour": [*"rgrgbbr", None]},
        "infinities": {"x": [math.inf, -math.inf, *x[2:]]},
        "huge and tiny": {"x": [1e12 + v for v in x], "y": [1e-12 * v for v in y]},
        "duplicate rows": {"x": [1] * 4 + [2] * 4, "y": [5] * 4 + [6] * 4},
        "markup in names": {"<b>性别 & x": list("男女男女男女男女"), "x_1 @{": y[::-1]},
    }
    tables = {name: table({**plain, **change}, "class") for name, change in changes.items()}
    tables["no class"] = table(plain)
    tables["no rows"] = tables["plain"].take(np.arange(0))
    tables["one row"] = tables["plain"].take(np.arange(1))
    tables["some rows, reordered"] = tables["plain"].take(np.array([7, 5, 6, 0, 3, 2]))
    tables["only a class"] = table({"class": plain["class"]}, "class")
    tables["only nominal"] = tables["plain"].without(["x", "y"])
    return tables


@each([method for method in METHODS if Table in method.accepts])
@pytest.mark.parametrize("awkward", shelf())
def test_an_awkward_table_gives_a_sound_result_or_a_clear_refusal(method, awkward):
    data = shelf()[awkward]
    try:
        result = orebench.run(method.id, data).result
    except Refusal as refusal:
        assert str(refusal).endswith((".", "?"))
        return
    outline(result)
    assert_formulas_hold(result.steps())
    assert {result.front, *(step.view for step in result.steps())} <= {"", *result.views()}
    for subject in subjects(result):
        assert_formulas_hold(result.explain(subject))


@each([m for m in METHODS if isinstance(m, Learner) and Ability.WEIGHTS in m.abilities])
def test_a_learner_counts_a_weight_of_two_as_two_rows(method):
    rng = np.random.default_rng(0)
    x, counts = rng.integers(0, 9, 40), rng.integers(0, 4, 40)
    columns = {
        "x": x,
        "colour": rng.choice(list("rgb"), 40).tolist(),
        "class": np.where(x + rng.normal(0, 2, 40) > 4, "a", "b").tolist(),
    }
    plain = table(columns, "class")
    repeated = plain.take(np.repeat(np.arange(40), counts))
    weighted = table({**columns, "count": counts}, "class", weight="count")
    params = configure(method, {}, plain).params
    expected = method.fit(repeated, params, Context()).probabilities(plain)
    assert method.fit(weighted, params, Context()).probabilities(weighted) == pytest.approx(
        expected
    )


@each([method for method in METHODS if isinstance(method, Learner)])
def test_a_prediction_does_not_depend_on_the_other_rows(method):
    data = shelf()["gaps"]
    model = method.fit(data, configure(method, {}, data).params, Context())
    together = model.probabilities(data)
    assert together.sum(axis=1) == pytest.approx(1)
    for i in range(len(data)):
        assert model.probabilities(data.take(np.array([i])))[0] == pytest.approx(together[i])
        assert_formulas_hold(list(model.explain(data, i)))


@pytest.mark.parametrize(
    "name",
    ["term-vectors", "lsi", "pca", "isomap", "lle", "normalize", "encode", "deduplicate"],
)
def test_a_fitted_step_can_be_cancelled_on_new_rows(name, cancel):
    origin, ctx = example(find(name)).dataset.origin, Context()
    cancel.set()
    with pytest.raises(Cancelled):
        origin.fitted.apply(origin.parent, ctx)


@each([method for method in METHODS if isinstance(method, Transformer)])
def test_a_step_treats_a_new_row_the_same_whatever_comes_with_it(method):
    made = example(method).dataset
    if not isinstance(made, Table) or not made.origin:
        pytest.skip("It starts a new table, and is no step of a recipe.")
    step = made.origin
    if step.behaviour not in (Behaviour.ROW_WISE, Behaviour.FITTED):
        pytest.skip("New rows do not go through it.")
    fitted, rows = step.fitted.for_new_rows(), step.parent.take(slice(12))
    together = fitted.apply(rows, Context())
    for i in range(len(rows)):
        alone = fitted.apply(rows.take(np.array([i])), Context())
        for attribute in together.attributes:
            [cell] = alone.cells(attribute.name)
            expected = together.cells(attribute.name)[i]
            assert cell == (pytest.approx(expected) if isinstance(expected, float) else expected)
