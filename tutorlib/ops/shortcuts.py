"""Quicker ways to do the few things that NumPy is slow at. The answers are the same."""

import numpy as np

from tutorlib.core.values import Array, Ints

_WORTH_IT = 512  # elements; below this, every way is quick
_SHORT_ROW = 32


def add_along(x: Array, axis: Ints, keepdims: bool) -> Array:
    """A sum. NumPy's usual way is slow on many short rows, and its einsum is not."""
    if x.size > 2 * _WORTH_IT and x.shape[-1] < _SHORT_ROW and x.dtype.char in "fd":
        if axis in (-1, x.ndim - 1):
            total = np.einsum("...i->...", x)
            return total[..., None] if keepdims else total
        if ((axis,) if type(axis) is int else axis) == tuple(range(x.ndim - 1)):
            total = np.einsum("ij->j", x.reshape(-1, x.shape[-1]))
            return total.reshape((1,) * (x.ndim - 1) * keepdims + total.shape)
    return np.add.reduce(x, axis, x.dtype, keepdims=keepdims)  # type: ignore[call-overload]


def best_along(ufunc: np.ufunc, x: Array, axis: Ints, keepdims: bool) -> Array:
    """A maximum or a minimum. Many short rows are turned into a few long ones first."""
    if x.size > _WORTH_IT and x.shape[-1] < _SHORT_ROW and axis in (-1, x.ndim - 1):
        best = ufunc.reduce(x.reshape(-1, x.shape[-1]).T.copy())
        return best.reshape(x.shape[:-1] + (1,) * keepdims)
    return ufunc.reduce(x, axis, keepdims=keepdims)


def choose(condition: Array, x: Array, y: Array) -> Array:
    """np.where, which stalls the processor at each choice it cannot predict. Bit masks do not."""
    if condition.size < 8 * _WORTH_IT or x.dtype.char not in "fi":
        return np.where(condition, x, y)
    first, second = x.view(np.int32), y.view(np.int32)
    bits = (first ^ second) * condition
    bits ^= second
    return bits.view(x.dtype)
