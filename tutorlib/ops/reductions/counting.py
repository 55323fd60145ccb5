"""Find which values occur and how often, and repeat values by a count."""

from typing import Any, NamedTuple

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import Mistake, failure, unsupported
from tutorlib.core.memory import check_room
from tutorlib.core.op import Op
from tutorlib.core.rules import axes_advice
from tutorlib.core.shapes import compatible
from tutorlib.core.values import UNKNOWN, Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.arrange.joining import stack, unstack
from tutorlib.ops.checks import Guard
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.clip import clip_by_value
from tutorlib.ops.elementwise.compare import SelectV2
from tutorlib.ops.fill import ones_like
from tutorlib.ops.identity import cast
from tutorlib.ops.indexing.gather import gather
from tutorlib.ops.indexing.scatter import scatter_nd
from tutorlib.ops.reductions.extremes import maximum, minimum, reduce_max
from tutorlib.ops.reductions.segments import SegmentSum
from tutorlib.ops.shape import reshape, shape_of, size_along, without_last_one


@composite("bincount")
def bincount(
    arr: TensorLike,
    weights: TensorLike | None = None,
    minlength: Ints = None,
    maxlength: Ints = None,
    dtype: Any = dtypes.int32,
    name: str | None = None,
    axis: int | None = None,
    binary_output: bool = False,
) -> Tensor:
    """How many times each of 0, 1, 2, ... appears.

    >>> tf.math.bincount([1, 1, 3]).numpy()
    array([0, 2, 0, 1], dtype=int32)
    """
    values = convert_to_tensor(arr)
    if axis not in (None, 0) and len(values.dims or ()) != 1:
        raise unsupported("bincount for each row", "Use tf.reduce_sum(tf.one_hot(arr, n), axis=1).")
    values = cast(values, dtypes.int32)
    length = maximum(
        reduce_max(values) + 1, cast(0 if minlength is None else minlength, dtypes.int32)
    )
    if maxlength is not None:
        length = minimum(length, cast(maxlength, dtypes.int32))
    values = Guard(values, values >= 0, words="Input arr must be non-negative!")
    weights = ones_like(values, dtype) if weights is None else weights
    counts = SegmentSum(weights, SelectV2(values < length, values, -1), length)
    return minimum(counts, 1) if binary_output else counts


@composite("confusion_matrix")
def confusion_matrix(
    labels: TensorLike,
    predictions: TensorLike,
    num_classes: Ints = None,
    weights: TensorLike | None = None,
    dtype: Any = dtypes.int32,
    name: str | None = None,
) -> Tensor:
    """Count the cases of each true class (a row) that were given each prediction (a column).

    >>> tf.math.confusion_matrix([0, 1, 1], [0, 0, 1]).numpy().tolist()
    [[1, 0], [1, 1]]
    """
    truth, guesses = cast(labels, dtypes.int64), cast(predictions, dtypes.int64)
    truth = without_last_one(truth, guesses.shape.rank)
    guesses = without_last_one(guesses, truth.shape.rank)
    pairs = stack([truth, guesses], axis=1)
    count = reduce_max(pairs) + 1 if num_classes is None else cast(num_classes, dtypes.int64)
    for label, classes in (("labels", truth), ("predictions", guesses)):
        pairs = Guard(pairs, classes >= 0, words=f"`{label}` contains negative values.")
        pairs = Guard(pairs, classes < count, words=f"`{label}` out of bound")
    weights = ones_like(truth, as_dtype(dtype)) if weights is None else cast(weights, dtype)
    return scatter_nd(pairs, weights, [count, count])


def _infer_positions(size: Ints, repeats: Spec) -> Spec:
    if len(repeats.dims or ()) > 1:
        words = f"Shape {repeats.dims} must have rank at most 1"
        raise Mistake(words, "Give one count, or a count for each element.", running=ValueError)
    given = repeats.dims[0] if repeats.dims else 1
    if size is not UNKNOWN and given not in (1, None, size):
        raise Mistake(
            f"Dimensions {size} and {given} are not compatible",
            f"Give one count for all, or one for each of the {size} elements.",
            running=ValueError,
        )
    counts = repeats.known
    if counts is None or counts.dtype.hasobject or (size is UNKNOWN and counts.any()):
        return Spec((None,), dtypes.int64)
    if (counts < 0).any():
        raise Mistake(f"Expected repeats >= 0, but got {counts.min()}")
    return Spec((int(counts.sum()) * (size if given == 1 and counts.any() else 1),), dtypes.int64)


