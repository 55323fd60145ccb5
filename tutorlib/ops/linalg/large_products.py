"""Cut a large matrix product into the pieces that the processor is quickest at."""

import numpy as np

from tutorlib.core import cores
from tutorlib.core.values import Array

# All three count multiplications.
SMALL = 2**18  # BLAS does a product up to this size on one thread by itself
_SMALL_KERNEL = 10**6  # the most that OpenBLAS's kernel for small products takes
_WORTH_A_CORE = 12 * 10**6  # this takes about twice as long as waking a thread

_NARROW = 32  # a side shorter than this is no quicker than one of this length


def large_product(a: Array, b: Array) -> Array:
    if b.ndim > 2:
        return cores.on_one(np.matmul, a, b, dtype=a.dtype)
    inner, columns = b.shape
    result = np.empty((*a.shape[:-1], columns), a.dtype)
    most = a.size // a.shape[-1] * max(inner, _NARROW) * max(columns, _NARROW) // _WORTH_A_CORE
    if most < 2 or cores.count() == 1:
        _on_one_core(a, b, result)
    else:
        cores.share(lambda part: _on_one_core(*part), _parts(a, b, result, most))
    return result


def _parts(a: Array, b: Array, result: Array, most: int) -> list[tuple[Array, Array, Array]]:
    """A product for each core: some rows of the result, or some columns if those are more."""
    most = min(most, cores.count())
    if a.ndim > 2 or len(a) >= b.shape[1]:
        return [(a[rows], b, result[rows]) for rows in cores.slices(len(a), most)]
    return [(a, b[:, some], result[:, some]) for some in cores.slices(b.shape[1], most)]


def _on_one_core(a: Array, b: Array, result: Array) -> None:
    if not _suits_small_kernel(a, b):
        cores.on_one(np.matmul, a, b, result)
        return
    rows = _SMALL_KERNEL // b.size // 4 * 4
    whole = len(a) - len(a) % rows
    if whole:
        blocks = whole // rows, rows, -1
        np.matmul(a[:whole].reshape(blocks), b, result[:whole].reshape(blocks))
    if whole < len(a):
        np.matmul(a[whole:], b, result[whole:])


def _suits_small_kernel(a: Array, b: Array) -> bool:
    """It wins for a few blocks of rows, or for a narrow result: a layer on a batch, typically."""
    plain = a.ndim == 2 and b.dtype.char == "f" and b.flags.c_contiguous
    wins = len(a) * b.size <= 4 * _SMALL_KERNEL or b.shape[1] <= _NARROW
    return plain and wins and 0 < 8 * b.size <= _SMALL_KERNEL and cores.has_small_kernel()
