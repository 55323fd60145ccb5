"""Limits that an optimizer puts back on a weight after each step."""

from typing import Any

from tutorlib.core.values import Ints, Tensor
from tutorlib.keras.backend import EPSILON
from tutorlib.keras.lookup import Configurable, find
from tutorlib.ops.names import primitives as ops


class Constraint(Configurable):
    """A function from a weight to the nearest allowed one. Subclass it and write `__call__`.

    >>> tf.keras.constraints.Constraint()(3)
    3
    """

    def __call__(self, w: Tensor) -> Tensor:
        return w


class NonNeg(Constraint):
    """Keep weights from going below zero.

    >>> tf.keras.constraints.NonNeg()(tf.constant([-1.0, 2.0])).numpy()
    array([0., 2.], dtype=float32)
    """

    def __call__(self, w: Tensor) -> Tensor:
        return ops.maximum(w, 0)


class MaxNorm(Constraint):
    """Keep the weights that feed each unit no longer than `max_value`.

    >>> tf.keras.constraints.MaxNorm(5)(tf.constant([6.0, 8.0])).numpy()
    array([3., 4.], dtype=float32)
    """

    def __init__(self, max_value: float = 2, axis: Ints = 0) -> None:
        self.max_value, self.axis = max_value, axis

    def __call__(self, w: Tensor) -> Tensor:
        length = _length(w, self.axis)
        return w * (ops.minimum(length, self.max_value) / (length + EPSILON))


class UnitNorm(Constraint):
    """Keep the weights that feed each unit at a length of 1.

    >>> tf.keras.constraints.UnitNorm()(tf.constant([6.0, 8.0])).numpy()
    array([0.6, 0.8], dtype=float32)
    """

    def __init__(self, axis: Ints = 0) -> None:
        self.axis = axis

    def __call__(self, w: Tensor) -> Tensor:
        return w / (_length(w, self.axis) + EPSILON)


def _length(w: Tensor, axis: Ints) -> Tensor:
    return ops.sqrt(ops.reduce_sum(ops.square(w), axis, keepdims=True))


def get(identifier: Any) -> Any:
    """The constraint that a name stands for.

    >>> tf.keras.constraints.get("max_norm").max_value
    2
    """
    known = {"non_neg": NonNeg, "max_norm": MaxNorm, "unit_norm": UnitNorm}
    known |= {cls.__name__: cls for cls in known.values()}
    return find("constraint", identifier, known, "min_max_norm")
