"""Stop code that runs for too long, so that an endless loop gets a card like any other mistake."""

import math
import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from tutorlib.core import platform


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except Exception` lets it through."""


def time_limit(seconds: float | None) -> AbstractContextManager[None]:
    """Raise OutOfTime inside the block."""
    if seconds is None:
        return nullcontext()
    return _by_signal(seconds) if platform.IN_BROWSER else _by_thread(seconds)


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    """Unlike a signal, this works on Windows, and on any thread."""
    import ctypes

    thread, ending = ctypes.c_ulong(threading.get_ident()), threading.Lock()

    def interrupt() -> None:
        if ending.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))

    timer = threading.Timer(seconds, interrupt)
    timer.start()
    try:
        yield
    finally:
        ending.acquire(blocking=False)
        timer.cancel()
        timer.join()


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise OutOfTime

    assert platform.alarm
    signal.signal(signal.SIGALRM, interrupt)
    platform.alarm(seconds)
    try:
        yield
    finally:
        platform.alarm(math.inf)
