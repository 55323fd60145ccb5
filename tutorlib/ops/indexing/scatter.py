"""Read and write values at coordinates. The last axis of `indices` holds each one's coordinates."""

import math
from typing import Any

import numpy as np

from tutorlib.core.dtypes import NUMBERS, REALS
from tutorlib.core.errors import Mistake, unsupported
from tutorlib.core.memory import check_room, new_zeros
from tutorlib.core.op import Op
from tutorlib.core.shapes import Dims, bracketed, compatible
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.fill import zeros_like
from tutorlib.ops.identity import cast
from tutorlib.ops.indexing.indexed_slices import IndexedSlices, combine_rows
from tutorlib.ops.shape import dims_from, shape, shape_of

__all__ = ["gather_nd", "scatter_nd", "tensor_scatter_nd_add", "tensor_scatter_nd_max"]
__all__ += ["tensor_scatter_nd_min", "tensor_scatter_nd_sub", "tensor_scatter_nd_update"]


def _picked_dims(dims: Dims, indices: Dims, batch_dims: int = 0) -> Dims:
    """The shape of the values that these coordinates point at."""
    if indices == () or dims == ():
        words = f"{'indices' if indices == () else 'params'} must be at least a vector"
        raise Mistake(words, "Coordinates come in lists: [[0, 1], [1, 2]] names two elements.")
    if dims is None or indices is None or indices[-1] is None:
        return None
    if batch_dims + indices[-1] > len(dims):
        raise Mistake(
            "index innermost dimension length must be <= params rank; saw: "
            f"{indices[-1]} vs. {len(dims) - batch_dims}",
            f"Each innermost list holds the coordinates of one place in a tensor of shape {dims}.",
            "For several positions along one axis, write [[0], [2]], not [0, 2].",
        )
    if batch_dims >= len(indices) or not compatible(dims[:batch_dims], indices[:batch_dims]):
        raise Mistake(f"The first {batch_dims} sizes of {dims} and of {indices} must be equal")
    return indices[:-1] + dims[batch_dims + indices[-1] :]


def _as_table(
    dims: Dims, indices: Array, batch_dims: int = 0, label: str = "shape"
) -> tuple[Dims, Array]:
    """See a tensor as a matrix with a row for each place. Give its shape and the rows meant."""
    depth = batch_dims + indices.shape[-1]
    sizes = dims[batch_dims:depth]
    outside = indices.astype(np.uint64) >= np.array(sizes, np.uint64)  # a negative one is huge
    if outside.any():
        at = np.argwhere(outside.any(-1))[0].tolist()
        raise Mistake(
            f"indices{bracketed(at) if at else ''} = {indices[tuple(at)].tolist()} does not index "
            f"into {label} {bracketed(dims)}",
            "Coordinates count from 0, and here they cannot count from the end.",
        )
    rows = indices @ np.array([math.prod(sizes[i + 1 :]) for i in range(len(sizes))], np.int64)
    if batch_dims:
        batch = dims[:batch_dims] + (1,) * (rows.ndim - batch_dims)
        rows = rows + np.arange(math.prod(batch)).reshape(batch) * math.prod(sizes)
    return (math.prod(dims[:depth]), math.prod(dims[depth:])), rows.reshape(-1)


def _gather_nd(x: Array, indices: Array, *, batch_dims: int) -> Array:
    dims = _picked_dims(x.shape, indices.shape, batch_dims)
    check_room(dims, x.itemsize)
    table, rows = _as_table(x.shape, indices, batch_dims, "param shape")
    return x.reshape(table).take(rows, 0).reshape(dims)


def _gather_nd_gradient(
    upstream: Tensor, out: Tensor, x: Tensor, indices: Tensor, *, batch_dims: int
) -> Tensor | IndexedSlices:
    if indices.dims and indices.dims[1:] == (1,) and not batch_dims:  # whole rows were picked
        return IndexedSlices(upstream, indices[:, 0], shape(x, indices.dtype))
    return ScatterNd(indices, upstream, shape_of(x), batch_dims=batch_dims)


GatherNd: Op = Op(
    "GatherNd", _gather_nd,
    infer=lambda x, at, batch_dims: Spec(_picked_dims(x.dims, at.dims, batch_dims), x.dtype),
    takes="params indices:index", checks_shapes=True, fresh=True,
).gradient(_gather_nd_gradient)  # fmt: skip


def _only_errors(bad_indices_policy: str) -> None:
    if bad_indices_policy not in ("", "DEFAULT", "ERROR"):
        raise unsupported(f"bad_indices_policy={bad_indices_policy!r}")


def gather_nd(
    params: TensorLike,
    indices: TensorLike,
    batch_dims: int = 0,
    name: str | None = None,
    bad_indices_policy: str = "",
) -> Tensor:
    """Pick the values at a list of coordinates.

    >>> tf.gather_nd([[1, 2], [3, 4]], [[0, 1], [1, 0]]).numpy()
    array([2, 3], dtype=int32)
    """
    _only_errors(bad_indices_policy)
    return GatherNd(params, indices, batch_dims=batch_dims, name=name)


def _check_updates(dims: Dims, indices: Dims, updates: Dims, batch_dims: int = 0) -> Dims:
    wanted = _picked_dims(dims, indices, batch_dims)
    if not compatible(wanted, updates):
        raise Mistake(
            f"Dimensions of indices[shape={bracketed(indices)}] and of the output "
            f"[shape={bracketed(dims)}] must match dimensions of "
            f"updates[shape={bracketed(updates)}]",
            f"Give one update for each place that the indices name: shape {wanted} in all.",
        )
    return dims


def _infer_scatter(indices: Spec, updates: Spec, shape: Ints, *, batch_dims: int) -> Spec:
    dims = _check_updates(dims_from(shape), indices.dims, updates.dims, batch_dims)
    return Spec(dims, updates.dtype)


