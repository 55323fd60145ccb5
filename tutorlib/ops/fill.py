"""Make tensors that hold one value throughout."""

import math
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.arrays import refuse_gaps, to_array
from tutorlib.core.context import current
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_full
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.axes import whole_numbers
from tutorlib.ops.broadcasting import SumTo
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.shape import dims_from, shape_of


def _infer_fill(dims: Ints, value: Spec) -> Spec:
    if value.dims:
        words = f"value must represent a scalar, got shape {bracketed(value.dims)}"
        raise Mistake(words, "To repeat a whole tensor, use tf.tile or tf.broadcast_to.")
    return Spec(dims_from(dims), value.dtype)


def _fill(dims: Ints, value: Array) -> Array:
    if value.ndim:
        raise ValueError("not a scalar")
    return new_full(dims, value, value.dtype)


Fill = Op(
    "Fill", _fill, infer=_infer_fill, takes="dims:ints value", checks_shapes=True, fresh=True
).gradient(None, lambda upstream, out, dims, value: SumTo(upstream, ()))


def fill(dims: Ints, value: TensorLike, name: str | None = None) -> Tensor:
    """Make a tensor with the same value everywhere.

    >>> tf.fill([3], 9).numpy()
    array([9, 9, 9], dtype=int32)
    """
    return Fill(dims, value, name=name)


def _zero(dtype: DType) -> Array:
    return to_array(b"") if dtype is dtypes.string else np.zeros((), dtype.numpy)


def _one(dtype: DType) -> Array:
    return np.array(1, dtype.numpy) if dtype is not dtypes.string else to_array(1, dtype)


def _filled(shape: Ints, value: Array, name: str) -> Tensor:
    if isinstance(shape, list | tuple) and all(type(size) is int and size >= 0 for size in shape):
        if math.prod(shape) < current.mode.constant_limit:
            return current.mode.constant(_fill(shape, value), name)
    else:
        refuse_gaps(shape)
    return Fill(whole_numbers(shape), value, name=name)


def zeros(shape: Ints, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """Make a tensor of zeros.

    >>> tf.zeros([2]).numpy()
    array([0., 0.], dtype=float32)
    """
    return _filled(shape, _zero(as_dtype(dtype)), name or "zeros")


def ones(shape: Ints, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """Make a tensor of ones.

    >>> tf.ones([2], tf.int32).numpy()
    array([1, 1], dtype=int32)
    """
    return _filled(shape, _one(as_dtype(dtype)), name or "ones")


def _filled_like(x: Tensor, value: Array, name: str) -> Tensor:
    if x.dims == ():
        return current.mode.constant(value, name)
    return _filled(shape_of(x), value, name)


def zeros_like(input: TensorLike, dtype: Any = None, name: str | None = None) -> Tensor:
    """Make zeros with the shape and dtype of another tensor.

    >>> tf.zeros_like([5, 7]).numpy()
    array([0, 0], dtype=int32)
    """
    x = convert_to_tensor(input)
    return _filled_like(x, _zero(as_dtype(dtype or x.dtype)), name or "zeros_like")


def ones_like(input: TensorLike, dtype: Any = None, name: str | None = None) -> Tensor:
    """Make ones with the shape and dtype of another tensor.

    >>> tf.ones_like([0.5, 0.7]).numpy()
    array([1., 1.], dtype=float32)
    """
    x = convert_to_tensor(input)
    if dtype is None and x.dtype is dtypes.string:
        mistake = Mistake(
            "Value for attr 'T' of string is not in the list of allowed values [Op:OnesLike]",
            "Text has no 1. Ask for a dtype.",
            graph_words="Expected string, but got 1 of type 'int'.",
            building=TypeError,
        )
        raise current.mode.error(mistake)
    return _filled_like(x, _one(as_dtype(dtype) if dtype else x.dtype), name or "ones_like")
