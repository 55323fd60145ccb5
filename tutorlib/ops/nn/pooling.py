"""Pooling: shrink images by keeping the largest value, or the average, of each window."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from tutorlib.core.dtypes import BY_NUMPY, FLOATS, REALS
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.op import Op, Rule
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.linear import gradient_op
from tutorlib.ops.nn.tools import channels_last_only
from tutorlib.ops.nn.windows import Pair, Sliding, height_and_width, image_dims


def _infer_pool(images: Spec, *, window: Pair, sliding: Sliding) -> Spec:
    batch, *size, channels = image_dims(images.dims)
    return Spec((batch, *sliding.output_size(size, window), channels), images.dtype)


def _window_fits(images: Spec, *, window: Pair, sliding: Sliding) -> None:
    sliding.output_size(image_dims(images.dims)[1:3], window, may_be_empty=False)


def _pooling(type: str, kernel: Rule, **options: Any) -> Op:
    return Op(type, kernel, infer=_infer_pool, graph_check=_window_fits, by_rows=True, **options)


def _views(images: Array, window: Pair, sliding: Sliding, fill: Any = 0) -> Iterator[Array]:
    size = sliding.output_size(image_dims(images.shape)[1:3], window)
    return sliding.views(sliding.padded(images, window, fill), window, size)


def _lowest(images: Array) -> Any:
    dtype = BY_NUMPY[images.dtype]
    return -np.inf if dtype.is_floating else dtype.min


def _merged(merge: np.ufunc, views: Iterator[Array]) -> Array:
    first, second = next(views), next(views, None)
    start = first.copy() if second is None else merge(first, second, order="C")
    return reduce(lambda total, view: merge(total, view, out=total), views, start)


def _max_pool(images: Array, *, window: Pair, sliding: Sliding) -> Array:
    return _merged(np.maximum, _views(images, window, sliding, _lowest(images)))


def _winners(images: Array, pooled: Array, window: Pair, sliding: Sliding) -> Iterator[Array]:
    """For each cell of the window, where it held the largest value. The first of a tie wins."""
    open_still = np.ones(pooled.shape, bool)
    for view in _views(images, window, sliding, _lowest(images)):
        wins = view == pooled
        wins &= open_still
        open_still ^= wins
        yield wins


def _to_winners(
    upstream: Array, images: Array, pooled: Array, *, window: Pair, sliding: Sliding
) -> Array:
    whole, inside = sliding.canvas(images.shape, window, upstream.dtype)
    bits = f"i{upstream.itemsize}"  # read as an integer, even inf times 0 is 0
    views = sliding.views(whole, window, pooled.shape[1:3])
    for view, wins in zip(views, _winners(images, pooled, window, sliding), strict=True):
        view += (upstream.view(bits) * wins).view(view.dtype)
    return np.ascontiguousarray(inside)


def _from_winners(
    values: Array, images: Array, pooled: Array, *, window: Pair, sliding: Sliding
) -> Array:
    winners = _winners(images, pooled, window, sliding)
    return _merged(np.add, map(np.multiply, _views(values, window, sliding), winners))


MaxPool = _pooling("MaxPool", _max_pool, takes="input", dtypes=REALS).gradient(
    lambda upstream, out, x, **attrs: MaxPoolGrad(upstream, x, out, **attrs)
)

MaxPoolGrad: Op = Op(
    "MaxPoolGrad", _to_winners, infer=lambda upstream, x, pooled, **attrs: Spec(x.dims, x.dtype),
    takes="grad orig_input orig_output", by_rows=True, passes=3,
).gradient(
    lambda upstream, out, inner, x, pooled, **attrs: MaxPoolGradGrad(upstream, x, pooled, **attrs)
)  # fmt: skip

MaxPoolGradGrad: Op = Op(
    "MaxPoolGradGrad", _from_winners, infer=lambda grad, x, y, **attrs: Spec(y.dims, y.dtype),
    takes="grad orig_input orig_output", by_rows=True, passes=3,
).gradient(
    lambda upstream, out, inner, x, pooled, **attrs: MaxPoolGrad(upstream, x, pooled, **attrs)
)  # fmt: skip


def _pool(
    op: Op, x: TensorLike, ksize: Any, strides: Any, padding: Any, data_format: Any, name: Any
) -> Tensor:
    channels_last_only(data_format)
    x = convert_to_tensor(x)
    if x.dims is not None and len(x.dims) == 3:  # sequences are images that are one pixel high
        ksize, strides = ([1, int(np.max(size))] for size in (ksize, strides))
        return _pool(op, x[:, None], ksize, strides, padding, None, name)[:, 0]
    if x.dims is not None and len(x.dims) == 5:
        raise unsupported("pooling in three dimensions")
    if x.dims is not None and len(x.dims) != 4:
        words = f"`input.shape.rank` must be 3, 4 or 5. Received: input.shape={x.shape}"
        raise failure(ValueError, words, "Images come as (batch, height, width, channels).")
    window = height_and_width(ksize, "ksize")
    return op(x, window=window, sliding=Sliding.of(strides, padding), name=name)


def max_pool(
    input: TensorLike,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = None,
    name: str | None = None,
) -> Tensor:
    """Keep the largest value in each window of images of shape (batch, height, width, channels).

    >>> tf.nn.max_pool(tf.ones([1, 28, 28, 3]), ksize=2, strides=2, padding="VALID").shape
    TensorShape([1, 14, 14, 3])
    """
    return _pool(MaxPool, input, ksize, strides, padding, data_format, name)


@lru_cache(maxsize=32)
def _counts(shape: Ints, dtype: np.dtype, window: Pair, sliding: Sliding) -> Array:
    """How many real pixels each window covers: padding does not count towards an average."""
    return _merged(np.add, _views(np.ones((1, *shape), dtype), window, sliding))


def _avg_pool(images: Array, *, window: Pair, sliding: Sliding) -> Array:
    values = images.astype(np.float32) if images.itemsize == 2 else images  # halves add up badly
    total = _merged(np.add, _views(values, window, sliding))
    total /= _counts(images.shape[1:], total.dtype, window, sliding)
    return total.astype(images.dtype, copy=False)


def _share_out(upstream: Array, shape: Ints, *, window: Pair, sliding: Sliding) -> Array:
    share = upstream / _counts(shape[1:], np.promote_types(upstream.dtype, "f"), window, sliding)
    whole, inside = sliding.canvas(shape, window, upstream.dtype)
    for view in sliding.views(whole, window, upstream.shape[1:3]):
        view += share
    return np.ascontiguousarray(inside)


AvgPool = _pooling("AvgPool", _avg_pool, takes="value", dtypes=FLOATS)
AvgPoolGrad = gradient_op("AvgPoolGrad", _share_out, of=AvgPool)


def avg_pool(
    input: TensorLike,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = None,
    name: str | None = None,
) -> Tensor:
    """Average each window of images of shape (batch, height, width, channels).

    >>> tf.nn.avg_pool(tf.ones([1, 28, 28, 3]), ksize=2, strides=2, padding="VALID").shape
    TensorShape([1, 14, 14, 3])
    """
    return _pool(AvgPool, input, ksize, strides, padding, data_format, name)
