"""What a dataset is when it runs: a Stream, which can start a pass over its elements.

An element here is a flat tuple of arrays. While a pipeline only picks and reorders the rows of a
table, it passes row numbers along instead, so that a batch is one lookup and not many.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tutorlib.core.errors import Mistake
from tutorlib.core.values import Array
from tutorlib.engine.tracing.bundles import Box

Element = tuple[Array, ...]
INFINITE, UNKNOWN = -1, -2


class Table(NamedTuple):
    row: Callable[[int], Element]
    rows: Callable[[Array], Element]


class Stream(Box):
    """`items()` starts a pass. It gives row numbers if there is a `table`, and else elements."""

    def __init__(
        self, count: int, items: Callable[[], Iterator[Any]], table: Table | None = None
    ) -> None:
        self.count, self.items, self.table = count, items, table

    def __iter__(self) -> Iterator[Element]:
        return self.items() if self.table is None else map(self.table.row, self.items())

    def picking(self, count: int, items: Callable[[], Iterator[Any]]) -> "Stream":
        """A stream of this one's items in another number or order."""
        return Stream(count, items, self.table)


def single(*arrays: Array) -> Stream:
    return Stream(1, lambda: iter([arrays]))


def slices(*columns: Array) -> Stream:
    if len({column.shape[:1] for column in columns}) > 1 or not columns[0].ndim:
        raise Mistake("All components must have the same size in the 0th dimension")
    table = Table(
        lambda i: tuple([column[i, ...] for column in columns]),
        lambda numbers: tuple([column.take(numbers, 0) for column in columns]),
    )
    return Stream(len(columns[0]), lambda: iter(range(len(columns[0]))), table)


def numbers(start: int, stop: int, step: int, *, dtype: np.dtype) -> Stream:
    if step == 0:
        raise Mistake("step must be a non-zero integer.")
    values = range(start, stop, step)
    table = Table(lambda i: (np.array(i).astype(dtype),), lambda chosen: (chosen.astype(dtype),))
    return Stream(len(values), values.__iter__, table)


def counter(start: Array, step: Array, *, dtype: np.dtype) -> Stream:
    table = numbers(0, 0, 1, dtype=dtype).table
    return Stream(INFINITE, lambda: itertools.count(int(start), int(step)), table)


def repeat(stream: Stream, times: Array) -> Stream:
    def passes() -> Iterator[Any]:
        for _ in itertools.count() if times < 0 else range(times):
            items = stream.items()
            first = list(itertools.islice(items, 1))
            if not first and times < 0:
                return  # nothing, repeated for ever, must still come to an end
            yield from (first, items)

    if stream.count == 0 or times == 0:
        count = 0
    else:
        count = INFINITE if times < 0 else stream.count * (int(times) if stream.count > 0 else 1)
    return stream.picking(count, lambda: itertools.chain.from_iterable(passes()))


def take(stream: Stream, most: int) -> Stream:
    if most < 0:
        return stream
    count = int(most) if stream.count == INFINITE else min(stream.count, int(most))
    return stream.picking(count, lambda: itertools.islice(stream.items(), most))


def skip(stream: Stream, first: int) -> Stream:
    if first < 0:
        return stream.picking(min(stream.count, 0), lambda: iter(()))
    count = stream.count if stream.count < 0 else max(stream.count - int(first), 0)
    return stream.picking(count, lambda: itertools.islice(stream.items(), first, None))


def shard(stream: Stream, shards: int, index: int) -> Stream:
    if not 0 <= index < shards:
        words = f"Index must be between 0 and {shards - 1} (currently index = {index})."
        raise Mistake(words)
    count = stream.count if stream.count < 0 else len(range(index, stream.count, shards))
    return stream.picking(count, lambda: itertools.islice(stream.items(), index, None, shards))


def cache(stream: Stream) -> Stream:
    complete: list[list[Any]] = []

    def first_pass() -> Iterator[Any]:
        seen = []
        for item in stream.items():
            seen.append(item)
            yield item
        complete[:] = [seen]  # a pass that stops early keeps nothing

    return stream.picking(stream.count, lambda: iter(complete[0]) if complete else first_pass())


def zipped(*streams: Stream) -> Stream:
    counts = [stream.count for stream in streams if stream.count != INFINITE]
    return Stream(
        min(counts, default=INFINITE),
        lambda: (sum(parts, ()) for parts in zip(*streams, strict=False)),
    )


def concatenate(first: Stream, second: Stream) -> Stream:
    counts = first.count, second.count
    count = INFINITE if INFINITE in counts else UNKNOWN if UNKNOWN in counts else sum(counts)
    return Stream(count, lambda: itertools.chain(first, second))


def unique(stream: Stream) -> Stream:
    def items() -> Iterator[Element]:
        seen = set()
        for element in stream:
            if (key := tuple(element[0].flat)) not in seen:
                seen.add(key)
                yield element

    return Stream(UNKNOWN, items)


# Each of the rest applies a compiled function, from the arrays of an element to a tuple of arrays.

Compiled = Callable[..., Sequence[Any]]


def mapped(stream: Stream, function: Compiled) -> Stream:
    return Stream(stream.count, lambda: itertools.starmap(function, stream))


def filtered(stream: Stream, keeps: Compiled) -> Stream:
    return Stream(UNKNOWN, lambda: filter(lambda element: keeps(*element)[0], stream))


def take_while(stream: Stream, keeps: Compiled) -> Stream:
    return Stream(UNKNOWN, lambda: itertools.takewhile(lambda element: keeps(*element)[0], stream))


def flat_mapped(stream: Stream, function: Compiled) -> Stream:
    return Stream(UNKNOWN, lambda: (x for element in stream for x in function(*element)[0]))


def interleaved(stream: Stream, function: Compiled, cycle: int, block: int) -> Stream:
    if cycle <= 0 or block <= 0:
        raise Mistake("cycle_length and block_length must be > 0")

    def items() -> Iterator[Element]:
        waiting = (iter(function(*element)[0]) for element in stream)
        slots: list[Any] = [None] * int(cycle)
        idle = 0
        for place in itertools.cycle(range(cycle)):
            slots[place] = slots[place] or next(waiting, None)
            idle = 0 if slots[place] else idle + 1
            if idle == cycle:
                return
            taken = list(itertools.islice(slots[place] or (), block))
            yield from taken
            if len(taken) < block:
                slots[place] = None

    return Stream(UNKNOWN, items)


def scanned(stream: Stream, function: Compiled, *first: Array) -> Stream:
    def items() -> Iterator[Element]:
        state: Sequence[Array] = first
        for element in stream:
            results = function(*state, *element)
            state = results[: len(first)]
            yield tuple(results[len(first) :])

    return Stream(stream.count, items)
