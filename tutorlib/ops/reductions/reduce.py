"""Merge values along axes. The axes you name are the ones that disappear."""

from functools import lru_cache
from typing import Any

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.dtypes import BOOL, NUMBERS
from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_array
from tutorlib.core.op import Op, Rule
from tutorlib.core.rules import axes_advice
from tutorlib.core.shapes import Dims
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.elementwise.elementary import DivNoNan
from tutorlib.ops.shape import as_tuple, dims_from, shape_of
from tutorlib.ops.sums import add_along

__all__ = ["reduce_all", "reduce_any", "reduce_mean", "reduce_prod", "reduce_sum"]


@lru_cache(maxsize=1024)
def reduced_dims(dims: Dims, axis: Ints, keepdims: bool) -> Dims:
    rank = len(dims)
    gone = set(range(rank)) if axis is None else set()
    for one in () if axis is None else as_tuple(axis):
        if not -rank <= one < rank:
            raise Mistake(
                f"Invalid reduction dimension ({one} for input with {rank} dimension(s)",
                axes_advice(dims),
                graph_words=f"Invalid reduction dimension {one} for input with {rank} dimensions.",
            )
        if one % rank in gone:
            words = f"Invalid reduction arguments: Axes contains duplicate dimension: {one % rank}"
            raise Mistake(words)
        gone.add(one % rank)
    if keepdims:
        return tuple(1 if i in gone else size for i, size in enumerate(dims))
    return tuple(size for i, size in enumerate(dims) if i not in gone)


def infer_reduction(x: Spec, axis: Ints = None, *, keepdims: bool) -> Spec:
    if x.dims is None:
        return Spec(() if axis is None and not keepdims else None, x.dtype)
    if axis is UNKNOWN or (axis is not None and None in as_tuple(axis)):
        return Spec((None,) * len(x.dims) if keepdims else None, x.dtype)
    return Spec(reduced_dims(x.dims, axis, keepdims), x.dtype)


def reduction(type: str, kernel: Rule, **options: Any) -> Op:
    """An op whose kernel is `kernel(x, axis=None, *, keepdims)`."""

    def checked(x: Array, axis: Ints = None, *, keepdims: bool) -> Array:
        if axis is not None and not x.ndim:
            reduced_dims((), axis, keepdims)  # NumPy lets a scalar have an axis 0
        return kernel(x, axis, keepdims=keepdims)

    takes = "input reduction_indices:axes"
    return Op(type, checked, infer=infer_reduction, takes=takes, by_rows=True, passes=2, **options)


def apply_reduction(op: Op, x: TensorLike, axis: Ints, keepdims: Any, name: str | None) -> Tensor:
    if axis is None:
        mode = current.mode
        x = mode.settle(x, name=f"{name or op.type}/input")
        if (axes := mode.all_axes(x)) is not None:
            axis = mode.constant(np.array(axes, np.int32))
    return op(x, axis, keepdims=bool(keepdims), name=name)


