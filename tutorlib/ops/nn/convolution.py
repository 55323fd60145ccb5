"""Convolution: the same small matrix product at every place in an image."""

from math import prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from tutorlib.core import cores
from tutorlib.core.dtypes import FLOATS, int32
from tutorlib.core.errors import Mistake, unsupported
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed, compatible
from tutorlib.core.values import Array, Ints, Spec, Tensor, TensorLike
from tutorlib.language import tr
from tutorlib.ops.composite import composite
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.linalg.blas import array_product
from tutorlib.ops.nn.tools import channels_last_only
from tutorlib.ops.nn.windows import Pair, Sliding, image_dims
from tutorlib.ops.shape import dims_from, expand_dims, shape_of, squeeze
from tutorlib.ops.sums import wide

_SHARES_AT_ONCE = 32  # of the filters' gradient, each from a few images


def _infer_conv(images: Spec, filters: Spec, *, sliding: Sliding) -> Spec:
    batch, *size, channels = image_dims(images.dims)
    if filters.dims is not None and len(filters.dims) != 4:
        words = f"convolution filter must be 4-dimensional: {bracketed(filters.dims)}"
        raise Mistake(words, "Filters come as (height, width, channels in, channels out).")
    *window, expected, features = filters.dims or (None,) * 4
    if None not in (channels, expected) and channels != expected:
        divides = channels and expected and channels % expected == 0
        if divides and features and features * expected % channels == 0:
            advice = tr("For an ordinary one, the filters' third size must be {n}.", n=channels)
            raise unsupported("grouped convolutions", advice)
        raise Mistake(
            f"input depth must be evenly divisible by filter depth: {channels} vs {expected}",
            tr("The images have {n} channels, so the filters' third size must be {n}.", n=channels),
            graph_words=f"Depth of input ({channels}) is not a multiple of input depth of filter "
            f"({expected})",
        )
    return Spec((batch, *sliding.output_size(size, window), features), images.dtype)


def _window_fits(images: Spec, filters: Spec, *, sliding: Sliding) -> None:
    if filters.dims is not None:
        sliding.output_size(image_dims(images.dims)[1:3], filters.dims[:2], may_be_empty=False)


def _patches(images: Array, window: Pair, size: Pair, sliding: Sliding) -> Array:
    """A matrix with a row for each place of the window, holding all that it covers there."""
    padded = sliding.padded(images, window)
    image, row, column, channel = padded.strides
    (down, across), (gap_down, gap_across) = sliding.strides, sliding.dilations
    view = as_strided(
        padded,
        (len(images), *size, *window, images.shape[3]),
        (image, row * down, column * across, row * gap_down, column * gap_across, channel),
    )
    shape = len(images) * size[0] * size[1], window[0] * window[1] * images.shape[3]
    if window[1] * images.shape[3] < size[1]:  # copy along whichever run of memory is longer
        return view.transpose(3, 4, 5, 0, 1, 2).reshape(shape[::-1]).T
    return view.reshape(shape)


def _as_matrix(x: Array) -> Array:
    return x.reshape(x.shape[0] * x.shape[1] * x.shape[2], x.shape[3])


def _conv(images: Array, filters: Array, *, sliding: Sliding) -> Array:
    window, weights = filters.shape[:2], _as_matrix(filters)
    size = sliding.output_size(images.shape[1:3], window)
    result = np.empty((len(images), *size, filters.shape[3]), images.dtype)

    def convolve(few: slice) -> None:
        patches = _patches(images[few], window, size, sliding)
        array_product(patches, weights, _as_matrix(result[few]))

    cores.share(convolve, cores.cache_sized(len(images), len(images) * prod(size) * len(weights)))
    return result


def _to_filters(images: Array, upstream: Array, shape: Ints, *, sliding: Sliding) -> Array:
    result, size = np.zeros(shape, wide(images.dtype)), upstream.shape[1:3]
    weights = _as_matrix(result)
    parts = cores.cache_sized(len(images), len(images) * prod(size) * len(weights))

    def share_of(few: slice) -> Array:
        patches = _patches(images[few], shape[:2], size, sliding)
        return array_product(patches.T, _as_matrix(upstream[few]))

    for start in range(0, len(parts), _SHARES_AT_ONCE):
        for share in cores.share(share_of, parts[start : start + _SHARES_AT_ONCE]):
            weights += share
    return result.astype(images.dtype)


