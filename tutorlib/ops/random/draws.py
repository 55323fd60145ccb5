"""Tensors of random numbers."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.dtypes import DType, as_dtype
from tutorlib.core.errors import Mistake, failure
from tutorlib.core.op import Op
from tutorlib.core.rules import not_among
from tutorlib.core.shapes import TensorShape, bracketed
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorLike
from tutorlib.language import tr
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.random.philox import Philox
from tutorlib.ops.random.seeds import source_for
from tutorlib.ops.shape import as_tuple, dims_from

# `origin(op, dtype, *inputs)` calls a random op, with a seed input or a source to draw from.
Origin = Callable[..., Tensor]


def _source(source: Any, seed: Array | None) -> Any:
    if seed is None:
        return source
    if seed.shape != (2,):
        words = f"seed must have shape [2], not {bracketed(seed.shape)}"
        raise Mistake(words, "A stateless seed is a pair of integers, such as seed=[1, 2].")
    return Philox.from_pair(*seed.tolist())


def _infer_draw(shape: Ints, *others: Spec, dtype: DType, source: Any) -> Spec:
    if isinstance(shape, int):
        raise Mistake(
            "shape must be a vector of {int32,int64}, got shape []",
            tr("Put the shape in brackets: [{shape}].", shape=shape),
            graph_words="Shape must be rank 1 but is rank 0",
        )
    return Spec(dims_from(shape), dtype)


def _drawing(type: str, draw: str) -> Op:
    def kernel(shape: Ints, seed: Array | None = None, *, dtype: DType, source: Any) -> Array:
        count = math.prod(shape)
        return getattr(_source(source, seed), draw)(count, dtype.numpy).reshape(shape)

    return Op(
        type, kernel, infer=_infer_draw, takes="shape:ints seed:index", stateful=True, fresh=True
    )


def _integers(
    shape: Ints, low: Array, high: Array, seed: Array | None = None, *, dtype: DType, source: Any
) -> Array:
    if low.ndim or high.ndim:
        raise Mistake("minval and maxval must be 0-D for integers")
    count = math.prod(shape)
    if not count:
        return np.empty(shape, dtype.numpy)
    if low >= high:
        words = f"Need minval < maxval, got {low} >= {high}"
        raise Mistake(words, "maxval itself is never drawn, so it must be above minval.")
    return _source(source, seed).integers(count, dtype.numpy, int(low), int(high)).reshape(shape)


RandomUniform = _drawing("RandomUniform", "uniform")
RandomStandardNormal = _drawing("RandomStandardNormal", "normal")
TruncatedNormal = _drawing("TruncatedNormal", "truncated_normal")
RandomUniformInt = Op(
    "RandomUniformInt", _integers, infer=_infer_draw, takes="shape:ints min max seed:index",
    dtypes=dtypes.INDICES, stateful=True, fresh=True,
)  # fmt: skip


def by_op_seed(seed: int | None) -> Origin:
    return lambda op, dtype, *inputs: op(*inputs, dtype=dtype, source=source_for(seed, op, dtype))


def _shape_input(shape: Ints) -> Ints:
    """In a graph the shape's node comes first, as it does in TensorFlow's."""
    is_empty = isinstance(shape, list | tuple | TensorShape) and not len(shape)
    return current.mode.settle(shape, dtypes.int32 if is_empty else None, "shape")


def _is_int(value: Any, number: int) -> bool:
    return type(value) is int and value == number


def _is_unscaled(minval: Any, maxval: Any, dtype: DType) -> bool:
    return _is_int(minval, 0) and (maxval is None or _is_int(maxval, 1)) and not dtype.is_integer


def draw_uniform(origin: Origin, shape: Ints, minval: Any, maxval: Any, dtype: Any) -> Tensor:
    dtype = as_dtype(dtype)
    if dtype not in dtypes.FLOATS | dtypes.INDICES:
        words = f"Argument `dtype` got invalid value {dtype}."
        raise failure(ValueError, words, "Draw a float, int32 or int64, then use tf.cast.")
    if maxval is None and dtype.is_integer:
        words = f"Must specify maxval for integer dtype {dtype!r}"
        raise failure(ValueError, words, "Say where the numbers end, such as maxval=10.")
    maxval = 1 if maxval is None else maxval
    shape = _shape_input(shape)
    from_zero, standard = _is_int(minval, 0), _is_unscaled(minval, maxval, dtype)
    if not standard:
        minval = convert_to_tensor(minval, dtype, name="min")
        maxval = convert_to_tensor(maxval, dtype, name="max")
    if dtype.is_integer:
        return origin(RandomUniformInt, dtype, shape, minval, maxval)
    drawn = origin(RandomUniform, dtype, shape)
    if standard:
        return drawn
    return drawn * maxval if from_zero else drawn * (maxval - minval) + minval


def draw_bell(op: Op, origin: Origin, shape: Ints, mean: Any, stddev: Any, dtype: Any) -> Tensor:
    dtype = as_dtype(dtype)
    shape = _shape_input(shape)
    mean = convert_to_tensor(mean, dtype, name="mean")
    stddev = convert_to_tensor(stddev, dtype, name="stddev")
    if not dtype.is_floating:
        mistake = Mistake(
            not_among("dtype", dtype.kernel_name, "half, bfloat16, float, double"),
            "A bell curve gives fractions. Draw floats, then round them and use tf.cast.",
            building=TypeError,
        )
        raise current.mode.error(mistake, op.type)
    return origin(op, dtype, shape) * stddev + mean


def uniform(
    shape: Ints,
    minval: TensorLike = 0,
    maxval: TensorLike | None = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw numbers from minval up to, but never including, maxval, all equally likely.

    >>> dice = tf.random.uniform([100], 1, 7, dtype=tf.int32)
    >>> set(dice.numpy()) <= {1, 2, 3, 4, 5, 6}
    True
    """
    draw = partial(draw_uniform, by_op_seed(seed), shape, minval, maxval, dtype)
    keeps_its_name = _is_unscaled(minval, maxval, as_dtype(dtype))
    return current.mode.compose(draw, name or "random_uniform", not keeps_its_name)


