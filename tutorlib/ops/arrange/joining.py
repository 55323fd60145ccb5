"""Join tensors, or copies of a tensor, into one, and take one apart."""

from contextlib import suppress
from itertools import accumulate
from typing import Any

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.memory import new_array
from tutorlib.core.op import Op
from tutorlib.core.rules import axes_advice, unequal_shapes
from tutorlib.core.shapes import bracketed, compatible, merged
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorBase, TensorLike
from tutorlib.language import tr
from tutorlib.ops.axes import from_the_front, plain_int, resized, without
from tutorlib.ops.convert import Pack, Unpack, convert_to_tensor
from tutorlib.ops.identity import Identity
from tutorlib.ops.linear import gradient_op
from tutorlib.ops.shape import size_along
from tutorlib.ops.sums import add_along


def stack(values: Any, axis: int = 0, name: str = "stack") -> Tensor:
    """Join tensors of one shape along a new axis.

    >>> tf.stack([[1, 2], [3, 4]], axis=1).numpy().tolist()
    [[1, 3], [2, 4]]
    """
    if axis == 0:
        with suppress(ValueError, TypeError):  # for parts that do not fit, Pack has better words
            return convert_to_tensor(values, name=name)
    parts = list(values)
    dims = parts[0].dims if isinstance(parts[0], TensorBase) else np.shape(parts[0])
    if dims is not None and not -len(dims) - 1 <= axis <= len(dims):
        words = f"Argument `axis` = {axis} not in range [{-len(dims) - 1}, {len(dims) + 1})"
        advice = tr("The new axis can go at any place from 0 to {rank}.", rank=len(dims))
        raise failure(ValueError, words, advice)
    return Pack(*parts, axis=plain_int(axis, "axis"), name=name)


def unstack(
    value: TensorLike, num: int | None = None, axis: int = 0, name: str = "unstack"
) -> list[Tensor]:
    """Take a tensor apart along an axis, which disappears. It undoes `stack`.

    >>> [part.numpy().tolist() for part in tf.unstack([[1, 2], [3, 4]], axis=1)]
    [[1, 3], [2, 4]]
    """
    value, axis = convert_to_tensor(value), plain_int(axis, "axis")
    dims = value.dims
    if num is None and dims is not None:
        if not -len(dims) <= axis < len(dims):
            words = f"Argument `axis` = {axis} not in range [{-len(dims)}, {len(dims)})"
            raise failure(ValueError, words, axes_advice(dims))
        num = dims[axis]
    if num is None:
        words = f"Cannot infer argument `num` from shape {value.shape}"
        raise failure(ValueError, words, "A graph must know how many parts there are: give num.")
    return Unpack(value, num=plain_int(num, "num"), axis=axis, name=name)


def _infer_concat(*inputs: Any) -> Spec:
    *values, axis = inputs
    shapes = [value.dims for value in values if value.dims is not None]
    if not shapes or axis is UNKNOWN:
        return Spec((None,) * len(shapes[0]) if shapes else None, values[0].dtype)
    if not shapes[0]:
        words = "ConcatOp : Can't concatenate scalars (use tf.stack instead)"
        raise Mistake(words, "A scalar has no axis to join along.")
    words = "ConcatOp : Expected concatenating dimensions in the range [{low}, {rank}), but got "
    axis = from_the_front(axis, shapes[0], words + "{axis}")
    others = resized(shapes[0], axis, None)
    for position, dims in enumerate(shapes):
        both = f"shape[0] = {bracketed(shapes[0])} vs. shape[{position}] = {bracketed(dims)}"
        if len(dims) != len(others):
            raise Mistake(
                f"ConcatOp : Ranks of all input tensors should match: {both}",
                "Give the tensors the same number of axes first, with tf.expand_dims.",
                graph_words=f"Shape must be rank {len(others)} but is rank {len(dims)}",
            )
        for at, (a, b) in enumerate(zip(others, dims, strict=True)):
            if not compatible((a,), (b,)):
                raise Mistake(
                    f"ConcatOp : Dimension {at} in both shapes must be equal: {both}",
                    tr(
                        "To join along axis {axis}, the sizes of all the other axes must agree.",
                        axis=axis,
                    ),
                    graph_words=unequal_shapes(without(others, axis), without(dims, axis)),
                )
        others = merged(others, resized(dims, axis, None))
    sizes = [dims[axis] for dims in shapes]
    total = None if None in sizes or len(shapes) < len(values) else sum(sizes)
    return Spec(resized(others, axis, total), values[0].dtype)


