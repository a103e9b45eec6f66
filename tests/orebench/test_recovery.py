import os
import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from orebench.project import Project, open_project
from orebench.project.recovery import Recovery
from orebench.workspace import State

WINDOW = """
import sys
from pathlib import Path
from tests.orebench.test_recovery import Recovery, work
recovery = Recovery(Path(sys.argv[1]))
recovery.write(work(1), Path(sys.argv[2]))
print("written", flush=True)
input()
"""


def work(number):
    return Project(State(), {"number": number})


@pytest.fixture
def window(tmp_path):
    opened = []

    def open_window():
        opened.append(Recovery(tmp_path / "recovery"))
        return opened[-1]

    yield open_window
    for each in opened:
        each.close()


def test_an_autosave_is_offered_once_its_process_has_been_killed(window, tmp_path):
    later, original = window(), tmp_path / "课程 1.orebench"
    command = [sys.executable, "-c", WINDOW, later.folder, original]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as earlier:
        assert earlier.stdout.readline().strip() == b"written"
        assert later.abandoned() == []
        earlier.kill()
        earlier.wait()
    (found,) = later.abandoned()
    assert open_project(found.path).view == {"number": 1}
    assert found.original == original
    assert abs(datetime.now() - found.saved_at) < timedelta(minutes=5)
    found.discard()
    assert list(later.folder.iterdir()) == []


def test_open_windows_are_offered_neither_their_own_work_nor_each_others(window):
    first, second = window(), window()
    assert first.abandoned() == []
    for number in (1, 2):
        first.write(work(number), None)
    second.write(work(3), None)
    assert first.abandoned() == second.abandoned() == []
    first.close()
    (found,) = second.abandoned()
    assert (open_project(found.path).view, found.original) == ({"number": 2}, None)


def test_a_clean_exit_leaves_nothing(window):
    recovery = window()
    recovery.write(work(1), None)
    recovery.discard()
    recovery.close()
    assert list(recovery.folder.iterdir()) == []


def test_a_discard_during_a_write_wins_and_a_later_write_is_kept(window):
    recovery = window()
    recovery.write(work(1), None, Context(on_progress=lambda *_: recovery.discard()))
    assert list(recovery.folder.rglob("*.orebench")) == []
    recovery.write(work(2), None)
    recovery.close()
    assert len(window().abandoned()) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_autosaves_are_private_even_in_a_shared_folder(window):
    recovery = window()
    recovery.folder.mkdir(0o777)
    recovery.write(work(1), None)
    (own,) = recovery.folder.iterdir()
    assert own.stat().st_mode & 0o077 == 0


def test_a_folder_that_cannot_be_made_is_a_refusal(window):
    recovery = window()
    recovery.folder.touch()
    assert recovery.abandoned() == []
    with pytest.raises(Refusal, match="No autosave can be kept"):
        recovery.write(work(1), None)