def _positions(size: int, repeats: Array) -> Array:
    check_room(_infer_positions(size, Spec(repeats.shape, dtypes.int64, repeats)).dims, 8)
    return np.arange(size, dtype=np.int64).repeat(repeats)


RepeatedPositions = Op(
    "RepeatedPositions", _positions, infer=_infer_positions, takes="size:ints repeats:index",
    checks_shapes=True, fresh=True,
)  # fmt: skip


@composite("Repeat")
def repeat(
    input: TensorLike, repeats: TensorLike, axis: int | None = None, name: str | None = None
) -> Tensor:
    """Repeat each element where it stands. With no axis, the tensor is flattened first.

    >>> tf.repeat([1, 2], repeats=[2, 3]).numpy()
    array([1, 1, 2, 2, 2], dtype=int32)
    """
    x = convert_to_tensor(input)
    if axis is None or x.dims == ():
        x, axis = reshape(x, [-1]), axis or 0
    if x.dims is not None and not -len(x.dims) <= axis < len(x.dims):
        words = f"axis={axis} out of bounds: expected {-len(x.dims)}<=axis<{len(x.dims)}"
        raise failure(ValueError, words, axes_advice(x.dims))
    positions = RepeatedPositions(size_along(x, axis), cast(repeats, dtypes.int64))
    # The extra reshape changes nothing here, and makes the gradient an ordinary tensor.
    return gather(reshape(x, shape_of(x)), positions, axis=axis)


@composite("histogram_fixed_width")
def histogram_fixed_width(
    values: TensorLike,
    value_range: TensorLike,
    nbins: Ints = 100,
    dtype: Any = dtypes.int32,
    name: str | None = None,
) -> Tensor:
    """Count the values in each of `nbins` equal parts of a range. The ends take any beyond.

    >>> tf.histogram_fixed_width([1.0, 2.0, 9.0], [0.0, 10.0], nbins=2).numpy()
    array([2, 1], dtype=int32)
    """
    x = convert_to_tensor(values)
    low, high = unstack(cast(convert_to_tensor(value_range, x.dtype), dtypes.float64), 2)
    low = Guard(low, low < high, words="value_range should satisfy value_range[0] < value_range[1]")
    count = cast(nbins, dtypes.float64)
    bins = clip_by_value((cast(x, dtypes.float64) - low) / ((high - low) / count), 0, count - 1)
    return SegmentSum(ones_like(x, dtype), cast(bins, dtypes.int32), nbins)


def _infer_unique(x: Spec, *, out_idx: DType) -> list[Spec]:
    if not compatible(x.dims, (None,)):
        raise Mistake("unique expects a 1D vector.", "Flatten it first: tf.reshape(x, [-1]).")
    return [Spec((None,), x.dtype), Spec(x.dims or (None,), out_idx), Spec((None,), out_idx)]


def _unique(x: Array, *, out_idx: DType) -> list[Array]:
    values, firsts, positions, counts = np.unique(x, True, True, True, equal_nan=False)
    order = firsts.argsort()  # NumPy sorts them, and TensorFlow lists them as they first come
    numbers = order.argsort().astype(out_idx.numpy)
    return [values[order], numbers[positions], counts[order].astype(out_idx.numpy)]


def _no_gradient(*inputs: Any, **attrs: Any) -> Tensor:
    words = "gradient registry has no entry for: Unique"
    raise failure(LookupError, words, "Keep it out of the gradient: tf.stop_gradient(x).")


FindUnique = Op("UniqueWithCounts", _unique, infer=_infer_unique, outputs=3, fresh=True)
FindUnique.gradient(_no_gradient)


class Unique(NamedTuple):
    y: Tensor
    idx: Tensor


class UniqueWithCounts(NamedTuple):
    y: Tensor
    idx: Tensor
    count: Tensor  # type: ignore[assignment]  # TensorFlow's name hides tuple.count


def unique(x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None) -> Unique:
    """The distinct values of a vector as they first appear, and which of them each element is.

    >>> y, idx = tf.unique([5, 1, 5])
    >>> y.numpy().tolist(), idx.numpy().tolist()
    ([5, 1], [0, 1, 0])
    """
    return Unique(*FindUnique(x, out_idx=as_dtype(out_idx), name=name or "Unique")[:2])


def unique_with_counts(
    x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None
) -> UniqueWithCounts:
    """As `unique`, and also how often each value appears.

    >>> tf.unique_with_counts([5, 1, 5]).count.numpy()
    array([2, 1], dtype=int32)
    """
    return UniqueWithCounts(*FindUnique(x, out_idx=as_dtype(out_idx), name=name))
