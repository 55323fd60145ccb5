"""Find memory for a result. Refuse one that cannot fit, before the system kills the program."""

import math
import sys
import weakref
from collections.abc import Sequence
from contextvars import ContextVar

import numpy as np

from tutorlib.core.values import Array, Ints


def _container_limit() -> int:
    """The most bytes that a container, such as Binder's, lets this program have."""
    for name in ("memory.max", "memory/memory.limit_in_bytes"):  # cgroups 2, then 1
        try:
            with open(f"/sys/fs/cgroup/{name}", encoding="ascii") as file:
                return int(file.read())
        except (OSError, ValueError):
            continue  # there is no such file, or it says "max"
    return sys.maxsize


# NumPy already refuses more than the whole computer has, but it knows nothing of containers.
LIMIT = _container_limit()
WORTH_KEEPING, _MOST_KEPT = 2**18, 2**26  # bytes: in one array, and for one program in all


def check_room(shape: Ints, itemsize: int) -> int:
    """The bytes that an array needs."""
    needed = (shape if isinstance(shape, int) else math.prod(shape)) * itemsize
    if needed > LIMIT:
        raise MemoryError(f"An array of shape {shape} needs {needed / 2**30:.3g} GiB.")
    return needed


class Spares:
    """Memory that a compiled program has finished with, kept for its next run.

    The system clears each page of new memory, which takes longer than most kernels do to fill it.
    """

    def __init__(self) -> None:
        self._free: dict[int, list[memoryview]] = {}

    def lend(self, size: int) -> Array:
        """So many bytes. They come back when the array and every view of it have gone."""
        try:
            memory = self._free.setdefault(size, []).pop()
        except IndexError:
            memory = np.empty(size, np.uint8).data
        array = np.frombuffer(memory, np.uint8)
        weakref.finalize(array, Spares._take_back, weakref.ref(self), memory)
        return array

    @staticmethod
    def _take_back(lender: "weakref.ref[Spares]", memory: memoryview) -> None:
        if spares := lender():
            kept = sum(size * len(free) for size, free in spares._free.copy().items())
            if kept + len(memory) <= _MOST_KEPT:
                spares._free[len(memory)].append(memory)


SPARES: ContextVar[Spares] = ContextVar("spares")  # those of the program that is running


def new_array(shape: Ints, dtype: np.dtype) -> Array:
    """An array for a kernel to fill."""
    size = check_room(shape, dtype.itemsize)
    if size >= WORTH_KEEPING and not dtype.hasobject and (spares := SPARES.get(None)):
        return spares.lend(size).view(dtype).reshape(shape)
    return np.empty(shape, dtype)


def new_zeros(shape: Ints, dtype: np.dtype) -> Array:
    check_room(shape, dtype.itemsize)
    return np.full(shape, b"", object) if dtype.hasobject else np.zeros(shape, dtype)


def may_not_fit(arrays: Sequence[Array]) -> bool:
    """Given two arrays, could a result with an element for each pair of theirs be too large?"""
    return len(arrays) == 2 and arrays[0].nbytes * arrays[1].size > LIMIT
