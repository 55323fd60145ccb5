"""An error is data: TensorFlow's class, TensorFlow's words, and our advice."""

from enum import StrEnum, auto
from textwrap import indent
from typing import Any, TypeVar

from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.language import tr

__all__ = ["DataLossError", "FailedPreconditionError", "InternalError", "InvalidArgumentError"]
__all__ += ["NotFoundError", "OpError", "OperatorNotAllowedInGraphError", "OutOfRangeError"]
__all__ += ["ResourceExhaustedError", "UnimplementedError", "UnknownError"]

Error = TypeVar("Error", bound=Exception)


class Reason(StrEnum):
    """What went wrong, where code needs to know more than an error's class says."""

    NOT_IN_TUTORLIB = auto()  # TensorFlow has it
    NOT_IN_TENSORFLOW = auto()  # it works only with tutorlib's own engine
    SHAPES_CLASH = auto()
    OTHER_GRAPH = auto()
    BRANCH_WITHOUT_RETURN = auto()


class Message(str):
    """The text of an error. It is a str, as programs expect, and keeps its parts for our code."""

    words: str
    advice: tuple[str, ...]
    reason: Reason | None


def explained(words: str, *advice: str, reason: Reason | None = None) -> Message:
    """TensorFlow's searchable words, and under them what a tutor would add, translated."""
    advice = tuple(map(tr, filter(None, advice)))
    message = Message("\n".join([words, *(indent(lines, "  ") for lines in advice)]))
    message.words, message.advice = words, advice
    message.reason = reason or next((x.reason for x in advice if isinstance(x, Message)), None)
    return message


def failure(
    kind: type[Error], words: str, *advice: str, reason: Reason | None = None, node: Any = None
) -> Error:
    """An error of TensorFlow's class, whose message is `explained`."""
    message = explained(words, *advice, reason=reason)
    return kind(None, node, message) if issubclass(kind, OpError) else kind(message)


def message_of(error: BaseException) -> Message:
    """The parts of any error. One that somebody else raised has only words."""
    return next((x for x in error.args if isinstance(x, Message)), None) or explained(str(error))


def introduced(opening: str, error: BaseException) -> Message:
    """An error's message with more words in front, and its advice and reason kept."""
    cause = message_of(error)
    return explained(opening + cause.words, *cause.advice, reason=cause.reason)


def lacking(what: str, advice: str = "") -> Message:
    """Say that TensorFlow can do something and this engine cannot."""
    words = f"TensorFlow has {what}, but tutorlib does not."
    again = tr("TensorFlow has {what}, but tutorlib does not.", what=tr(what))
    return explained(words, "" if again == words else again, advice, reason=Reason.NOT_IN_TUTORLIB)


def unsupported(what: str, advice: str = "") -> NotImplementedError:
    return NotImplementedError(lacking(what, advice))


class OpError(Exception, metaclass=PrintsAsTensorFlow):
    """An operation failed while it ran."""

    error_code = 2

    def __init_subclass__(cls, code: int | None = None) -> None:
        cls.error_code = code or cls.error_code
        if cls.__module__ == __name__:
            cls._home = "tensorflow.python.framework.errors_impl"

    def __init__(self, node_def: Any, op: Any, message: str, *args: Any) -> None:
        super().__init__(node_def, op, message)
        self.node_def, self.op, self.message = node_def, op, message

    def __str__(self) -> str:
        return self.message


class UnknownError(OpError):
    """Something outside TensorFlow failed, such as a Python generator."""


class InvalidArgumentError(OpError, code=3):
    """An operation was given values that it cannot work with."""


class NotFoundError(OpError, code=5):
    """A file or a kernel that was asked for does not exist."""


class ResourceExhaustedError(OpError, code=8):
    """A tensor is too large for memory."""


class FailedPreconditionError(OpError, code=9):
    """Something had to happen first, such as initialising a variable."""


class OutOfRangeError(OpError, code=11):
    """An iterator has no elements left."""


class UnimplementedError(OpError, code=12):
    """TensorFlow has no kernel for this use of an operation."""


class InternalError(OpError, code=13):
    """The engine itself went wrong."""


class DataLossError(OpError, code=15):
    """A file is damaged."""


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
        graph_advice: tuple[str, ...] = (),
        running: type[Exception] = InvalidArgumentError,
        building: type[Exception] = ValueError,
        reason: Reason | None = None,
    ) -> None:
        super().__init__(words)
        self.words, self.advice, self.running = words, advice, running
        self.graph_words, self.graph_advice = graph_words or words, graph_advice or advice
        self.building, self.reason = building, reason

    def while_running(self, where: str, node: Any = None) -> Exception:
        words = f"{self.words} {where}".rstrip()
        return failure(self.running, words, *self.advice, reason=self.reason, node=node)

    def while_building(self, where: str) -> Exception:
        words = f"{self.graph_words} {where}".rstrip()
        return failure(self.building, words, *self.graph_advice, reason=self.reason)
