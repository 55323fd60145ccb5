"""What an answer may take for granted about its inputs. The task says so, and every trial obeys."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from tutorlib.exercises.values import Data, leaves, to_array, to_python
from tutorlib.language import phrase, tr


class Assumption(NamedTuple):
    holds: Callable[[Mapping[str, Data]], Any]
    words: str


def that(test: Callable[..., Any], say: str = "") -> Assumption:
    """`test` takes any of the inputs by name, with arrays for tensors. The task adds `say`."""
    names = list(inspect.signature(test).parameters)
    return Assumption(lambda inputs: test(*(_plain(inputs[name]) for name in names)), say)


def not_negative(*names: str, say: str | None = None) -> Assumption:
    return _every(
        names, lambda numbers: numbers >= 0, phrase("Nothing in {names} is negative."), say
    )


def positive(*names: str, say: str | None = None) -> Assumption:
    return _every(
        names, lambda numbers: numbers > 0, phrase("Nothing in {names} is zero or less."), say
    )


def whole(*names: str, say: str | None = None) -> Assumption:
    return _every(
        names, lambda numbers: numbers % 1 == 0, phrase("Nothing in {names} has a fraction."), say
    )


def _every(
    names: Sequence[str], test: Callable[[np.ndarray], np.ndarray], usual: str, say: str | None
) -> Assumption:
    def holds(inputs: Mapping[str, Data]) -> bool:
        parts = [part for name in names for part in leaves(inputs[name]) if "shape" in part]
        return all(test(to_array(part)).all() for part in parts)

    listed = reduce(_either, [f"`{name}`" for name in names] or [""])
    return Assumption(holds, tr(usual, names=listed) if say is None else say)


def _either(first: str, second: str) -> str:
    return tr("{first} or {second}", context="after “Nothing in”", first=first, second=second)


def _plain(data: Data) -> Any:
    return to_array(data) if "shape" in data and data["kind"] != "number" else to_python(data)
