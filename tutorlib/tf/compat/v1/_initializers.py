"""TensorFlow 1's initializers. Their defaults differ from today's, and each carries a dtype."""

from typing import Any

from tutorlib.core.dtypes import DType, float32
from tutorlib.core.values import Ints, Tensor
from tutorlib.engine import initializers
from tutorlib.ops.random import draws
from tutorlib.tf.compat.v1._arguments import taking
from tutorlib.tf.compat.v1._arrays import constant


class _Initializer(initializers.Initializer):
    seed: Any

    def __call__(self, shape: Ints, dtype: Any = None, partition_info: Any = None) -> Tensor:
        return super().__call__(shape, dtype)

    def _draw(self, kind: str, shape: Ints, first: Any, second: Any, dtype: DType) -> Tensor:
        """A seed here is that of a node, so each run of the node gives new numbers."""
        return getattr(draws, kind)(shape, first, second, dtype, self.seed)


def _with_dtype(today: Any, *parameters: str) -> Any:
    """Today's initializer, with TensorFlow 1's defaults and a last argument, `dtype`."""

    def start(self: Any, dtype: Any, **settings: Any) -> None:
        today.__init__(self, **settings)
        self.dtype = dtype

    name, parameters = today.__name__, ("self", *parameters, "dtype=tf.float32")
    __init__ = taking(", ".join(parameters), start, start, f"{name}.__init__")
    help = (today.__doc__ or "").replace(">>> tf.", ">>> tf.compat.v1.")
    return type(name, (_Initializer, today), {"__init__": __init__, "__doc__": help})


Zeros, Ones = _with_dtype(initializers.Zeros), _with_dtype(initializers.Ones)
RandomUniform = _with_dtype(initializers.RandomUniform, "minval=0.0, maxval=None, seed=None")
RandomNormal: Any = _with_dtype(initializers.RandomNormal, "mean=0.0, stddev=1.0, seed=None")
VarianceScaling: Any = _with_dtype(
    initializers.VarianceScaling,
    "scale=1.0, mode='fan_in', distribution='truncated_normal', seed=None",
)


class Constant(_Initializer):
    """Start at given values. In a graph, the last is repeated until the shape is full.

    >>> tf.compat.v1.constant_initializer(0.5)([2]).numpy()
    array([0.5, 0.5], dtype=float32)
    """

    def __init__(self, value: Any = 0, dtype: Any = float32, verify_shape: bool = False) -> None:
        self.value, self.dtype, self.verify_shape = value, dtype, verify_shape

    def _make(self, shape: Ints, dtype: DType) -> Tensor:
        return constant(self.value, dtype, shape, verify_shape=self.verify_shape)


class TruncatedNormal(RandomNormal):
    """As RandomNormal, but never more than two standard deviations from the mean.

    >>> tf.compat.v1.truncated_normal_initializer(stddev=0.1)([2, 3]).shape
    TensorShape([2, 3])
    """

    _kind = "truncated_normal"


class GlorotUniform(VarianceScaling):
    """What `get_variable` uses by default. Its other name is Xavier initialisation."""

    def __init__(self, seed: Any = None, dtype: Any = float32) -> None:
        super().__init__(1.0, "fan_avg", "uniform", seed, dtype)


class GlorotNormal(VarianceScaling):
    """As GlorotUniform, from a bell curve."""

    def __init__(self, seed: Any = None, dtype: Any = float32) -> None:
        super().__init__(1.0, "fan_avg", "truncated_normal", seed, dtype)


def he_normal(seed: Any = None) -> Any:
    """Random values that suit a layer followed by ReLU."""
    return VarianceScaling(2.0, seed=seed)


def he_uniform(seed: Any = None) -> Any:
    """As `he_normal`, spread evenly."""
    return VarianceScaling(2.0, distribution="uniform", seed=seed)
