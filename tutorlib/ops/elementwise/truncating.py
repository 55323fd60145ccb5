"""Division as C does it, where `/` and `//` follow Python."""

import numpy as np

from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import in_order
from tutorlib.ops.elementwise.arithmetic import RealDiv, dividing

TruncateMod = dividing("TruncateMod", np.fmod)
TruncateDiv = dividing("TruncateDiv", lambda x, y: (x - np.fmod(x, y)) // y)


def realdiv(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Divide floats. Unlike `divide`, it does not take integers.

    >>> tf.realdiv(1.0, 4.0).numpy()
    np.float32(0.25)
    """
    return RealDiv(*in_order(x, y), name=name)


def truncatediv(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Divide and cut the fraction off, which rounds toward zero.

    >>> tf.truncatediv([7, -7], 2).numpy()
    array([ 3, -3], dtype=int32)
    """
    return TruncateDiv(*in_order(x, y), name=name)


def truncatemod(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The remainder after `truncatediv`, with the sign of x.

    >>> tf.truncatemod([7, -7], 2).numpy()
    array([ 1, -1], dtype=int32)
    """
    return TruncateMod(*in_order(x, y), name=name)