@composite("random_normal")
def normal(
    shape: Ints,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw numbers from a bell curve with this centre and this spread.

    >>> tf.random.normal([2, 3], mean=100, stddev=0.35).shape
    TensorShape([2, 3])
    """
    return draw_bell(RandomStandardNormal, by_op_seed(seed), shape, mean, stddev, dtype)


@composite("truncated_normal")
def truncated_normal(
    shape: Ints,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw from a bell curve, and draw again whatever lands more than two stddev from the mean.

    >>> bool(abs(tf.random.truncated_normal([1000]).numpy()).max() < 2)
    True
    """
    return draw_bell(TruncatedNormal, by_op_seed(seed), shape, mean, stddev, dtype)


def _shuffle(x: Array, *, source: Any) -> Array:
    return x.take(source.permutation(len(x)), 0) if x.ndim else x.copy()


RandomShuffle = Op(
    "RandomShuffle", _shuffle, takes="value", stateful=True, checks_shapes=True, fresh=True
)


def shuffle(value: TensorLike, seed: int | None = None, name: str | None = None) -> Tensor:
    """Put the rows in a random order. Each row stays whole.

    >>> sorted(tf.random.shuffle([[1, 2], [3, 4]]).numpy().tolist())
    [[1, 2], [3, 4]]
    """
    source = source_for(seed, RandomShuffle, getattr(value, "dtype", None))
    return RandomShuffle(value, source=source, name=name)


def _infer_choices(logits: Spec, count: Ints, *, dtype: DType, source: Any) -> Spec:
    if logits.dims is not None and len(logits.dims) != 2:
        words = f"logits should be a matrix, got shape {bracketed(logits.dims)}"
        raise Mistake(words, "Give one row of logits for each set of draws: [[...]].")
    rows, classes = logits.dims or (None, None)
    if classes == 0:
        raise Mistake("num_classes should be positive, got 0")
    return Spec((rows, *(dims_from(count) or (None,))), dtype)


def _choose(logits: Array, count: Ints, *, dtype: DType, source: Any) -> Array:
    (count,) = as_tuple(count)
    totals = np.exp(logits.astype(np.float64) - logits.max(1, keepdims=True)).cumsum(1)
    draws = source.uniform(len(logits) * count, np.dtype(np.float64)).reshape(len(logits), count)
    chosen = [
        row.searchsorted(at * row[-1], "right") for row, at in zip(totals, draws, strict=True)
    ]
    return np.array(chosen, dtype.numpy).reshape(draws.shape)


Multinomial = Op(
    "Multinomial", _choose, infer=_infer_choices, takes="logits num_samples:ints",
    dtypes=dtypes.REALS, stateful=True, fresh=True,
)  # fmt: skip


def categorical(
    logits: TensorLike,
    num_samples: Ints,
    dtype: Any = None,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw class numbers, with the chances that softmax gives each row of logits.

    >>> tf.random.categorical([[0.0, 1000.0]], 3).numpy()
    array([[1, 1, 1]])
    """
    source, dtype = source_for(seed, Multinomial), as_dtype(dtype or dtypes.int64)
    return Multinomial(logits, num_samples, dtype=dtype, source=source, name=name)
