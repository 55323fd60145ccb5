"""Share a large matrix product among the processor's cores."""

import math

import numpy as np

from tutorlib.core import cores
from tutorlib.core.values import Array

# Both count multiplications.
SMALL = 2**18  # BLAS does a product up to this size on one thread by itself
_WORTH_A_CORE = 12 * 10**6  # this takes about twice as long as waking a thread

_NARROW = 32  # a side shorter than this is no quicker than one of this length


def large_product(a: Array, b: Array) -> Array:
    inner, columns = b.shape[-2:]
    work = math.prod(a.shape[:-1]) * max(inner, _NARROW) * max(columns, _NARROW)
    most = min(work // _WORTH_A_CORE, cores.count())
    if b.ndim > 2 or most < 2:
        return cores.on_one(np.matmul, a, b)
    result = np.empty((*a.shape[:-1], columns), a.dtype)
    cores.share(lambda part: np.matmul(*part), _parts(a, b, result, most))
    return result


def _parts(a: Array, b: Array, result: Array, most: int) -> list[tuple[Array, Array, Array]]:
    """A product for each core: some rows of the result, or some columns if those are more."""
    if a.ndim > 2 or len(a) >= b.shape[1]:
        return [(a[rows], b, result[rows]) for rows in cores.slices(len(a), most)]
    return [(a, b[:, some], result[:, some]) for some in cores.slices(b.shape[1], most)]
