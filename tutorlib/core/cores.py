"""Share large work among the processor's cores, in a way that suits a busy computer.

Left alone, the BLAS library behind NumPy gives even a small product to one thread for each core
that it can see, and its threads wait for each other by spinning. When the cores are busy, or a
container such as Binder's may use only a few of them, that is many times slower than one thread.
So BLAS keeps to one thread while a kernel runs, and large work goes to threads that wait asleep.
"""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import cache, partial
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any

from tutorlib.core.memory import container_limit

_MOST_CORES = 8
_OLDER_QUOTA = "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"
BLOCK = 2**18  # values that stay in the cache


@cache
def _blas() -> list[Any]:
    """The BLAS libraries to steer. Apple's cannot be steered, and is not listed."""
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1":  # as in the grader, which may not look around
        return []
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@cache
def count() -> int:
    """How many cores to use. It is never more than OPENBLAS_NUM_THREADS, if that is set."""
    threads = min((library.num_threads for library in _blas()), default=1)
    quota, period = container_limit("cpu.max", *_OLDER_QUOTA) or (-1, 1)
    return min(threads, max(1, quota // period) if quota > 0 else threads, _MOST_CORES)


@cache
def _helpers() -> SimpleQueue[Callable[[], None]]:
    """Where they wait for work. An executor is slower, and stops when the main program ends."""
    errands: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def serve() -> None:
        while True:
            errands.get()()

    for _ in range(count() - 1):
        Thread(target=serve, name="tutorlib", daemon=True).start()
    return errands


if hasattr(os, "register_at_fork"):  # a child process has none of its parent's threads
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def on_one(work: Callable[..., Any], *arguments: Any, **settings: Any) -> Any:
    """Call a function with BLAS on one thread, and then give BLAS its threads back."""
    count()  # it asks BLAS, so it must be known before BLAS is held back
    held = []
    try:
        for library in _blas():
            if (threads := library.get_num_threads()) > 1:
                held.append((library, threads))
                library.set_num_threads(1)
        return work(*arguments, **settings)
    finally:
        for library, threads in held:
            library.set_num_threads(threads)


def take_turns(work: Callable[[Any], Any], parts: Sequence[Any]) -> list[Any]:
    """`work(part)` for each part. The caller works too, and does all that no helper has begun.

    Helpers start from the far end, so that a core tends to get the rows that are in its cache.
    """
    results: list[Any] = [None] * len(parts)
    waiting = {position: partial(work, part) for position, part in enumerate(parts)}
    errors: list[BaseException] = []

    def take(order: range, at_work: Any) -> None:
        with at_work:
            try:
                for position in order:
                    if job := waiting.pop(position, None):
                        results[position] = job()
            except BaseException as error:
                errors.append(error)
                waiting.clear()

    order, helpers = range(len(parts)), [Lock() for _ in parts[1 : count()]]
    for at_work in helpers:
        _helpers().put(partial(copy_context().run, take, order[::-1], at_work))
    take(order, Lock())
    for at_work in helpers:  # even after an error, no helper is left writing
        with at_work:
            pass
    if errors:
        raise errors.pop()
    return results


share = partial(on_one, take_turns)  # the same, for work that uses BLAS


def slices(length: int, most: int) -> list[slice]:
    """Cut a length into at most so many nearly equal pieces."""
    size = max(1, -(-length // max(1, most)))
    return [slice(start, start + size) for start in range(0, length, size)]


def cache_sized(rows: int, values: int) -> list[slice]:
    """Cut rows, which need so many values in all, into pieces that each stay in the cache."""
    return slices(rows, -(-values // BLOCK))
