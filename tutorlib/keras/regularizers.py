"""Penalties on large weights, which are added to the loss."""

from typing import Any

from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.lookup import Configurable, find
from tutorlib.ops.names import primitives as ops


class Regularizer(Configurable):
    """A function from a weight to a penalty. Subclass it and write `__call__`.

    >>> isinstance(tf.keras.regularizers.L2(), tf.keras.regularizers.Regularizer)
    True
    """

    def __call__(self, x: TensorLike) -> Any:
        return 0.0


class L1L2(Regularizer):
    """Both penalties at once: l1 × sum(|x|) + l2 × sum(x²).

    >>> tf.keras.regularizers.L1L2(l1=1.0, l2=0.5)(tf.constant([-2.0])).numpy()
    np.float32(4.0)
    """

    def __init__(self, l1: float = 0.0, l2: float = 0.0) -> None:
        for name, value in (("l1", l1), ("l2", l2)):
            if not isinstance(value, int | float | None) or not 0 <= (value or 0) < float("inf"):
                words = f"Invalid value for argument {name}: expected a non-negative float."
                raise ValueError(f"{words} Received: {name}={value}")
        self.l1, self.l2 = l1 or 0.0, l2 or 0.0

    def __call__(self, x: TensorLike) -> Tensor:
        x = ops.convert_to_tensor(x)
        if not self.l1:
            return ops.reduce_sum(ops.square(x)) * self.l2
        penalty = ops.reduce_sum(ops.abs(x)) * self.l1
        return penalty + ops.reduce_sum(ops.square(x)) * self.l2 if self.l2 else penalty


class L1(L1L2):
    """The penalty l1 × sum(|x|), which drives some weights to zero.

    >>> tf.keras.regularizers.L1(0.5)(tf.constant([-2.0, 4.0])).numpy()
    np.float32(3.0)
    """

    def __init__(self, l1: float = 0.01) -> None:
        super().__init__(l1=l1)


class L2(L1L2):
    """The penalty l2 × sum(x²), which keeps all the weights small.

    >>> tf.keras.regularizers.L2(0.5)(tf.constant([-2.0, 4.0])).numpy()
    np.float32(10.0)
    """

    def __init__(self, l2: float = 0.01) -> None:
        super().__init__(l2=l2)


_BY_NAME = {"l1": L1, "l2": L2, "l1_l2": L1L2, "L1": L1, "L2": L2, "L1L2": L1L2}


def get(identifier: Any) -> Any:
    """The regularizer that a name stands for.

    >>> tf.keras.regularizers.get("l2").l2
    0.01
    """
    return find("regularizer", identifier, _BY_NAME, "orthogonal_regularizer")
