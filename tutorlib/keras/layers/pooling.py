"""Layers that shrink an image or a sequence by summing up its parts."""

from typing import Any

from tutorlib.core.values import Tensor
from tutorlib.keras.layers import mistakes
from tutorlib.keras.layers.base import Weightless
from tutorlib.keras.layers.convolution import check_room
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.ops.names import primitives as ops


class _Pooling(Weightless):
    _rank, _largest = 2, True

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: str = "valid",
        data_format: str | None = None,
        **kwargs: Any,
    ) -> None:
        mistakes.channels_last_only(data_format)
        super().__init__(**kwargs)
        self.pool_size = mistakes.per_axis("pool_size", pool_size, self._rank)
        self.strides = mistakes.per_axis("strides", strides or pool_size, self._rank)
        self.padding = mistakes.checked_padding(padding)
        self.input_spec = InputSpec(ndim=self._rank + 2)

    def call(self, inputs: Tensor) -> Tensor:
        if self.padding == "valid":
            check_room(inputs, self.pool_size)
        pool, padding = ops.max_pool if self._largest else ops.avg_pool, self.padding.upper()
        if self._rank == 2:
            return pool(inputs, self.pool_size, self.strides, padding)
        one_row = ops.expand_dims(inputs, 1)
        return ops.squeeze(pool(one_row, (1, *self.pool_size), (1, *self.strides), padding), 1)


class MaxPooling2D(_Pooling):
    """Keep the largest value in each patch of an image.

    >>> tf.keras.layers.MaxPooling2D(2)(tf.zeros([1, 28, 28, 3])).shape
    TensorShape([1, 14, 14, 3])
    """


class AveragePooling2D(_Pooling):
    """Keep the average of each patch of an image.

    >>> tf.keras.layers.AveragePooling2D(2)(tf.zeros([1, 28, 28, 3])).shape
    TensorShape([1, 14, 14, 3])
    """

    _largest = False


class _GlobalPooling(Weightless):
    _rank, _largest = 2, True

    def __init__(
        self, data_format: str | None = None, keepdims: bool = False, **kwargs: Any
    ) -> None:
        mistakes.channels_last_only(data_format)
        super().__init__(**kwargs)
        self.keepdims, self.input_spec = keepdims, InputSpec(ndim=self._rank + 2)

    def call(self, inputs: Tensor) -> Tensor:
        reduce = ops.reduce_max if self._largest else ops.reduce_mean
        return reduce(inputs, (1, 2)[: self._rank], self.keepdims)


class GlobalMaxPooling2D(_GlobalPooling):
    """Keep the largest value of each channel, over the whole image.

    >>> tf.keras.layers.GlobalMaxPooling2D()(tf.zeros([1, 28, 28, 3])).shape
    TensorShape([1, 3])
    """


class GlobalAveragePooling2D(_GlobalPooling):
    """Keep the average of each channel, over the whole image.

    >>> tf.keras.layers.GlobalAveragePooling2D()(tf.zeros([1, 28, 28, 3])).shape
    TensorShape([1, 3])
    """

    _largest = False


def _for_sequences(layer: Any) -> Any:
    """The same layer with one axis fewer."""
    name = layer.__name__.replace("2D", "1D")
    size, shape = ("2", [1, 5, 3]) if issubclass(layer, _Pooling) else ("", [1, 3])
    example = f">>> tf.keras.layers.{name}({size})(tf.zeros([1, 10, 3])).shape"
    help = f"As {layer.__name__}, along a sequence.\n\n{example}\nTensorShape({shape})"
    return type(name, layer.__bases__, {"__doc__": help, "_rank": 1, "_largest": layer._largest})


MaxPooling1D = _for_sequences(MaxPooling2D)
AveragePooling1D = _for_sequences(AveragePooling2D)
GlobalMaxPooling1D = _for_sequences(GlobalMaxPooling2D)
GlobalAveragePooling1D = _for_sequences(GlobalAveragePooling2D)
