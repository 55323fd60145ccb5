"""Compute with sparse tensors, touching only the entries that they list."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import unsupported
from tutorlib.core.values import Ints, Tensor, TensorLike
from tutorlib.ops.axes import known_rank
from tutorlib.ops.checks import Guard
from tutorlib.ops.composite import composite
from tutorlib.ops.elementwise.complex_numbers import conj
from tutorlib.ops.names import primitives as ops
from tutorlib.ops.reductions.cumulative import cumprod
from tutorlib.ops.reductions.segments import SegmentSum
from tutorlib.ops.sparse.tensor import SparseTensor, checked, reorder


def _same_shapes(values: Tensor, first: Tensor, second: Tensor) -> Tensor:
    return Guard(values, ops.equal(first, second), words="Operands' shapes do not match")


def add(a: Any, b: Any, threshold: float = 0) -> Any:
    """Add two sparse tensors, which gives a sparse one, or a sparse and an ordinary tensor.

    >>> few = tf.SparseTensor([[1]], [5], [3])
    >>> tf.sparse.add(few, few).values.numpy()
    array([10], dtype=int32)
    """
    a, b = (checked(a), b) if isinstance(a, SparseTensor) else (checked(b), a)
    if not isinstance(b, SparseTensor):
        b = ops.convert_to_tensor(b)
        values = _same_shapes(a.values, a.dense_shape, ops.shape(b, dtypes.int64))
        return ops.tensor_scatter_nd_add(b, a.indices, values)
    indices = _same_shapes(ops.concat([a.indices, b.indices], 0), a.dense_shape, b.dense_shape)
    strides = cumprod(a.dense_shape, exclusive=True, reverse=True)
    places, which = ops.unique(ops.reduce_sum(indices * strides, 1))
    values = SegmentSum(ops.concat([a.values, b.values], 0), which, ops.size(places))
    total = reorder(SparseTensor(places[:, None] // strides % a.dense_shape, values, a.dense_shape))
    return retain(total, abs(total.values) >= threshold) if threshold else total


def retain(sp_input: SparseTensor, to_retain: TensorLike) -> SparseTensor:
    """Keep the entries for which a list of booleans is true.

    >>> tf.sparse.retain(tf.SparseTensor([[0], [2]], [5, 7], [3]), [False, True]).values.numpy()
    array([7], dtype=int32)
    """
    x = checked(sp_input)
    kept = ops.boolean_mask(x.indices, to_retain), ops.boolean_mask(x.values, to_retain)
    return SparseTensor(*kept, x.dense_shape)


def map_values(op: Callable[..., Tensor], *args: Any, **kwargs: Any) -> SparseTensor:
    """Call a function on the listed values of a sparse tensor, leaving its zeros alone.

    >>> tf.sparse.map_values(tf.add, tf.SparseTensor([[1]], [5], [3]), 1).values.numpy()
    array([6], dtype=int32)
    """
    sparse = [x for x in (*args, *kwargs.values()) if isinstance(x, SparseTensor)]
    if not sparse:
        raise ValueError("No SparseTensor in argument list of map_values")

    def values(x: Any) -> Any:
        if not isinstance(x, SparseTensor):
            return x
        return x.values if x is sparse[0] else _same_shapes(x.values, x.indices, sparse[0].indices)

    return sparse[0].with_values(
        op(*map(values, args), **{k: values(x) for k, x in kwargs.items()})
    )


@composite("SparseTranspose")
def transpose(sp_input: SparseTensor, perm: Ints = None, name: str | None = None) -> SparseTensor:
    """Put the axes in another order: that of `perm`, or else reversed.

    >>> tf.sparse.transpose(tf.SparseTensor([[0, 2]], [5], [1, 3])).indices.numpy()
    array([[2, 0]])
    """
    x = checked(sp_input)
    perm = ops.reverse(ops.range(ops.size(x.dense_shape)), [0]) if perm is None else perm
    indices = ops.gather(x.indices, perm, axis=1)
    return reorder(SparseTensor(indices, x.values, ops.gather(x.dense_shape, perm)))


@composite("SparseReduceSum")
def reduce_sum(
    sp_input: SparseTensor,
    axis: Ints = None,
    keepdims: bool | None = None,
    output_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """Add up the values along an axis, or all of them. The result is an ordinary tensor.

    >>> tf.sparse.reduce_sum(tf.SparseTensor([[0, 0], [0, 2]], [5, 7], [2, 3]), axis=1).numpy()
    array([12,  0], dtype=int32)
    """
    if output_is_sparse:
        raise unsupported("output_is_sparse=True", "Use tf.sparse.from_dense on the result.")
    x = checked(sp_input)
    rank = known_rank(x, "tf.sparse.reduce_sum")
    gone = range(rank) if axis is None else [one % rank for one in np.ravel(axis)]
    stays = [int(one not in gone) for one in range(rank)]
    totals = ops.scatter_nd(x.indices * stays, x.values, (x.dense_shape - 1) * stays + 1)
    return ops.reduce_sum(totals, axis, bool(keepdims))


@composite("SparseTensorDenseMatMul")
def sparse_dense_matmul(
    sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False, name: str | None = None
) -> Tensor:
    """Multiply a sparse matrix and an ordinary one, in either order.

    >>> tf.sparse.sparse_dense_matmul(tf.SparseTensor([[0, 1]], [2], [1, 2]), [[10], [100]]).numpy()
    array([[200]], dtype=int32)
    """
    if isinstance(b, SparseTensor) and not isinstance(sp_a, SparseTensor):
        return ops.transpose(
            sparse_dense_matmul(b, sp_a, not adjoint_b, not adjoint_a), conjugate=True
        )
    a, b = checked(sp_a), ops.convert_to_tensor(b)
    if adjoint_a:
        a = transpose(a.with_values(conj(a.values)))
    b = ops.transpose(b, conjugate=True) if adjoint_b else b
    sizes = ops.shape(b, dtypes.int64)
    fits = ops.equal(a.dense_shape[1], sizes[0]) & ops.equal(ops.size(sizes), 2)
    words = f"Cannot multiply A and B because inner dimension does not match: {a.shape}, {b.shape}"
    rows = ops.gather(Guard(b, fits, words=words), a.indices[:, 1]) * a.values[:, None]
    return SegmentSum(rows, a.indices[:, 0], a.dense_shape[0])


@composite("eye")
def eye(
    num_rows: Ints, num_columns: Ints = None, dtype: Any = dtypes.float32, name: str | None = None
) -> SparseTensor:
    """The identity matrix, as a sparse tensor.

    >>> tf.sparse.eye(2).indices.numpy().tolist()
    [[0, 0], [1, 1]]
    """
    sizes = ops.cast([num_rows, num_rows if num_columns is None else num_columns], dtypes.int64)
    diagonal = ops.range(ops.reduce_min(sizes))
    return SparseTensor(diagonal[:, None] * [1, 1], ops.ones(ops.shape(diagonal), dtype), sizes)
