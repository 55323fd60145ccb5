"""Quicker ways to do the few things that NumPy is slow at. The answers are the same."""

import numpy as np

from tutorlib.core.values import Array, Ints

_SHORT_ROW = 32
_MANY_CHOICES = 4096


def best_along(ufunc: np.ufunc, x: Array, axis: Ints, keepdims: bool) -> Array:
    """A maximum or a minimum. Many short rows are turned into a few long ones first."""
    if x.ndim and x.shape[-1] < min(_SHORT_ROW, x.size // 16) and axis in (-1, x.ndim - 1):
        best = ufunc.reduce(x.reshape(-1, x.shape[-1]).T.copy())
        return best.reshape(x.shape[:-1] + (1,) * keepdims)
    return ufunc.reduce(x, axis, keepdims=keepdims)


def choose(condition: Array, x: Array, y: Array) -> Array:
    """np.where, which stalls the processor at each choice it cannot predict. Bit masks do not."""
    if condition.size < _MANY_CHOICES or x.dtype.char not in "fi":
        return np.where(condition, x, y)
    first, second = x.view(np.int32), y.view(np.int32)
    bits = (first ^ second) * condition
    bits ^= second
    return bits.view(x.dtype)
