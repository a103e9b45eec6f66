"""Library calls that cannot be interrupted, run in a child process that can be killed.

The child is a plain subprocess, not `multiprocessing`, which would pickle the values and run
the user's script again.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from importlib import import_module
from threading import Thread
from typing import Any, TypeVar

from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.errors import Refusal
from algorithms.core.storage.codec import from_bytes, to_bytes

T = TypeVar("T")

CHILD_FLAG = "--isolated-call"
POLL_SECONDS = 0.05
STOPPED = (
    "The computation was stopped from outside Orebench, most likely for want of memory. "
    "Close other programs, or try a sample of the rows."
)


def isolated(function: Callable[..., T], *args: Any) -> T:
    """`function(*args)`, for a module-level function that takes and returns storable values.

    Starting the child takes a moment, so call the function directly on small input.
    """
    if function.__module__ == "__main__" or not function.__qualname__.isidentifier():
        raise ValueError("Only a function at the top of an importable module can be isolated.")
    stop_if_cancelled()
    request = to_bytes(args)
    with _start(function) as child, ThreadPoolExecutor(1) as pool:
        try:
            exchange = pool.submit(child.communicate, request)
            while not wait([exchange], POLL_SECONDS).done:
                stop_if_cancelled()
        finally:
            child.kill()
    reply, complaints = exchange.result()
    if child.returncode != 0:
        if child.returncode == 1 and b"Traceback" in complaints:
            raise RuntimeError(complaints.decode(errors="replace"))
        raise Refusal(STOPPED)
    value, refusal = from_bytes(reply)
    if refusal:
        raise Refusal(*refusal)
    return value


def _start(function: Callable[..., Any]) -> subprocess.Popen[bytes]:
    serve = f"from {__name__} import serve_if_child; serve_if_child()"
    program = [sys.executable] + ([] if getattr(sys, "frozen", False) else ["-P", "-c", serve])
    return subprocess.Popen(
        [*program, CHILD_FLAG, function.__module__, function.__name__, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def serve_if_child() -> None:
    """In the bundle the child is the application itself, so its launcher calls this first."""
    if sys.argv[1:2] != [CHILD_FLAG]:
        return
    module, name, parent = sys.argv[2:]
    # Windows goes on reporting a parent that has ended.
    if os.name == "posix":
        Thread(target=_leave_with, args=(int(parent),), daemon=True).start()
    with os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what a library prints must not get into the reply
        function = getattr(import_module(module), name)
        replies.write(to_bytes(_answer(function, from_bytes(requests.read()))))
    sys.exit(0)


def _answer(function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[Any, tuple[str, ...]]:
    try:
        return function(*args), ()
    except Refusal as refusal:
        return None, (str(refusal), refusal.remedy)
    except MemoryError:
        return None, (STOPPED,)


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(4 * POLL_SECONDS)
    os._exit(1)
