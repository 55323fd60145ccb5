"""Ask for a tensor's shape, and change it without changing the order of the values."""

import math
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.rules import axes_advice
from tutorlib.core.shapes import Dims, bracketed, element_count, fully_known
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike, known_ints
from tutorlib.language import tr
from tutorlib.ops.convert import convert_to_tensor, is_in_parts


def as_tuple(ints: Ints) -> Ints:
    """One number may stand for a list of one."""
    return (ints,) if isinstance(ints, int) else ints


def dims_from(shape: Ints) -> Dims:
    """The dims that a `shape:ints` input asks for."""
    if shape is UNKNOWN:
        return None
    for size in as_tuple(shape):
        if isinstance(size, list):
            raise Mistake(f"shape must be a vector, got {list(shape)}", "Write it like [2, 3].")
        if size is not None and size < 0:
            raise Mistake(f"Dimension {size} must be >= 0")
    return as_tuple(shape)


def shape_of(x: Tensor) -> Ints:
    """A shape to hand to another op: plain numbers if all are known, or else a tensor."""
    dims = x.dims
    return dims if dims is not None and None not in dims else Shape(x, out_type=dtypes.int32)


def size_along(x: Tensor, axis: Ints) -> Any:
    """The size of one axis: a plain number if it is known, or else a tensor."""
    known = known_ints(axis)
    if x.dims is not None and known is not UNKNOWN and x.dims[known] is not None:
        return x.dims[known]
    return Shape(x, out_type=dtypes.int32)[axis if known is UNKNOWN else known]


def _infer_shape(x: Spec, *, out_type: DType) -> Spec:
    if x.dims is None:
        return Spec((None,), out_type)
    known = np.array(x.dims, out_type.numpy if fully_known(x.dims) else object)
    return Spec((len(x.dims),), out_type, known)


def _known_count(count: int | None, out_type: DType) -> Spec:
    return Spec((), out_type, None if count is None else np.array(count, out_type.numpy))


Shape = Op(
    "Shape", lambda x, out_type: np.array(x.shape, out_type.numpy),
    infer=_infer_shape, takes="input", checks_shapes=True, fresh=True,
)  # fmt: skip
Size = Op(
    "Size", lambda x, out_type: np.array(x.size, out_type.numpy),
    infer=lambda x, out_type: _known_count(element_count(x.dims), out_type),
    takes="input", checks_shapes=True, fresh=True,
)  # fmt: skip
Rank = Op(
    "Rank", lambda x, out_type: np.array(x.ndim, out_type.numpy),
    infer=lambda x, out_type: _known_count(None if x.dims is None else len(x.dims), out_type),
    takes="input", checks_shapes=True, fresh=True,
)  # fmt: skip


def _measure(op: Op, x: TensorLike, out_type: Any, name: str | None) -> Tensor:
    """A measurement that is certain already is a constant, and needs no feed in a graph."""
    out_type = as_dtype(out_type or dtypes.int32)
    if not (is_in_parts(x) and fully_known(x.dims)):
        x = convert_to_tensor(x)
    known = op.infer(x, out_type=out_type).known
    if known is not None and not known.dtype.hasobject:
        return current.mode.constant(known, name or op.type)
    return op(x, out_type=out_type, name=name)


def shape(input: TensorLike, out_type: Any = None, name: str | None = None) -> Tensor:
    """The size of each axis, as a tensor.

    >>> tf.shape(tf.zeros([2, 3])).numpy()
    array([2, 3], dtype=int32)
    """
    return _measure(Shape, input, out_type, name)


def size(input: TensorLike, out_type: Any = None, name: str | None = None) -> Tensor:
    """The number of elements, as a tensor.

    >>> tf.size(tf.zeros([2, 3])).numpy()
    np.int32(6)
    """
    return _measure(Size, input, out_type, name)


def rank(input: TensorLike, name: str | None = None) -> Tensor:
    """The number of axes, as a tensor.

    >>> tf.rank([[1, 2, 3]]).numpy()
    np.int32(2)
    """
    return _measure(Rank, input, None, name)


