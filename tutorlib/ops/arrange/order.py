"""Change the order of a tensor's axes, or of the values along them."""

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.shapes import Dims
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike, known_ints
from tutorlib.ops.axes import from_the_front
from tutorlib.ops.elementwise.complex_numbers import conj
from tutorlib.ops.identity import cast
from tutorlib.ops.reductions.sorting import argsort
from tutorlib.ops.shape import as_tuple, size


def _infer_transpose(x: Spec, perm: Ints = None) -> Spec:
    if perm is None:
        return Spec(x.dims and x.dims[::-1], x.dtype)
    if perm is UNKNOWN:
        return Spec(x.dims and (None,) * len(x.dims), x.dtype)
    if type(perm) is int:
        raise Mistake("perm must be rank 1, got shape []", "List all the axes in their new order.")
    dims = (None,) * len(perm) if x.dims is None else x.dims
    advice = f"perm must name each of the {len(dims)} axes of shape {dims} exactly once."
    if len(perm) != len(dims):
        raise Mistake(
            f"transpose expects a vector of size {len(dims)}. But input(1) is a vector of size "
            f"{len(perm)}",
            advice,
            graph_words=f"Dimension must be {len(dims)} but is {len(perm)}",
        )
    if None in perm:
        return Spec((None,) * len(dims), x.dtype)
    axes = [from_the_front(axis, dims, "{axis} is out of range [0 .. {rank})") for axis in perm]
    for axis in set(range(len(dims))) - set(axes):
        raise Mistake(f"{axis} is missing from {{{','.join(map(str, perm))}}}.", advice)
    return Spec(tuple(dims[axis] for axis in axes), x.dtype)


def _transpose(x: Array, perm: Ints = None) -> Array:
    if type(perm) is int:
        raise ValueError("not a list of axes")
    return x.transpose(perm)


def _transposed_back(upstream: Tensor, out: Tensor, x: Tensor, perm: Ints = None) -> Tensor:
    known = known_ints(perm)
    if known is None:
        return Transpose(upstream, None)
    if known is UNKNOWN or None in known:
        return Transpose(upstream, argsort(perm % size(perm, perm.dtype)))
    return Transpose(upstream, sorted(range(len(known)), key=lambda i: known[i] % len(known)))


Transpose: Op = Op(
    "Transpose", _transpose, infer=_infer_transpose, takes="x perm:axes", checks_shapes=True
).gradient(_transposed_back)


def transpose(
    a: TensorLike, perm: Ints = None, conjugate: bool = False, name: str = "transpose"
) -> Tensor:
    """Put the axes in another order: that of `perm`, or else reversed. Rows become columns.

    >>> tf.transpose([[1, 2, 3]]).numpy().tolist()
    [[1], [2], [3]]
    """
    if perm is None:
        a = current.mode.settle(a, name=f"{name}/a")
        perm = (axes := current.mode.all_axes(a)) and axes[::-1]
    return Transpose(conj(a) if conjugate else a, perm, name=name)


def _reversed_axes(dims: Dims, axes: Ints) -> list[int]:
    if type(axes) is int:
        words = "'dims' must be 1-dimension, not 0"
        advice = f"tf.reverse takes a list of axes, even of one: axis=[{axes}]."
        raise Mistake(words, advice, graph_words="Shape must be rank 1 but is rank 0")
    words = "'axis'[0] = {axis} is out of valid range [0, {rank})"
    found = [from_the_front(axis, dims, words) for axis in axes if axis is not None]
    if len(set(found)) < len(found):
        raise Mistake(f"axis {max(found, key=found.count)} specified more than once.")
    return found


def _infer_reverse(x: Spec, axes: Ints) -> Spec:
    if x.dims is not None and axes is not UNKNOWN:
        _reversed_axes(x.dims, axes)
    return Spec(x.dims, x.dtype)


def _reverse(x: Array, axes: Ints) -> Array:
    axes = _reversed_axes(x.shape, axes) if x.ndim else ()
    return np.flip(x, axes) if axes else x[...]


ReverseV2: Op = Op(
    "ReverseV2", _reverse, infer=_infer_reverse, takes="tensor axis:ints",
    checks_shapes=True, moves_values=True,
).gradient(lambda upstream, out, x, axes: ReverseV2(upstream, axes))  # fmt: skip


def reverse(tensor: TensorLike, axis: Ints, name: str | None = None) -> Tensor:
    """Reverse the order of the values along each axis in a list.

    >>> tf.reverse([[1, 2], [3, 4]], axis=[1]).numpy().tolist()
    [[2, 1], [4, 3]]
    """
    return ReverseV2(tensor, axis, name=name)


def _infer_roll(x: Spec, shift: Ints, axes: Ints) -> Spec:
    if x.dims == ():
        raise Mistake("input must be 1-D or higher", "A scalar has no axis to roll along.")
    if UNKNOWN not in (shift, axes):
        if np.shape(shift) != np.shape(axes):
            raise Mistake("shift and axis must have the same size", "Give a shift for each axis.")
        for axis in as_tuple(axes):
            if axis is not None and x.dims is not None:
                from_the_front(axis, x.dims, "axis {axis} is out of range")
    return Spec(x.dims, x.dtype)


Roll: Op = Op(
    "Roll", np.roll, infer=_infer_roll, takes="input shift:ints axis:ints", fresh=True
).gradient(lambda upstream, out, x, shift, axes: Roll(upstream, -cast(shift, "int64"), axes))


def roll(input: TensorLike, shift: Ints, axis: Ints, name: str | None = None) -> Tensor:
    """Move the values along an axis. Those that fall off the end come back at the start.

    >>> tf.roll([1, 2, 3, 4], shift=1, axis=0).numpy()
    array([4, 1, 2, 3], dtype=int32)
    """
    return Roll(input, shift, axis, name=name)
