"""Shuffle through a buffer, as TensorFlow does, and with its very order if there is a seed."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.core.errors import Mistake
from tutorlib.core.values import Array
from tutorlib.data.streams import UNKNOWN, Stream
from tutorlib.ops.random.philox import blocks
from tutorlib.ops.random.seeds import Unseeded

_MOST_BLOCKS = 4096


def _words(first: int, second: int, expected: int) -> Iterator[int]:
    """The endless random 32-bit numbers of a pair of seeds, made about `expected` at a time."""
    size = min(expected // 4 + 1, _MOST_BLOCKS)
    offsets = np.arange(size, dtype=np.uint64)
    counters = itertools.count(second << 64, size)
    parts = (blocks(first, counter, offsets).ravel().tolist() for counter in counters)
    return itertools.chain.from_iterable(parts)


def _while_full(buffer: list[Any], arriving: Iterator[Any], words: Iterator[int]) -> Iterator[Any]:
    """Hand out a random item of the buffer for each that arrives. It is a ring, oldest first."""
    size, oldest = len(buffer), 0
    for item, word in zip(arriving, words, strict=False):
        chosen = (oldest + word) % size
        yield buffer[chosen]
        buffer[chosen], buffer[oldest] = buffer[oldest], item
        oldest = (oldest + 1) % size
    buffer[:] = buffer[oldest:] + buffer[:oldest]


def _emptied(buffer: list[Any], words: Iterator[int]) -> list[Any]:
    size = len(buffer)
    for i, word in zip(range(size), words, strict=False):
        chosen = i + word % (size - i)
        buffer[i], buffer[chosen] = buffer[chosen], buffer[i]
    return buffer


def shuffle(
    stream: Stream, buffer_size: Array, *, seeds: tuple[int, int] | None, reshuffles: bool
) -> Stream:
    if buffer_size <= 0 and buffer_size != UNKNOWN:
        raise Mistake("buffer_size must be greater than zero or UNKNOWN_CARDINALITY")
    size = None if buffer_size == UNKNOWN else int(buffer_size)
    pair = seeds or Unseeded().integers(2, np.dtype(np.int64), 0, 2**32).tolist()
    seeds_for_passes = _words(pair[0], pair[1], expected=64)

    def parts(first: int, second: int) -> Iterator[Any]:
        items = stream.items()
        buffer = list(itertools.islice(items, size))
        words = _words(first, second, expected=stream.count if stream.count > 0 else 512)
        yield _while_full(buffer, items, words)
        if seeds is None and reshuffles:  # no order is promised, so take the quickest way
            yield map(buffer.__getitem__, Unseeded().permutation(len(buffer)).tolist())
        else:
            yield _emptied(buffer, words)

    def one_pass() -> Iterator[Any]:
        own = itertools.islice(seeds_for_passes, 2) if reshuffles else pair
        return itertools.chain.from_iterable(parts(*own))

    return stream.picking(stream.count, one_pass)
