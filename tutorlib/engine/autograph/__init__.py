"""AutoGraph: Python's `if`, `for` and `while` on tensors become nodes of the graph.

While a function is traced, a rewritten copy runs in its place. In the copy, each such statement is
a call to a function in statements.py, which looks at the value and chooses: Python's own way for
a Python value, or a node for a tensor. Whatever the copy calls is rewritten in its turn.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial, wraps
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from tutorlib.core.context import current, temporarily
from tutorlib.engine.autograph.overloads import OVERLOADS
from tutorlib.engine.autograph.rewriting import rewritten

_LIBRARIES = {*sys.stdlib_module_names, "IPython", "matplotlib", "numpy", "pandas", "scipy", "tqdm"}


def converted(function: Any) -> Any:
    """What to call in a function's place. Outside a tf.function, that is the function itself."""
    if not getattr(current.mode, "converts", False):
        return function
    kind = type(function)
    if kind is FunctionType:
        return function if _is_library(function) else rewritten(function)
    if kind is MethodType:
        return MethodType(converted(function.__func__), function.__self__)
    if kind is BuiltinFunctionType or kind is type:
        return OVERLOADS.get(function, function)
    if kind is partial:
        return partial(converted(function.func), *function.args, **function.keywords)
    call = next((vars(base)["__call__"] for base in kind.__mro__ if "__call__" in vars(base)), None)
    return MethodType(converted(call), function) if type(call) is FunctionType else function


def _is_library(function: FunctionType) -> bool:
    package, _, rest = str(function.__globals__.get("__name__")).partition(".")
    return package in _LIBRARIES or (package == "tutorlib" and not rest.startswith("course"))


def do_not_convert(func: Callable[..., Any] | None = None) -> Any:
    """Decorate a function that AutoGraph must leave as it is, with all that it calls.

    >>> tf.function(tf.autograph.experimental.do_not_convert(lambda x: x + 1))(1).numpy()
    np.int32(2)
    """
    if func is None:
        return do_not_convert

    @wraps(func)
    def call(*args: Any, **kwargs: Any) -> Any:
        converts = getattr(current.mode, "converts", False)
        with temporarily(current.mode, converts=False) if converts else nullcontext():
            return func(*args, **kwargs)

    return call


def set_loop_options(
    parallel_iterations: Any = None,
    swap_memory: Any = None,
    maximum_iterations: Any = None,
    shape_invariants: Any = None,
) -> None:
    """As the first line of a loop on tensors: set a limit, or let a tensor's shape change.

    >>> @tf.function
    ... def doubled(x, times):
    ...     for _ in tf.range(times):
    ...         tf.autograph.experimental.set_loop_options(
    ...             shape_invariants=[(x, tf.TensorShape([None]))])
    ...         x = tf.concat([x, x], 0)
    ...     return x
    >>> doubled(tf.constant([7]), 2).numpy()
    array([7, 7, 7, 7], dtype=int32)
    """
