"""Learn what a kernel computes, by giving it formulas in place of arrays.

It is tracing again, one level down: NumPy hands each call on a Formula to us, and we note it as a
Term. A kernel that wants more, such as a look at a value, fails with one of UNFOLLOWED.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from math import prod
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.lib.mixins import NDArrayOperatorsMixin

UNFOLLOWED = TypeError, AttributeError
_SHORT_ROW = 8  # a loop is no quicker at reducing rows of fewer values

# A loop merges each row's values in an order of its own. In a float64 sum of float32 values, that
# shows only if they cancel, and those of these functions cannot.
_NEVER_NEGATIVE = np.exp, np.square, np.absolute
_MERGED_AS: dict[Any, Any] = {np.add: ["fd"], np.maximum: ["ff", "dd"], np.minimum: ["ff", "dd"]}


@dataclass(eq=False)
class Term:
    """An input, or a call on earlier terms and NumPy scalars."""

    shape: tuple[int, ...]
    dtype: np.dtype
    function: Any = None
    operands: tuple[Any, ...] = ()
    merges: Literal["", "each row", "all rows"] = ""  # what it reduces, if it is a reduction
    age: int = field(default_factory=count().__next__)

    @property
    def reads(self) -> list["Term"]:
        return [x for x in self.operands if type(x) is Term]

    def fits(self, array: np.ndarray) -> bool:
        return (array.shape, array.dtype) == (self.shape, self.dtype)


class Formula(NDArrayOperatorsMixin):
    """It acts as an array does. Changing it in place gives it another term."""

    def __init__(self, term: Term) -> None:
        self.term, self.shape, self.dtype = term, term.shape, term.dtype
        self.ndim, self.size, self.itemsize = len(term.shape), prod(term.shape), term.dtype.itemsize

    def astype(self, dtype: Any, copy: bool = True) -> "Formula":
        is_needed = copy or dtype != self.dtype
        return called(converted, self, np.dtype(dtype).type(0)) if is_needed else self

    def __setitem__(self, index: Any, value: Any) -> None:
        if index is not ... or type(value) is not Formula or value.shape != self.shape:
            raise TypeError("a formula can only be replaced whole")
        self.term = value.astype(self.dtype, copy=False).term

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: Any, out: Any = None, **options: Any
    ) -> Any:
        if method == "reduce" and out is None:
            return self._reduce(ufunc, **options)
        if method != "__call__" or ufunc.signature or options not in ({}, {"order": "C"}):
            return NotImplemented
        kinds = [getattr(x, "dtype", type(x)) for x in operands]
        result = called(ufunc, *map(_as, operands, ufunc.resolve_dtypes((*kinds, None))))
        if out is None:
            return result
        out[0][...] = result
        return out[0]

    def __array_function__(self, function: Any, types: Any, operands: Any, options: Any) -> Any:
        if function is not np.where:
            return NotImplemented
        dtype = np.result_type(*[getattr(x, "dtype", x) for x in operands[1:]])
        return called(np.where, *map(_as, operands, [np.dtype(bool), dtype, dtype]))

    def _reduce(self, ufunc: np.ufunc, axis: Any, keepdims: bool, dtype: Any = None) -> Any:
        x = self.astype(dtype or self.dtype, copy=False)
        axes, last = normalize_axis_tuple(axis, x.ndim), x.ndim - 1
        dtypes_suit = self.dtype.char + x.dtype.char in _MERGED_AS.get(ufunc, ())
        if not dtypes_suit or x.ndim < 2 or x.shape[-1] < _SHORT_ROW:
            return NotImplemented
        if axes == (last,) and (ufunc is not np.add or self.term.function in _NEVER_NEGATIVE):
            column = Formula(Term((*x.shape[:-1], 1), x.dtype, ufunc, (x.term,), "each row"))
            return column if keepdims else called(partial(np.take, indices=0, axis=-1), column)
        if axes == tuple(range(last)) and ufunc is np.add and not keepdims:
            return Formula(Term(x.shape[-1:], x.dtype, ufunc, (x.term,), "all rows"))
        return NotImplemented

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a formula has no values")

    __bool__ = __array__


def converted(x: np.ndarray, example: np.generic) -> np.ndarray:
    return x.astype(example.dtype)


def _as(x: Any, dtype: np.dtype) -> Any:
    if type(x) is not Formula and np.ndim(x):
        raise TypeError("an array of the kernel's own may change")
    return x.astype(dtype, copy=False) if type(x) is Formula else dtype.type(x)


def called(function: Callable[..., Any], *operands: Any) -> Formula:
    """Note a call without looking inside it. A trial on ones gives the shape and dtype."""
    trial = function(*[np.ones(x.shape, x.dtype) if type(x) is Formula else x for x in operands])
    terms = tuple(x.term if type(x) is Formula else x for x in operands)
    return Formula(Term(trial.shape, trial.dtype, function, terms))


def calls_behind(ends: list[Term]) -> list[Term]:
    """The calls that these terms depend on, in the order in which they were made."""
    found = set()
    while ends:
        if (term := ends.pop()).function and term not in found:
            found.add(term)
            ends += term.reads
    return sorted(found, key=lambda term: term.age)
