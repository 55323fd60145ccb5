"""Stop code that runs for too long, so that an endless loop gets a card like any other mistake."""

from contextlib import AbstractContextManager, nullcontext

from tutorlib.core.platform import raise_after


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except Exception` lets it through."""


def time_limit(seconds: float | None) -> AbstractContextManager[None]:
    """Raise OutOfTime inside the block."""
    return nullcontext() if seconds is None else raise_after(OutOfTime, seconds)
