"""Running totals and running products."""

from typing import Any

import numpy as np

from tutorlib.core.dtypes import NUMBERS
from tutorlib.core.op import Op
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.axes import from_the_front
from tutorlib.ops.elementwise.elementary import DivNoNan

_NO_SUCH_AXIS = "ScanOp: Expected scan axis in the range [{low}, {rank}), but got {axis}"


def _infer_running(x: Spec, axis: Ints, **attrs: Any) -> Spec:
    if x.dims is not None and axis is not UNKNOWN:
        from_the_front(axis, x.dims, _NO_SUCH_AXIS)
    return Spec(x.dims, x.dtype)


def _running(type: str, ufunc: np.ufunc) -> Op:
    def kernel(x: Array, axis: int, *, exclusive: bool, reverse: bool) -> Array:
        axis = from_the_front(axis, x.shape, _NO_SUCH_AXIS)
        result = np.empty(x.shape, x.dtype)
        step = -1 if reverse else 1
        values, totals = x.swapaxes(0, axis)[::step], result.swapaxes(0, axis)[::step]
        if exclusive:
            totals[:1] = ufunc.identity
            values, totals = values[:-1], totals[1:]
        ufunc.accumulate(values, 0, x.dtype, totals)
        return result

    return Op(
        type, kernel, infer=_infer_running, takes="x axis:ints", dtypes=NUMBERS,
        checks_shapes=True, fresh=True,
    )  # fmt: skip


# A value counts in every total after it, so its gradient is a running total the other way.
Cumsum: Op = _running("Cumsum", np.add).gradient(
    lambda upstream, out, x, axis, exclusive, reverse: Cumsum(
        upstream, axis, exclusive=exclusive, reverse=not reverse
    )
)
Cumprod = _running("Cumprod", np.multiply).gradient(
    lambda upstream, out, x, axis, exclusive, reverse: DivNoNan(
        Cumsum(upstream * out, axis, exclusive=exclusive, reverse=not reverse), x
    )
)


def cumsum(
    x: TensorLike,
    axis: Ints = 0,
    exclusive: bool = False,
    reverse: bool = False,
    name: str | None = None,
) -> Tensor:
    """The running total along an axis. With `exclusive`, each total leaves out its own element.

    >>> tf.cumsum([1, 2, 3]).numpy()
    array([1, 3, 6], dtype=int32)
    """
    return Cumsum(x, axis, exclusive=exclusive, reverse=reverse, name=name)


def cumprod(
    x: TensorLike,
    axis: Ints = 0,
    exclusive: bool = False,
    reverse: bool = False,
    name: str | None = None,
) -> Tensor:
    """The running product along an axis.

    >>> tf.math.cumprod([2, 3, 4]).numpy()
    array([ 2,  6, 24], dtype=int32)
    """
    return Cumprod(x, axis, exclusive=exclusive, reverse=reverse, name=name)