def _concat_gradient(upstream: Tensor, out: Tensor, *inputs: Any) -> list[Tensor]:
    *values, axis = inputs
    sizes = [size_along(value, axis) for value in values]
    return SplitV(upstream, sizes, axis, num_split=len(values))


ConcatV2: Op = Op(
    "ConcatV2", lambda *inputs: np.concatenate(inputs[:-1], inputs[-1]), infer=_infer_concat,
    takes="*values axis:ints", checks_shapes=True, fresh=True, moves_values=True,
).joint_gradient(_concat_gradient)  # fmt: skip


def concat(values: Any, axis: Ints, name: str = "concat") -> Tensor:
    """Join tensors end to end along an axis that they already have.

    >>> tf.concat([[1, 2], [3]], axis=0).numpy()
    array([1, 2, 3], dtype=int32)
    """
    if not isinstance(values, list | tuple):
        if isinstance(axis, list | tuple) and isinstance(values, int):
            words = f"concat takes the tensors first and the axis second, but got {values} first."
            advice = tr(
                "Very old tutorials have it the other way. Write tf.concat([a, b], {values}).",
                values=values,
            )
            raise failure(ValueError, words, advice)
        values = [values]
    if len(values) == 1:
        if isinstance(axis, TensorBase) and (axis.dims or not axis.dtype.is_integer):
            words = f"concat_dim: the axis must be one int32, but got {axis!r}"
            raise failure(ValueError, words, "The tensors go in one list: tf.concat([a, b], 0).")
        return Identity(values[0], name=name)
    if not values:
        mistake = Mistake(
            "Value for attr 'N' of 0 must be at least minimum 2", "The list is empty."
        )
        raise current.mode.error(mistake, "ConcatV2")
    return ConcatV2(*values, axis, name=name)


_NO_SUCH_AXIS = "-input rank(-{rank}) <= split_dim < input rank ({rank}), but got {axis}"


