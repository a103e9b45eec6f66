"""An exported script or command line gives what the run gave."""

import json
import runpy
import shlex

import numpy as np
import pytest

import orebench
from algorithms.catalogue import METHODS
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from orebench import cli
from orebench.api import as_project
from orebench.editing import edit_attribute, selected_rows
from orebench.export.command_line import as_command
from orebench.export.origins import Source
from orebench.export.python_script import as_python
from orebench.export.scripts import script
from orebench.samples import load_example
from orebench.text_output import jsonable

ODD = "<b>性别 & x_1"


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    """Exports the last outcome, runs what was exported, and holds it to the same values."""
    monkeypatch.chdir(tmp_path)

    def check(writer, *history, sources=None):
        runs = as_project(history).state.runs
        known = {
            run.entry.data: sources[o.data]
            for run, o in zip(runs, history, strict=True)
            if o.data in (sources or {})
        }
        made = script(writer, runs[-1], runs, {**(sources or {}), **known}, "again", Context())
        made.save(tmp_path / "again.txt", Context())
        if writer is as_python:
            values = runpy.run_path(str(tmp_path / "again.txt"))["result"].values
        else:
            for line in made.text.splitlines():
                capsys.readouterr()
                words = [*shlex.split(line)[1:], "--json", "--max-rows", "0"]
                assert cli.main(words, None) == 0, capsys.readouterr().err
            values = json.loads(capsys.readouterr().out)["values"]
        assert jsonable(values) == jsonable(history[-1].values)
        return made

    return check


@pytest.fixture
def file(tmp_path):
    rng = np.random.default_rng(3)
    lines = [f"size;{ODD};grade;sold"]
    for _ in range(40):
        size, grade = f"{rng.uniform(1, 9):.2f}".replace(".", ","), rng.integers(1, 4)
        lines.append(f"{size};{rng.choice(['f', 'm'])};{grade};{rng.choice(['yes', 'no'])}")
    path = tmp_path / "it's 50%.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


both = pytest.mark.parametrize("writer", [as_python, as_command])


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.id)
def test_every_example(method, replay):
    data, settings = load_example(method)
    outcome = orebench.run(method.id, data, **settings)
    assert not replay(as_python, outcome).copies
    assert not replay(as_command, outcome).copies


@both
def test_a_file_with_its_options_edits_and_recipe(writer, file, replay):
    read = orebench.load(file, decimal=",")
    data = edit_attribute(read, "grade", kind="ordinal", order=["3", "2", "1"])
    data = edit_attribute(data, ODD, role="target")
    binned = orebench.run("discretize", data, attributes=["size"], bins=4)
    tested = orebench.run(
        "self-training", binned.dataset, hide=1 / 3, folds=3, learner="knn", **{"learner.k": 3}
    )
    made = replay(writer, binned, tested, sources={data: Source(file, {"decimal": ","})})
    assert "50%.csv" in made.text and not made.copies


@both
def test_a_file_that_has_changed_since_is_not_trusted(writer, file, replay):
    data = orebench.load(file)
    outcome = orebench.run("summary", data, attributes=["size"])
    file.write_text(file.read_text(encoding="utf-8") + "\n99;f;1;no", encoding="utf-8")
    assert len(replay(writer, outcome, sources={data: Source(file)}).copies) == 1


@both
def test_rows_that_were_selected_by_mouse(writer, replay):
    chosen = selected_rows(orebench.load_sample("iris"), np.arange(30, 120))
    replay(writer, orebench.run("naive-bayes", chosen))


@both
def test_a_test_file_and_a_prediction(writer, file, replay):
    data, rows = orebench.load(file), orebench.load(file)
    sources = {data: Source(file), rows: Source(file)}
    trained = orebench.run("decision-tree", data, test=rows)
    replay(writer, trained, sources=sources)
    replay(writer, trained, trained.predict(rows), sources=sources)


@both
def test_a_setting_without_effect_does_not_imply_its_choice(writer, replay):
    iris = orebench.load_sample("iris")
    replay(writer, orebench.run("naive-bayes", iris, evaluation="cross-validation", resamples=7))


def test_a_comparison_of_earlier_runs_needs_python(replay):
    iris = orebench.load_sample("iris")
    runs = [orebench.run("naive-bayes", iris), orebench.run("knn", iris, k=7)]
    compared = orebench.run("compare", iris, runs=runs, folds=3)
    replay(as_python, compared)
    with pytest.raises(Refusal, match="Use the Python script"):
        replay(as_command, compared)
