"""Put a stream's elements together in groups, and take groups apart."""

import collections
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tutorlib.core.errors import DataLossError, Mistake
from tutorlib.core.shapes import Dims, bracketed
from tutorlib.core.values import Array
from tutorlib.data.streams import UNKNOWN, Element, Stream, slices
from tutorlib.language import tr


def _groups(items: Iterator[Any], size: int, drops: bool) -> Iterator[list[Any]]:
    while (group := list(itertools.islice(items, size))) and (len(group) == size or not drops):
        yield group


def _batched(
    stream: Stream, size: int, drops: bool, items: Any, join: Callable[[list[Any]], Element]
) -> Stream:
    if size <= 0:
        raise Mistake(
            "Batch size must be greater than zero.",
            tr("It is the number of elements in each batch, and here it is {size}.", size=size),
        )
    count = stream.count
    if count > 0:
        count = count // size if drops else -(-count // size)
    return Stream(count, lambda: map(join, _groups(items(), size, drops)))


def _stacked(component: int, arrays: Sequence[Array]) -> Array:
    try:
        return np.stack(arrays) if arrays[0].dtype.hasobject else np.array(arrays)
    except ValueError:
        odd = next(i for i, array in enumerate(arrays) if array.shape != arrays[0].shape)
        raise Mistake(
            f"Cannot batch tensors with different shapes in component {component}. First element "
            f"had shape {bracketed(arrays[0].shape)} and element {odd} had shape "
            f"{bracketed(arrays[odd].shape)}.",
            "A batch is one tensor, so its rows must match. Use padded_batch to fill them out.",
        ) from None


def batch(stream: Stream, size: Array, *, drops: bool) -> Stream:
    def join(group: list[Any]) -> Element:
        if stream.table:
            return stream.table.rows(np.array(group, np.int64))
        return tuple(itertools.starmap(_stacked, enumerate(zip(*group, strict=True))))

    return _batched(stream, int(size), drops, stream.items, join)


def _padded(arrays: Sequence[Array], dims: Dims, filler: Array) -> Array:
    longest = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    sizes = [most if size is None else size for size, most in zip(dims, longest, strict=True)]
    if any(size < most for size, most in zip(sizes, longest, strict=True)):
        words = "Attempted to pad to a smaller size than the input element."
        raise Mistake(words, running=DataLossError)
    result: Any = np.empty((len(arrays), *sizes), filler.dtype)
    result[...] = filler
    for row, array in enumerate(arrays):
        result[row, *map(slice, array.shape), ...] = array
    return result


def padded_batch(
    stream: Stream, size: Array, *fillers: Array, shapes: list[Dims], drops: bool
) -> Stream:
    def join(group: list[Element]) -> Element:
        return tuple(map(_padded, zip(*group, strict=True), shapes, fillers))

    return _batched(stream, int(size), drops, stream.__iter__, join)


def unbatch(stream: Stream, *, size: int | None) -> Stream:
    count = stream.count if stream.count <= 0 else stream.count * size if size else UNKNOWN
    return Stream(count, lambda: (row for element in stream for row in slices(*element)))


def window(stream: Stream, size: Array, shift: Array, stride: Array, *, drops: bool) -> Stream:
    if min(size, shift, stride) <= 0:
        raise Mistake("Window size, shift and stride must be greater than zero.")
    span = int((size - 1) * stride + 1)

    def as_stream(arrays: Sequence[Array]) -> Any:
        return Stream(len(arrays), lambda: zip(arrays, strict=True))

    def items() -> Iterator[Element]:
        elements, held = iter(stream), collections.deque[Element]()
        while True:
            held.extend(itertools.islice(elements, span - len(held)))
            if not held or (drops and len(held) < span):
                return
            yield tuple(map(as_stream, zip(*list(held)[::stride], strict=True)))
            for _ in range(shift):
                held.popleft() if held else next(elements, None)

    count = stream.count
    if count > 0:
        count = len(range(0, count - span + 1 if drops else count, shift))
    return Stream(count, items)
