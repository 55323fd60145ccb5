"""Turn an array into a Summary: the protocol buffer that holds one point of a chart."""

import sys
from typing import Any

import numpy as np
from tensorboardX.proto.summary_pb2 import Summary

from tutorlib.core.errors import Mistake
from tutorlib.core.png import as_png
from tutorlib.core.shapes import bracketed
from tutorlib.core.values import Array
from tutorlib.engine.graphs.graph_def import set_tensor

ONE_NUMBER = "A scalar summary is one number. Take tf.reduce_mean first, or use a histogram."

# TensorFlow 1's buckets: each is a tenth wider than the last, from 1e-12 to 1e20 on either side.
_POSITIVE = np.append(np.cumprod([1e-12] + [1.1] * 773), sys.float_info.max)
_LIMITS = np.concatenate([-_POSITIVE[::-1], [0.0], _POSITIVE])


def simple_value(tag: str, array: Array) -> Any:
    if array.ndim:
        words = f"tags and values are not the same shape: [] != {bracketed(array.shape)}"
        raise Mistake(f"{words} (tag '{tag}')", ONE_NUMBER)
    return Summary(value=[{"tag": tag, "simple_value": float(array)}])


def histo(tag: str, array: Array) -> Any:
    values = _finite(tag, np.sort(array, axis=None))
    below = np.concatenate([[0], values.searchsorted(_LIMITS[:-1]), [values.size]])
    counts = below[1:] - below[:-1]
    kept = counts > 0
    kept[:-1] |= kept[1:]  # a run of empty buckets becomes one
    kept[-1] = True
    histogram = {
        "min": values.min(initial=_LIMITS[-1]),
        "max": values.max(initial=_LIMITS[0]),
        "num": values.size,
        "sum": values.sum(),
        "sum_squares": np.square(values).sum(),
        "bucket_limit": _LIMITS[kept].tolist(),
        "bucket": counts[kept].tolist(),
    }
    return Summary(value=[{"tag": tag, "histo": histogram}])


def buckets(tag: str, array: Array, count: int) -> Array:
    """TensorFlow 2's histogram: a row of left edge, right edge and count for each equal bucket."""
    values = _finite(tag, array)
    low, high = (values.min(), values.max()) if values.size else (0.0, 0.0)
    edges = np.linspace(low, high, count + 1)
    places = np.searchsorted(edges[1:-1], values, "right")
    return np.stack([edges[:-1], edges[1:], np.bincount(places, minlength=count)], axis=1)


def _finite(tag: str, array: Array) -> Array:
    values = np.asarray(array, np.float64).ravel()
    if not np.isfinite(values).all():
        raise Mistake(
            f"{'Nan' if np.isnan(values).any() else 'Infinity'} in summary histogram for: {tag}",
            "Training has blown up. Lower the learning rate, and look for a log of zero.",
        )
    return values


def tensor(tag: str, array: Array, plugin: str, description: str | None = None) -> Any:
    """An array, for the tab of TensorBoard that `plugin` names."""
    summary = Summary(value=[{"tag": tag}])
    (value,) = summary.value
    value.metadata.plugin_data.plugin_name = plugin
    value.metadata.summary_description = description or ""
    set_tensor(value.tensor, np.asarray(array))
    return summary


def images(tag: str, batch: Array, most: int, stretch: bool) -> Any:
    """Pictures from a batch. Floats run from 0 to 1, unless each picture is stretched to fit."""
    if batch.ndim != 4 or batch.shape[3] not in (1, 3, 4):
        raise Mistake(
            f"Tensor must be 4-D with last dim 1, 3, or 4, not {bracketed(batch.shape)}",
            "The axes are picture, row, column and colour.",
        )
    summary = Summary()
    for number, pixels in enumerate(batch[:most]):
        if pixels.dtype != np.uint8:
            if stretch:
                pixels = pixels / (np.abs(pixels).max() or 1)
                pixels = pixels / 2 + 0.5 if pixels.min() < 0 else pixels
            pixels = (np.clip(np.nan_to_num(pixels), 0, 1) * 255).astype(np.uint8)
        height, width, colours = pixels.shape
        picture = {"height": height, "width": width, "colorspace": colours}
        summary.value.add(
            tag=f"{tag}/image/{number}" if most > 1 else f"{tag}/image",
            image={**picture, "encoded_image_string": as_png(pixels)},
        )
    return summary
