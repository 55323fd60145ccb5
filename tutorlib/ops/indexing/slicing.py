"""Square brackets: `tensor[1, 2:5, ..., tf.newaxis]`."""

from functools import lru_cache
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.shapes import Dims
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorBase, TensorLike
from tutorlib.language import tr
from tutorlib.ops.linear import gradient_op

# An index is taken apart into its numbers, which a graph may compute, and a fixed pattern with one
# entry for each item: ONE for a single position, None, Ellipsis, or (has a start, has a stop).
ONE = "one"
Pattern = tuple[Any, ...]


def take_apart(index: Any) -> tuple[Ints, Ints, Ints, Pattern]:
    """The begin, end and stride of each item of an index, and its pattern."""
    rows: list[tuple[Any, Any, Any, Any]] = []
    for item in index if isinstance(index, tuple | list) else (index,):
        if item is None or item is Ellipsis:
            rows.append((0, 0, 1, item))
        elif isinstance(item, slice):
            start, stop, step = item.start, item.stop, item.step
            rows.append((
                0 if start is None else _position(start),
                0 if stop is None else _position(stop),
                1 if step is None else _position(step),
                (start is not None, stop is not None),
            ))  # fmt: skip
        else:
            rows.append((_position(item), 0, 1, ONE))
    return tuple(zip(*rows, strict=True)) or ((), (), (), ())  # type: ignore[return-value]


def _position(item: Any) -> Any:
    if type(item) is int:
        return item
    if isinstance(item, TensorBase):
        if item.dtype in dtypes.INDICES and not item.dims:
            return item
    elif hasattr(item, "__index__") and not np.ndim(item):
        return item.__index__()
    raise failure(
        TypeError,
        "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
        f"tf.int32/tf.int64 tensors are valid indices, got {item!r}",
        "To pick several positions at once, use tf.gather(tensor, positions)."
        if isinstance(item, list | TensorBase | np.ndarray)
        else "A position is a whole number. Divide with // rather than /.",
    )


@lru_cache(maxsize=4096)
def numpy_index(begin: Ints, end: Ints, strides: Ints, pattern: Pattern) -> tuple[Any, ...]:
    items = [
        start if entry == ONE
        else entry if entry is None or entry is Ellipsis
        else slice(start if entry[0] else None, stop if entry[1] else None, step)
        for start, stop, step, entry in zip(begin, end, strides, pattern, strict=True)
    ]  # fmt: skip
    # The ellipsis keeps NumPy from unwrapping a single element.
    return tuple(items) if Ellipsis in pattern else (*items, ...)


def _sliced_dims(dims: Dims, begin: Ints, end: Ints, strides: Ints, pattern: Pattern) -> Dims:
    if pattern.count(Ellipsis) > 1:
        raise Mistake("Multiple ellipses in slice spec not allowed")
    used = sum(entry is not None and entry is not Ellipsis for entry in pattern)
    if used and not dims:
        graph_words = "Index out of range using input dim 0; input has only 0 dims"
        advice = "A scalar is one value with no axes. For the value itself, use x.numpy()."
        raise Mistake("Attempting to slice scalar input.", advice, graph_words=graph_words)
    if used > len(dims):
        raise Mistake(
            f"Index out of range using input dim {len(dims)}; input has only {len(dims)} dims",
            tr(
                "There are {used} indices in the brackets, but shape {shape} has {rank} axes.",
                used=used,
                shape=dims,
                rank=len(dims),
            ),
        )
    result: list[int | None] = []
    axis = 0
    for start, stop, step, entry in zip(begin, end, strides, pattern, strict=True):
        if entry is None:
            result.append(1)
        elif entry is Ellipsis:
            result += dims[axis : axis + len(dims) - used]
            axis += len(dims) - used
        else:
            size = dims[axis]
            if entry == ONE:
                _check_position(start, size, axis)
            elif step == 0:
                raise Mistake(f"strides[{axis}] must be non-zero")
            elif None in (size, step, start, stop):
                result.append(None)
            else:
                chosen = slice(start if entry[0] else None, stop if entry[1] else None, step)
                result.append(len(range(size)[chosen]))
            axis += 1
    return (*result, *dims[axis:])


def _check_position(position: int | None, size: int | None, axis: int) -> None:
    if position is not None and size is not None and not -size <= position < size:
        raise Mistake(
            f"slice index {position + size if position < 0 else position} of dimension {axis} "
            "out of bounds.",
            tr(
                "Axis {axis} has size {size}, and positions count from 0: the last is {last}.",
                axis=axis,
                size=size,
                last=size - 1,
            )
            if size
            else tr("Axis {axis} is empty.", axis=axis),
        )


def _infer_slice(x: Spec, begin: Ints, end: Ints, strides: Ints, *, pattern: Pattern) -> Spec:
    if x.dims is None or UNKNOWN in (begin, end, strides):
        return Spec(None, x.dtype)
    return Spec(_sliced_dims(x.dims, begin, end, strides, pattern), x.dtype)


def _unslice(
    x: Array, shape: Ints, begin: Ints, end: Ints, strides: Ints, *, pattern: Any
) -> Array:
    result = np.zeros(shape, x.dtype)
    result[numpy_index(begin, end, strides, pattern)] = x
    return result


StridedSlice = Op(
    "StridedSlice",
    lambda x, begin, end, strides, pattern: x[numpy_index(begin, end, strides, pattern)],
    infer=_infer_slice, takes="input stack:ints stack_1:ints stack_2:ints",
    checks_shapes=True, moves_values=True,
)  # fmt: skip
StridedSliceGrad = gradient_op("StridedSliceGrad", _unslice, of=StridedSlice)


def is_mask(index: Any) -> bool:
    """Does this index choose by true and false, rather than by position?"""
    if isinstance(index, TensorBase):
        return index.dtype is dtypes.bool
    return isinstance(index, bool) or (isinstance(index, np.ndarray) and index.dtype == bool)


def slice_by(x: TensorBase, index: Any) -> Tensor:
    begin, end, strides, pattern = take_apart(index)
    return StridedSlice(x, begin, end, strides, pattern=pattern, name="strided_slice")


def strided_slice(
    input_: TensorLike,
    begin: Ints,
    end: Ints,
    strides: Ints = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
    var: Any = None,
    name: str | None = None,
) -> Tensor:
    """What square brackets do, as a function: `begin:end:stride` along each axis.

    Bit i of a mask changes item i: it loses its begin or end, or becomes `...`, a new axis or a
    single position.

    >>> tf.strided_slice([0, 1, 2, 3, 4], [0], [4], [2]).numpy()
    array([0, 2], dtype=int32)
    """
    count = begin.dims[0] if isinstance(begin, TensorBase) else len(begin)
    pattern = tuple(
        ... if ellipsis_mask >> i & 1
        else None if new_axis_mask >> i & 1
        else ONE if shrink_axis_mask >> i & 1
        else (not begin_mask >> i & 1, not end_mask >> i & 1)
        for i in range(count)
    )  # fmt: skip
    strides = (1,) * count if strides is None else strides
    return StridedSlice(input_, begin, end, strides, pattern=pattern, name=name)
