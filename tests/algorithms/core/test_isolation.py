import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from threading import Thread

import numpy as np
import pytest

from algorithms.core.contract.errors import Cancelled, Refusal
from algorithms.core.contract.isolation import isolated


def noisy_double(matrix):
    print("libraries chatter")
    os.write(1, b"some of them from C")
    return 2 * matrix, os.getpid()


def linger(announcement):
    Path(announcement).write_text(f"{os.getpid()}\n")
    time.sleep(60)


def refuse():
    raise Refusal("Too few rows.", remedy="sample")


def divide(above, below):
    return above / below


def die():
    os.kill(os.getpid(), signal.SIGTERM)


def announced(path):
    deadline = time.monotonic() + 30
    while not (path.exists() and path.read_text().endswith("\n")):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return int(path.read_text())


def test_values_cross_both_ways_whatever_the_child_prints():
    matrix = np.random.default_rng(0).normal(size=(50_000, 4))
    doubled, pid = isolated(noisy_double, matrix)
    assert np.array_equal(doubled, 2 * matrix)
    assert pid != os.getpid()


@pytest.mark.skipif(os.name != "posix", reason="asks after a process with signal 0")
def test_cancelling_kills_the_child(tmp_path, cancel):
    announcement = tmp_path / "pid"
    Thread(target=lambda: announced(announcement) and cancel.set()).start()
    with pytest.raises(Cancelled):
        isolated(linger, str(announcement))
    with pytest.raises(ProcessLookupError):
        os.kill(announced(announcement), 0)


def test_a_killed_child_is_a_refusal():
    with pytest.raises(Refusal, match="stopped from outside"):
        isolated(die)


def test_a_refusal_comes_across_with_its_remedy():
    with pytest.raises(Refusal, match="Too few rows") as caught:
        isolated(refuse)
    assert caught.value.remedy == "sample"


def test_a_fault_comes_across_with_its_traceback():
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        isolated(divide, 1, 0)


def test_a_function_that_the_child_could_not_import_is_rejected():
    with pytest.raises(ValueError, match="importable"):
        isolated(lambda: 1)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import math\n"
        "from algorithms.core.contract.isolation import isolated\n"
        "print('once', isolated(math.gcd, 12, 18))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("once 6\n", "")
