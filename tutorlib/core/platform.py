"""What differs when Python runs in a browser, under Pyodide.

It has no threads, NumPy's default integer is int32, and some packages are not built for it.
"""

import math
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

IN_BROWSER = sys.platform == "emscripten"
HAS_BLAS = not IN_BROWSER  # the library to which NumPy hands its matrix products

# How many times longer code may take here, before it is thought never to end.
SLOWER = 3 if IN_BROWSER else 1

# The modules that a site has only if it was built with Pyodide's own distribution.
OFTEN_LACKING = {"matplotlib", "h5py", "PIL", "ml_dtypes"}

# The site's runtime sets these as Python starts.
graphviz: Callable[[str], str] | None = None  # Graphviz's WebAssembly build, from DOT to JSON
alarm: Callable[[float], None] | None = None  # send SIGALRM in so many seconds


def listen_for_signals() -> list[int]:
    """The signals by which the runtime is to say that time is up, and that the stack is full."""

    def too_deep(*_: object) -> None:
        raise RecursionError("maximum recursion depth exceeded")

    signal.signal(signal.SIGUSR1, too_deep)
    return [int(signal.SIGALRM), int(signal.SIGUSR1)]


def print_arrays_as_elsewhere() -> None:
    """NumPy names every dtype but its defaults. Have it name int32, as in the lessons' text."""
    import numpy as np
    from numpy._core import arrayprint

    arrayprint._typelessdata = [np.int64, np.float64, np.complex128, np.bool]  # type: ignore[attr-defined]


@contextmanager
def _raise_by_thread(error: type[BaseException], seconds: float) -> Iterator[None]:
    """Unlike a signal, this works on Windows, and on any thread."""
    import ctypes

    thread, ending = ctypes.c_ulong(threading.get_ident()), threading.Lock()

    def interrupt() -> None:
        if ending.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(error))

    timer = threading.Timer(seconds, interrupt)
    timer.start()
    try:
        yield
    finally:
        ending.acquire(blocking=False)
        timer.cancel()
        timer.join()


@contextmanager
def _raise_by_signal(error: type[BaseException], seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise error

    assert alarm
    signal.signal(signal.SIGALRM, interrupt)
    alarm(seconds)
    try:
        yield
    finally:
        alarm(math.inf)


# `with raise_after(error, seconds):` raises the error inside a block that takes longer.
raise_after = _raise_by_signal if IN_BROWSER else _raise_by_thread
