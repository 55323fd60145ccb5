"""Quicker ways to do the few things that NumPy is slow at. The answers are the same."""

import math
from functools import lru_cache

import numpy as np

from tutorlib.core.values import Array, Ints

_WORTH_IT = 512  # elements; below this, every way is quick
_MANY = 16384  # elements; above this, it pays to rearrange the work
_SHORT_ROW, _LONG_ROW = 32, 512


@lru_cache(maxsize=1024)
def _as_columns(shape: Ints, axis: Ints) -> tuple[int, int, int] | None:
    """The sizes before, along and after neighbouring axes that have many short rows along them."""
    given = (axis,) if type(axis) is int else axis or ()
    axes = sorted(one + len(shape) * (one < 0) for one in given)
    if not axes or axes != list(range(len(shape)))[axes[0] : axes[-1] + 1]:
        return None
    parts = shape[: axes[0]], shape[axes[0] : axes[-1] + 1], shape[axes[-1] + 1 :]
    before, along, after = map(math.prod, parts)
    return (before, along, after) if along >= 64 and 1 < after <= 2 * _SHORT_ROW else None


def _merge(ufunc: np.ufunc, x: Array, axis: Ints, keepdims: bool) -> Array:
    """`ufunc.reduce`. Short rows are laid end to end and merged as long ones first."""
    sizes = x.size > _MANY and x.flags.c_contiguous and _as_columns(x.shape, axis)
    if not sizes:
        return ufunc.reduce(x, axis, x.dtype, keepdims=keepdims)
    before, along, after = sizes
    together = min(_LONG_ROW // after, math.isqrt(along))
    rows, whole = x.reshape(sizes), along - along % together
    long = ufunc.reduce(rows[:, :whole].reshape(before, -1, together * after), 1, x.dtype)
    short = np.concatenate([long.reshape(before, together, after), rows[:, whole:]], 1)
    merged = ufunc.reduce(short, 1, x.dtype)
    gone = [one % x.ndim for one in np.atleast_1d(axis)]
    kept = merged.reshape([1 if i in gone else size for i, size in enumerate(x.shape)])
    return kept if keepdims else kept.squeeze(axis)


def add_along(x: Array, axis: Ints, keepdims: bool) -> Array:
    """A sum. NumPy's usual way is slow on many short rows, and its einsum is not."""
    if x.size <= 2 * _WORTH_IT:
        return np.add.reduce(x, axis, x.dtype, None, keepdims)  # type: ignore[call-overload]
    many = x.size > _MANY
    if x.shape[-1] < (2 * _LONG_ROW if many else _SHORT_ROW) and x.dtype.char in "fd":
        if axis in (-1, x.ndim - 1):
            total = np.einsum("...i->...", x)
            return total[..., None] if keepdims else total
        leading = ((axis,) if type(axis) is int else axis) == tuple(range(x.ndim - 1))
        if leading and not many:
            total = np.einsum("ij->j", x.reshape(-1, x.shape[-1]))
            return total.reshape((1,) * (x.ndim - 1) * keepdims + total.shape)
    return _merge(np.add, x, axis, keepdims)


def best_along(ufunc: np.ufunc, x: Array, axis: Ints, keepdims: bool) -> Array:
    """A maximum or a minimum. Many short rows are turned into a few long ones first."""
    if x.ndim and x.shape[-1] < min(_SHORT_ROW, x.size // 16) and axis in (-1, x.ndim - 1):
        best = ufunc.reduce(x.reshape(-1, x.shape[-1]).T.copy())
        return best.reshape(x.shape[:-1] + (1,) * keepdims)
    return _merge(ufunc, x, axis, keepdims)


def add_to_rows(x: Array, row: Array, out: Array = None) -> Array:
    """`x + row`. Short rows are laid end to end, so that NumPy adds many of them in one go."""
    if x.size > _MANY and 1 < len(row) <= 2 * _SHORT_ROW:
        together = math.gcd(x.size // len(row), 64)
        result = np.empty(x.shape, x.dtype) if out is None else out
        if x.flags.c_contiguous and result.flags.c_contiguous:
            long = np.tile(row, together)
            np.add(x.reshape(-1, len(long)), long, result.reshape(-1, len(long)))
            return result
    return np.add(x, row, out)


def choose(condition: Array, x: Array, y: Array) -> Array:
    """np.where, which stalls the processor at each choice it cannot predict. Bit masks do not."""
    if condition.size < 8 * _WORTH_IT or x.dtype.char not in "fi":
        return np.where(condition, x, y)
    first, second = x.view(np.int32), y.view(np.int32)
    bits = (first ^ second) * condition
    bits ^= second
    return bits.view(x.dtype)
