"""Time the same work on several libraries, each in a process of its own, taking turns."""

import gc
import importlib
import os
import timeit
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context

LIBRARIES = {"tutorlib": "tutorlib.tf", "TensorFlow": "tensorflow", "NumPy": None}
ROUNDS = 5

_prepared = {}


def clean_environment():
    """Let OpenBLAS pick its own kernels, cache bytecode, and keep TensorFlow quiet."""
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"


def _time_in_worker(module, table, row, library, seconds):
    """The best of a few timings of one row of a table, in seconds for each call."""
    if (table, row) not in _prepared:
        _prepared.clear()
        with_tf, by_hand = getattr(importlib.import_module(module), table)[row][:2]
        if library is None and by_hand is None:
            return None
        run = by_hand() if library is None else with_tf(importlib.import_module(library))
        if run is None:
            return None
        run(), run()
        _prepared[table, row] = run, timeit.timeit(run, number=1)
    run, once = _prepared[table, row]
    number = max(1, int(seconds / 3 / once))
    repeat = 3 if once < seconds else 1
    return min(timeit.repeat(run, gc.enable, number=number, repeat=repeat)) / number


def time_rows(module, table, rows, seconds=0.15, rounds=ROUNDS):
    """Yield each row with its best time on each library, or None where it has no program."""
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for name in LIBRARIES
        }
        for row in rows:
            times = {name: [] for name in LIBRARIES}
            for _ in range(rounds):
                for name, library in LIBRARIES.items():
                    job = workers[name].submit(
                        _time_in_worker, module, table, row, library, seconds
                    )
                    times[name].append(job.result())
            yield row, {name: None if None in all_ else min(all_) for name, all_ in times.items()}


def written(seconds):
    if seconds is None:
        return ""
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"
