"""Work on the bits of integers."""

import numpy as np

from tutorlib.core.dtypes import INTEGERS
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import in_order
from tutorlib.ops.elementwise.compare import BitwiseAnd, BitwiseOr, BitwiseXor, Invert


def _shifting(type: str, ufunc: np.ufunc) -> Op:
    return Op(
        type, lambda x, y: ufunc(x, y.clip(0, 8 * x.itemsize - 1)), infer=broadcast,
        dtypes=INTEGERS, checks_shapes=True, fresh=True,
    )  # fmt: skip


LeftShift = _shifting("LeftShift", np.left_shift)
RightShift = _shifting("RightShift", np.right_shift)


def bitwise_and(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Keep the bits that are set in both. `x & y` does the same.

    >>> tf.bitwise.bitwise_and(0b110, 0b011).numpy()
    np.int32(2)
    """
    return BitwiseAnd(*in_order(x, y), name=name)


def bitwise_or(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Keep the bits that are set in either. `x | y` does the same.

    >>> tf.bitwise.bitwise_or(0b110, 0b011).numpy()
    np.int32(7)
    """
    return BitwiseOr(*in_order(x, y), name=name)


def bitwise_xor(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Keep the bits that are set in just one. `x ^ y` does the same.

    >>> tf.bitwise.bitwise_xor(0b110, 0b011).numpy()
    np.int32(5)
    """
    return BitwiseXor(*in_order(x, y), name=name)


def left_shift(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Move the bits y places to the left, which doubles x that many times.

    >>> tf.bitwise.left_shift(3, 2).numpy()
    np.int32(12)
    """
    return LeftShift(*in_order(x, y), name=name)


def right_shift(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Move the bits y places to the right, which halves x that many times.

    >>> tf.bitwise.right_shift(12, 2).numpy()
    np.int32(3)
    """
    return RightShift(*in_order(x, y), name=name)


def invert(x: TensorLike, name: str | None = None) -> Tensor:
    """Flip every bit. `~x` does the same.

    >>> tf.bitwise.invert(tf.constant(1, tf.uint8)).numpy()
    np.uint8(254)
    """
    return Invert(x, name=name)
