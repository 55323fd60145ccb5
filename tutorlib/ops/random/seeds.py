"""Decide where a random op gets its numbers: from TensorFlow's seeded sequence, or from chance."""

import operator
import os
import random
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

import numpy as np

from tutorlib.core.context import current, holding
from tutorlib.core.values import Array
from tutorlib.ops.random.philox import Philox

_LARGEST_SEED = 2**31 - 1
_DEFAULT_GLOBAL_SEED = 87654321  # TensorFlow's, for an op that has a seed when the program has none


@cache
def _generator() -> Any:
    return np.random.Generator(np.random.SFC64())


if hasattr(os, "register_at_fork"):  # a child process must not repeat its parent's numbers
    os.register_at_fork(after_in_child=_generator.cache_clear)


class Unseeded:
    """The draws that Philox offers, from NumPy's quicker generator."""

    def uniform(self, count: int, dtype: np.dtype) -> Array:
        if dtype.itemsize == 2:  # rounding a float32 could give 1, which is out of range
            return (_generator().integers(128, size=count) / 128).astype(dtype)
        return _generator().random(count, dtype)

    def normal(self, count: int, dtype: np.dtype) -> Array:
        wide = dtype if dtype.itemsize > 2 else np.float32
        return _generator().standard_normal(count, wide).astype(dtype, copy=False)

    def integers(self, count: int, dtype: np.dtype, low: int, high: int) -> Array:
        return _generator().integers(low, high, count, dtype)

    def truncated_normal(self, count: int, dtype: np.dtype) -> Array:
        result = self.normal(count, dtype)
        outside = np.flatnonzero(np.abs(result) >= 2)
        if outside.size:
            result[outside] = self.truncated_normal(outside.size, dtype)
        return result

    def permutation(self, count: int) -> Array:
        return _generator().permutation(count)


class Seeds:
    """The global seed of eager execution, and the sequences that it has started."""

    def __init__(self, seed: int | None) -> None:
        self.reset(seed)

    def reset(self, seed: int | None) -> None:
        self.seed = seed
        self.op_seeds = random.Random(seed)
        self.sequences: dict[Any, Philox] = {}

    def next_op_seed(self) -> int:
        return self.op_seeds.randint(0, _LARGEST_SEED)


class Restarting:
    """A sequence of a traced function. Like an eager one, it starts again at every `set_seed`."""

    def __init__(self, start: Any) -> None:
        self._start, self._seeds = start, eager_seeds()
        self._sequence, self._among = start(), self._seeds.sequences

    def __getattr__(self, draw: str) -> Any:
        if self._among is not self._seeds.sequences:
            self._sequence, self._among = self._start(), self._seeds.sequences
        return getattr(self._sequence, draw)


_UNSEEDED = Unseeded()
_seeds = ContextVar("seeds", default=Seeds(None))  # noqa: B039 (all threads share the default)
eager_seeds = _seeds.get


def set_seed(seed: int | None) -> None:
    """Make the random numbers from here on the same in every run.

    >>> tf.random.set_seed(1234)
    >>> tf.random.uniform([1]).numpy()
    array([0.5380393], dtype=float32)
    """
    if isinstance(seed, float) and seed.is_integer():
        seed = int(seed)
    seed = None if seed is None else operator.index(seed)
    current.mode.seed = seed


def private_randomness(seed: int | None = None) -> AbstractContextManager[None]:
    """Draw inside the block without disturbing the learner's own seeded sequence."""
    return holding(_seeds, Seeds(seed))


def seed_pair(op_seed: int | None) -> tuple[int, int] | None:
    """The two seeds that TensorFlow would give the next random op, or None if it has none."""
    seed = current.mode.seed
    if op_seed is None:
        if seed is None:
            return None
        op_seed = current.mode.next_op_seed()
    seed = _DEFAULT_GLOBAL_SEED if seed is None else seed
    pair = seed % _LARGEST_SEED, operator.index(op_seed) % _LARGEST_SEED
    return pair if any(pair) else (0, _LARGEST_SEED)


def source_for(op_seed: int | None, *kernel: Any) -> Any:
    """What a random op should draw from. `kernel` tells apart ops that are given the same seed."""
    pair = seed_pair(op_seed)
    if pair is None:
        return _UNSEEDED
    start = partial(Philox, pair[0], pair[1] << 64)
    return current.mode.random_source(start, None if op_seed is None else (pair, kernel))