def _infer_reshape(x: Spec, shape: Ints) -> Spec:
    if shape is UNKNOWN:
        return Spec(None, x.dtype)
    wanted = as_tuple(shape)
    free = [axis for axis, size in enumerate(wanted) if size == -1]
    if len(free) > 1:
        raise Mistake(
            f"Only one input size may be -1, not both {free[0]} and {free[1]}",
            "-1 means 'work this size out for me', which is possible for one axis only.",
        )
    for axis, size in enumerate(wanted):
        if type(size) is int and size < -1:
            raise Mistake(f"Size {axis} must be non-negative, not {size}")
    dims = dims_from(tuple(None if size == -1 else size for size in wanted))
    have = 0 if 0 in (x.dims or ()) else element_count(x.dims)
    fixed = math.prod(size for size in dims if size is not None)
    if have is None or None in wanted:
        row = math.prod(size for size in x.dims or () if size is not None)
        if None not in dims and row and fixed % row:
            raise Mistake(
                f"Dimension size must be evenly divisible by {row} but is {fixed}",
                tr(
                    "A tensor of shape {shape} always holds a multiple of {row} values.",
                    shape=x.dims,
                    row=row,
                ),
            )
        return Spec(dims, x.dtype)
    if free and fixed == have == 0:  # TensorFlow then works with the sizes that are not zero
        if None in x.dims:
            return Spec(dims, x.dtype)
        have, fixed = math.prod(filter(None, x.dims)), math.prod(filter(None, dims))
    if free and fixed and have % fixed == 0:
        return Spec(tuple(have // fixed if size is None else size for size in dims), x.dtype)
    if not free and fixed == have:
        return Spec(dims, x.dtype)
    needs = f"requires a multiple of {fixed}" if free else f"has {fixed}"
    raise Mistake(
        f"Input to reshape is a tensor with {have} values, but the requested shape {needs}",
        tr(
            "Reshaping keeps every value, so the sizes must multiply to {have}, as {shape} does.",
            have=have,
            shape=x.dims,
        ),
        "Write -1 for one size to have it worked out." if not free else "",
        graph_words=f"Dimension size must be evenly divisible by {fixed} but is {have}"
        if free
        else f"Cannot reshape a tensor with {have} elements to shape {bracketed(dims)} "
        f"({fixed} elements)",
    )


def _reshape(x: Array, shape: Ints) -> Array:
    if not x.size or min(as_tuple(shape), default=0) < -1:  # where NumPy's rules differ
        shape = _infer_reshape(Spec(x.shape, dtypes.variant), shape).dims
    return x.reshape(shape)


def _back_to_input_shape(upstream: Tensor, out: Tensor, x: Tensor, *_: Any, **__: Any) -> Tensor:
    return Reshape(upstream, shape_of(x))


Reshape: Op = Op(
    "Reshape", _reshape, infer=_infer_reshape, takes="tensor shape:ints",
    checks_shapes=True, moves_values=True, idle_if_alike=True,
).gradient(_back_to_input_shape)  # fmt: skip


def reshape(tensor: TensorLike, shape: Ints, name: str | None = None) -> Tensor:
    """Pour the same values, in the same order, into another shape. One size may be -1.

    >>> tf.reshape(tf.range(6), [2, -1]).shape
    TensorShape([2, 3])
    """
    return Reshape(tensor, shape, name=name)


def _expanded(dims: Dims, axis: Ints) -> Dims:
    if len(as_tuple(axis)) != 1:
        raise Mistake("'dim' must be a tensor with a single value", "Add one axis at a time.")
    (axis,) = as_tuple(axis)
    if axis is None:
        return (None,) * (len(dims) + 1)
    if not -len(dims) - 1 <= axis <= len(dims):
        raise Mistake(
            f"Tried to expand dim index {axis} for tensor with {len(dims)} dimensions.",
            tr("The new axis can go at any place from 0 to {rank}.", rank=len(dims)),
            graph_words=f"dim {axis} not in the interval [{-len(dims) - 1}, {len(dims)}].",
        )
    axis %= len(dims) + 1
    return (*dims[:axis], 1, *dims[axis:])


def _infer_expand_dims(x: Spec, axis: Ints) -> Spec:
    return Spec(None if x.dims is None or axis is UNKNOWN else _expanded(x.dims, axis), x.dtype)


ExpandDims = Op(
    "ExpandDims", lambda x, axis: x.reshape(_expanded(x.shape, axis)),
    infer=_infer_expand_dims, takes="input dim:ints", checks_shapes=True, moves_values=True,
).gradient(_back_to_input_shape)  # fmt: skip


def expand_dims(input: TensorLike, axis: Ints, name: str | None = None) -> Tensor:
    """Add an axis of size 1.

    >>> tf.expand_dims([1, 2, 3], axis=1).shape
    TensorShape([3, 1])
    """
    return ExpandDims(input, axis, name=name)


def _infer_squeeze(x: Spec, *, axes: tuple[int, ...]) -> Spec:
    dims = x.dims
    if dims is None or (not axes and None in dims):
        return Spec(None, x.dtype)
    for axis in axes:
        if not -len(dims) <= axis < len(dims):
            words = f"Tried to squeeze dim index {axis} for tensor with {len(dims)} dimensions."
            raise Mistake(words, axes_advice(dims))
        if dims[axis] not in (1, None):
            raise Mistake(
                f"Can not squeeze dim[{axis % len(dims)}], expected a dimension of 1, "
                f"got {dims[axis]}",
                tr(
                    "Only an axis of size 1 can be removed, and this tensor has shape {shape}.",
                    shape=dims,
                ),
            )
    gone = {axis % len(dims) for axis in axes} or {i for i, size in enumerate(dims) if size == 1}
    return Spec(tuple(size for i, size in enumerate(dims) if i not in gone), x.dtype)


Squeeze = Op(
    "Squeeze",
    lambda x, axes: x.reshape(_infer_squeeze(Spec(x.shape, dtypes.variant), axes=axes).dims),
    infer=_infer_squeeze, takes="input", checks_shapes=True, idle_if_alike=True,
).gradient(_back_to_input_shape)  # fmt: skip


def squeeze(input: TensorLike, axis: Ints = None, name: str | None = None) -> Tensor:
    """Remove axes of size 1: all of them, or those named.

    >>> tf.squeeze(tf.zeros([1, 3, 1])).shape
    TensorShape([3])
    """
    return Squeeze(input, axes=() if axis is None else tuple(np.ravel(axis).tolist()), name=name)


def without_last_one(x: TensorLike, rank: int | None) -> Tensor:
    """A column, where a tensor of one axis fewer is wanted, loses its last axis."""
    x = convert_to_tensor(x)
    is_column = x.dims and len(x.dims) - 1 == rank and x.dims[-1] in (1, None)
    return squeeze(x, [-1]) if is_column else x
