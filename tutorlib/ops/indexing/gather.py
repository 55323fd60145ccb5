"""Pick elements, or whole rows: by their positions, or by true and false."""

import math
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import Mistake
from tutorlib.core.memory import check_room, new_zeros
from tutorlib.core.op import Op
from tutorlib.core.shapes import Dims, bracketed, compatible, element_count, fully_known, merged
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike, known_ints
from tutorlib.language import tr
from tutorlib.ops.axes import from_the_front, known_rank, resized
from tutorlib.ops.convert import convert_to_tensor, is_variable
from tutorlib.ops.identity import cast
from tutorlib.ops.indexing.indexed_slices import AddRows, IndexedSlices, combine_rows
from tutorlib.ops.linear import gradient_op
from tutorlib.ops.shape import Reshape, shape, shape_of, size
from tutorlib.ops.state import TURN, Cell, held_by


def check_positions(indices: Array, limit: int, label: str = "indices") -> None:
    """Each index must be one of 0 to limit - 1."""
    # Read as unsigned, a negative number is huge, so one comparison catches both ends.
    if not indices.size or np.maximum.reduce(indices.astype(np.uint64), None) < limit:
        return
    at = np.argwhere((indices < 0) | (indices >= limit))[0].tolist()
    bad = indices[tuple(at)]
    raise Mistake(
        f"{label}{bracketed(at) if at else ''} = {bad} is not in [0, {limit})",
        "Unlike square brackets, this does not count from the end."
        if bad < 0
        else tr("There are {limit} to choose from, and positions count from 0.", limit=limit),
    )


def _gathered_dims(dims: Dims, indices: Dims, axis: int, batch_dims: int) -> Dims:
    if not dims:
        raise Mistake("params must be at least 1 dimensional", "A scalar has no positions.")
    axis = from_the_front(axis, dims)
    if batch_dims:
        if batch_dims > min(axis, len(indices)):
            words = f"batch_dims ({batch_dims}) must be less than or equal to axis ({axis})"
            raise Mistake(f"{words} and to the rank of indices ({len(indices)}).")
        if not compatible(dims[:batch_dims], indices[:batch_dims]):
            raise Mistake(
                f"params.shape[:{batch_dims}] should be equal to indices.shape[:{batch_dims}]",
                tr(
                    "Each item of the batch has its own indices, but the shapes are {shape} and "
                    "{indices}.",
                    shape=dims,
                    indices=indices,
                ),
            )
        dims = merged(dims[:batch_dims], indices[:batch_dims]) + dims[batch_dims:]
    return resized(dims, axis, *indices[batch_dims:])


def _infer_gather(x: Spec, indices: Spec, axis: Ints, *, batch_dims: int) -> Spec:
    if x.dims is None or indices.dims is None:
        return Spec(None, x.dtype)
    if axis is UNKNOWN:
        return Spec((None,) * (len(x.dims) + len(indices.dims) - batch_dims - 1), x.dtype)
    return Spec(_gathered_dims(x.dims, indices.dims, axis, batch_dims), x.dtype)


def _as_table(dims: Dims, indices: Array, axis: int, batch_dims: int) -> tuple[Dims, Array]:
    """Any gather picks rows from the same values seen as a matrix. Give its shape and the rows."""
    axis %= len(dims)
    batch, between = math.prod(dims[:batch_dims]), math.prod(dims[batch_dims:axis])
    starts = np.arange(batch * between).reshape(batch, between, 1) * dims[axis]
    rows = starts + indices.reshape(batch, 1, math.prod(indices.shape[batch_dims:]))
    return (batch * between * dims[axis], math.prod(dims[axis + 1 :])), rows


def _gather(x: Array, indices: Array, axis: int, *, batch_dims: int) -> Array:
    dims = _gathered_dims(x.shape, indices.shape, axis, batch_dims)
    if 0 in dims:
        return np.empty(dims, x.dtype)
    check_positions(indices, x.shape[axis])
    check_room(dims, x.itemsize)
    if not batch_dims:
        return x.take(indices, axis)
    table, rows = _as_table(x.shape, indices, axis, batch_dims)
    return x.reshape(table).take(rows, 0).reshape(dims)


def _ungather(x: Array, shape: Ints, indices: Array, axis: int, *, batch_dims: int) -> Array:
    table, rows = _as_table(shape, indices, axis, batch_dims)
    return combine_rows(np.add, new_zeros(table, x.dtype), rows, x).reshape(shape)


