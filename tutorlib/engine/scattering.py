"""The methods with which a variable changes some of its rows, or some of its elements."""

from collections.abc import Callable
from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine.operators import Operand
from tutorlib.ops.names import primitives as ops

Name = str | None


class Scattering(Operand):
    assign: Callable[..., Any]

    def scatter_nd_update(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Replace the elements at these coordinates.

        >>> tf.Variable([1, 2, 3]).scatter_nd_update([[0], [2]], [10, 30]).numpy().tolist()
        [10, 2, 30]
        """
        return self.assign(ops.tensor_scatter_nd_update(self, indices, updates), name=name)

    def scatter_nd_add(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Add to the elements at these coordinates."""
        return self.assign(ops.tensor_scatter_nd_add(self, indices, updates), name=name)

    def scatter_nd_sub(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Subtract from the elements at these coordinates."""
        return self.assign(ops.tensor_scatter_nd_sub(self, indices, updates), name=name)

    def scatter_update(
        self, sparse_delta: Any, use_locking: bool = False, name: Name = None
    ) -> Any:
        """Replace the rows that a tf.IndexedSlices lists.

        >>> rows = tf.IndexedSlices(tf.constant([9]), tf.constant([1]))
        >>> tf.Variable([1, 2, 3]).scatter_update(rows).numpy().tolist()
        [1, 9, 3]
        """
        return self.scatter_nd_update(*_coordinates(self, sparse_delta), name)

    def scatter_add(self, sparse_delta: Any, use_locking: bool = False, name: Name = None) -> Any:
        """Add to the rows that a tf.IndexedSlices lists."""
        return self.scatter_nd_add(*_coordinates(self, sparse_delta), name)

    def scatter_sub(self, sparse_delta: Any, use_locking: bool = False, name: Name = None) -> Any:
        """Subtract from the rows that a tf.IndexedSlices lists."""
        return self.scatter_nd_sub(*_coordinates(self, sparse_delta), name)


def _coordinates(variable: Any, rows: Any) -> tuple[Tensor, Tensor]:
    if not isinstance(rows, ops.IndexedSlices):
        words = f"Argument `sparse_delta` must be a `tf.IndexedSlices`. Received arg: {rows}"
        raise failure(TypeError, words, "Write tf.IndexedSlices(values, indices).")
    indices = ops.reshape(rows.indices, [-1])
    values = ops.convert_to_tensor(rows.values, variable.dtype)
    shape = ops.shape_of(ops.gather(variable, indices))
    return indices[:, None], (ops.broadcast_to if values.dims == () else ops.reshape)(values, shape)
