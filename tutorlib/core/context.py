"""Who is listening when an op is called: this thread's mode, and its recording tapes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

from tutorlib.core.values import Array, Tensor


class Mode(Protocol):
    """Eager execution runs an op at once. A Graph records it for later."""

    eager: bool

    def run(self, op: Any, inputs: tuple[Any, ...], name: str | None, attrs: dict[str, Any]) -> Any:
        """Convert the inputs, then run or record the op."""

    def constant(self, array: Array, name: str | None = None) -> Tensor:
        """A tensor with this value."""

    def adopt(self, tensor: Tensor) -> Tensor:
        """The tensor as this mode can use it, or an error if it belongs elsewhere."""

    def handle(self, variable: Any) -> Any:
        """What this mode's steps take as input when they read or change the variable."""

    def read(self, variable: Any) -> Tensor:
        """The variable's value at this point in the program."""

    def add_variable(self, variable: Any, name: str, first_value: Callable[[], Tensor]) -> None:
        """Give a new variable its name and somewhere to keep its value."""

    def state(self, make: Callable[[], Any]) -> Any:
        """Something that an op keeps between runs. In a graph, each Session makes its own."""

    def name_scope(self, name: str | None) -> AbstractContextManager[str]:
        """Put a prefix on the names made inside the block."""


class Context(threading.local):
    """The class holds each default; a thread that sets an attribute changes only its own."""

    mode: Mode
    tapes: tuple[Any, ...] = ()
    session: Any = None


current = Context()


@contextmanager
def switched_to(mode: Mode, tapes: tuple[Any, ...] | None = None) -> Iterator[None]:
    """Use another mode on this thread, and other tapes if any are given, inside the block."""
    outer_mode, outer_tapes = vars(current).get("mode"), current.tapes
    try:
        current.mode = mode
        current.tapes = outer_tapes if tapes is None else tapes
        yield
    finally:
        current.tapes = outer_tapes
        if outer_mode is None:
            vars(current).pop("mode", None)
        else:
            current.mode = outer_mode
