"""The gradient of a lookup: only the rows that were used, not the whole table."""

import math
import operator
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import failure
from tutorlib.core.memory import new_zeros
from tutorlib.core.op import Op
from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.core.shapes import Dims
from tutorlib.core.tracebacks import public
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorBase, known_ints
from tutorlib.ops.arrange.joining import ConcatV2
from tutorlib.ops.identity import cast
from tutorlib.ops.shape import dims_from


def combine_rows(ufunc: np.ufunc, table: Array, indices: Array, values: Array) -> Array:
    """Fold each row of values into the row of a new table that its index names, in place."""
    width = math.prod(table.shape[1:])
    places = indices.reshape(-1)
    if width != 1:  # ufunc.at is many times quicker on single elements than on rows
        places = (places.astype(np.intp)[:, None] * width + np.arange(width)).reshape(-1)
    ufunc.at(table.reshape(-1), places, values.reshape(-1))
    return table


def sum_repeated_rows(values: Array, indices: Array) -> tuple[Array, Array]:
    """The values and indices of the same sparse gradient, with each row listed only once."""
    rows, places = np.unique(indices, return_inverse=True)
    return _add_rows(values, places, (len(rows), *values.shape[1:])), rows


def _add_rows(values: Array, indices: Array, shape: Ints) -> Array:
    return combine_rows(np.add, new_zeros(shape, values.dtype), indices, values)


# Its gradient is a lookup, so gather.py supplies that.
AddRows: Op = Op(
    "UnsortedSegmentSum", _add_rows,
    infer=lambda values, indices, shape: Spec(dims_from(shape), values.dtype),
    takes="data segment_ids:index shape:ints", checks_shapes=True, fresh=True,
)  # fmt: skip


def _refused(sign: str, flipped: bool = False) -> Any:
    """An operator that IndexedSlices lack. A tensor on the other side still does the work."""

    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, int | float | np.number):
            return NotImplemented
        kinds = ["'IndexedSlices'", repr(type(np.asarray(other).item()).__name__)]
        operands = " and ".join(kinds[::-1] if flipped else kinds)
        raise failure(
            TypeError,
            f"unsupported operand type(s) for {sign}: {operands}",
            "The gradient of a lookup holds only the rows that were used. Make it a whole\n"
            "tensor first: tf.convert_to_tensor(gradient).",
        )

    return public(method)


class IndexedSlices(
    TensorBase, metaclass=PrintsAsTensorFlow, home="tensorflow.python.framework.indexed_slices"
):
    """Some rows of a tensor that is zero elsewhere. A row listed twice counts twice.

    >>> rows = tf.IndexedSlices(tf.constant([[1.0]]), tf.constant([1]), tf.constant([2, 1]))
    >>> tf.convert_to_tensor(rows).numpy().tolist()
    [[0.0], [1.0]]
    """

    def __init__(self, values: Tensor, indices: Tensor, dense_shape: Tensor | None = None) -> None:
        self.values, self.indices, self.dense_shape = values, indices, dense_shape
        self.dtype: Any = getattr(values, "dtype", None)  # `scatter_update` takes plain lists too

    __mul__, __rmul__, __truediv__ = _refused("*"), _refused("*", True), _refused("/")

    @property
    def dims(self) -> Dims:
        sizes = known_ints(self.dense_shape)
        return None if sizes is UNKNOWN or sizes is None else tuple(sizes)

    def _as_tensor(self, name: str | None = None) -> Tensor:
        if self.dense_shape is None:
            raise ValueError("Tensor conversion requested for IndexedSlices without dense_shape.")
        return AddRows(self.values, self.indices, self.dense_shape, name=name)

    def with_values(self, values: Tensor) -> "IndexedSlices":
        """The same rows, holding other values."""
        return IndexedSlices(values, self.indices, self.dense_shape)

    def __neg__(self) -> "IndexedSlices":
        return self.with_values(-self.values)

    def __str__(self) -> str:
        shape = "" if self.dense_shape is None else f", dense_shape={self.dense_shape!s}"
        return f"IndexedSlices(indices={self.indices!s}, values={self.values!s}{shape})"


# The gradient of a TensorArray is a Python object that knows how to add itself to another.
AddLists = Op("AddN", operator.add, checks_shapes=True, stateful=True).gradient(
    lambda upstream, out, x, y: upstream,
    lambda upstream, out, x, y: upstream,
)


def add_gradients(first: Tensor, second: Tensor) -> Tensor:
    """The sum of two gradients, either of which may be IndexedSlices."""
    if first.dtype is dtypes.variant:
        return AddLists(first, second)
    if type(first) is IndexedSlices and type(second) is IndexedSlices:
        indices = ConcatV2(first.indices, cast(second.indices, first.indices.dtype), 0)
        return IndexedSlices(ConcatV2(first.values, second.values, 0), indices, first.dense_shape)
    return first._as_tensor() + second._as_tensor()
