"""The random number generator behind TensorFlow's seeded numbers: Philox 4x32-10.

Philox (Salmon, Moraes, Dror and Shaw, 2011) keeps no running state. It scrambles a key and a
counter into a block of four 32-bit words, so any part of a sequence can be computed directly.
"""

import math
from typing import Any

import numpy as np

from tutorlib.core.values import Array

_WORD = 0xFFFFFFFF
_FEW_BLOCKS = 192
_BLOCKS_AT_ONCE = 8192  # what fits in the processor's cache


def _scramble(key: int, c0: Any, c1: Any, c2: Any, c3: Any, lanes: int) -> tuple[Any, ...]:
    """Ten rounds on many counters at once, each in a 64-bit lane. `lanes` has a 1 in every lane."""
    k0, k1, mask = key & _WORD, key >> 32, _WORD * lanes
    for _ in range(10):
        p0, p1 = c0 * 0xD2511F53, c2 * 0xCD9E8D57
        c0, c1 = (p1 >> 32) & mask ^ c1 ^ k0 * lanes, p1 & mask
        c2, c3 = (p0 >> 32) & mask ^ c3 ^ k1 * lanes, p0 & mask
        k0, k1 = (k0 + 0x9E3779B9) & _WORD, (k1 + 0xBB67AE85) & _WORD
    return c0, c1, c2, c3


def blocks(key: int, counter: int, offsets: Array) -> Array:
    """The four words at each offset from a 128-bit counter, one block to a row."""
    count, c2, c3 = len(offsets), counter >> 64 & _WORD, counter >> 96 & _WORD
    low = offsets + np.uint64(counter & (2**64 - 1))
    if count <= _FEW_BLOCKS:
        # One long Python integer holds all the lanes, and spares 140 calls into NumPy.
        lanes = int.from_bytes(b"\1\0\0\0\0\0\0\0" * count, "little")
        packed, mask = int.from_bytes(low.astype("<u8").tobytes(), "little"), _WORD * lanes
        words = _scramble(key, packed & mask, packed >> 32 & mask, c2 * lanes, c3 * lanes, lanes)
        raw = b"".join([word.to_bytes(8 * count, "little") for word in words])
        return np.frombuffer(raw, "<u8").reshape(4, count).T.astype(np.uint32, order="C")
    result = np.empty((count, 4), np.uint32)
    for start in range(0, count, _BLOCKS_AT_ONCE):
        part = low[start : start + _BLOCKS_AT_ONCE]
        for column, word in enumerate(_scramble(key, part & _WORD, part >> 32, c2, c3, 1)):
            result[start : start + _BLOCKS_AT_ONCE, column] = word
    return result


def _fractions(words: Array, dtype: np.dtype) -> Array:
    """Numbers in [0, 1): the random bits become the fraction of a float between 1 and 2."""
    if dtype == np.float64:
        bits = (words[..., ::2].astype(np.uint64) & 0xFFFFF) << 32 | words[..., 1::2]
        return (bits | 0x3FF << 52).view(np.float64) - 1
    if dtype == np.float32:
        return (words & 0x7FFFFF | 0x3F800000).view(np.float32) - 1
    steps = 1024 if dtype == np.float16 else 128
    return (words % steps / steps).astype(dtype)


def _bell(words: Array, dtype: np.dtype) -> Array:
    """The Box-Muller transform: each pair of uniform numbers becomes a pair of normal ones."""
    uniform = _fractions(words, np.dtype(np.float64 if dtype == np.float64 else np.float32))

    def exactly(function: Any, x: Array) -> Array:
        """NumPy's float32 functions can be out in the last digit, where TensorFlow's are not."""
        return function(x.astype(np.float64)).astype(uniform.dtype)

    radius = np.sqrt(-2 * exactly(np.log, np.maximum(uniform[..., ::2], 1e-7)))
    angle = exactly(lambda turns: 2 * math.pi * turns, uniform[..., 1::2])
    uniform[..., ::2] = exactly(np.sin, angle) * radius
    uniform[..., 1::2] = exactly(np.cos, angle) * radius
    return uniform


class Philox:
    """One sequence of draws. Each draw moves the counter on as far as TensorFlow's kernel does."""

    def __init__(self, key: int, counter: int) -> None:
        self.key, self.counter = key, counter

    @classmethod
    def from_pair(cls, first: int, second: int) -> "Philox":
        """The sequence of a stateless op, whose two seeds are scrambled once to begin with."""
        counter = first % 2**64 | second % 2**64 << 64
        a, b, c, d = blocks(0x02461E293EC8F720, counter, np.zeros(1, np.uint64))[0].tolist()
        return cls(a | b << 32, c << 64 | d << 96)

    def _words(self, count: int, advance: int) -> Array:
        offsets = np.arange(-(-count // 4), dtype=np.uint64)
        words = blocks(self.key, self.counter, offsets).ravel()
        self.counter += advance
        return words

    def _words_for(self, count: int, dtype: np.dtype) -> Array:
        return self._words(count * (2 if dtype.itemsize == 8 else 1), 256 * count)

    def uniform(self, count: int, dtype: np.dtype) -> Array:
        return _fractions(self._words_for(count, dtype), dtype)[:count]

    def normal(self, count: int, dtype: np.dtype) -> Array:
        return _bell(self._words_for(count, dtype), dtype)[:count].astype(dtype, copy=False)

    def integers(self, count: int, dtype: np.dtype, low: int, high: int) -> Array:
        words = self._words_for(count, dtype).view(f"u{dtype.itemsize}")[:count]
        return (words % (high - low)).view(dtype) + dtype.type(low)

    def truncated_normal(self, count: int, dtype: np.dtype) -> Array:
        """Each block of results has a stretch of the sequence to itself, to redraw from."""
        size = 2 if dtype == np.float64 else 4
        result = np.empty((-(-count // size), size), dtype)
        waiting, tries = np.arange(len(result)), 1 if count > 64 else 3
        while waiting.size:
            offsets = (waiting[:, None] * 64 * size + np.arange(tries)).astype(np.uint64)
            words = blocks(self.key, self.counter, offsets.ravel())
            drawn = _bell(words, dtype).reshape(len(waiting), -1)
            inside = np.abs(drawn) < 2
            running = inside.cumsum(1)
            done = running[:, -1] >= size
            result[waiting[done]] = drawn[inside & (running <= size) & done[:, None]].reshape(
                -1, size
            )
            waiting, tries = waiting[~done], tries * 2
        self.counter += 256 * count
        return result.ravel()[:count]

    def permutation(self, count: int) -> Array:
        order = list(range(count))
        if count > 1:
            words = self._words(count - 1, (count + 2) // 4)[: count - 1]
            for i, step in enumerate((words % np.arange(count, 1, -1)).tolist()):
                order[i], order[i + step] = order[i + step], order[i]
        return np.array(order, np.intp)
