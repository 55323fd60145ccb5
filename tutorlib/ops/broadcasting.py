"""The shape to which two shapes broadcast, when they are tensors themselves."""

from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.fill import zeros
from tutorlib.ops.shape import shape


def broadcast_dynamic_shape(shape_x: TensorLike, shape_y: TensorLike) -> Tensor:
    """As `broadcast_static_shape`, for shapes that may be known only when a graph runs.

    >>> tf.broadcast_dynamic_shape([2, 1], [3]).numpy()
    array([2, 3], dtype=int32)
    """
    shape_x = convert_to_tensor(shape_x)
    return shape(zeros(shape_x, "int8") + zeros(shape_y, "int8"), shape_x.dtype)
