"""Summaries of many values, composed from the plain reductions."""

import math
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.values import Ints, Tensor, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.arithmetic import Abs, Exp, Log, Sqrt, Square
from tutorlib.ops.elementwise.compare import NotEqual, SelectV2
from tutorlib.ops.elementwise.complex_numbers import conj, real
from tutorlib.ops.elementwise.elementary import Rsqrt
from tutorlib.ops.elementwise.rounding import IsFinite
from tutorlib.ops.fill import zeros
from tutorlib.ops.identity import StopGradient, cast
from tutorlib.ops.reductions.extremes import maximum, reduce_max
from tutorlib.ops.reductions.reduce import reduce_mean, reduce_sum
from tutorlib.ops.shape import Reshape, shape_of

__all__ = ["count_nonzero", "l2_normalize", "norm", "normalize", "reduce_logsumexp", "reduce_std"]
__all__ += ["reduce_variance", "zero_fraction"]


def _squared_size(x: Tensor) -> Tensor:
    return real(x * conj(x)) if x.dtype.is_complex else Square(x)


@composite("ReduceLogSumExp")
def reduce_logsumexp(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """log(sum(exp(x))) along an axis, worked out so that large values do not overflow.

    >>> tf.reduce_logsumexp([1000.0, 0.0]).numpy()
    np.float32(1000.0)
    """
    x = convert_to_tensor(input_tensor)
    largest = reduce_max(x, axis, keepdims=True)
    shift = StopGradient(SelectV2(IsFinite(largest), largest, 0))
    result = Log(reduce_sum(Exp(x - shift), axis, keepdims))
    return result + Reshape(shift, shape_of(result))


@composite("reduce_variance")
def reduce_variance(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """The mean squared distance from the mean, along an axis or of all values.

    >>> tf.math.reduce_variance([1.0, 5.0]).numpy()
    np.float32(4.0)
    """
    x = convert_to_tensor(input_tensor)
    mean = reduce_mean(x, axis, keepdims=True)
    if x.dtype.is_integer:
        words = f"Input must be either real or complex. Received integer type {x.dtype}."
        raise failure(TypeError, words, "Convert it first: tf.cast(x, tf.float32).")
    return reduce_mean(_squared_size(x - mean), axis, keepdims)


@composite("reduce_std", names_result=False)
def reduce_std(
    input_tensor: TensorLike, axis: Ints = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """The standard deviation, which is the square root of the variance.

    >>> tf.math.reduce_std([1.0, 5.0]).numpy()
    np.float32(2.0)
    """
    return Sqrt(reduce_variance(input_tensor, axis, keepdims))


@composite("count_nonzero", names_result=False)
def count_nonzero(
    input: TensorLike,
    axis: Ints = None,
    keepdims: bool | None = None,
    dtype: Any = dtypes.int64,
    name: str | None = None,
) -> Tensor:
    """How many values are not zero, false or empty text.

    >>> tf.math.count_nonzero([3, 0, 5]).numpy()
    np.int64(2)
    """
    x = convert_to_tensor(input)
    counted = cast(NotEqual(x, zeros((), x.dtype)), dtypes.int64)
    return cast(reduce_sum(counted, axis, bool(keepdims)), dtype)


@composite("norm")
def norm(
    tensor: TensorLike,
    ord: Any = "euclidean",
    axis: Ints = None,
    keepdims: bool | None = None,
    name: str | None = None,
) -> Tensor:
    """The length of a vector: of all the values as one, or of each vector along an axis.

    `ord=1` adds up the absolute values instead, and `ord=np.inf` takes the largest.

    >>> tf.norm([3.0, 4.0]).numpy()
    np.float32(5.0)
    """
    x, keepdims = convert_to_tensor(tensor), bool(keepdims)
    of_matrices = isinstance(axis, list | tuple) and len(axis) == 2 and axis[0] != axis[1]
    if not (of_matrices or isinstance(axis, int | None)):
        raise ValueError(
            f"'axis' must be None, an integer, or a tuple of 2 unique integers, got {axis}"
        )
    if ord in ("euclidean", "fro" if of_matrices else 2):
        return cast(Sqrt(reduce_sum(_squared_size(x), axis, keepdims)), x.dtype)
    if of_matrices:
        return _matrix_norm(x, ord, axis, keepdims)
    if isinstance(ord, str) or ord <= 0:
        raise ValueError(f"'ord' must be a supported vector norm, got {ord}")
    if ord == math.inf:
        return reduce_max(Abs(x), axis, keepdims)
    if ord == 1:
        return reduce_sum(Abs(x), axis, keepdims)
    return reduce_sum(Abs(x) ** ord, axis, keepdims) ** (1 / ord)


def _matrix_norm(x: Tensor, ord: Any, axes: Any, keepdims: bool) -> Tensor:
    if ord == 2:
        raise unsupported(
            "the matrix norm with ord=2", "It is the largest of tf.linalg.svd's values."
        )
    if ord not in (1, math.inf):
        raise ValueError(f"'ord' must be a supported matrix norm, got {ord}")
    totals = reduce_sum(Abs(x), axes[0] if ord == 1 else axes[1], keepdims=True)
    return reduce_max(totals, axes, keepdims)


@composite("l2_normalize")
def l2_normalize(
    x: TensorLike,
    axis: Ints = None,
    epsilon: float = 1e-12,
    name: str | None = None,
    dim: Ints = None,
) -> Tensor:
    """Scale each vector along an axis to length 1. `dim` is the old name of `axis`.

    >>> tf.math.l2_normalize([0.0, 4.0]).numpy()
    array([0., 1.], dtype=float32)
    """
    x = convert_to_tensor(x)
    squared_length = reduce_sum(_squared_size(x), dim if axis is None else axis, keepdims=True)
    return x * cast(Rsqrt(maximum(squared_length, epsilon)), x.dtype)


@composite("normalize")
def normalize(
    tensor: TensorLike, ord: Any = "euclidean", axis: Ints = None, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """Divide a tensor by its `norm`. It returns the result and that norm.

    >>> unit, length = tf.linalg.normalize([0.0, 4.0])
    >>> unit.numpy().tolist(), length.numpy().tolist()
    ([0.0, 1.0], [4.0])
    """
    x = convert_to_tensor(tensor)
    length = cast(norm(x, ord, axis, keepdims=True), x.dtype)
    return x / length, length


@composite("zero_fraction")
def zero_fraction(value: TensorLike, name: str | None = None) -> Tensor:
    """What share of the values are zero.

    >>> tf.math.zero_fraction([0, 0, 0, 5]).numpy()
    np.float32(0.75)
    """
    x = convert_to_tensor(value)
    return reduce_mean(cast(~NotEqual(x, zeros((), x.dtype)), dtypes.float32))
