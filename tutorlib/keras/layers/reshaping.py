"""Layers that rearrange each example, and leave the batch's axis alone."""

import math
from typing import Any

from tutorlib.core.errors import failure, unsupported
from tutorlib.core.shapes import element_count
from tutorlib.core.values import Tensor
from tutorlib.keras.layers.base import Layer, Weightless
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.keras.layers.mistakes import channels_last_only, per_axis
from tutorlib.ops.names import primitives as ops


def _reshape_examples(x: Tensor, shape: tuple[int, ...]) -> Tensor:
    leading = -1 if -1 not in shape and 0 not in shape else ops.size_along(x, 0)
    return ops.reshape(x, [leading, *shape])


class Flatten(Layer):
    """Lay each example out as one long row.

    >>> tf.keras.layers.Flatten()(tf.zeros([32, 28, 28])).shape
    TensorShape([32, 784])
    """

    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        channels_last_only(data_format)
        super().__init__(**kwargs)
        self.input_spec = InputSpec(min_ndim=1)

    def call(self, inputs: Tensor) -> Tensor:
        count = element_count(inputs.dims[1:])
        return _reshape_examples(inputs, (-1 if count is None else count,))


class Reshape(Weightless):
    """Give each example another shape. One size may be -1, to be worked out.

    >>> tf.keras.layers.Reshape((3, -1))(tf.zeros([32, 12])).shape
    TensorShape([32, 3, 4])
    """

    def __init__(self, target_shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_shape = tuple(target_shape)
        if self.target_shape.count(-1) > 1:
            words = "The `target_shape` argument must not contain more than one `-1` value."
            raise ValueError(f"{words} Received: target_shape={self.target_shape}")

    def call(self, inputs: Tensor) -> Tensor:
        shape, count = self.target_shape, element_count(inputs.dims[1:])
        if count is None:
            return ops.reshape(inputs, [ops.size_along(inputs, 0), *shape])
        given = abs(math.prod(shape))
        shape = tuple(count // max(given, 1) if size == -1 else size for size in shape)
        if math.prod(shape) != count:
            raise failure(
                ValueError,
                "The total size of the tensor must be unchanged. Received: "
                f"input_shape={inputs.dims[1:]}, target_shape={self.target_shape}",
                f"Each example has {count} values. The target leaves out the batch's axis.",
            )
        return _reshape_examples(inputs, shape)


class Permute(Layer):
    """Put the axes of each example in another order, counting them from 1.

    >>> tf.keras.layers.Permute((2, 1))(tf.zeros([32, 3, 4])).shape
    TensorShape([32, 4, 3])
    """

    def __init__(self, dims: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dims = tuple(dims)
        if sorted(self.dims) != list(range(1, len(self.dims) + 1)):
            words = "Invalid permutation argument `dims` for Permute Layer."
            raise failure(ValueError, words, f"List the axes from 1 up, each once, not {dims}.")
        self.input_spec = InputSpec(ndim=len(self.dims) + 1)

    def call(self, inputs: Tensor) -> Tensor:
        return ops.transpose(inputs, (0, *self.dims))


class UpSampling2D(Layer):
    """Enlarge images by repeating their rows and columns.

    >>> tf.keras.layers.UpSampling2D(2)(tf.zeros([1, 3, 3, 1])).shape
    TensorShape([1, 6, 6, 1])
    """

    def __init__(
        self,
        size: Any = (2, 2),
        data_format: str | None = None,
        interpolation: str = "nearest",
        **kwargs: Any,
    ) -> None:
        channels_last_only(data_format)
        if interpolation != "nearest":
            raise unsupported(f"interpolation={interpolation!r}", "Use 'nearest'.")
        super().__init__(**kwargs)
        self.size, self.input_spec = per_axis("size", size, 2), InputSpec(ndim=4)

    def call(self, inputs: Tensor) -> Tensor:
        down, across = self.size
        count, rows, columns, channels = (ops.size_along(inputs, axis) for axis in range(4))
        repeated = ops.tile(inputs[:, :, None, :, None], (1, 1, down, 1, across, 1))
        return ops.reshape(repeated, [count, rows * down, columns * across, channels])


class ZeroPadding2D(Layer):
    """Put a border of zeros around images.

    >>> tf.keras.layers.ZeroPadding2D(1)(tf.zeros([1, 3, 3, 1])).shape
    TensorShape([1, 5, 5, 1])
    """

    def __init__(
        self, padding: Any = (1, 1), data_format: str | None = None, **kwargs: Any
    ) -> None:
        channels_last_only(data_format)
        super().__init__(**kwargs)
        pairs = (padding, padding) if isinstance(padding, int) else padding
        self.padding = tuple(per_axis("padding", pair, 2, least=0) for pair in pairs)
        self.input_spec = InputSpec(ndim=4)

    def call(self, inputs: Tensor) -> Tensor:
        return ops.pad(inputs, [(0, 0), *self.padding, (0, 0)])
