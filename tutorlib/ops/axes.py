"""Read the axes and counts that functions are given."""

import operator
from typing import Any

from tutorlib.core.errors import Mistake, failure, unsupported
from tutorlib.core.rules import axes_advice
from tutorlib.core.shapes import Dims
from tutorlib.core.values import UNKNOWN, Ints, TensorBase, known_ints


def from_the_front(axis: Ints, dims: Dims, words: str = "", **options: Any) -> int:
    """Count an axis from the front. `words` are TensorFlow's for an axis that is not there."""
    rank = len(dims)
    if type(axis) is not int:
        raise Mistake(f"axis must be a scalar, got {list(axis)}", "This takes one axis at a time.")
    if not -rank <= axis < rank:
        words = words or "Expected axis in the range [{low}, {rank}), but got {axis}"
        raise Mistake(words.format(low=-rank, rank=rank, axis=axis), axes_advice(dims), **options)
    return axis % rank


def without(dims: Dims, axis: int) -> Dims:
    return dims[:axis] + dims[axis + 1 :]


def resized(dims: Dims, axis: int, *sizes: int | None) -> Dims:
    """The dims with these sizes in the place of one axis."""
    return (*dims[:axis], *sizes, *dims[axis + 1 :])


def plain_int(value: Any, label: str) -> int:
    """A number that Python must know while it builds the op."""
    if isinstance(value, TensorBase):
        value = known_ints(value._as_tensor())
        if value is UNKNOWN:
            raise unsupported(f"a `{label}` computed by the graph here", "Give a Python number.")
    try:
        return operator.index(value)
    except TypeError:
        words = f"Expected int for argument '{label}' not {value!r}."
        raise failure(TypeError, words, "It must be one whole number.") from None


def known_rank(x: Any, function: str) -> int:
    if x.dims is None:
        advice = "Give the tensor a shape, in which any size may be None: tf.ensure_shape."
        raise unsupported(f"{function} for a tensor of unknown rank", advice)
    return len(x.dims)


def whole_numbers(sizes: Any) -> Any:
    """Sizes for the few functions that answer a float with a TypeError."""
    if isinstance(sizes, float) or (type(sizes) in (list, tuple) and float in map(type, sizes)):
        words = f"Cannot convert {sizes} to EagerTensor of dtype int32"
        raise failure(TypeError, words, "A size is a whole number. Divide with // rather than /.")
    return sizes
