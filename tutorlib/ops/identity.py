"""Ops that pass a value on: as it is, without its gradient, once checked, or in another dtype."""

from typing import Any

import numpy as np

from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.rules import unequal_shapes
from tutorlib.core.shapes import Dims, as_dims, bracketed, compatible, merged
from tutorlib.core.values import Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.convert import Cast, convert_to_tensor, is_in_parts
from tutorlib.ops.elementwise.compare import Greater, Less, SelectV2


def _passes_on(type: str) -> Op:
    return Op(
        type, lambda x: x, takes="input", checks_shapes=True, moves_values=True, idle_if_alike=True
    )


Identity = _passes_on("Identity").gradient(lambda upstream, out, x: upstream)
StopGradient = _passes_on("StopGradient")


def identity(input: TensorLike, name: str | None = None) -> Tensor:
    """A new tensor with the same values. In a graph, it is a way to give a tensor a name.

    >>> tf.identity([1, 2]).numpy()
    array([1, 2], dtype=int32)
    """
    return Identity(input, name=name)


def stop_gradient(input: TensorLike, name: str | None = None) -> Tensor:
    """The same values, treated as constants: no gradient flows back through here.

    >>> tf.stop_gradient(tf.Variable(3.0)).numpy()
    np.float32(3.0)
    """
    return StopGradient(input, name=name)


def _infer_ensure_shape(x: Spec, *, shape: Dims) -> Spec:
    if not compatible(x.dims, shape):
        words = f"Shape of tensor input {bracketed(x.dims)} is not compatible with expected shape "
        raise Mistake(f"{words}{bracketed(shape)}.", graph_words=unequal_shapes(shape, x.dims))
    return Spec(merged(x.dims, shape), x.dtype)


EnsureShape = Op(
    "EnsureShape", lambda x, shape: x, infer=_infer_ensure_shape, takes="input"
).gradient(lambda upstream, out, x, shape: upstream)


def ensure_shape(x: TensorLike, shape: Any, name: str | None = None) -> Tensor:
    """Pass a tensor on, but fail unless it has this shape. None matches any size.

    >>> tf.ensure_shape([[1, 2]], [None, 2]).shape
    TensorShape([1, 2])
    """
    return EnsureShape(x, shape=as_dims(shape), name=name)


def cast(x: TensorLike, dtype: Any, name: str | None = None) -> Tensor:
    """Convert to another dtype. From float to integer, the fraction is cut off.

    >>> tf.cast([1.8, -1.8], tf.int32).numpy()
    array([ 1, -1], dtype=int32)
    """
    if is_in_parts(x):  # a sparse tensor stays sparse
        return x.with_values(cast(x.values, dtype, name))
    dtype = as_dtype(dtype)
    if not isinstance(x, TensorBase):
        x = convert_to_tensor(x)
    return x if x.dtype is dtype else Cast(x, dtype=dtype, name=name)  # type: ignore[return-value]  # a variable stays one


def saturate_cast(value: TensorLike, dtype: Any, name: str | None = None) -> Tensor:
    """Convert to another dtype, turning a value that is too large for it into the largest it has.

    >>> tf.saturate_cast([300, -5], tf.uint8).numpy()
    array([255,   0], dtype=uint8)
    """
    x, dtype = convert_to_tensor(value), as_dtype(dtype)
    for limit, beyond in ((dtype.min, Less), (dtype.max, Greater)):
        if x.dtype.min < limit < x.dtype.max:
            x = SelectV2(beyond(x, np.array(limit)), np.array(limit), x)
    return cast(x, dtype, name)
