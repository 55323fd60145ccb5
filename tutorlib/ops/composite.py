"""Give the several nodes of one function a single name in a graph."""

import sys
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.tracebacks import Callee


def composite(default_name: str, names_result: bool = True) -> Callable[[Callee], Callee]:
    """Build a function's nodes in a scope named by its `name` argument.

    The last node takes the scope's own name, so that `name="loss"` gives the tensor "loss:0".
    TensorFlow leaves that out for some functions, and so does `names_result=False`.
    """

    def decorate(function: Callee) -> Callee:
        code = function.__code__
        by_position = code.co_varnames[: code.co_argcount]
        position = by_position.index("name") if "name" in by_position else sys.maxsize

        @wraps(function)
        def build(*args: Any, **kwargs: Any) -> Any:
            name = args[position] if len(args) > position else kwargs.get("name")
            call = partial(function, *args, **kwargs)
            return current.mode.compose(call, name or default_name, names_result)

        return build  # type: ignore[return-value]

    return decorate
