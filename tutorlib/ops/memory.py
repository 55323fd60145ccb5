"""Refuse a result that cannot fit, before the system kills the program for filling it."""

import math
import sys
from functools import cache
from pathlib import Path

import numpy as np

from tutorlib.core.values import Array, Ints

_SURELY_FITS = 1 << 26  # bytes
_CONTAINER_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")  # cgroups 2 and 1


@cache
def memory_limit() -> int:
    """The most bytes that a container, such as Binder's, lets this program have.

    NumPy already refuses more than the whole computer has, but knows nothing of containers.
    """
    for name in _CONTAINER_LIMITS:
        try:
            return int(Path("/sys/fs/cgroup", name).read_text(encoding="ascii"))
        except (OSError, ValueError):
            continue  # no such file, or it says "max"
    return sys.maxsize


def check_room(shape: Ints, itemsize: int) -> None:
    needed = (shape if isinstance(shape, int) else math.prod(shape)) * itemsize
    if needed > _SURELY_FITS and needed > memory_limit():
        raise MemoryError(f"An array of shape {shape} needs {needed / 2**30:.3g} GiB.")


def new_array(shape: Ints, dtype: np.dtype) -> Array:
    """An array for a kernel to fill."""
    check_room(shape, dtype.itemsize)
    return np.empty(shape, dtype)


def new_zeros(shape: Ints, dtype: np.dtype) -> Array:
    check_room(shape, dtype.itemsize)
    return np.full(shape, b"", object) if dtype.hasobject else np.zeros(shape, dtype)
