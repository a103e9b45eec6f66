"""Scripts and the command line never replace work unasked."""

import os
import shutil

import pytest

import orebench
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from orebench import cli, files
from orebench.api import as_project
from orebench.cli import commands
from orebench.export.command_line import as_command
from orebench.export.scripts import script
from orebench.project import Project, open_project, save
from orebench.project.guards import Changed, check_unchanged, fingerprint
from orebench.workspace import State
from tests.orebench.released.make import FOLDER
from tests.support import table

RUN = ["run", "summary", "sample:iris"]


@pytest.fixture
def from_window(tmp_path):
    """As release 1.0.0's window saved it."""
    return shutil.copyfile(FOLDER / "format-1.orebench", tmp_path / "term.orebench")


@pytest.fixture
def outcome():
    return orebench.run("summary", table({"x": [1, 2, 6]}))


def test_the_windows_project_needs_overwrite_before_any_work(from_window, capsys, monkeypatch):
    before = from_window.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(commands, "_data", pytest.fail)
        assert cli.main([*RUN, "--save", str(from_window)], None) == 2
    assert "--overwrite" in capsys.readouterr().err and from_window.read_bytes() == before
    assert cli.main([*RUN, "--save", str(from_window), "--overwrite"], None) == 0
    assert len(open_project(from_window).state.runs) == 1
    assert cli.main([*RUN, "--save", str(from_window)], None) == 0
    assert cli.main([*RUN, "--overwrite"], None) == 2


def test_a_project_that_the_window_saves_during_the_run_is_kept(tmp_path, monkeypatch):
    path, perform = tmp_path / "late.orebench", commands.perform

    def slowly(*arguments):
        save(Project(State(), {"run": None}), path)
        return perform(*arguments)

    monkeypatch.setattr(commands, "perform", slowly)
    assert cli.main([*RUN, "--save", str(path)], None) == 2
    assert open_project(path).view == {"run": None}


def test_python_has_the_same_guard(from_window, outcome):
    with pytest.raises(Refusal, match="overwrite=True"):
        outcome.save(from_window)
    assert open_project(from_window).view
    outcome.save(from_window, overwrite=True)
    outcome.save(from_window)
    assert len(open_project(from_window).state.runs) == 1


def test_what_1_0_0s_script_saved_is_replaced_but_not_a_damaged_project(tmp_path, outcome):
    path = shutil.copyfile(FOLDER / "units-1.0.0.orebench", tmp_path / "old.orebench")
    outcome.save(path)
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(Refusal, match="cannot be read"):
        outcome.save(path)


def test_a_fingerprint_follows_the_content_alone(tmp_path, outcome):
    path = tmp_path / "a.orebench"
    known = save(as_project([outcome]), path)
    os.utime(path, (0, 0))
    assert fingerprint(path) == known
    save(as_project([orebench.run("summary", table({"x": [1, 2, 7]}))]), path)
    with pytest.raises(Changed):
        check_unchanged(path, known)


def test_a_change_while_the_draft_is_written_is_noticed(tmp_path, outcome):
    path = tmp_path / "a.orebench"
    known = save(Project(State()), path)

    def meanwhile(share, doing):
        if "writing" in doing:
            path.write_bytes(b"another's")

    ctx = Context(on_progress=meanwhile)
    with pytest.raises(Changed):
        save(as_project([outcome]), path, ctx, lambda at: check_unchanged(at, known))
    assert path.read_bytes() == b"another's"


@pytest.mark.parametrize("mode", [0o444, 0o464])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.arff", "a.orebench", "a.py", "a.html"])
def test_a_read_only_file_is_never_replaced(tmp_path, outcome, capsys, name, mode):
    path = tmp_path / name
    path.write_text("kept")
    path.chmod(mode)
    runs = as_project([outcome]).state.runs
    if name == "a.html":
        assert cli.main([*RUN, "--report", str(path)], None) == 2
        assert "read-only" in capsys.readouterr().err
    else:
        with pytest.raises(Refusal, match="read-only"):
            if name == "a.orebench":
                outcome.save(path, overwrite=True)
            elif name == "a.py":
                script(as_command, runs[0], runs, {}, "a", Context()).save(path, Context())
            else:
                files.write(outcome.data, path)
    assert path.read_text() == "kept" and list(tmp_path.iterdir()) == [path]


def test_an_exported_script_leaves_the_projects_beside_it_and_reruns(
    from_window, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    kept = [shutil.copyfile(from_window, f"a-{name}.orebench") for name in ("data-1", "model")]
    rows = table({"x": [1, 2, 3, 7, 8, 9] * 4, "y": list("aaabbb") * 4}, "y")
    learned = orebench.run("decision-tree", rows)
    runs = as_project([learned, learned.predict(rows)]).state.runs
    made = script(as_command, runs[-1], runs, {}, "a", Context(), tmp_path)
    made.save(tmp_path / "a.sh", Context())
    for line in made.text.splitlines() * 2:
        assert cli.main(line.split()[1:], None) == 0
    assert {(tmp_path / name).read_bytes() for name in kept} == {from_window.read_bytes()}
