"""Small tools of neural networks, each composed from simpler ops."""

import numbers
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, failure, unsupported
from tutorlib.core.op import Op
from tutorlib.core.rules import not_among
from tutorlib.core.shapes import TensorShape, bracketed, compatible, fully_known, merged
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorBase, TensorLike
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.arithmetic import AddV2, Sqrt, Square
from tutorlib.ops.elementwise.clip import clip_by_norm
from tutorlib.ops.elementwise.compare import SelectV2
from tutorlib.ops.fill import ones
from tutorlib.ops.identity import StopGradient
from tutorlib.ops.indexing.gather import gather
from tutorlib.ops.linalg.matrices import band_part
from tutorlib.ops.random.draws import uniform
from tutorlib.ops.random.seeds import seed_pair
from tutorlib.ops.reductions.extremes import minimum
from tutorlib.ops.reductions.reduce import reduce_mean, reduce_sum
from tutorlib.ops.shape import shape_of, size_along

__all__ = ["batch_normalization", "bias_add", "dropout", "embedding_lookup", "l2_loss"]
__all__ += ["local_response_normalization", "moments"]


def channels_last_only(data_format: str | None) -> None:
    if data_format is not None and not data_format.endswith("C"):
        raise unsupported(f"data_format={data_format!r}", "Put the channels on the last axis.")


def _infer_bias_add(x: Spec, bias: Spec) -> Spec:
    if x.dims is not None and len(x.dims) < 2:
        words = f"Input tensor must be at least 2D: {bracketed(x.dims)}"
        raise Mistake(words, "bias_add takes a batch of rows. For a single row, use +.")
    last = x.dims[-1:] if x.dims else (None,)
    if not compatible(last, bias.dims):
        raise Mistake(
            "Must provide as many biases as the last dimension of the input tensor: "
            f"{bracketed(bias.dims)} vs. {bracketed(x.dims)}",
            "The bias is a vector, with one number for each unit of the layer.",
            graph_words=f"Dimensions must be equal, but are {last[0]} and {(bias.dims or [0])[-1]}",
        )
    return Spec(x.dims and x.dims[:-1] + merged(last, bias.dims), x.dtype)


def _bias_add(x: Array, bias: Array, out: Array | None = None) -> Array:
    if x.ndim < 2 or bias.shape != x.shape[-1:]:
        raise ValueError("shapes differ")
    return np.add(x, bias, out)


BiasAdd = Op(
    "BiasAdd", _bias_add, infer=_infer_bias_add, takes="value bias", dtypes=dtypes.NUMBERS,
    broadcasts=True, by_rows=True, writes_out=True,
).gradient(*AddV2.rules)  # fmt: skip


def bias_add(
    value: TensorLike, bias: TensorLike, data_format: str | None = None, name: str | None = None
) -> Tensor:
    """Add one number for each position along the last axis.

    >>> tf.nn.bias_add([[1, 2], [3, 4]], [10, 20]).numpy().tolist()
    [[11, 22], [13, 24]]
    """
    channels_last_only(data_format)
    value = current.mode.settle(value)
    bias = current.mode.settle(bias, value.dtype if isinstance(value, TensorBase) else None)
    return BiasAdd(value, bias, name=name)