def _scatter_nd(indices: Array, updates: Array, shape: Ints, *, batch_dims: int) -> Array:
    table, rows = _as_table(shape, indices, batch_dims)
    return combine_rows(np.add, new_zeros(table, updates.dtype), rows, updates).reshape(shape)


ScatterNd: Op = Op(
    "ScatterNd", _scatter_nd, infer=_infer_scatter, takes="indices:index updates shape:ints",
    fresh=True,
).gradient(
    None, lambda upstream, out, at, updates, shape, **attrs: GatherNd(upstream, at, **attrs)
)  # fmt: skip


def scatter_nd(
    indices: TensorLike,
    updates: TensorLike,
    shape: Ints,
    bad_indices_policy: str = "",
    name: str | None = None,
) -> Tensor:
    """Make zeros, with the updates at the given coordinates. Updates to one place add up.

    >>> tf.scatter_nd([[1], [3]], [10, 30], shape=[4]).numpy()
    array([ 0, 10,  0, 30], dtype=int32)
    """
    _only_errors(bad_indices_policy)
    return ScatterNd(indices, updates, shape, batch_dims=0, name=name)


def _changed_copy(type: str, combine: np.ufunc | None, **options: Any) -> Op:
    def kernel(x: Array, indices: Array, updates: Array) -> Array:
        table, rows = _as_table(x.shape, indices)
        result = np.array(x, order="C").reshape(table)
        if combine is None:
            result[rows] = updates.reshape(len(rows), table[1])
        else:
            combine_rows(combine, result, rows, updates)
        return result.reshape(x.shape)

    def infer(x: Spec, indices: Spec, updates: Spec) -> Spec:
        return Spec(_check_updates(x.dims, indices.dims, updates.dims), x.dtype)

    takes = "tensor indices:index updates"
    return Op(type, kernel, infer=infer, takes=takes, fresh=True, **options)


TensorScatterUpdate: Op = _changed_copy("TensorScatterUpdate", None).gradient(
    lambda upstream, out, x, at, updates: TensorScatterUpdate(upstream, at, zeros_like(updates)),
    None,
    lambda upstream, out, x, at, updates: gather_nd(upstream, at),
)
TensorScatterAdd = _changed_copy("TensorScatterAdd", np.add, dtypes=NUMBERS).gradient(
    lambda upstream, out, x, at, updates: upstream,
    None,
    lambda upstream, out, x, at, updates: gather_nd(upstream, at),
)
TensorScatterSub = _changed_copy("TensorScatterSub", np.subtract, dtypes=NUMBERS).gradient(
    lambda upstream, out, x, at, updates: upstream,
    None,
    lambda upstream, out, x, at, updates: -gather_nd(upstream, at),
)


def tensor_scatter_nd_update(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, name: str | None = None
) -> Tensor:
    """A copy of a tensor with new values at the given coordinates.

    >>> tf.tensor_scatter_nd_update([1, 2, 3], [[0]], [99]).numpy()
    array([99,  2,  3], dtype=int32)
    """
    return TensorScatterUpdate(tensor, indices, updates, name=name)


def tensor_scatter_nd_add(
    tensor: TensorLike,
    indices: TensorLike,
    updates: TensorLike,
    bad_indices_policy: str = "",
    name: str | None = None,
) -> Tensor:
    """A copy of a tensor with the updates added at the given coordinates.

    >>> tf.tensor_scatter_nd_add([1, 2, 3], [[0]], [10]).numpy()
    array([11,  2,  3], dtype=int32)
    """
    _only_errors(bad_indices_policy)
    return TensorScatterAdd(tensor, indices, updates, name=name)


def tensor_scatter_nd_sub(
    tensor: TensorLike,
    indices: TensorLike,
    updates: TensorLike,
    bad_indices_policy: str = "",
    name: str | None = None,
) -> Tensor:
    """A copy of a tensor with the updates subtracted at the given coordinates.

    >>> tf.tensor_scatter_nd_sub([1, 2, 3], [[2]], [1]).numpy()
    array([1, 2, 2], dtype=int32)
    """
    _only_errors(bad_indices_policy)
    return TensorScatterSub(tensor, indices, updates, name=name)


def _keeping(type: str, choose: np.ufunc) -> Op:
    """The gradient goes to the values that were kept, and ties share it."""

    def shares(upstream: Tensor, out: Tensor, x: Tensor, at: Tensor, updates: Tensor) -> list[Any]:
        stayed, came = cast(x == out, x.dtype), cast(updates == gather_nd(out, at), x.dtype)
        each = upstream / TensorScatterAdd(stayed, at, came)
        return [each * stayed, None, gather_nd(each, at) * came]

    return _changed_copy(type, choose, dtypes=REALS).joint_gradient(shares)


TensorScatterMin = _keeping("TensorScatterMin", np.minimum)
TensorScatterMax = _keeping("TensorScatterMax", np.maximum)


def tensor_scatter_nd_min(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, *, name: str | None = None
) -> Tensor:
    """A copy of a tensor that takes each update that is less than the value in its place.

    >>> tf.tensor_scatter_nd_min([1, 5], [[0], [1]], [3, 3]).numpy()
    array([1, 3], dtype=int32)
    """
    return TensorScatterMin(tensor, indices, updates, name=name)


def tensor_scatter_nd_max(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, *, name: str | None = None
) -> Tensor:
    """A copy of a tensor that takes each update that is more than the value in its place.

    >>> tf.tensor_scatter_nd_max([1, 5], [[0], [1]], [3, 3]).numpy()
    array([3, 5], dtype=int32)
    """
    return TensorScatterMax(tensor, indices, updates, name=name)
