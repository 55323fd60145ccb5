"""TensorFlow 1's initializers. Their defaults differ from today's, and each carries a dtype."""

from typing import Any

from tutorlib.core.dtypes import DType, float32
from tutorlib.core.tracebacks import public_methods
from tutorlib.core.values import Ints, Tensor
from tutorlib.engine import initializers
from tutorlib.ops.random import draws
from tutorlib.tf.compat.v1._arrays import constant


@public_methods
class _Initializer(initializers.Initializer):
    seed: Any

    def __call__(self, shape: Ints, dtype: Any = None, partition_info: Any = None) -> Tensor:
        return super().__call__(shape, dtype)

    def _draw(self, kind: str, shape: Ints, first: Any, second: Any, dtype: DType) -> Tensor:
        """A seed here is that of a node, so each run of the node gives new numbers."""
        return getattr(draws, kind)(shape, first, second, dtype, self.seed)


@public_methods
class Zeros(_Initializer, initializers.Zeros):
    """Start at zero, as biases do.

    >>> tf.compat.v1.zeros_initializer()([2]).numpy()
    array([0., 0.], dtype=float32)
    """

    def __init__(self, dtype: Any = float32) -> None:
        self.dtype = dtype


@public_methods
class Ones(_Initializer, initializers.Ones):
    """Start at one.

    >>> tf.compat.v1.ones_initializer()([2]).numpy()
    array([1., 1.], dtype=float32)
    """

    def __init__(self, dtype: Any = float32) -> None:
        self.dtype = dtype


@public_methods
class Constant(_Initializer):
    """Start at given values. In a graph, the last is repeated until the shape is full.

    >>> tf.compat.v1.constant_initializer(0.5)([2]).numpy()
    array([0.5, 0.5], dtype=float32)
    """

    def __init__(self, value: Any = 0, dtype: Any = float32, verify_shape: bool = False) -> None:
        self.value, self.dtype, self.verify_shape = value, dtype, verify_shape

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return constant(self.value, dtype, shape, verify_shape=self.verify_shape)


@public_methods
class RandomUniform(_Initializer, initializers.RandomUniform):
    """Start at random values, spread evenly from `minval` up to `maxval`, which is 1 if left out.

    >>> tf.compat.v1.random_uniform_initializer(-1, 1)([2, 3]).shape
    TensorShape([2, 3])
    """

    def __init__(
        self, minval: Any = 0.0, maxval: Any = None, seed: Any = None, dtype: Any = float32
    ) -> None:
        super().__init__(minval, maxval, seed)
        self.dtype = dtype


@public_methods
class RandomNormal(_Initializer, initializers.RandomNormal):
    """Start at random values from a bell curve.

    >>> tf.compat.v1.random_normal_initializer(stddev=0.1)([2, 3]).shape
    TensorShape([2, 3])
    """

    def __init__(
        self, mean: Any = 0.0, stddev: Any = 1.0, seed: Any = None, dtype: Any = float32
    ) -> None:
        super().__init__(mean, stddev, seed)
        self.dtype = dtype


@public_methods
class TruncatedNormal(RandomNormal):
    """As RandomNormal, but never more than two standard deviations from the mean.

    >>> tf.compat.v1.truncated_normal_initializer(stddev=0.1)([2, 3]).shape
    TensorShape([2, 3])
    """

    _kind = "truncated_normal"


@public_methods
class VarianceScaling(_Initializer, initializers.VarianceScaling):
    """Start at random values that are smaller for a wider layer."""

    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: Any = None,
        dtype: Any = float32,
    ) -> None:
        super().__init__(scale, mode, distribution, seed)
        self.dtype = dtype


@public_methods
class GlorotUniform(VarianceScaling):
    """What `get_variable` uses by default. Its other name is Xavier initialisation."""

    def __init__(self, seed: Any = None, dtype: Any = float32) -> None:
        super().__init__(1.0, "fan_avg", "uniform", seed, dtype)


@public_methods
class GlorotNormal(VarianceScaling):
    """As GlorotUniform, from a bell curve."""

    def __init__(self, seed: Any = None, dtype: Any = float32) -> None:
        super().__init__(1.0, "fan_avg", "truncated_normal", seed, dtype)


def he_normal(seed: Any = None) -> VarianceScaling:
    """Random values that suit a layer followed by ReLU."""
    return VarianceScaling(2.0, seed=seed)


def he_uniform(seed: Any = None) -> VarianceScaling:
    """As `he_normal`, spread evenly."""
    return VarianceScaling(2.0, distribution="uniform", seed=seed)
