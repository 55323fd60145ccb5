"""Layers that centre values on 0 with a spread of 1. They differ in what they measure over."""

from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras import initializers
from tutorlib.keras.backend import EPSILON, to_tensor
from tutorlib.keras.layers.base import Layer, Preprocessing
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.keras.variable import Variable
from tutorlib.ops.names import primitives as ops


class _Scaled(Layer):
    """After normalising, it multiplies by a trainable `gamma` and adds a trainable `beta`."""

    def __init__(
        self,
        axis: Any = -1,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.axis, self.epsilon, self.center, self.scale = axis, epsilon, center, scale
        self._plan_weight("beta", beta_initializer, beta_regularizer, beta_constraint)
        self._plan_weight("gamma", gamma_initializer, gamma_regularizer, gamma_constraint)
        self.gamma: Variable | None = None
        self.beta: Variable | None = None

    def build(self, input_shape: Any) -> None:
        self._axes = _Axes(self.axis, input_shape)
        self.gamma = self._add_planned("gamma", self._axes.shape) if self.scale else None
        self.beta = self._add_planned("beta", self._axes.shape) if self.center else None


class _Axes:
    """Some axes of an input, along which a layer keeps one number for each position."""

    def __init__(self, axis: Any, dims: tuple[Any, ...]) -> None:
        asked = [] if axis is None else nest.flatten(axis)
        if not all(-len(dims) <= one < len(dims) and dims[one] is not None for one in asked):
            raise ValueError(
                "All `axis` values must be in the range [-ndim, ndim) and have a known shape. "
                f"Received axis={axis}, inputs.shape={dims}"
            )
        self.kept = tuple(sorted(one % len(dims) for one in asked))
        self.others = tuple(i for i in range(len(dims)) if i not in self.kept)
        self.shape = tuple(dims[i] for i in self.kept)
        self.stretched = tuple(dims[i] if i in self.kept else 1 for i in range(len(dims)))
        self._trailing = self.kept == tuple(range(len(self.others), len(dims)))

    def lined_up(self, numbers: Any) -> Any:
        """Those numbers, in a shape that broadcasts against the input."""
        fits = self._trailing or numbers is None
        return numbers if fits else ops.reshape(numbers, self.stretched)


class BatchNormalization(_Scaled):
    """Normalise each feature by the batch while training, and by running averages afterwards.

    >>> layer = tf.keras.layers.BatchNormalization(epsilon=0.0)
    >>> layer(tf.constant([[1.0], [5.0]]), training=True).numpy().tolist()
    [[-1.0], [1.0]]
    """

    def __init__(
        self,
        axis: int = -1,
        momentum: float = 0.99,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        moving_mean_initializer: Any = "zeros",
        moving_variance_initializer: Any = "ones",
        **kwargs: Any,
    ) -> None:
        super().__init__(
            axis, epsilon, center, scale, beta_initializer, gamma_initializer, **kwargs
        )
        self.momentum = momentum
        self.moving_mean_initializer = initializers.get(moving_mean_initializer)
        self.moving_variance_initializer = initializers.get(moving_variance_initializer)

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        shape = self._axes.shape
        self.moving_mean = self.add_weight(
            shape, self.moving_mean_initializer, name="moving_mean", trainable=False
        )
        self.moving_variance = self.add_weight(
            shape, self.moving_variance_initializer, name="moving_variance", trainable=False
        )
        self.input_spec = InputSpec(ndim=len(input_shape), axes={self.axis: shape[0]})

    def call(self, inputs: Tensor, training: Any = None) -> Tensor:
        inputs = ops.cast(inputs, self._dtype)
        mean: TensorLike = self.moving_mean
        variance: TensorLike = self.moving_variance
        if training and self.trainable:
            mean, variance = ops.moments(inputs, self._axes.others)
            for average, now in ((self.moving_mean, mean), (self.moving_variance, variance)):
                average.assign(average * self.momentum + now * (1 - self.momentum))
        numbers = map(self._axes.lined_up, (mean, variance, self.beta, self.gamma))
        mean, variance, beta, gamma = numbers
        return ops.batch_normalization(inputs, mean, variance, beta, gamma, self.epsilon)


class LayerNormalization(_Scaled):
    """Normalise each example by its own mean and spread.

    >>> tf.keras.layers.LayerNormalization(epsilon=0.0)(tf.constant([[1.0, 5.0]])).numpy()
    array([[-1.,  1.]], dtype=float32)
    """

    def call(self, inputs: Tensor) -> Tensor:
        inputs = ops.cast(inputs, self._dtype)
        mean, variance = ops.moments(inputs, self._axes.kept, keepdims=True)
        beta, gamma = map(self._axes.lined_up, (self.beta, self.gamma))
        return ops.batch_normalization(inputs, mean, variance, beta, gamma, self.epsilon)


class Normalization(Preprocessing):
    """Normalise each feature by a mean and variance that are given, or learnt once by `adapt`.

    >>> layer = tf.keras.layers.Normalization()
    >>> layer.adapt(np.array([[1.0], [5.0]]))
    >>> layer(np.array([[7.0]])).numpy()
    array([[2.]], dtype=float32)
    """

    def __init__(
        self,
        axis: Any = -1,
        mean: Any = None,
        variance: Any = None,
        invert: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if (mean is None) != (variance is None):
            words = "When setting values directly, both `mean` and `variance` must be set."
            raise ValueError(f"{words} Received: mean={mean} and variance={variance}")
        self.axis, self.invert = axis, invert
        self.input_mean, self.input_variance = mean, variance

    def build(self, input_shape: Any) -> None:
        self._axes = _Axes(self.axis, tuple(input_shape))
        if self.input_mean is None:
            shape = self._axes.shape
            self.adapt_mean = self.add_weight(shape, "zeros", name="mean", trainable=False)
            self.adapt_variance = self.add_weight(shape, "ones", name="variance", trainable=False)
            self.count = self.add_weight((), "zeros", "int64", name="count", trainable=False)

    @property
    def mean(self) -> Tensor:
        return self._statistic(self.input_mean, "adapt_mean")

    @property
    def variance(self) -> Tensor:
        return self._statistic(self.input_variance, "adapt_variance")

    def _statistic(self, given: Any, learnt: str) -> Any:
        if not self.built:
            return None
        value = to_tensor(getattr(self, learnt) if given is None else given, self._dtype)
        return ops.reshape(ops.broadcast_to(value, self._axes.shape), self._axes.stretched)

    def adapt(self, data: Any) -> None:
        """Measure the mean and variance of an array, or of a dataset of batches."""
        batches = [data] if hasattr(data, "__array__") or isinstance(data, list) else data
        count, mean, spread = 0, 0.0, 0.0
        for batch in batches:
            values = np.asarray(batch, np.float64)
            if not self.built:
                self.build(values.shape)
            size = values.size // np.prod(self._axes.shape, dtype=int)
            count, shift = count + size, values.mean(self._axes.others) - mean
            mean += shift * size / count
            spread += size * (values.var(self._axes.others) + shift**2 * (count - size) / count)
        if not count:
            raise ValueError("`adapt()` received no data to measure.")
        self.adapt_mean.assign(mean)
        self.adapt_variance.assign(spread / count)

    def call(self, inputs: Tensor) -> Tensor:
        spread = ops.maximum(ops.sqrt(self.variance), EPSILON)
        inputs = ops.cast(inputs, self._dtype)
        return self.mean + inputs * spread if self.invert else (inputs - self.mean) / spread

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"mean": self.input_mean, "variance": self.input_variance}
