"""The largest and the smallest: of two tensors, along an axis, and where they are."""

from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.dtypes import BOOL, BY_NUMPY, REALS, DType, as_dtype
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast, not_among
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.axes import from_the_front, without
from tutorlib.ops.convert import in_order
from tutorlib.ops.elementwise.compare import Equal, SelectV2
from tutorlib.ops.identity import cast
from tutorlib.ops.reductions.reduce import Sum, apply_reduction, reduction, spread_over
from tutorlib.ops.shortcuts import best_along

__all__ = ["argmax", "argmin", "maximum", "minimum", "reduce_max", "reduce_min"]

# A tie goes to the first input.
Maximum = Op("Maximum", np.maximum, infer=broadcast, dtypes=REALS).gradient(
    lambda upstream, out, x, y: SelectV2(x >= y, upstream, 0),
    lambda upstream, out, x, y: SelectV2(x >= y, 0, upstream),
)
Minimum = Op("Minimum", np.minimum, infer=broadcast, dtypes=REALS).gradient(
    lambda upstream, out, x, y: SelectV2(x <= y, upstream, 0),
    lambda upstream, out, x, y: SelectV2(x <= y, 0, upstream),
)


def maximum(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The larger of each pair of elements.

    >>> tf.maximum([1, 5], 3).numpy()
    array([3, 5], dtype=int32)
    """
    return Maximum(*in_order(x, y), name=name)


def minimum(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The smaller of each pair of elements.

    >>> tf.minimum([1, 5], 3).numpy()
    array([1, 3], dtype=int32)
    """
    return Minimum(*in_order(x, y), name=name)


def _shared_by_the_winners(
    upstream: Tensor, out: Tensor, x: Tensor, axis: Ints = None, *, keepdims: bool
) -> Tensor:
    winners = cast(Equal(x, spread_over(x, out, axis, keepdims)), x.dtype)
    share = upstream / Sum(winners, axis, keepdims=keepdims)
    return winners * spread_over(x, share, axis, keepdims)


def _extreme(type: str, ufunc: np.ufunc) -> Op:
    def kernel(x: Array, axis: Ints = None, *, keepdims: bool) -> Array:
        if x.size:
            return best_along(ufunc, x, axis, keepdims)
        # With nothing to compare, the answer is the value that anything would have beaten.
        dtype = BY_NUMPY[x.dtype]
        low, high = (-np.inf, np.inf) if dtype.is_floating else (dtype.min, dtype.max)
        start = low if ufunc is np.maximum else high
        return ufunc.reduce(x, axis, keepdims=keepdims, initial=start)

    return reduction(type, kernel, dtypes=REALS).gradient(_shared_by_the_winners)


Max = _extreme("Max", np.maximum)
Min = _extreme("Min", np.minimum)


def reduce_max(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """The largest value along an axis, or of all.

    >>> tf.reduce_max([[1, 7], [4, 2]], axis=1).numpy()
    array([7, 4], dtype=int32)
    """
    return apply_reduction(Max, input_tensor, axis, keepdims, name)


def reduce_min(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """The smallest value along an axis, or of all.

    >>> tf.reduce_min([[1, 7], [4, 2]], axis=1).numpy()
    array([1, 2], dtype=int32)
    """
    return apply_reduction(Min, input_tensor, axis, keepdims, name)


def _infer_position(x: Spec, axis: Ints, *, output_type: DType) -> Spec:
    if x.dims is None or axis is UNKNOWN:
        return Spec((None,) * (len(x.dims) - 1) if x.dims else None, output_type)
    axis = from_the_front(
        axis,
        x.dims,
        "Expected dimension in the range [{low}, {rank}), but got {axis}",
        graph_words=f"Dimension ({axis}) must be in the range [{-len(x.dims)}, {len(x.dims)})",
    )
    if x.dims[axis] == 0:
        words = f"Reduction axis {axis} is empty in shape {bracketed(x.dims)}"
        raise Mistake(words, "With no values there is no position to give.")
    return Spec(without(x.dims, axis), output_type)


def _position(type: str, method: str, worst: float) -> Op:
    def kernel(x: Array, axis: int, *, output_type: DType) -> Array:
        if not x.ndim:
            raise ValueError("a scalar has no axis")
        if x.size and x.dtype.kind == "f" and np.isnan(np.maximum.reduce(x, None)):
            x = np.where(np.isnan(x), worst, x)  # nan wins in NumPy, and loses in TensorFlow
        return getattr(x, method)(axis).astype(output_type.numpy, copy=False)

    return Op(
        type, kernel, infer=_infer_position, takes="input dimension:ints", dtypes=REALS | BOOL,
        checks_shapes=True, fresh=True,
    )  # fmt: skip


ArgMax = _position("ArgMax", "argmax", -np.inf)
ArgMin = _position("ArgMin", "argmin", np.inf)


def _find(op: Op, x: TensorLike, axis: Ints, output_type: Any, name: str | None) -> Tensor:
    dtype = as_dtype(output_type)
    if isinstance(axis, list | tuple | float):
        words = "axis must be int or Tensor with integer datatype"
        raise failure(TypeError, words, "A position is found along one axis at a time.")
    if not dtype.is_integer:
        words = not_among("output_type", dtype.kernel_name, "int16, uint16, int32, int64")
        raise current.mode.error(Mistake(words), op.type)
    return op(x, 0 if axis is None else axis, output_type=dtype, name=name)


def argmax(
    input: TensorLike, axis: Ints = None, output_type: Any = dtypes.int64, name: str | None = None
) -> Tensor:
    """The position of the largest value along an axis, which is axis 0 unless you say.

    >>> tf.argmax([[1, 7], [4, 2]], axis=1).numpy()
    array([1, 0])
    """
    return _find(ArgMax, input, axis, output_type, name)


def argmin(
    input: TensorLike, axis: Ints = None, output_type: Any = dtypes.int64, name: str | None = None
) -> Tensor:
    """The position of the smallest value along an axis, which is axis 0 unless you say.

    >>> tf.argmin([[1, 7], [4, 2]], axis=1).numpy()
    array([0, 1])
    """
    return _find(ArgMin, input, axis, output_type, name)
