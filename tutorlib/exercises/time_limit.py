"""Stop code that runs for too long, so that an endless loop gets a card like any other mistake."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tutorlib.core.platform import IN_BROWSER


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except Exception` lets it through."""


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise OutOfTime inside the block. Unlike a signal, this works on any system and thread."""
    if seconds is None or IN_BROWSER:  # it has no threads, and its page offers to stop Python
        yield
        return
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
