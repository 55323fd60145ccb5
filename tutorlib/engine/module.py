"""A Module is an object that can list the variables in its attributes."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from functools import wraps
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.engine.checkpoints.restoring import catch_up
from tutorlib.engine.variable import Variable


class Module(TensorFlowClass, home="tensorflow.python.module.module"):
    """A base class for models and layers. It finds the variables stored in its attributes.

    >>> class Line(tf.Module):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.slope = tf.Variable(2.0, name="slope")
    >>> [variable.name for variable in Line().trainable_variables]
    ['slope:0']
    """

    def __init__(self, name: str | None = None) -> None:
        if name is None:
            words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", type(self).__name__)
            name = words.lower()
        elif not re.fullmatch(r"[a-zA-Z_]\w*", name, re.ASCII):
            raise ValueError(
                f"{name!r} is not a valid module name. Module names must be valid Python "
                "identifiers (e.g. a valid class name)."
            )
        self._name = name
        with current.mode.name_scope(name) as scope:
            self._scope = scope

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        catch_up()  # a restored checkpoint may be waiting for this attribute

    def _checkpoint_parts(self) -> dict[str, Any]:
        return vars(self)

    @property
    def name(self) -> str:
        return self._name

    @property
    def name_scope(self) -> AbstractContextManager[str]:
        """Put this module's name before the names of the variables made inside the block."""
        return _Scope(self._scope)

    @classmethod
    def with_name_scope(cls, method: Callable[..., Any]) -> Callable[..., Any]:
        """Make a method run inside its module's name scope."""

        @wraps(method)
        def in_scope(self: Module, *args: Any, **kwargs: Any) -> Any:
            with self.name_scope:
                return method(self, *args, **kwargs)

        return in_scope

    @property
    def variables(self) -> tuple[Variable, ...]:
        """This module's own variables, by attribute name, and then those of its submodules."""
        return tuple(x for x in _contents(self, {id(self)}) if isinstance(x, Variable))

    @property
    def trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(x for x in self.variables if x.trainable)

    @property
    def non_trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(x for x in self.variables if not x.trainable)

    @property
    def submodules(self) -> tuple["Module", ...]:
        return tuple(x for x in _contents(self, {id(self)}) if isinstance(x, Module))


def _leaves(value: Any) -> Iterator[Any]:
    """As `nest.flatten`, for dictionaries whose keys may not be of one type."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=str)]
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _contents(module: Module, seen: set[int]) -> Iterator[Any]:
    found = []
    for item in _leaves(vars(module)):
        if isinstance(item, Variable | Module) and id(item) not in seen:
            seen.add(id(item))
            found.append(item)
    yield from found
    for item in found:
        if isinstance(item, Module):
            yield from _contents(item, seen)


class _Scope(ExitStack):
    """A name scope that is the same wherever it is entered."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def __enter__(self) -> Any:
        self.enter_context(current.mode.name_scope(None))
        return self.enter_context(current.mode.name_scope(self.name))
