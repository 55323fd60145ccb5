"""Recipes for the first value of a variable: `initializer(shape, dtype)` gives a tensor."""

import inspect
import math
from typing import Any, Self

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import failure
from tutorlib.core.shapes import TensorShape
from tutorlib.core.tracebacks import Public
from tutorlib.core.values import Ints, Tensor
from tutorlib.ops.convert import constant
from tutorlib.ops.fill import ones, zeros
from tutorlib.ops.random import draws, generators

# Cutting off a normal's tails narrows it: this is the standard deviation of what is left.
_TRUNCATED_STDDEV = 0.8796256610342398


class Initializer(Public):
    """A recipe for a variable's first value. Subclasses say how to make it.

    >>> tf.zeros_initializer()([2]).numpy()
    array([0., 0.], dtype=float32)
    """

    dtype: Any = dtypes.float32

    def __call__(self, shape: Ints, dtype: Any = None) -> Tensor:
        if isinstance(shape, TensorShape):
            shape = shape.as_list()
        dtype = dtype or self.dtype
        return self._make(shape, dtype and as_dtype(dtype))

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        raise NotImplementedError("An initializer needs a `__call__(self, shape, dtype)` method.")

    def get_config(self) -> dict[str, Any]:
        """The arguments that would make this initializer again."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


class Zeros(Initializer):
    """Start at zero, as biases do.

    >>> tf.zeros_initializer()([2], tf.int32).numpy()
    array([0, 0], dtype=int32)
    """

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return zeros(shape, dtype)


class Ones(Initializer):
    """Start at one.

    >>> tf.ones_initializer()([2]).numpy()
    array([1., 1.], dtype=float32)
    """

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return ones(shape, dtype)


class Constant(Initializer):
    """Start at one value throughout, or at exactly enough values to fill the shape.

    >>> tf.constant_initializer(0.5)([2]).numpy()
    array([0.5, 0.5], dtype=float32)
    """

    dtype = None  # that of the value, unless another is asked for

    def __init__(self, value: Any = 0) -> None:
        self.value = value

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return constant(self.value, dtype, shape)


class RandomInitializer(Initializer):
    """With a seed, every call gives the same numbers."""

    seed: Any = None

    def _draw(self, kind: str, shape: Ints, first: Any, second: Any, dtype: DType) -> Tensor:
        """Draw from "uniform", "normal" or "truncated_normal", with its two parameters."""
        if self.seed is None:
            return getattr(draws, kind)(shape, first, second, dtype)
        draw = getattr(generators, f"stateless_{kind}")
        return draw(shape, [self.seed, 0], first, second, dtype)


class RandomUniform(RandomInitializer):
    """Start at random values, spread evenly between two limits.

    >>> tf.random_uniform_initializer(-1, 1)([2, 3]).shape
    TensorShape([2, 3])
    """

    def __init__(self, minval: Any = -0.05, maxval: Any = 0.05, seed: Any = None) -> None:
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return self._draw("uniform", shape, self.minval, self.maxval, dtype)


class RandomNormal(RandomInitializer):
    """Start at random values from a bell curve.

    >>> tf.random_normal_initializer(stddev=0.1)([2, 3]).shape
    TensorShape([2, 3])
    """

    _kind = "normal"

    def __init__(self, mean: Any = 0.0, stddev: Any = 0.05, seed: Any = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return self._draw(self._kind, shape, self.mean, self.stddev, dtype)


class VarianceScaling(RandomInitializer):
    """Start at random values that are smaller for a wider layer, so that signals keep their size.

    The variance is `scale` over the number of inputs ("fan_in"), of outputs, or their average.

    >>> tf.keras.initializers.VarianceScaling(2.0, "fan_in", "uniform")([4, 2]).shape
    TensorShape([4, 2])
    """

    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: Any = None,
    ) -> None:
        if scale <= 0:
            raise ValueError(f"Argument `scale` must be positive float. Received: scale={scale}")
        if mode not in ("fan_in", "fan_out", "fan_avg"):
            words = f"Invalid `mode` argument: {mode}."
            raise failure(ValueError, words, "Use 'fan_in', 'fan_out' or 'fan_avg'.")
        distribution = "truncated_normal" if distribution == "normal" else distribution.lower()
        if distribution not in ("uniform", "truncated_normal", "untruncated_normal"):
            words = f"Invalid `distribution` argument: {distribution}."
            advice = "Use 'uniform', 'truncated_normal' or 'untruncated_normal'."
            raise failure(ValueError, words, advice)
        self.scale, self.mode, self.distribution, self.seed = scale, mode, distribution, seed

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        fan_in, fan_out = _fans(tuple(shape))
        fan = {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}[self.mode]
        variance = self.scale / max(1.0, fan)
        if self.distribution == "uniform":
            limit = math.sqrt(3 * variance)
            return self._draw("uniform", shape, -limit, limit, dtype)
        stddev = math.sqrt(variance)
        if self.distribution == "untruncated_normal":
            return self._draw("normal", shape, 0.0, stddev, dtype)
        return self._draw("truncated_normal", shape, 0.0, stddev / _TRUNCATED_STDDEV, dtype)


def _fans(shape: tuple[int, ...]) -> tuple[int, int]:
    """How many inputs feed one unit, and how many units one input feeds."""
    if len(shape) < 2:
        return math.prod(shape), math.prod(shape)
    window = math.prod(shape[:-2])
    return shape[-2] * window, shape[-1] * window
