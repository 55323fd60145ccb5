"""Dropout: switch off some values at random while training, so that none is relied on."""

from typing import Any

import numpy as np

from tutorlib.core.dtypes import DType
from tutorlib.core.values import Array, Ints, Tensor
from tutorlib.keras.layers.base import Weightless
from tutorlib.keras.state import auto_name, is_seeded, new_seed
from tutorlib.keras.variable import Variable, add_to
from tutorlib.ops.names import primitives as ops
from tutorlib.ops.nn.tools import shape_of_noise
from tutorlib.ops.random.draws import RandomUniform
from tutorlib.ops.random.generators import stateless_uniform


class _Noise:
    """Random numbers for one layer: Keras's own if a seed was asked for, or else quicker ones."""

    def __init__(self, seed: int | None) -> None:
        self._exact = seed is not None or is_seeded()
        first = np.array([new_seed() if seed is None else seed, 0], np.int64)
        owner = auto_name("seed_generator")
        self.state = Variable(first, trainable=False, name="seed_generator_state", owner=owner)
        self._quick = np.random.Generator(np.random.SFC64(abs(first[0])))

    def draw(self, shape: Ints, dtype: DType) -> Tensor:
        if not self._exact:
            return RandomUniform(shape, dtype=dtype, source=self)
        seed = self.state % (2**31 - 2)
        add_to(self.state, (0, 1))
        return stateless_uniform(shape, seed, dtype=dtype)

    def uniform(self, count: int, dtype: np.dtype) -> Array:
        """What the RandomUniform op asks of its source."""
        return self._quick.random(count, np.float32).astype(dtype, copy=False)


class Dropout(Weightless):
    """While training, make each value 0 with chance `rate`, and scale the others up to make up.

    >>> layer, x = tf.keras.layers.Dropout(0.5), tf.ones([100])
    >>> set(layer(x).numpy().tolist()), set(layer(x, training=True).numpy().tolist())
    ({1.0}, {0.0, 2.0})
    """

    def __init__(
        self, rate: float, noise_shape: Any = None, seed: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if not 0 <= rate <= 1:
            raise ValueError(
                "Invalid value received for argument `rate`. Expected a float value between 0 and "
                f"1. Received: rate={rate}"
            )
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed
        if rate > 0:
            self._noise = _Noise(seed)
            self._seeds = (self._noise.state,)

    def call(self, inputs: Tensor, training: Any = False) -> Tensor:
        if not training or not self.rate:
            return inputs
        if self.rate == 1:
            return ops.zeros_like(inputs)
        if not inputs.dtype.is_floating:
            raise ValueError(
                "`x.dtype` must be a floating point tensor as `x` will be scaled. "
                f"Received: x_dtype={inputs.dtype}"
            )
        shape = shape_of_noise(inputs, self.noise_shape)
        kept = ops.cast(self._noise.draw(shape, inputs.dtype) >= self.rate, inputs.dtype)
        return inputs * (kept * (1 / (1 - self.rate)))