def _to_images(upstream: Array, filters: Array, shape: Ints, *, sliding: Sliding) -> Array:
    window, size = filters.shape[:2], upstream.shape[1:3]
    whole, inside = sliding.canvas(shape, window, upstream.dtype)
    cells = filters.reshape(window[0] * window[1], *filters.shape[2:]).mT.copy()

    def spread(few: slice) -> None:
        rows = _as_matrix(upstream[few])
        for view, weights in zip(sliding.views(whole[few], window, size), cells, strict=True):
            view += (rows @ weights).reshape(view.shape)

    values = len(upstream) * prod(size) * sum(filters.shape[2:])
    cores.share(spread, cores.cache_sized(len(upstream), values))
    return np.ascontiguousarray(inside)


def _infer_to_images(upstream: Spec, filters: Spec, shape: Ints, *, sliding: Sliding) -> Spec:
    result = Spec(image_dims(dims_from(shape)), upstream.dtype)
    expected = _infer_conv(result, filters, sliding=sliding).dims
    if not compatible(expected, upstream.dims):
        raise Mistake(
            f"Size of out_backprop doesn't match computed: actual = {bracketed(upstream.dims)}, "
            f"computed = {bracketed(expected)}",
            "A convolution of `output_shape` with these settings must give the input's shape.",
        )
    return result


# Each of the three is linear in both of its inputs, so their gradients are made of one another.
Conv2D: Op = Op(
    "Conv2D",
    _conv,
    infer=_infer_conv,
    graph_check=_window_fits,
    takes="input filter",
    dtypes=FLOATS | {int32},
    fresh=True,
).gradient(
    lambda upstream, out, x, w, sliding: ToImages(upstream, w, shape_of(x), sliding=sliding),
    lambda upstream, out, x, w, sliding: ToFilters(x, upstream, shape_of(w), sliding=sliding),
)
ToImages: Op = Op(
    "Conv2DBackpropInput", _to_images, infer=_infer_to_images,
    takes="out_backprop filter input_sizes:ints", dtypes=FLOATS | {int32}, fresh=True,
).gradient(
    lambda upstream, out, y, w, shape, sliding: Conv2D(upstream, w, sliding=sliding),
    lambda upstream, out, y, w, shape, **attrs: ToFilters(upstream, y, shape_of(w), **attrs),
)  # fmt: skip
ToFilters: Op = Op(
    "Conv2DBackpropFilter", _to_filters,
    infer=lambda x, upstream, shape, sliding: Spec(dims_from(shape), x.dtype),
    takes="input out_backprop filter_sizes:ints", checks_shapes=True, fresh=True,
).gradient(
    lambda upstream, out, x, y, shape, sliding: ToImages(y, upstream, shape_of(x), sliding=sliding),
    lambda upstream, out, x, y, shape, sliding: Conv2D(x, upstream, sliding=sliding),
)  # fmt: skip


def conv2d(
    input: TensorLike,
    filters: TensorLike,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """Slide filters over images of shape (batch, height, width, channels).

    >>> tf.nn.conv2d(tf.ones([1, 5, 5, 1]), tf.ones([3, 3, 1, 8]), 1, "VALID").shape
    TensorShape([1, 3, 3, 8])
    """
    channels_last_only(data_format)
    return Conv2D(input, filters, sliding=Sliding.of(strides, padding, dilations), name=name)


def conv2d_transpose(
    input: TensorLike,
    filters: TensorLike,
    output_shape: Ints,
    strides: Any,
    padding: Any = "SAME",
    data_format: str = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """Run a convolution's connections backwards, which makes small images larger.

    >>> tf.nn.conv2d_transpose(tf.ones([1, 2, 2, 8]), tf.ones([3, 3, 1, 8]), [1, 4, 4, 1], 2).shape
    TensorShape([1, 4, 4, 1])
    """
    channels_last_only(data_format)
    sliding = Sliding.of(strides, padding, dilations)
    return ToImages(input, filters, output_shape, sliding=sliding, name=name or "conv2d_transpose")


@composite("conv1d")
def conv1d(
    input: TensorLike,
    filters: TensorLike,
    stride: Any,
    padding: str,
    data_format: str = "NWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """Slide filters along sequences of shape (batch, length, channels).

    >>> tf.nn.conv1d(tf.ones([1, 5, 1]), tf.ones([3, 1, 8]), 1, "VALID").shape
    TensorShape([1, 3, 8])
    """
    step, gap = (int(np.max(1 if size is None else size)) for size in (stride, dilations))
    as_images = expand_dims(convert_to_tensor(input), 1)
    result = conv2d(as_images, expand_dims(filters, 0), [1, step], padding, data_format, [1, gap])
    return squeeze(result, 1)
