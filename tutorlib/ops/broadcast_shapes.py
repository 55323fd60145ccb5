"""The shape to which two shapes broadcast."""

from typing import Any

from tutorlib.core.errors import Mistake, failure
from tutorlib.core.rules import broadcast_dims
from tutorlib.core.shapes import TensorShape, as_dims
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.fill import zeros
from tutorlib.ops.shape import shape


def broadcast_static_shape(shape_x: Any, shape_y: Any) -> TensorShape:
    """The shape to which two shapes broadcast.

    >>> tf.broadcast_static_shape(tf.TensorShape([2, 1]), tf.TensorShape([3]))
    TensorShape([2, 3])
    """
    first, second = as_dims(shape_x), as_dims(shape_y)
    try:
        return TensorShape.of(broadcast_dims(first, second))
    except Mistake as mistake:
        words = f"Incompatible shapes for broadcasting. Received: {first} and {second}."
        raise failure(ValueError, words, *mistake.advice) from None


def broadcast_dynamic_shape(shape_x: TensorLike, shape_y: TensorLike) -> Tensor:
    """As `broadcast_static_shape`, for shapes that may be known only when a graph runs.

    >>> tf.broadcast_dynamic_shape([2, 1], [3]).numpy()
    array([2, 3], dtype=int32)
    """
    shape_x = convert_to_tensor(shape_x)
    return shape(zeros(shape_x, "int8") + zeros(shape_y, "int8"), shape_x.dtype)
