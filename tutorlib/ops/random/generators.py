"""Random numbers that leave the global seed alone: stateless draws, and Generator objects."""

import os
from typing import Any, Self

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType
from tutorlib.core.op import Op
from tutorlib.core.tracebacks import Public
from tutorlib.core.values import Ints, Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.random import draws
from tutorlib.ops.random.philox import Philox


def _by_pair(seed: TensorLike) -> draws.Origin:
    return lambda op, dtype, *inputs: op(*inputs, seed, dtype=dtype, source=None)


@composite("stateless_random_uniform")
def stateless_uniform(
    shape: Ints,
    seed: TensorLike,
    minval: TensorLike = 0,
    maxval: TensorLike | None = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """`uniform`, giving the same numbers whenever the pair of seeds is the same.

    >>> tf.random.stateless_uniform([3], seed=[1, 2], maxval=10, dtype=tf.int32).shape
    TensorShape([3])
    """
    return draws.draw_uniform(_by_pair(seed), shape, minval, maxval, dtype)


@composite("stateless_random_normal")
def stateless_normal(
    shape: Ints,
    seed: TensorLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """`normal`, giving the same numbers whenever the pair of seeds is the same.

    >>> tf.random.stateless_normal([1], seed=[1, 2]).numpy().round(3)
    array([0.544], dtype=float32)
    """
    return draws.draw_bell(draws.RandomStandardNormal, _by_pair(seed), shape, mean, stddev, dtype)


@composite("stateless_truncated_normal")
def stateless_truncated_normal(
    shape: Ints,
    seed: TensorLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """`truncated_normal`, giving the same numbers whenever the pair of seeds is the same.

    >>> tf.random.stateless_truncated_normal([1], seed=[1, 2]).numpy().round(3)
    array([0.544], dtype=float32)
    """
    return draws.draw_bell(draws.TruncatedNormal, _by_pair(seed), shape, mean, stddev, dtype)


class Generator(Public):
    """A sequence of random numbers of its own, which nothing else draws from.

    >>> tf.random.Generator.from_seed(1).normal([1]).numpy().round(3)
    array([0.438], dtype=float32)
    """

    def __init__(self, *, _seed: int) -> None:
        self._sequence = Philox(0, 0)
        self.reset_from_seed(_seed)

    @classmethod
    def from_seed(cls, seed: int) -> Self:
        return cls(_seed=seed)

    @classmethod
    def from_non_deterministic_state(cls) -> Self:
        return cls(_seed=int.from_bytes(os.urandom(24)))

    def reset_from_seed(self, seed: int) -> None:
        self._sequence.key, self._sequence.counter = divmod(int(seed) % 2**192, 2**128)

    def _origin(self, op: Op, dtype: DType, *inputs: Any) -> Tensor:
        return op(*inputs, dtype=dtype, source=self._sequence)

    def uniform(
        self, shape: Ints, minval: Any = 0, maxval: Any = None, dtype: Any = dtypes.float32
    ) -> Tensor:
        return draws.draw_uniform(self._origin, shape, minval, maxval, dtype)

    def normal(
        self, shape: Ints, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32
    ) -> Tensor:
        return draws.draw_bell(draws.RandomStandardNormal, self._origin, shape, mean, stddev, dtype)

    def truncated_normal(
        self, shape: Ints, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32
    ) -> Tensor:
        return draws.draw_bell(draws.TruncatedNormal, self._origin, shape, mean, stddev, dtype)
