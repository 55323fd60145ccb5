"""Make a traceback end at the learner's line instead of deep in the engine.

Set TUTORLIB_FULL_TRACEBACK=1 to keep the engine's frames when you work on the engine itself.
"""

import os
from collections.abc import Callable, Mapping
from functools import wraps
from types import FunctionType, TracebackType
from typing import TYPE_CHECKING, Any, TypeVar

from tutorlib.core.advice import advise_on_keywords, advised
from tutorlib.core.errors import failure
from tutorlib.core.printing import PrintsAsTensorFlow

Callee = TypeVar("Callee", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

_HIDDEN = (
    *(f"tutorlib.{part}" for part in ("core", "ops", "engine", "keras", "data", "summary", "tf")),
    *("numpy.", "malt.", "contextlib"),
)
# Python calls these by itself, and often.
_LEFT_ALONE = ("__del__", "__getattribute__", "__setattr__", "__init_subclass__", "__new__")


def hide_engine(error: BaseException) -> None:
    """Take the engine's frames out of an error's traceback. Follow this with a bare `raise`."""
    advised(error)
    if os.environ.get("TUTORLIB_FULL_TRACEBACK"):
        return
    kept: list[TracebackType] = []
    entry = error.__traceback__
    while entry is not None:
        if not str(entry.tb_frame.f_globals.get("__name__")).startswith(_HIDDEN):
            kept.append(entry)
        entry = entry.tb_next
    rest = None
    for entry in reversed(kept):
        entry.tb_next, rest = rest, entry
    error.__traceback__ = rest


def public(function: Callee) -> Callee:
    """Mark a function that learners call: its errors point at their line."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except Exception as error:
            advise_on_keywords(error, function, kwargs)
            hide_engine(error)
            raise

    return call  # type: ignore[return-value]


class Public:
    """Applies `public` to the operators, and the methods with no underscore, of our subclasses."""

    __slots__ = ()
    _called_by_engine: tuple[str, ...] = ()  # these methods are spared the extra call

    def __init_subclass__(cls, **others: Any) -> None:
        super().__init_subclass__(**others)
        if not cls.__module__.startswith(_HIDDEN):
            return
        left_alone = (*_LEFT_ALONE, *cls._called_by_engine)
        for name, member in list(vars(cls).items()):
            if (name.startswith("_") and not name.endswith("__")) or name in left_alone:
                continue
            if isinstance(member, FunctionType):
                setattr(cls, name, public(member))
            elif isinstance(member, staticmethod | classmethod):
                setattr(cls, name, type(member)(public(member.__func__)))


class TensorFlowClass(Public, metaclass=PrintsAsTensorFlow):
    """A public class that prints under TensorFlow's name for it, if it is given a `home`."""

    __slots__ = ()


class ExplainsMissing(Public):
    """A missing attribute's error leaves through `public`, which says if TensorFlow has it.

    It makes every attribute a little slower, so tensors and nodes do without it.
    """

    _instead: Mapping[str, str] = {}  # what to write, for some names that learners try

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name: str) -> Any:
            if name in self._instead:
                words = f"'{type(self).__name__}' object has no attribute '{name}'"
                raise failure(AttributeError, words, self._instead[name])
            return object.__getattribute__(self, name)