def _gather_gradient(
    upstream: Tensor, out: Tensor, x: Tensor, indices: Tensor, axis: Ints, *, batch_dims: int
) -> Tensor | IndexedSlices:
    if known_ints(axis) != 0 or x.dims is None:
        return GatherGrad(upstream, shape_of(x), indices, axis, batch_dims=batch_dims)
    return _used_rows(upstream, indices, x.dims, shape(x))


def _used_rows(upstream: Tensor, indices: Tensor, dims: Dims, whole: Tensor) -> IndexedSlices:
    if len(indices.dims or ()) != 1:
        row = [whole[axis] if length is None else length for axis, length in enumerate(dims)][1:]
        count = element_count(indices.dims) or size(indices)
        upstream, indices = Reshape(upstream, [count, *row]), Reshape(indices, (-1,))
    return IndexedSlices(upstream, indices, whole)


GatherV2 = Op(
    "GatherV2", _gather, infer=_infer_gather, takes="params indices:index axis:ints",
    checks_shapes=True, fresh=True,
)  # fmt: skip
GatherGrad = gradient_op("GatherGrad", _ungather, of=GatherV2)
GatherV2.gradient(_gather_gradient)  # where whole rows were picked, it is sparse


def _look_up(cell: Cell, indices: Array) -> Array:
    with TURN:
        return _gather(cell.peek(), indices, 0, batch_dims=0)


def _resource_gradient(
    upstream: Tensor, out: Tensor, variable: Any, indices: Tensor
) -> Tensor | IndexedSlices:
    dims = held_by(variable).dims
    return _used_rows(upstream, indices, dims, convert_to_tensor(np.array(dims, np.int32)))


# A lookup in a variable reads only its rows, so that no tape holds on to the whole table.
ResourceGather = Op(
    "ResourceGather", _look_up,
    infer=lambda variable, indices: _infer_gather(held_by(variable), indices, 0, batch_dims=0),
    takes="resource:variable indices:index", stateful=True, checks_shapes=True, fresh=True,
).gradient(_resource_gradient)  # fmt: skip

AddRows.gradient(lambda upstream, out, values, indices, shape: gather(upstream, indices))


def gather(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: Any = None,
    axis: Ints = None,
    batch_dims: int = 0,
    name: str | None = None,
) -> Tensor:
    """Pick rows by their positions, or pick along another axis. A position may come twice.

    >>> tf.gather([10, 20, 30], [2, 0, 2]).numpy()
    array([30, 10, 30], dtype=int32)
    """
    axis = batch_dims if axis is None else axis
    picks_rows = type(axis) is int and axis == batch_dims == 0
    if picks_rows and is_variable(params) and fully_known(params.dims):
        return ResourceGather(params, indices, name=name or "Gather")
    if batch_dims < 0:
        indices = convert_to_tensor(indices)
        batch_dims += known_rank(indices, "a negative batch_dims")
    return GatherV2(params, indices, axis, batch_dims=batch_dims, name=name)


def _infer_mask(x: Spec, mask: Spec, *, axis: int) -> Spec:
    if x.dims is None:
        return Spec(None, x.dtype)
    end = axis + len(mask.dims)
    if not compatible(x.dims[axis:end], mask.dims):
        raise Mistake(
            f"Shapes {x.dims[axis:end]} and {mask.dims} are incompatible",
            tr(
                "A mask needs one boolean for each thing it picks from {shape}.",
                shape=bracketed(x.dims),
            ),
            running=ValueError,
        )
    return Spec((*x.dims[:axis], None, *x.dims[end:]), x.dtype)


def _unmask(x: Array, shape: Any, mask: Array, *, axis: int) -> Array:
    result = np.zeros(shape, x.dtype)
    result[(slice(None),) * axis + (mask,)] = x
    return result


BooleanMask = Op(
    "BooleanMask", lambda x, mask, axis: x[(slice(None),) * axis + (mask,)],
    infer=_infer_mask, takes="tensor mask:bool", fresh=True,
)  # fmt: skip
BooleanMaskGrad = gradient_op("BooleanMaskGrad", _unmask, of=BooleanMask)


def boolean_mask(
    tensor: TensorLike, mask: TensorLike, axis: int | None = None, name: str = "boolean_mask"
) -> Tensor:
    """Keep the elements, or the rows, where the mask is true.

    >>> tf.boolean_mask([10, 20, 30], [True, False, True]).numpy()
    array([10, 30], dtype=int32)
    """
    mask = convert_to_tensor(mask)
    if mask.dims == ():
        raise ValueError("mask cannot be scalar.")
    if mask.dims is None:
        raise ValueError("Number of mask dimensions must be specified, even if some are None.")
    return BooleanMask(tensor, cast(mask, dtypes.bool), axis=axis or 0, name=name)