def _mean(x: Array, axis: Ints = None, *, keepdims: bool) -> Array:
    if x.dtype.kind in "iu":
        total = add_along(x.astype(np.int64), axis, keepdims)
        count = x.size // total.size if x.size else 1
        return (np.sign(total) * (np.abs(total) // count)).astype(x.dtype)  # cut toward zero
    if x.itemsize == 2:  # half floats would overflow
        return _mean(x.astype(np.float32), axis, keepdims=keepdims).astype(x.dtype)
    total = add_along(x, axis, keepdims)
    return total / (x.size // (total.size or 1))


def _spread(x: Array, shape: Ints, axis: Ints = None, *, average: bool, keepdims: bool) -> Array:
    result = new_array(shape, x.dtype)
    if average and result.size:
        x = x[()] / (result.size // x.size)  # a scalar divides more quickly outside its array
    result[...] = x if keepdims or axis is None else x.reshape(reduced_dims(shape, axis, True))
    return result


# A reduction in reverse: each value goes back to all the places that were merged into it.
Spread: Op = Op(
    "Spread", _spread, infer=lambda x, shape, *axis, **attrs: Spec(dims_from(shape), x.dtype),
    takes="input shape:ints axis:axes", checks_shapes=True, fresh=True,
).gradient(
    lambda upstream, out, x, shape, axis=None, *, average, keepdims: (Mean if average else Sum)(
        upstream, axis, keepdims=keepdims
    )
)  # fmt: skip


def spread_over(x: Tensor, reduced: Tensor, axis: Ints, keepdims: bool) -> Tensor:
    """Repeat what a reduction of x gave, so that it has the shape of x again."""
    return Spread(reduced, shape_of(x), axis, average=False, keepdims=keepdims)


Sum: Op = reduction("Sum", add_along, dtypes=NUMBERS).gradient(
    lambda upstream, out, x, axis=None, *, keepdims: spread_over(x, upstream, axis, keepdims)
)


def reduce_sum(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """Add up the values along an axis, or all of them.

    >>> tf.reduce_sum([[1, 2], [3, 4]], axis=0).numpy()
    array([4, 6], dtype=int32)
    """
    return apply_reduction(Sum, input_tensor, axis, keepdims, name)


Mean: Op = reduction("Mean", _mean, dtypes=NUMBERS).gradient(
    lambda upstream, out, x, axis=None, *, keepdims: Spread(
        upstream, shape_of(x), axis, average=True, keepdims=keepdims
    )
)


def reduce_mean(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """Average the values along an axis, or all of them. The mean of integers is an integer.

    >>> tf.reduce_mean([[1.0, 2.0], [3.0, 4.0]], axis=1).numpy()
    array([1.5, 3.5], dtype=float32)
    """
    return apply_reduction(Mean, input_tensor, axis, keepdims, name)


def _product_of_others(x: Array, axis: Ints = None) -> Array:
    """For each element, the product of all the others: those before it times those after it."""
    if not x.size:
        return x.copy()
    axes = range(x.ndim) if axis is None else as_tuple(axis)
    moved = np.moveaxis(x, axes, range(len(axes)))
    rows = moved.reshape(-1, *moved.shape[len(axes) :])
    others = np.ones_like(rows)
    others[1:] = np.multiply.accumulate(rows[:-1])
    others[:-1] *= np.multiply.accumulate(rows[:0:-1])[::-1]
    return np.moveaxis(others.reshape(moved.shape), range(len(axes)), axes)


# The slope of a product. Dividing the product by each element would fail at a zero.
ProductOfOthers = Op(
    "ProductOfOthers", _product_of_others, takes="input axis:axes", checks_shapes=True, fresh=True
).gradient(
    lambda upstream, out, x, axis=None: DivNoNan(
        Sum(upstream * out, axis, keepdims=True) - upstream * out, x
    )
)

Prod = reduction(
    "Prod", lambda x, axis, keepdims: np.multiply.reduce(x, axis, x.dtype, keepdims=keepdims),
    dtypes=NUMBERS,
).gradient(
    lambda upstream, out, x, axis=None, *, keepdims: (
        spread_over(x, upstream, axis, keepdims) * ProductOfOthers(x, axis)
    )
)  # fmt: skip


def reduce_prod(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """Multiply the values along an axis together, or all of them.

    >>> tf.reduce_prod([[1, 2], [3, 4]], axis=1).numpy()
    array([ 2, 12], dtype=int32)
    """
    return apply_reduction(Prod, input_tensor, axis, keepdims, name)


All = reduction("All", np.logical_and.reduce, dtypes=BOOL)
Any_ = reduction("Any", np.logical_or.reduce, dtypes=BOOL)


def reduce_all(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """Is every value along an axis true?

    >>> tf.reduce_all([[True, True], [True, False]], axis=1).numpy()
    array([ True, False])
    """
    return apply_reduction(All, input_tensor, axis, keepdims, name)


def reduce_any(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """Is at least one value along an axis true?

    >>> tf.reduce_any([[False, False], [True, False]], axis=1).numpy()
    array([False,  True])
    """
    return apply_reduction(Any_, input_tensor, axis, keepdims, name)
