"""How much a model's file may ask for, and how to say what is wrong with one."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from tutorlib.core.context import holding
from tutorlib.core.errors import failure, message_of

MAX_DEPTH = 100  # of lists in a description, and of groups in a file of weights
MAX_CALLS = 10_000  # of layers, in one run of a model
SPARE_NUMBERS = 10**6  # for state that is not saved, such as a metric's totals

_numbers_left = ContextVar("numbers left", default=float("inf"))


def allowing(numbers: int) -> AbstractContextManager[None]:
    """Limit the variables made in the block, so that a few bytes cannot ask for all the memory."""
    return holding(_numbers_left, numbers + SPARE_NUMBERS)


def make_room(numbers: int) -> None:
    if numbers > _numbers_left.get():
        raise ValueError(f"It asks for {numbers:,} numbers, far more than the file holds.")
    _numbers_left.set(_numbers_left.get() - max(numbers, 0))


@contextmanager
def failing_as(words: str) -> Iterator[None]:
    """Put these words above any error. What a file holds can make a library raise anything."""
    try:
        yield
    except (FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        kept = type(error) in (NotImplementedError, OSError, TypeError)
        cause = f"It lacks the entry {error}." if isinstance(error, KeyError) else message_of(error)
        reworded = failure(type(error) if kept else ValueError, words, cause)
        raise reworded.with_traceback(error.__traceback__) from None
