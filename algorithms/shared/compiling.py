"""Running a kernel as plain Python while that is quicker than waiting for the compiler."""

import inspect
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from algorithms.core.contract.context import Context

PLAIN_SIZE = 300_000  # items of input
# A job may always run plain for a moment, and for longer until the kernel has had its share.
PLAIN_SECONDS = 0.25
PLAIN_SECONDS_IN_ALL = 1.0
# Many short jobs add up, so after this long the kernel is compiled while they carry on.
COMPILE_AFTER_SECONDS = 2.0
PLAIN_STEPS = 50_000
COMPILED_STEPS = 10_000_000
POLL_SECONDS = 0.05
# Indices are checked because the arrays may come from a project file. Kernels allocate nothing,
# so they need none of numba's reference counting.
OPTIONS = {"boundscheck": True, "error_model": "numpy", "_nrt": False}

Kernel = Callable[..., Any]

# Compiling cannot be interrupted, so it has a thread of its own that a cancelled job can leave.
_compiler = ThreadPoolExecutor(1, "compiler")
_compiled: dict[Kernel, Future[Kernel]] = {}
_seconds_plain: defaultdict[Kernel, float] = defaultdict(float)


class Runner:
    """Calls the kernels of one job. They take numbers, flat arrays and named tuples of those,
    allocate nothing, and keep their state in the arrays, so a job can change over part-way."""

    def __init__(self, size: int, ctx: Context) -> None:
        self._size, self._ctx, self._seconds_plain = size, ctx, 0.0

    def steps(self, kernel: Kernel) -> int:
        """How much a long kernel should do before it returns to let progress be reported."""
        return PLAIN_STEPS if self._is_plain(kernel) else COMPILED_STEPS

    def __call__(self, kernel: Kernel, *arguments: Any) -> Any:
        if self._is_plain(kernel):
            began = time.thread_time()
            answer = kernel(*map(_plain, arguments))
            seconds = time.thread_time() - began
            self._seconds_plain += seconds
            _seconds_plain[kernel] += seconds
            if _seconds_plain[kernel] > COMPILE_AFTER_SECONDS:
                _start_compiling(kernel, arguments)
            return answer
        _start_compiling(kernel, arguments)
        while not wait([_compiled[kernel]], POLL_SECONDS).done:
            self._ctx.progress(0.0, "preparing fast code, which is slow only the first time")
        return _compiled[kernel].result()(*arguments)

    def _is_plain(self, kernel: Kernel) -> bool:
        if self._size > PLAIN_SIZE or (kernel in _compiled and _compiled[kernel].done()):
            return False
        return self._seconds_plain < PLAIN_SECONDS or _seconds_plain[kernel] < PLAIN_SECONDS_IN_ALL


def _plain(argument: Any) -> Any:
    """A memoryview's members are Python numbers, which are far quicker than NumPy's one by one."""
    if isinstance(argument, tuple):
        return type(argument)(*map(_plain, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument


def _start_compiling(kernel: Kernel, arguments: tuple[Any, ...]) -> None:
    if kernel not in _compiled:
        _compiled[kernel] = _compiler.submit(_compile, kernel, arguments)


def _compile(kernel: Kernel, arguments: tuple[Any, ...]) -> Kernel:
    import numba

    _let_kernels_call_each_other(inspect.getmodule(kernel))
    compiled = numba.njit(kernel, nogil=True, cache=True, **OPTIONS)
    compiled.compile(tuple(map(numba.typeof, arguments)))
    return compiled


@cache
def _let_kernels_call_each_other(module: ModuleType) -> None:
    from numba.extending import register_jitable

    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            register_jitable(forceinline=True, **OPTIONS)(function)
