"""Add up many numbers without losing digits.

Each addition rounds. In float32, 200,000 tenths come to 19,959, and in float16, 2048 + 1 is 2048.
So sums are kept in float64 and rounded once. The order then shows only if nine digits cancel.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from tutorlib.core import cores
from tutorlib.core.loops.busy import Work, looped
from tutorlib.core.loops.formulas import Formula
from tutorlib.core.values import Array, Ints

_FEW_TERMS = 8  # TensorFlow adds fewer from left to right, so its very digits can be had
_MANY_TERMS = 2**14  # on more, einsum is quicker than a reduction, above all on short rows

_WIDER = {"f": np.dtype(np.float64), "V": np.dtype(np.float64), "c": np.dtype(np.complex128)}


def wide(dtype: np.dtype) -> np.dtype:
    """The dtype in which to keep a running total. NumPy's kind for bfloat16 is V."""
    return _WIDER.get(dtype.kind, dtype)


@lru_cache(maxsize=1024)
def _total_dtype(dtype: np.dtype, shape: Ints, axis: Ints) -> np.dtype:
    terms = math.prod(shape if axis is None else [shape[one] for one in np.ravel(axis)])
    return dtype if terms < _FEW_TERMS and dtype.itemsize > 2 else wide(dtype)


@lru_cache(maxsize=64)
def _subtotal(gone: tuple[int, ...]) -> Work:
    def by_einsum(x: Array, _: None) -> list[Array]:
        return [np.einsum(x, range(x.ndim), [i for i in range(x.ndim) if i not in gone], dtype="d")]

    return looped(by_einsum, lambda x, _: [np.add.reduce(x, gone, "d", keepdims=False)], 1)


def _add_many(x: Array, gone: tuple[int, ...]) -> Array:
    if 0 in gone and x.size > 2 * cores.BLOCK:  # each core gives a subtotal
        parts = cores.slices(len(x), cores.count())
        return np.sum(cores.take_turns(lambda rows: _subtotal(gone)(x[rows], None)[0], parts), 0)
    return _subtotal(gone)(x, None)[0]


def add_along(x: Array, axis: Ints, keepdims: bool) -> Array:
    dtype = _total_dtype(x.dtype, x.shape, axis)
    if (
        x.size >= _MANY_TERMS
        and (x.dtype.char, dtype.char) == ("f", "d")
        and type(x) is not Formula
    ):
        gone = normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
        total = _add_many(x, gone)
        if keepdims:
            total = total.reshape([1 if i in gone else size for i, size in enumerate(x.shape)])
    else:
        total = np.add.reduce(x, axis, dtype, None, keepdims)  # type: ignore[call-overload]
    return total.astype(x.dtype, copy=False) if total.ndim else x.dtype.type(total)
