"""Slide a window over a batch of images: the geometry that convolution and pooling share."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.errors import Mistake, unsupported
from tutorlib.core.rules import not_among
from tutorlib.core.shapes import Dims, bracketed
from tutorlib.core.values import Array

Pair = tuple[int, int]


def height_and_width(value: Any, what: str) -> Pair:
    """Read a size given as n, [n], [height, width] or [1, height, width, 1]."""
    sizes = [1] if value is None else [value] if type(value) is int else np.ravel(value).tolist()
    if len(sizes) == 4:
        if sizes[0] != 1 or sizes[3] != 1:
            raise unsupported(f"{what} along the batch or the channels")
        sizes = sizes[1:3]
    if len(sizes) not in (1, 2):
        raise ValueError(f"{what} should be of length 1, 2 or 4. Received: {value}")
    if float in map(type, sizes):
        raise TypeError(f"Expected int for argument '{what}' not {value}.")
    if min(sizes) < 1:
        raise current.mode.error(Mistake(f"{what} must be > 0, but got {value}"), "Conv2D")
    return sizes[0], sizes[-1]


def image_dims(dims: Dims) -> Dims:
    if dims is not None and len(dims) != 4:
        raise Mistake(
            f"convolution input must be 4-dimensional: {bracketed(dims)}",
            "Images come as (batch, height, width, channels). For grey images, add the last\n"
            "axis with images[..., tf.newaxis].",
            graph_words=f"Shape must be rank 4 but is rank {len(dims)}",
        )
    return dims or (None,) * 4


@dataclass(frozen=True)
class Sliding:
    """How a window moves: its strides, the gaps inside it, and the padding around the image."""

    strides: Pair
    dilations: Pair
    padding: Any  # "SAME", "VALID", or ((top, bottom), (left, right))

    @classmethod
    def of(cls, strides: Any, padding: Any, dilations: Any = None) -> "Sliding":
        if not isinstance(padding, str):
            padding = tuple(map(tuple, padding[1:3]))
        elif padding not in ("SAME", "VALID"):
            mistake = Mistake(
                not_among("padding", f'"{padding}"', '"SAME", "VALID", "EXPLICIT"'),
                "Outside Keras, padding is written in capitals.",
            )
            raise current.mode.error(mistake, "Conv2D")
        gaps = height_and_width(dilations, "dilations")
        return cls(height_and_width(strides, "strides"), gaps, padding)

    def margins(self, axis: int, size: int, window: int) -> Pair:
        """The padding before and after, along the height (axis 0) or the width (axis 1)."""
        if self.padding != "SAME":
            return (0, 0) if self.padding == "VALID" else self.padding[axis]
        stride = self.strides[axis]
        total = max(self._reach(axis, window) - (size % stride or stride), 0)
        return total // 2, total - total // 2

    def _reach(self, axis: int, window: int) -> int:
        return (window - 1) * self.dilations[axis] + 1

    def output_size(self, sizes: Dims, window: Dims, may_be_empty: bool = True) -> Dims:
        result: list[int | None] = []
        for axis, (size, length) in enumerate(zip(sizes, window, strict=True)):
            if self.padding == "SAME":
                length = 1  # the padding makes up for any window
            if size is None or length is None:
                result.append(None)
                continue
            room = size + sum(self.margins(axis, size, length)) - self._reach(axis, length)
            if room < (-self.strides[axis] if may_be_empty else 0):
                raise Mistake(
                    f"Computed output size would be negative: window {length}, input {size}",
                    "The window is larger than the image. Check the order of the axes.",
                    'If that is right, use a smaller window, or padding "SAME".',
                    graph_words="Negative dimension size caused by subtracting "
                    f"{length} from {size}",
                )
            result.append(room // self.strides[axis] + 1)
        return tuple(result)

    def canvas(self, shape: Any, window: Pair, dtype: Any, fill: Any = 0) -> tuple[Array, Array]:
        """A blank padded batch, and the view of it where the images themselves go."""
        batch, height, width, channels = shape
        (top, bottom), (left, right) = map(self.margins, (0, 1), (height, width), window)
        whole = np.full((batch, top + height + bottom, left + width + right, channels), fill, dtype)
        return whole, whole[:, top : top + height, left : left + width]

    def padded(self, images: Array, window: Pair, fill: Any = 0) -> Array:
        if not any(map(sum, map(self.margins, (0, 1), images.shape[1:3], window))):
            return images
        whole, inside = self.canvas(images.shape, window, images.dtype, fill)
        inside[...] = images
        return whole

    def views(self, padded: Array, window: Pair, out_size: Pair) -> Iterator[Array]:
        """For each cell of the window in turn, a view of every pixel that it passes over."""
        for row, column in product(*map(range, window)):
            moved = padded[:, row * self.dilations[0] :, column * self.dilations[1] :]
            yield moved[:, :: self.strides[0], :: self.strides[1]][:, : out_size[0], : out_size[1]]
