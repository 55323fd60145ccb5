"""Make tensors that follow a pattern: ranges, grids, identity matrices and one-hot rows."""

import builtins
import math
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.memory import check_room, new_full, new_zeros
from tutorlib.core.op import Op
from tutorlib.core.rules import not_among
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.arrange.joining import unstack
from tutorlib.ops.axes import from_the_front, whole_numbers
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import Converted, convert_to_tensor
from tutorlib.ops.fill import ones, ones_like, zeros_like
from tutorlib.ops.identity import cast
from tutorlib.ops.reductions.extremes import maximum, reduce_max
from tutorlib.ops.reductions.reduce import Sum
from tutorlib.ops.shape import Reshape, dims_from, size_along

# The dtypes of a range. Of those of its arguments, the one that comes last here wins.
_WIDENING = (
    dtypes.int32, dtypes.int64, dtypes.float16, dtypes.bfloat16, dtypes.float32, dtypes.float64,
)  # fmt: skip


def _range_length(start: Array, limit: Array, delta: Array) -> int:
    first, last, step = start.item(), limit.item(), delta.item()
    if step == 0:
        raise Mistake(f"Requires delta != 0: {step:g}", "A step of 0 would never arrive.")
    if not (first <= last if step > 0 else first >= last):
        order, sign = ("<=", ">") if step > 0 else (">=", "<")
        raise Mistake(
            f"Requires start {order} limit when delta {sign} 0: {first:g}/{last:g}",
            "Steps go the wrong way. To count down, give a negative one: tf.range(5, 0, -1).",
        )
    return -((first - last) // step) if type(step) is int else math.ceil((limit - start) / delta)


def _infer_range(start: Spec, limit: Spec, delta: Spec) -> Spec:
    for label, x in (("start", start), ("limit", limit), ("delta", delta)):
        if x.dims not in (None, (), (1,)):
            raise Mistake(f"{label} must be a scalar, not shape {bracketed(x.dims)}")
    known = [x.known for x in (start, limit, delta) if x.known is not None and not x.dims]
    return Spec((_range_length(*known) if len(known) == 3 else None,), start.dtype)


def _range(start: Array, limit: Array, delta: Array) -> Array:
    length = _range_length(start, limit, delta)
    check_room(length, start.itemsize)
    if start.dtype.kind == "i":
        return np.arange(start.item(), limit.item(), delta.item(), dtype=start.dtype)
    return np.arange(length).astype(start.dtype) * delta + start


Range = Op(
    "Range", _range, infer=_infer_range, takes="start limit delta", dtypes=frozenset(_WIDENING),
    checks_shapes=True, fresh=True,
)  # fmt: skip


def range(
    start: TensorLike,
    limit: TensorLike | None = None,
    delta: TensorLike = 1,
    dtype: Any = None,
    name: str = "range",
) -> Tensor:
    """Count from start up to, but not including, limit. With one argument, count from 0.

    >>> tf.range(3, 12, 4).numpy()
    array([ 3,  7, 11], dtype=int32)
    """
    if limit is None:
        start, limit = 0, start
    dtype = dtype and as_dtype(dtype)
    given = [Converted.of(x, None, dtype) for x in (start, limit, delta)]
    if dtype is None:
        found = [x.dtype for x in given]
        dtype = max(found, key=lambda one: _WIDENING.index(one) if one in _WIDENING else math.inf)
    widened = (
        Converted(x.array.astype(dtype.numpy)) if isinstance(x, Converted) else cast(x, dtype)
        for x in given
    )
    return Range(*widened, name=name)


def _infer_linspace(start: Spec, stop: Spec, num: Ints, *, axis: int) -> Spec:
    count = dims_from((None if num is UNKNOWN else num,))
    if start.dims is None:
        return Spec(None, start.dtype)
    axis = from_the_front(axis, (*start.dims, 1))
    return Spec((*start.dims[:axis], *count, *start.dims[axis:]), start.dtype)


def _linspace(start: Array, stop: Array, num: int, *, axis: int) -> Array:
    check_room((num, *start.shape), start.itemsize)
    steps = np.arange(num).astype(start.dtype).reshape((num,) + (1,) * start.ndim)
    result = start + steps * ((stop - start) / start.dtype.type(max(num - 1, 1)))
    result[-1:], result[:1] = stop, start  # the ends are exact
    return np.moveaxis(result, 0, axis) if axis else result


def _share_of_one_end(
    upstream: Tensor, start: Tensor, stop: Tensor, num: Ints, axis: int
) -> Tensor:
    return Sum(upstream * LinSpace(start, stop, num, axis=axis), axis, keepdims=False)


LinSpace: Op = Op(
    "LinSpace", _linspace, infer=_infer_linspace, takes="start stop num:ints",
    dtypes=dtypes.INEXACT, fresh=True,
).gradient(
    lambda up, out, a, b, num, axis: _share_of_one_end(up, ones_like(a), zeros_like(b), num, axis),
    lambda up, out, a, b, num, axis: _share_of_one_end(up, zeros_like(a), ones_like(b), num, axis),
)  # fmt: skip


@composite("linspace")
def linspace(
    start: TensorLike, stop: TensorLike, num: Ints, name: str | None = None, axis: int = 0
) -> Tensor:
    """`num` evenly spaced values from start to stop, both included.

    >>> tf.linspace(0.0, 1.0, 3).numpy()
    array([0. , 0.5, 1. ], dtype=float32)
    """
    start = convert_to_tensor(start, name="start")
    stop = convert_to_tensor(stop, start.dtype, name="stop")
    if start.dtype.is_integer:
        start, stop = start / 1, stop / 1
    if start.dims != () or stop.dims != ():
        start, stop = start + zeros_like(stop), stop + zeros_like(start)
    if isinstance(num, float):
        words = f"Argument `tensor` (name: num) must be of type integer. Received `tensor` = {num}"
        raise failure(TypeError, words, "The third argument is how many values, not the step.")
    return LinSpace(start, stop, num, axis=axis)


def _infer_one_hot(indices: Spec, depth: Ints, on: Spec, off: Spec, *, axis: int) -> Spec:
    if not indices.dtype.is_integer:
        raise Mistake(
            not_among("TI", indices.dtype.kernel_name, "uint8, int8, int32, int64"),
            "Labels are whole numbers. Convert them first: tf.cast(labels, tf.int32).",
            graph_words=f"Value passed to parameter 'indices' has DataType {indices.dtype.name} "
            "not in list of allowed values: uint8, int8, int32, int64",
            building=TypeError,
        )
    if depth is not UNKNOWN and (type(depth) is not int or depth < 0):
        raise Mistake(f"depth must be a non-negative scalar, got: {depth}")
    if on.dims or off.dims:
        raise Mistake("on_value and off_value must be scalars")
    dims = indices.dims
    if dims is None:
        return Spec(None, on.dtype)
    if not -1 <= axis <= len(dims):
        raise Mistake(
            f"Expected axis to be -1 or between [0, {len(dims) + 1}).  But received: {axis}"
        )
    axis %= len(dims) + 1
    return Spec((*dims[:axis], None if depth is UNKNOWN else depth, *dims[axis:]), on.dtype)


def _one_hot(indices: Array, depth: int, on: Array, off: Array, *, axis: int) -> Array:
    if indices.dtype.kind not in "iu" or on.ndim or off.ndim or axis < -1:
        raise ValueError("the shape rule says why")
    labels = indices.reshape(-1).astype(np.int64)
    rows = new_full((len(labels), depth), off, on.dtype)
    (valid,) = (labels.view(np.uint64) < depth).nonzero()  # as unsigned, a negative label is huge
    rows[valid, labels[valid]] = on
    rows = rows.reshape((*indices.shape, depth))
    return rows if axis == -1 else np.moveaxis(rows, -1, axis)


OneHot = Op(
    "OneHot", _one_hot, infer=_infer_one_hot, takes="indices:any depth:ints on_value off_value",
    checks_shapes=True, fresh=True,
)  # fmt: skip


def one_hot(
    indices: TensorLike,
    depth: Ints,
    on_value: TensorLike | None = None,
    off_value: TensorLike | None = None,
    axis: int | None = None,
    dtype: Any = None,
    name: str | None = None,
) -> Tensor:
    """Turn each label into a row of zeros with a one at the label's position.

    >>> tf.one_hot([0, 2], depth=3).numpy().tolist()
    [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
    """
    dtype = dtype and as_dtype(dtype)
    values = [x if x is None else Converted.of(x, dtype) for x in (on_value, off_value)]
    found = [x.dtype for x in values if x is not None]
    dtype = dtype or (found[0] if found else dtypes.float32)
    if set(found) - {dtype}:
        words = f"dtype {found[0]} of on_value does not match dtype {found[-1]} of off_value"
        if found[0] is found[-1]:
            words = f"dtype {found[0]} of on_value does not match dtype parameter {dtype}"
        raise failure(TypeError, words, "Write both the same way, such as 1.0 and 0.0.")
    on, off = (
        Converted.of(usual, None, dtype) if x is None else x
        for x, usual in zip(values, (1, 0), strict=True)
    )
    axis = -1 if axis is None else axis
    if isinstance(indices, list):
        indices = Converted.of(indices, dtypes.int64)
    return OneHot(indices, whole_numbers(depth), on, off, axis=axis, name=name or "one_hot")


def _eye(shape: Ints, *, dtype: DType) -> Array:
    result = new_zeros(shape, dtype.numpy)
    diagonal = np.arange(min(shape[-2:]))
    result[..., diagonal, diagonal] = 1
    return result


Eye = Op(
    "Eye", _eye, infer=lambda shape, dtype: Spec(dims_from(shape), dtype), takes="shape:ints",
    checks_shapes=True, fresh=True,
)  # fmt: skip


def eye(
    num_rows: Ints,
    num_columns: Ints = None,
    batch_shape: Ints = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """The identity matrix: ones on the diagonal and zeros elsewhere.

    >>> tf.eye(2).numpy().tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    sides = [num_rows, num_rows if num_columns is None else num_columns]
    if any(isinstance(side, float | list | tuple) for side in sides):
        words = "Arguments `num_rows` and `num_columns` must be positive integer values. "
        raise failure(TypeError, f"{words}Received: {sides}", "For 3 rows, write tf.eye(3).")
    if isinstance(batch_shape, TensorBase):
        batch_shape = unstack(batch_shape)
    batch = () if batch_shape is None else batch_shape
    return Eye([*batch, *sides], dtype=as_dtype(dtype), name=f"{name or 'eye'}/diag")


@composite("meshgrid")
def meshgrid(*args: TensorLike, indexing: str = "xy", name: str | None = None) -> list[Tensor]:
    """The coordinates of every point of a grid, from the positions along each side.

    >>> x, y = tf.meshgrid([1, 2, 3], [10, 20])
    >>> (x + y).numpy().tolist()
    [[11, 12, 13], [21, 22, 23]]
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(
            f"Argument `indexing` parameter must be either 'xy' or 'ij', got '{indexing}'"
        )
    axes = list(builtins.range(len(args)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    sides = [
        Reshape(side, [-1 if i == axis else 1 for i in builtins.range(len(args))])
        for side, axis in zip(args, axes, strict=True)
    ]
    grid = [size_along(sides[side], axis) for axis, side in enumerate(axes)]
    return [side * ones(grid, sides[0].dtype) for side in sides]


@composite("SequenceMask")
def sequence_mask(
    lengths: TensorLike, maxlen: Ints = None, dtype: Any = dtypes.bool, name: str | None = None
) -> Tensor:
    """For each length, a row that starts with that many trues.

    >>> tf.sequence_mask([1, 2], maxlen=3).numpy().tolist()
    [[True, False, False], [True, True, False]]
    """
    lengths = convert_to_tensor(lengths)
    maxlen = maximum(reduce_max(lengths), 0) if maxlen is None else convert_to_tensor(maxlen)
    if maxlen.dims:
        raise ValueError(f"Argument `maxlen` must be scalar for sequence_mask, got {maxlen.shape}")
    return cast(range(maxlen) < cast(lengths, maxlen.dtype)[..., None], dtype)
