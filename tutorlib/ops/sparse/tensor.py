"""A tensor that is mostly zeros, kept as a list of the places that are not."""

from typing import Any, NamedTuple

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.memory import new_full
from tutorlib.core.op import Op
from tutorlib.core.shapes import Dims, TensorShape, bracketed, compatible
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import UNKNOWN, Array, Spec, Tensor, TensorBase, TensorLike, known_ints
from tutorlib.language import tr
from tutorlib.ops.broadcasting import broadcast_to
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.compare import NotEqual, Where
from tutorlib.ops.fill import zeros
from tutorlib.ops.indexing.gather import gather
from tutorlib.ops.indexing.scatter import gather_nd
from tutorlib.ops.shape import dims_from, shape


class SparseTensorValue(NamedTuple):
    """What a session gives for a SparseTensor: its three parts, as NumPy arrays."""

    indices: Any
    values: Any
    dense_shape: Any


class SparseTensor(TensorBase, TensorFlowClass, home="tensorflow.python.framework.sparse_tensor"):
    """A tensor given by the coordinates and values of its few entries that are not zero.

    >>> few = tf.SparseTensor(indices=[[0, 1]], values=[5], dense_shape=[2, 2])
    >>> tf.sparse.to_dense(few).numpy().tolist()
    [[0, 5], [0, 0]]
    """

    def __init__(self, indices: TensorLike, values: TensorLike, dense_shape: TensorLike) -> None:
        with current.mode.name_scope("SparseTensor"):
            self.indices = convert_to_tensor(indices, dtypes.int64, name="indices")
            self.values = convert_to_tensor(values, name="values")
            self.dense_shape = convert_to_tensor(dense_shape, dtypes.int64, name="dense_shape")
        sizes = known_ints(self.dense_shape)
        self.dtype, self.dims = self.values.dtype, None if sizes is UNKNOWN else sizes
        advice = "Give one row of coordinates for each value, with one coordinate for each axis."
        parts = (self.indices, self.values, self.dense_shape)
        for part, rank in zip(parts, (2, 1, 1), strict=True):
            if part.dims is not None and len(part.dims) != rank:
                raise failure(ValueError, f"Shape {part.shape} must have rank {rank}", advice)
        for size, part in zip(self.indices.dims or (), parts[1:], strict=False):
            if not compatible((size,), part.dims):
                words = f"Dimensions {size} and {part.dims[0]} are not compatible"
                raise failure(ValueError, words, advice)

    def get_shape(self) -> TensorShape:
        return self.shape

    def with_values(self, new_values: TensorLike) -> "SparseTensor":
        """A sparse tensor with other values in the same places."""
        return SparseTensor(self.indices, new_values, self.dense_shape)

    def eval(self, feed_dict: Any = None, session: Any = None) -> SparseTensorValue:
        """Run the three parts in the default session."""
        session = session or current.session
        if session is None:
            self.values.eval()  # it says what is missing
        return session.run(self, feed_dict)

    def _entries_of(self, dense: TensorLike) -> Tensor:
        dense = convert_to_tensor(dense, dtype_hint=self.dtype)
        if dense.dims == ():
            return dense
        return gather_nd(broadcast_to(dense, self.dense_shape), self.indices)

    def __mul__(self, dense: TensorLike) -> "SparseTensor":
        return self.with_values(self.values * self._entries_of(dense))

    def __truediv__(self, dense: TensorLike) -> "SparseTensor":
        return self.with_values(self.values / self._entries_of(dense))

    def _as_tensor(self, name: str | None = None) -> Tensor:
        raise failure(
            ValueError,
            "Attempt to convert a value (SparseTensor) with an unsupported type to a Tensor.",
            "This op needs every value. Use tf.sparse.to_dense first, or, to change only\n"
            "the listed values, tf.sparse.map_values(function, sparse).",
        )

    def __repr__(self) -> str:
        parts = f"indices={self.indices!s}, values={self.values!s}"
        return f"SparseTensor({parts}, dense_shape={self.dense_shape!s})"


