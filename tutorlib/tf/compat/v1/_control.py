"""Branches, loops and side effects, with TensorFlow 1's arguments."""

import math
import sys
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from tutorlib import tf as v2
from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.op import Op
from tutorlib.core.values import Array, Tensor, TensorLike
from tutorlib.ops.checks import _shown as shown
from tutorlib.tf.compat.v1._arguments import adapted, either

Name = str | None

py_func = adapted(v2.numpy_function, "func, inp, Tout, stateful=True, name=None", "py_func")


def cond(
    pred: TensorLike,
    true_fn: Callable[[], Any] | None = None,
    false_fn: Callable[[], Any] | None = None,
    strict: bool = False,
    name: Name = None,
    fn1: Callable[[], Any] | None = None,
    fn2: Callable[[], Any] | None = None,
) -> Any:
    """The result of one function or the other. A graph holds both, and runs the one that is picked.

    >>> tf.compat.v1.cond(tf.constant(True), lambda: tf.constant(1), lambda: tf.constant(2)).numpy()
    np.int32(1)
    """
    branches = either("true_fn", true_fn, "fn1", fn1), either("false_fn", false_fn, "fn2", fn2)
    result = v2.cond(pred, *branches, name=name)
    return nest.unwrapped(result) if current.mode.eager and not strict else result


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: Name = None,
    maximum_iterations: Any = None,
    return_same_structure: bool = False,
) -> Any:
    """Replace `loop_vars` by `body(*loop_vars)` for as long as `cond(*loop_vars)` is true.

    >>> tf.compat.v1.while_loop(lambda n: n < 100, lambda n: n * 2, [tf.constant(1)]).numpy()
    np.int32(128)
    """

    def listed(*state: Any) -> Any:
        after = body(*state)
        return after if isinstance(after, list | tuple) else [after]

    packs = current.mode.eager and callable(body) and not return_same_structure
    result = v2.while_loop(
        cond, listed if packs else body, loop_vars, shape_invariants,
        back_prop=back_prop, maximum_iterations=maximum_iterations, name=name,
    )  # fmt: skip
    return result if return_same_structure else nest.unwrapped(result)


def _print(value: Array, *data: Array, message: str, runs: Any, most: float, limit: int) -> Array:
    if next(runs) < most:
        print(message, *(shown(array, limit) for array in data), sep="", file=sys.stderr)
    return value


_Print = Op("Print", _print, takes="input *data:any", stateful=True).gradient(
    lambda upstream, *_, **settings: upstream
)


def Print(
    input_: TensorLike,
    data: Sequence[TensorLike],
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
    name: Name = None,
) -> Tensor:
    """The tensor `input_`, which prints `data` to standard error each time that it runs."""
    runs = current.mode.state(count)
    most = math.inf if first_n is None or first_n < 0 else first_n
    settings = {"message": message or "", "runs": runs, "most": most, "limit": summarize or 3}
    return _Print(input_, *data, name=name, **settings)


def tuple_(tensors: Sequence[Any], name: Name = None, control_inputs: Any = None) -> list[Any]:
    """The same tensors, none of which is ready until all of them are."""
    with v2.control_dependencies([*tensors, *(control_inputs or ())]):
        return [None if x is None else v2.identity(x) for x in tensors]
