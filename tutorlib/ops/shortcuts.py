"""Quicker ways to do the few things that NumPy is slow at. The answers are the same.

A Formula always takes the plain way, since the loop that it becomes is not slow at them.
"""

import numpy as np

from tutorlib.core.loops.formulas import Formula
from tutorlib.core.values import Array, Ints

_FEW_ROWS, _SHORT_ROW = 16, 32
_MANY_CHOICES = 4096

_MINUS_TWO = {np.dtype(f"f{size}"): np.array(-2).astype(f"u{size}") for size in (4, 8)}
_SMALLEST = {dtype: float(np.finfo(dtype).tiny) for dtype in _MINUS_TWO}


def best_along(ufunc: np.ufunc, x: Array, axis: Ints, keepdims: bool) -> Array:
    """A maximum or a minimum. NumPy is slow to start each row, so many rows go in one loop."""
    many_rows = x.ndim and x.size > _FEW_ROWS * x.shape[-1] and axis in (-1, x.ndim - 1)
    many_rows = many_rows and type(x) is not Formula
    if many_rows and x.shape[-1] < _SHORT_ROW:  # these become a few long rows
        best = ufunc.reduce(x.reshape(-1, x.shape[-1]).T.copy())
    elif many_rows and x.flags.c_contiguous:
        best = ufunc.reduceat(x.ravel(), np.arange(0, x.size, x.shape[-1]))
    else:
        return ufunc.reduce(x, axis, keepdims=keepdims)
    return best.reshape(x.shape[:-1] + (1,) * keepdims)


def _has_denormals(x: Array) -> bool:
    # A float's bits, read as a whole number, grow with its size. Times -2, they lose the sign
    # and wrap round: 0 stays 0, and the smallest of the other numbers comes out highest.
    minus_two = _MINUS_TWO[x.dtype]
    return 0 < abs(x.item((x.view(minus_two.dtype) * minus_two).argmax())) < _SMALLEST[x.dtype]


def clear_denormals(x: Array) -> None:
    """Turn numbers too small for full precision into 0, in place. Mostly there are none."""
    if x.size and x.dtype in _SMALLEST and (type(x) is Formula or _has_denormals(x)):
        x *= np.abs(x) >= _SMALLEST[x.dtype]


def choose(condition: Array, x: Array, y: Array) -> Array:
    """np.where, which stalls the processor at each choice it cannot predict. Bit masks do not."""
    if condition.size < _MANY_CHOICES or x.dtype.char not in "fi" or type(condition) is Formula:
        return np.where(condition, x, y)
    first, second = x.view(np.int32), y.view(np.int32)
    bits = (first ^ second) * condition
    bits ^= second
    return bits.view(x.dtype)