def checked(sp_input: Any) -> SparseTensor:
    if isinstance(sp_input, SparseTensorValue):
        return SparseTensor(*sp_input)
    if not isinstance(sp_input, SparseTensor):
        advice = "To make one from an ordinary tensor, use tf.sparse.from_dense."
        raise failure(TypeError, "Input must be a SparseTensor.", advice)
    return sp_input


def _check_entries(indices: Array, shape: Dims, validate: bool) -> None:
    def refuse(faulty: Array, fault: str, advice: str) -> None:
        for row in faulty.nonzero()[0][:1]:
            raise Mistake(f"indices[{row}] = {bracketed(indices[row].tolist())} {fault}", advice)

    refuse(
        ((indices < 0) | (indices >= shape)).any(1),
        f"is out of bounds: need 0 <= index < {bracketed(shape)}",
        tr("Coordinates count from 0, and must fit inside dense_shape."),
    )
    if validate and len(indices) > 1:
        steps = np.diff(np.ravel_multi_index(tuple(indices.T), shape), prepend=-1)
        refuse(
            steps < 0,
            "is out of order. Many sparse ops require sorted indices.",
            tr("List the entries row by row, or use `tf.sparse.reorder` to sort them."),
        )
        refuse(steps == 0, "is repeated", tr("Each place can hold only one value."))


def _to_dense(
    indices: Array, shape: Dims, values: Array, default: Array, *, validate_indices: bool
) -> Array:
    indices = indices if indices.ndim == 2 else indices.reshape(-1, 1)
    _check_entries(indices, shape, validate_indices)
    result = new_full(shape, default, values.dtype)
    result[tuple(indices.T)] = values
    return result


SparseToDense = Op(
    "SparseToDense", _to_dense,
    infer=lambda indices, shape, values, default, **attrs: Spec(dims_from(shape), values.dtype),
    takes="sparse_indices:index output_shape:ints sparse_values default_value",
    checks_shapes=True, fresh=True,
).gradient(
    None, None, lambda upstream, out, indices, *_, **attrs: gather_nd(upstream, indices)
)  # fmt: skip


def to_dense(
    sp_input: SparseTensor,
    default_value: TensorLike | None = None,
    validate_indices: bool = True,
    name: str | None = None,
) -> Tensor:
    """Write a sparse tensor out in full, with `default_value` or zero in the empty places.

    >>> tf.sparse.to_dense(tf.SparseTensor([[1]], [5], [3]), default_value=-1).numpy()
    array([-1,  5, -1], dtype=int32)
    """
    x = checked(sp_input)
    default = zeros((), x.dtype) if default_value is None else default_value
    return SparseToDense(
        x.indices, x.dense_shape, x.values, default, validate_indices=validate_indices, name=name
    )


@composite("dense_to_sparse")
def from_dense(tensor: TensorLike, name: str | None = None) -> SparseTensor:
    """Keep only the values that are not zero, with their coordinates.

    >>> tf.sparse.from_dense([[0, 5], [7, 0]]).indices.numpy().tolist()
    [[0, 1], [1, 0]]
    """
    x = convert_to_tensor(tensor)
    indices = Where(NotEqual(x, zeros((), x.dtype)))
    return SparseTensor(indices, gather_nd(x, indices), shape(x, dtypes.int64))


RowOrder = Op(
    "RowOrder", lambda rows: np.lexsort(rows.T[::-1]).astype(np.int64),
    infer=lambda rows: Spec(rows.dims[:1] if rows.dims else (None,), dtypes.int64),
    takes="indices", checks_shapes=True, fresh=True,
)  # fmt: skip


@composite("SparseReorder")
def reorder(sp_input: SparseTensor, name: str | None = None) -> SparseTensor:
    """List the entries row by row, as most sparse ops need them.

    >>> tf.sparse.reorder(tf.SparseTensor([[2], [0]], [7, 5], [3])).values.numpy()
    array([5, 7], dtype=int32)
    """
    x = checked(sp_input)
    order = RowOrder(x.indices)
    return SparseTensor(gather(x.indices, order), gather(x.values, order), x.dense_shape)
