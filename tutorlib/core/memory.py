"""Find memory for a result. Refuse one that cannot fit, before the system kills the program."""

import math
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import ClassVar

import numpy as np

from tutorlib.core.values import Array, Ints


def container_limit(newer: str, *older: str) -> list[int]:
    """The numbers in the files by which a container, such as Binder's, limits this program."""
    for names in ([newer], older):  # cgroups 2, then 1
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            texts = [Path("/sys/fs/cgroup", name).read_text(encoding="ascii") for name in names]
            return list(map(int, " ".join(texts).split()))
    return []


# NumPy already refuses more than the whole computer has, but it knows nothing of containers.
LIMIT = min([*container_limit("memory.max", "memory/memory.limit_in_bytes"), sys.maxsize])
WORTH_KEEPING, _MOST_KEPT = 2**19, 2**27  # bytes: in one spare array, and in all of them
_PAGE, _HUGE_PAGE = 2**12, 2**21


def check_room(shape: Ints, itemsize: int) -> int:
    """The bytes that an array needs."""
    needed = (shape if isinstance(shape, int) else math.prod(shape)) * itemsize
    if needed > LIMIT:
        raise MemoryError(f"An array of shape {shape} needs {needed / 2**30:.3g} GiB.")
    return needed


def _aligned(size: int) -> Array:
    """Bytes from the start of a page. BLAS fills them sooner, and Linux can lend huge pages."""
    unit = _HUGE_PAGE if size >= 2 * _HUGE_PAGE else _PAGE
    memory = np.empty(size + unit, np.uint8)
    return memory[-memory.ctypes.data % unit :][:size]


class Spares:
    """The large arrays of a compiled program, whose memory is used again once they have gone.

    The system clears each page of new memory, which takes longer than most kernels do to fill it.
    Memory goes back to the thread that had it, since fetching it from another core's cache is slow.
    """

    # For all programs, oldest first: the lender's id, the thread and size, the memory, its array.
    _loans: ClassVar[dict[object, tuple[int, Ints, memoryview, weakref.ref[Array]]]] = {}

    def lend(self, size: int) -> Array:
        """So many bytes. Every view of them keeps this array alive."""
        wanted = threading.get_ident(), size
        for key, (_, kind, memory, array) in reversed(self._loans.copy().items()):  # noqa: B007
            if kind == wanted and array() is None and self._loans.pop(key, None):
                break
        else:
            memory = self._new(size)
        lent = np.frombuffer(memory, np.uint8)
        self._loans[object()] = id(self), wanted, memory, weakref.ref(lent)
        return lent

    def _new(self, size: int) -> memoryview:
        total = size
        for key, (_, _, memory, _) in reversed(self._loans.copy().items()):
            if (total := total + len(memory)) > _MOST_KEPT:
                self._loans.pop(key, None)
        return _aligned(size).data

    def __del__(self) -> None:
        for key, (lender, *_) in self._loans.copy().items():
            if lender == id(self):
                self._loans.pop(key, None)


SPARES: ContextVar[Spares] = ContextVar("spares")  # those of the program that is running


def new_array(shape: Ints, dtype: np.dtype) -> Array:
    """An array for a kernel to fill."""
    size = check_room(shape, dtype.itemsize)
    if not WORTH_KEEPING <= size <= _MOST_KEPT or dtype.hasobject:
        return np.empty(shape, dtype)
    memory = spares.lend(size) if (spares := SPARES.get(None)) else _aligned(size)
    return memory.view(dtype).reshape(shape)


def is_transposed(x: Array) -> bool:
    """Are its axes in another order in memory? Copying it to a plain array is then slow."""
    if x.flags.c_contiguous:
        return False
    steps = [abs(step) for step, size in zip(x.strides, x.shape, strict=True) if step and size > 1]
    return steps != sorted(steps, reverse=True)


def new_like(x: Array, dtype: np.dtype) -> Array | None:
    """An array for an elementwise kernel to fill, or None if NumPy had better lay it out."""
    return None if is_transposed(x) else new_array(x.shape, dtype)


def new_full(shape: Ints, value: Array | float, dtype: np.dtype) -> Array:
    result = new_array(shape, dtype)
    result[...] = value
    return result


def new_zeros(shape: Ints, dtype: np.dtype) -> Array:
    check_room(shape, dtype.itemsize)
    return np.full(shape, b"", object) if dtype.hasobject else np.zeros(shape, dtype)


def may_not_fit(arrays: Sequence[Array]) -> bool:
    """Given two arrays, could a result with an element for each pair of theirs be too large?"""
    return len(arrays) == 2 and arrays[0].nbytes * arrays[1].size > LIMIT
