"""Ask what is known about tensors before anything runs."""

from typing import Any

import numpy as np

from tutorlib.core.values import Spec, TensorBase, TensorLike, is_certain


def get_static_value(tensor: TensorLike, partial: bool = False) -> Any:
    """A tensor's value if that is known without running a graph, or else None.

    With `partial`, a shape that is partly known has None in its gaps.

    >>> tf.get_static_value(tf.constant([1, 2]))
    array([1, 2], dtype=int32)
    """
    if not isinstance(tensor, TensorBase):
        return tensor
    spec = Spec(tensor.dims, tensor.dtype, getattr(tensor, "known", None))
    is_enough = is_certain(spec) or (partial and spec.known is not None)
    return np.array(spec.known)[()] if is_enough else None
