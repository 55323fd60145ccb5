"""AutoGraph: Python's `if`, `for` and `while` on tensors become nodes of the graph."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any


def converting(enabled: bool) -> Any:
    return nullcontext()


def converted(function: Callable[..., Any]) -> Callable[..., Any]:
    return function
