"""Hand large products of arrays to BLAS, in the pieces that it does well."""

from collections.abc import Callable

import numpy as np

from tutorlib.core import cores
from tutorlib.core.memory import new_array
from tutorlib.core.platform import HAS_BLAS
from tutorlib.core.values import Array

# The first three count multiplications.
SMALL = 2**18  # BLAS does a product up to this size on one thread by itself
_UNCOPIED = 10**6  # up to this size, OpenBLAS can multiply matrices where they lie
_WORTH_A_CORE = 12 * 10**6  # this takes about twice as long as waking a thread
_NARROW = 32  # a side shorter than this takes as long as this, since memory sets the pace
LONG, _RUN = 1024, 256  # terms of one sum: too many for float32, and few enough


def _in_reading_order(a: Array, b: Array, out: Array | None = None) -> Array:
    """NumPy's own loop runs along a's rows and b's columns. It is slow if they are scattered."""
    return np.matmul(np.ascontiguousarray(a), np.ascontiguousarray(b.mT).mT, out)


_multiply: Callable[..., Array] = np.matmul if HAS_BLAS else _in_reading_order


def _in_runs(a: Array, b: Array, out: Array | None) -> Array:
    """For a small result, BLAS adds all the terms in one run, and so loses digits: see sums.py."""
    runs = a.shape[-1] // _RUN
    end = runs * _RUN
    left, right = (
        x[..., :end, :].reshape(*x.shape[:-2], runs, _RUN, x.shape[-1]) for x in (a.mT, b)
    )
    total = _multiply(left.mT, right).sum(-3, np.float64)
    return np.add(total, _multiply(a[..., end:], b[..., end:, :]), out, dtype=a.dtype)


def _in_slabs(a: Array, b: Array, out: Array, rows: int) -> Array:
    """A narrow product's time goes on copying, which BLAS can skip for a stack of small ones."""
    end, b = len(a) - len(a) % rows, np.ascontiguousarray(b)
    _multiply(a[:end].reshape(-1, rows, len(b)), b, out[:end].reshape(-1, rows, b.shape[1]))
    _multiply(a[end:], b, out[end:])
    return out


def array_product(a: Array, b: Array, out: Array | None = None) -> Array:
    """`a @ b`, on one core."""
    if a.dtype.char != "f" or a.shape[-1] != b.shape[-2]:
        return _multiply(a, b, out)
    if a.shape[-1] > LONG > a.shape[-2] * b.shape[-1]:
        return _in_runs(a, b, out)
    is_narrow = a.ndim == b.ndim == 2 and 1 < min(b.shape) < _NARROW and len(b) <= LONG
    if is_narrow and out is not None and 0 < (rows := _UNCOPIED // b.size // 16 * 16) < len(a):
        return _in_slabs(a, b, out, rows)
    return _multiply(a, b, out)


def large_product(a: Array, b: Array) -> Array:
    """Each core takes a part of one matrix, and must read all of the other."""
    worth = max(a.size, len(a) * _NARROW) * max(b.shape[-1], _NARROW) // _WORTH_A_CORE
    if b.ndim > 2 or not worth:
        return cores.on_one(array_product, a, b)
    out, most = new_array((*a.shape[:-1], b.shape[-1]), a.dtype), min(worth, cores.count())
    if b.size <= max(a.size, out.size):  # rows are best, as the next op will cut them too
        parts = [(a[at], b, out[at]) for at in cores.slices(len(a), most)]
    else:
        parts = [(a, b[:, at], out[..., at]) for at in cores.slices(len(b.T), most)]
    cores.share(lambda part: array_product(*part), parts)
    return out