def _equal_sizes(total: int | None, count: int, axis: int) -> tuple[int | None, ...]:
    if count <= 0:
        raise Mistake(f"Value for attr 'num_split' of {count} must be at least minimum 1")
    if total is not None and total % count:
        raise Mistake(
            "Number of ways to split should evenly divide the split dimension, but got split_dim "
            f"{axis} (size = {total}) and num_split {count}",
            "For parts of different sizes, give a list of the sizes.",
            graph_words=f"Dimension size must be evenly divisible by {count} but is {total}",
        )
    return (total and total // count,) * count


def _given_sizes(total: int | None, sizes: Ints) -> tuple[int | None, ...]:
    if sizes.count(-1) > 1:
        raise Mistake("There can only be one -1 in the input.")
    if any(size is not None and size < -1 for size in sizes):
        raise Mistake(f"Split size must be >= 0. Got: {list(sizes)}")
    if total is None or None in sizes:
        return tuple(None if size == -1 else size for size in sizes)
    rest = total - sum(size for size in sizes if size != -1)
    if rest < 0 or (rest and -1 not in sizes):
        raise Mistake(
            "Determined shape must either match input shape along split_dim exactly if fully "
            "specified, or be less than the size of the input along split_dim if not fully "
            f"specified.  Got: {total - rest}",
            tr(
                "The sizes must add up to {total}. Write -1 for one of them to have it worked out.",
                total=total,
            ),
            graph_words=f"can't split axis of size {total} into pieces of size {bracketed(sizes)}",
        )
    return tuple(rest if size == -1 else size for size in sizes)


def _infer_parts(x: Spec, sizes: Ints, axis: Ints, *, num_split: int) -> list[Spec]:
    if x.dims is None or axis is UNKNOWN:
        return [Spec(x.dims and (None,) * len(x.dims), x.dtype) for _ in range(num_split)]
    axis = from_the_front(axis, x.dims, _NO_SUCH_AXIS)
    if sizes is None:
        sizes = _equal_sizes(x.dims[axis], num_split, axis)
    else:
        sizes = _given_sizes(x.dims[axis], (None,) * num_split if sizes is UNKNOWN else sizes)
    return [Spec(resized(x.dims, axis, size), x.dtype) for size in sizes]


def _parts(x: Array, sizes: Ints, axis: int, *, num_split: int) -> list[Array]:
    axis = from_the_front(axis, x.shape, _NO_SUCH_AXIS)
    total, before = x.shape[axis], (slice(None),) * axis
    sizes = _equal_sizes(total, num_split, axis) if sizes is None else _given_sizes(total, sizes)
    ends = accumulate(sizes)
    return [x[(*before, slice(end - size, end))] for size, end in zip(sizes, ends, strict=True)]


Split = Op(
    "Split", lambda axis, x, num_split: _parts(x, None, axis, num_split=num_split),
    infer=lambda axis, x, num_split: _infer_parts(x, None, axis, num_split=num_split),
    takes="split_dim:ints value", outputs=None, checks_shapes=True,
).gradient(None, lambda upstreams, outs, axis, x, num_split: concat(upstreams, axis))  # fmt: skip

SplitV: Op = Op(
    "SplitV", _parts, infer=_infer_parts, takes="value size_splits:ints split_dim:ints",
    outputs=None, checks_shapes=True,
).gradient(lambda upstreams, outs, x, sizes, axis, num_split: concat(upstreams, axis))  # fmt: skip


def split(
    value: TensorLike,
    num_or_size_splits: Any,
    axis: Ints = 0,
    num: int | None = None,
    name: str = "split",
) -> list[Tensor]:
    """Cut a tensor along an axis: into a number of equal parts, or into parts of given sizes.

    >>> [part.numpy().tolist() for part in tf.split([1, 2, 3, 4], [1, 3])]
    [[1], [2, 3, 4]]
    """
    if isinstance(num_or_size_splits, int | np.integer):
        return Split(axis, value, num_split=int(num_or_size_splits), name=name)
    sizes = convert_to_tensor(num_or_size_splits)
    if sizes.dims == ():
        raise failure(
            ValueError,
            "Rank-0 tensors are not supported as the num_or_size_splits argument to split. "
            f"Argument provided: {num_or_size_splits}",
            "Give a Python int, or a list of sizes.",
        )
    num = sizes.dims[0] if num is None and sizes.dims else num
    if num is None:
        raise ValueError(f"Cannot infer argument `num` from shape {sizes.shape}")
    return SplitV(value, sizes, axis, num_split=num, name=name)


def _infer_tile(x: Spec, multiples: Ints) -> Spec:
    if multiples is UNKNOWN:
        return Spec(x.dims and (None,) * len(x.dims), x.dtype)
    advice = "Give a list with one count for each axis. A count of 1 leaves its axis as it is."
    if type(multiples) is int:
        raise Mistake("Expected multiples to be 1-D, but got shape []", advice)
    dims = (None,) * len(multiples) if x.dims is None else x.dims
    if len(dims) != len(multiples):
        raise Mistake(
            f"Expected multiples argument to be a vector of length {len(dims)} but got length "
            f"{len(multiples)}",
            advice,
            graph_words=f"Shape must be rank {len(dims)} but is rank {len(multiples)}",
        )
    for axis, count in enumerate(multiples):
        if count is not None and count < 0:
            raise Mistake(f"Expected multiples[{axis}] >= 0, but got {count}")
    pairs = zip(dims, multiples, strict=True)
    return Spec(tuple(0 if 0 in p else None if None in p else p[0] * p[1] for p in pairs), x.dtype)


def _as_copies(shape: Ints, multiples: Ints) -> list[int]:
    """A shape in which each axis has, in front of it, an axis that counts its copies."""
    return [size for pair in zip(multiples, shape, strict=True) for size in pair]


def _tile(x: Array, multiples: Ints) -> Array:
    result = new_array(_as_copies(x.shape, multiples), x.dtype)
    result[...] = x.reshape(_as_copies(x.shape, (1,) * x.ndim))
    return result.reshape([size * count for size, count in zip(x.shape, multiples, strict=True)])


def _add_copies(x: Array, shape: Ints, multiples: Ints) -> Array:
    return add_along(x.reshape(_as_copies(shape, multiples)), tuple(range(0, 2 * x.ndim, 2)), False)


Tile = Op(
    "Tile", _tile, infer=_infer_tile, takes="input multiples:ints", checks_shapes=True, fresh=True
)
TileGrad = gradient_op("TileGrad", _add_copies, of=Tile)


def tile(input: TensorLike, multiples: Ints, name: str | None = None) -> Tensor:
    """Lay copies of a tensor side by side: so many along each axis.

    >>> tf.tile([[1, 2]], [2, 2]).numpy().tolist()
    [[1, 2, 1, 2], [1, 2, 1, 2]]
    """
    return Tile(input, multiples, name=name)
