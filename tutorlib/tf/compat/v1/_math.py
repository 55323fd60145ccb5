"""The arithmetic whose arguments, or whose meaning, were different in TensorFlow 1."""

from collections.abc import Callable
from typing import Any

from tutorlib import tf as v2
from tutorlib.core.dtypes import int32, int64
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.ops.convert import led_by_first
from tutorlib.tf import math
from tutorlib.tf.compat.v1._arguments import either, named_after

Name = str | None


def _reduction(today: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def reduce(
        input_tensor: TensorLike,
        axis: Any = None,
        keepdims: bool | None = None,
        name: Name = None,
        reduction_indices: Any = None,
        keep_dims: bool | None = None,
    ) -> Tensor:
        axis = either("axis", axis, "reduction_indices", reduction_indices)
        keepdims = either("keepdims", keepdims, "keep_dims", keep_dims)
        return today(input_tensor, axis, bool(keepdims), name)

    return named_after(today, reduce)


reduce_all = _reduction(math.reduce_all)
reduce_any = _reduction(math.reduce_any)
reduce_logsumexp = _reduction(math.reduce_logsumexp)
reduce_max = _reduction(math.reduce_max)
reduce_mean = _reduction(math.reduce_mean)
reduce_min = _reduction(math.reduce_min)
reduce_prod = _reduction(math.reduce_prod)
reduce_sum = _reduction(math.reduce_sum)


def _search(today: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def search(
        input: TensorLike,
        axis: Any = None,
        name: Name = None,
        dimension: Any = None,
        output_type: Any = int64,
    ) -> Tensor:
        return today(input, either("axis", axis, "dimension", dimension), output_type, name)

    return named_after(today, search)


argmax = _search(math.argmax)
argmin = _search(math.argmin)


def arg_max(input: TensorLike, dimension: Any, output_type: Any = int64, name: Name = None) -> Any:
    """The oldest name for tf.argmax."""
    return math.argmax(input, dimension, output_type, name)


def arg_min(input: TensorLike, dimension: Any, output_type: Any = int64, name: Name = None) -> Any:
    """The oldest name for tf.argmin."""
    return math.argmin(input, dimension, output_type, name)


def div(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide as Python 2 did: integers give an integer, rounded down.

    >>> tf.compat.v1.div(7, 2).numpy(), tf.compat.v1.div(7.0, 2.0).numpy()
    (np.int32(3), np.float32(3.5))
    """
    x, y = led_by_first(x, y)
    divide = math.floordiv if x.dtype.is_integer else math.truediv
    return divide(x, y, name or "div")


def count_nonzero(
    input_tensor: TensorLike = None,
    axis: Any = None,
    keepdims: bool | None = None,
    dtype: Any = int64,
    name: Name = None,
    reduction_indices: Any = None,
    keep_dims: bool | None = None,
    input: TensorLike = None,
) -> Tensor:
    """How many elements are not zero."""
    return math.count_nonzero(
        either("input", input, "input_tensor", input_tensor),
        either("axis", axis, "reduction_indices", reduction_indices),
        bool(either("keepdims", keepdims, "keep_dims", keep_dims)),
        dtype,
        name,
    )


def norm(
    tensor: TensorLike,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: bool | None = None,
    name: Name = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """The length of a vector, or of each vector along an axis."""
    return v2.norm(tensor, ord, axis, either("keepdims", keepdims, "keep_dims", keep_dims), name)


def confusion_matrix(
    labels: TensorLike,
    predictions: TensorLike,
    num_classes: Any = None,
    dtype: Any = int32,
    name: Name = None,
    weights: TensorLike = None,
) -> Tensor:
    """Count the examples with each pair of a true label (the row) and a prediction (the column)."""
    return math.confusion_matrix(labels, predictions, num_classes, weights, dtype, name)
