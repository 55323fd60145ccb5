"""Ask what is known about tensors before anything runs."""

from typing import Any

import numpy as np

from tutorlib.core.errors import Mistake, explained
from tutorlib.core.rules import broadcast_dims
from tutorlib.core.shapes import TensorShape, as_dims
from tutorlib.core.values import Array, Spec, TensorBase, TensorLike, is_certain


def get_static_value(tensor: TensorLike, partial: bool = False) -> Array:
    """A tensor's value if that is known without running a graph, or else None.

    With `partial`, a shape that is partly known has None in its gaps.

    >>> tf.get_static_value(tf.constant([1, 2]))
    array([1, 2], dtype=int32)
    """
    if not isinstance(tensor, TensorBase):
        return tensor
    spec = Spec(tensor.dims, tensor.dtype, getattr(tensor, "known", None))
    return (
        np.array(spec.known)[()]
        if is_certain(spec) or (partial and spec.known is not None)
        else None
    )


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
        raise ValueError(explained(words, *mistake.advice)) from None
