"""What differs when Python runs in a browser, under Pyodide.

It has no threads, NumPy's default integer is int32, and some packages are not built for it.
"""

import signal
import sys
from collections.abc import Callable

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
