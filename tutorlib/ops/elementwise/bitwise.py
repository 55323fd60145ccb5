"""Work on the bits of integers."""

import numpy as np

from tutorlib.core.dtypes import INTEGERS
from tutorlib.core.op import Op
from tutorlib.core.rules import broadcast
from tutorlib.ops.elementwise.compare import BitwiseAnd, BitwiseOr, BitwiseXor, Invert
from tutorlib.ops.elementwise.wrappers import wrapper

__all__ = ["bitwise_and", "bitwise_or", "bitwise_xor", "invert", "left_shift", "right_shift"]


def _shifting(type: str, ufunc: np.ufunc) -> Op:
    return Op(
        type, lambda x, y: ufunc(x, y.clip(0, 8 * x.itemsize - 1)), infer=broadcast,
        dtypes=INTEGERS, checks_shapes=True, fresh=True,
    )  # fmt: skip


LeftShift = _shifting("LeftShift", np.left_shift)
RightShift = _shifting("RightShift", np.right_shift)

bitwise_and = wrapper(BitwiseAnd, "bitwise.bitwise_and", "The bits set in both: `x & y`.", 6, 3)
bitwise_or = wrapper(BitwiseOr, "bitwise.bitwise_or", "The bits set in either: `x | y`.", 6, 3)
bitwise_xor = wrapper(BitwiseXor, "bitwise.bitwise_xor", "The bits set in just one: `x ^ y`.", 6, 3)
left_shift = wrapper(LeftShift, "bitwise.left_shift", "Move the bits y places left.", 3, 2)
right_shift = wrapper(RightShift, "bitwise.right_shift", "Move the bits y places right.", 12, 2)
invert = wrapper(Invert, "bitwise.invert", "Flip every bit, the sign's too: `~x`.", 1)
