"""TensorFlow's exception classes, and the Mistake that an op's rules raise."""

from textwrap import indent
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.printing import PrintsAsTensorFlow


def explained(words: str, *advice: str) -> str:
    """TensorFlow's searchable words, and under them what a tutor would add."""
    return "\n".join([words, *(indent(lines, "  ") for lines in advice if lines)])


def unsupported(what: str, advice: str = "") -> NotImplementedError:
    """The error for something that TensorFlow can do and this engine cannot."""
    return NotImplementedError(explained(f"TensorFlow has {what}, but tutorlib does not.", advice))


class OpError(Exception, metaclass=PrintsAsTensorFlow):
    """An operation failed while it ran."""

    error_code = 2

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:
            cls._tensorflow_module = "tensorflow.python.framework.errors_impl"  # type: ignore[attr-defined]

    def __init__(self, node_def: Any, op: Any, message: str, *args: Any) -> None:
        super().__init__(node_def, op, message)
        self.node_def, self.op, self.message = node_def, op, message

    def __str__(self) -> str:
        return self.message


class UnknownError(OpError):
    """Something outside TensorFlow failed, such as a Python generator."""


class InvalidArgumentError(OpError):
    """An operation was given values that it cannot work with."""

    error_code = 3


class NotFoundError(OpError):
    """A file or a kernel that was asked for does not exist."""

    error_code = 5


class ResourceExhaustedError(OpError):
    """A tensor is too large for memory."""

    error_code = 8


class FailedPreconditionError(OpError):
    """Something had to happen first, such as initialising a variable."""

    error_code = 9


class OutOfRangeError(OpError):
    """An iterator has no elements left."""

    error_code = 11


class UnimplementedError(OpError):
    """TensorFlow has no kernel for this use of an operation."""

    error_code = 12


class InternalError(OpError):
    """The engine itself went wrong."""

    error_code = 13


class DataLossError(OpError):
    """A file is damaged."""

    error_code = 15


class OperatorNotAllowedInGraphError(TypeError):
    """Python asked for the value of a tensor that has none yet."""


class Mistake(Exception):
    """What is wrong with an op's inputs, said once for both modes.

    TensorFlow reports one mistake in two ways: `words` in a `running` error when the op runs, and
    `graph_words` in a `building` error when a graph can already tell. The mode picks.
    """

    def __init__(
        self,
        words: str,
        *advice: str,
        graph_words: str | None = None,
        running: type[Exception] = InvalidArgumentError,
        building: type[Exception] = ValueError,
    ) -> None:
        super().__init__(words)
        self.words, self.graph_words, self.advice = words, graph_words or words, advice
        self.running, self.building = running, building

    def while_running(self, where: str, node: Any = None) -> Exception:
        message = explained(f"{self.words} {where}", *self.advice)
        if issubclass(self.running, OpError):
            return self.running(None, node, message)
        return self.running(message)

    def raised_now(self, op_type: str) -> Exception:
        """The error for the current mode, for a function that checks its inputs itself."""
        if current.mode.eager:
            return self.while_running(f"[Op:{op_type}]")
        return self.while_building(f"for {op_type}.")

    def while_building(self, where: str) -> Exception:
        return self.building(explained(f"{self.graph_words} {where}".strip(), *self.advice))
