"""Refuse a result that cannot fit, before the system kills the program for filling it."""

import math
import sys
from collections.abc import Sequence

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


def check_room(shape: Ints, itemsize: int) -> None:
    needed = (shape if isinstance(shape, int) else math.prod(shape)) * itemsize
    if needed > LIMIT:
        raise MemoryError(f"An array of shape {shape} needs {needed / 2**30:.3g} GiB.")


def new_array(shape: Ints, dtype: np.dtype) -> Array:
    """An array for a kernel to fill."""
    check_room(shape, dtype.itemsize)
    return np.empty(shape, dtype)


def new_zeros(shape: Ints, dtype: np.dtype) -> Array:
    check_room(shape, dtype.itemsize)
    return np.full(shape, b"", object) if dtype.hasobject else np.zeros(shape, dtype)


def may_not_fit(arrays: Sequence[Array]) -> bool:
    """Given two arrays, could a result with an element for each pair of theirs be too large?"""
    return len(arrays) == 2 and arrays[0].nbytes * arrays[1].size > LIMIT