@composite("dropout", names_result=False)
def dropout(
    x: TensorLike,
    rate: Any,
    noise_shape: Ints = None,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Make each value 0 with chance `rate`, and scale up the others to keep the expected total.

    >>> set(tf.nn.dropout(tf.ones([100]), rate=0.5).numpy().tolist())
    {0.0, 2.0}
    """
    is_number = isinstance(rate, numbers.Real)
    if is_number and not 0 <= rate < 1:
        raise failure(
            ValueError,
            f"`rate` must be a scalar tensor or a float in the range [0, 1). Received: rate={rate}",
            "The rate is the share that is dropped. Old code gave the share kept, keep_prob:\n"
            "write rate=1 - keep_prob.",
        )
    x = convert_to_tensor(x, name="x")
    if not x.dtype.is_floating:
        words = "`x.dtype` must be a floating point tensor as `x` will be scaled."
        raise failure(ValueError, words, f"It is {x.dtype.name}: use tf.cast(x, tf.float32).")
    if is_number and rate == 0:
        seed_pair(seed)  # TensorFlow uses up a seed even so
        return x
    if is_number:
        scaled = x * (1 / (1 - float(rate)))
    else:
        rate = convert_to_tensor(rate, x.dtype, name="rate")
        scaled = x / (1 - rate)
    chance = uniform(shape_of_noise(x, noise_shape), dtype=x.dtype, seed=seed)
    result = SelectV2(chance >= rate, scaled, 0)
    if not fully_known(result.dims):
        result.set_shape(x.dims)  # a fed rate has no known shape, which would hide this one
    return result


def shape_of_noise(x: Tensor, asked: Ints) -> Ints:
    if asked is None:
        return shape_of(x)
    if isinstance(asked, list | tuple | TensorShape):
        return [size_along(x, axis) if size is None else size for axis, size in enumerate(asked)]
    return asked


@composite("embedding_lookup")
def embedding_lookup(
    params: TensorLike, ids: TensorLike, max_norm: Any = None, name: str | None = None
) -> Tensor:
    """Look up one row of a table for each id.

    >>> tf.nn.embedding_lookup(tf.constant([[0, 1], [2, 3]]), [1, 1, 0]).numpy().tolist()
    [[2, 3], [2, 3], [0, 1]]
    """
    if isinstance(params, list):  # a list is one table in several pieces
        if len(params) != 1:
            advice = "Give the table as one tensor: tf.constant(table)."
            raise unsupported("embedding tables split over a list", advice)
        (params,) = params
    ids = convert_to_tensor(ids, name="ids")
    rows = gather(params, ids)
    if max_norm is None:
        return rows
    return clip_by_norm(rows, max_norm, axes=list(range(len(ids.dims), len(rows.dims))))


@composite("L2Loss")
def l2_loss(t: TensorLike, name: str | None = None) -> Tensor:
    """Half the sum of the squares: a penalty on large weights.

    >>> tf.nn.l2_loss([3.0, 4.0]).numpy()
    np.float32(12.5)
    """
    t = convert_to_tensor(t, name="t")
    if not t.dtype.is_floating:
        mistake = Mistake(
            not_among("T", t.dtype.kernel_name, "half, bfloat16, float, double"),
            "Convert it first: tf.cast(x, tf.float32).",
            building=TypeError,
        )
        raise current.mode.error(mistake, "L2Loss")
    return reduce_sum(Square(t)) * 0.5


@composite("moments")
def moments(
    x: TensorLike, axes: Ints, shift: Any = None, keepdims: bool = False, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The mean and the variance along some axes.

    >>> [float(value) for value in tf.nn.moments([1.0, 3.0], axes=[0])]
    [2.0, 1.0]
    """
    x = convert_to_tensor(x, name="x")
    mean = reduce_mean(x, axes, keepdims=True, name="mean")
    variance = reduce_mean(Square(x - StopGradient(mean)), axes, keepdims, name="variance")
    return (mean if keepdims else reduce_mean(mean, axes)), variance


@composite("batchnorm")
def batch_normalization(
    x: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    offset: TensorLike,
    scale: TensorLike,
    variance_epsilon: TensorLike,
    name: str | None = None,
) -> Tensor:
    """Centre values on 0 with a spread of 1, then multiply by `scale` and add `offset`.

    >>> tf.nn.batch_normalization([1.0, 5.0], 3.0, 4.0, None, None, 0.0).numpy()
    array([-1.,  1.], dtype=float32)
    """
    x = convert_to_tensor(x, name="x")
    factor = 1 / Sqrt(convert_to_tensor(variance, dtype_hint=x.dtype) + variance_epsilon)
    if scale is not None:
        factor = factor * scale
    return x * factor + (-(factor * mean) if offset is None else offset - factor * mean)


@composite("LRN")
def local_response_normalization(
    input: TensorLike,
    depth_radius: int = 5,
    bias: float = 1.0,
    alpha: float = 1.0,
    beta: float = 0.5,
    name: str | None = None,
) -> Tensor:
    """Divide each value of a batch of images by the strength of the channels beside it.

    >>> tf.nn.local_response_normalization([[[[3.0, 4.0]]]], bias=0.0).numpy().ravel()
    array([0.6, 0.8], dtype=float32)
    """
    x = convert_to_tensor(input, name="input")
    square = ones([size_along(x, 3)] * 2, x.dtype)
    reach = minimum(depth_radius, size_along(x, 3))
    neighbours = band_part(square, reach, reach)
    return x / (bias + alpha * (Square(x) @ neighbours)) ** beta
