import random

import numpy as np

import orebench
from algorithms.core.data.recipe import recipe, root
from algorithms.core.data.table import Kind, Role
from orebench.editing import choose_class, edit_attribute, selected_rows
from orebench.workspace import Workspace
from tests.support import table

DATA = table({"x": [1, 2, 3, 4], "grade": [1, 2, 1, 2], "class": list("aabb")}, "class")


def run_on(workspace, entry, method):
    outcome = orebench.run(method, entry.data)
    return workspace.add_run(outcome.configured, entry, outcome.result)


def test_a_preparation_adds_its_dataset_under_its_parent_in_one_change():
    workspace = Workspace()
    first = workspace.add_dataset(DATA)
    run = run_on(workspace, first, "normalize")
    made = workspace.state.entry(run.made)
    assert (made.parent, made.numbering, made.data.name) == (first.id, first.id, "test · Normalise")
    workspace.undo()
    assert (workspace.state.entries, workspace.state.runs) == ((first,), ())


def test_removing_a_dataset_takes_its_descendants_and_their_runs():
    workspace = Workspace()
    first, other = workspace.add_dataset(DATA), workspace.add_dataset(DATA)
    run_on(workspace, first, "normalize")
    run_on(workspace, workspace.state.entries[-1], "summary")
    kept = run_on(workspace, other, "summary")
    workspace.remove_dataset(first)
    assert (workspace.state.entries, workspace.state.runs) == ((other,), (kept,))
    assert other.data.name == "test 2"


def test_any_changes_can_be_undone_and_redone():
    workspace, choose = Workspace(), random.Random(0).choice
    states = [workspace.state]
    for _ in range(40):
        if not workspace.state.entries:
            workspace.add_dataset(DATA)
        else:
            entry = choose(workspace.state.entries)
            choose(
                [
                    lambda entry: workspace.add_dataset(DATA),
                    lambda entry: run_on(workspace, entry, "normalize"),
                    lambda entry: workspace.replace_dataset(entry, DATA, "edit", same_rows=False),
                    workspace.remove_dataset,
                ]
            )(entry)
        states.append(workspace.state)
        assert set(workspace.state.lineage()) == set(workspace.state.entries)
    for state in reversed(states[:-1]):
        workspace.undo()
        assert workspace.state is state
    assert not workspace.modified
    for state in states[1:]:
        workspace.redo()
        assert workspace.state is state


def test_ids_are_not_used_twice_after_a_project_is_opened():
    workspace = Workspace()
    run = run_on(workspace, workspace.add_dataset(DATA), "normalize")
    reopened = Workspace(workspace.state)
    assert reopened.add_dataset(DATA).id > max(run.id, run.made)


def test_an_edit_leaves_a_root_a_root_and_joins_a_recipe():
    assert edit_attribute(DATA, "x", role=Role.IGNORED).origin is None
    edited = edit_attribute(orebench.run("normalize", DATA).dataset, "x", role=Role.IGNORED)
    assert [step.step.method.id for step in recipe(edited)] == ["normalize", "edit-attribute"]
    assert root(edited) is DATA


def test_integer_codes_chosen_as_the_class_become_labels():
    chosen = choose_class(DATA, "grade")
    assert chosen.classes == ("1", "2") and chosen.target.kind is not Kind.NUMERIC
    assert choose_class(chosen, "").target is None


def test_a_selection_keeps_its_row_ids_and_its_recipe():
    chosen = selected_rows(orebench.run("normalize", DATA).dataset, np.array([3, 1]))
    assert chosen.row_ids.tolist() == [1, 3]
    assert root(chosen) is DATA
