"""Who is listening when an op is called: this thread's mode, and its recording tapes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tutorlib.core.mode import Mode


class _Context(threading.local):
    """The class holds each default; a thread that sets an attribute changes only its own."""

    mode: Mode
    tapes: tuple[Any, ...] = ()
    session: Any = None
    eager_scope = ""  # a graph keeps its own name scope


current = _Context()


def default_mode() -> Mode:
    """The mode of every thread that has not switched to another."""
    return _Context.mode


def set_default_mode(mode: Mode) -> None:
    _Context.mode = mode


def switched_mode() -> Mode | None:
    """The mode that this thread has switched to, or None if it follows the default."""
    return vars(current).get("mode")


def _switch(mode: Mode | None) -> None:
    if mode is None:
        vars(current).pop("mode", None)
    else:
        current.mode = mode


@contextmanager
def switched_to(mode: Mode | None, tapes: tuple[Any, ...] | None = None) -> Iterator[None]:
    """Use another mode on this thread (None is the default), and other tapes if any are given."""
    outer_mode, outer_tapes = switched_mode(), current.tapes
    try:
        _switch(mode)
        current.tapes = outer_tapes if tapes is None else tapes
        yield
    finally:
        current.tapes = outer_tapes
        _switch(outer_mode)


@contextmanager
def temporarily(owner: Any, **values: Any) -> Iterator[None]:
    """Give some attributes other values inside the block."""
    outer = {name: getattr(owner, name) for name in values}
    try:
        vars(owner).update(values)
        yield
    finally:
        vars(owner).update(outer)


@contextmanager
def holding(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    """The same for a context variable."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
