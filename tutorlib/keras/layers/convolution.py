"""Layers that slide small kernels over an image or a sequence."""

from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor
from tutorlib.keras.layers import mistakes
from tutorlib.keras.layers.dense import KernelAndBias
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.keras.lookup import refuse
from tutorlib.ops.names import primitives as ops


class _Convolution(KernelAndBias):
    _rank = 2

    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        groups: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        **kwargs: Any,
    ) -> None:
        mistakes.channels_last_only(data_format)
        refuse(type(self).__name__, groups=groups != 1)
        refuse(type(self).__name__, output_padding=kwargs.pop("output_padding", None))
        super().__init__(activation, use_bias, kernel_initializer, bias_initializer, **kwargs)
        self.filters = mistakes.positive_int("filters", filters)
        self.kernel_size = mistakes.per_axis("kernel_size", kernel_size, self._rank)
        self.strides = mistakes.per_axis("strides", strides, self._rank)
        self.dilation_rate = mistakes.per_axis("dilation_rate", dilation_rate, self._rank)
        self.padding = mistakes.checked_padding(padding)
        if max(self.strides) > 1 and max(self.dilation_rate) > 1:
            raise ValueError("`strides > 1` not supported in conjunction with `dilation_rate > 1`.")
        self.input_spec = InputSpec(min_ndim=self._rank + 2)

    def build(self, input_shape: Any) -> None:
        self._add_kernel_and_bias(self._kernel_shape(input_shape[-1]), self.filters)
        self.input_spec = InputSpec(min_ndim=self._rank + 2, axes={-1: input_shape[-1]})

    def _kernel_shape(self, channels: int) -> tuple[int, ...]:
        return *self.kernel_size, channels, self.filters

    def call(self, inputs: Tensor) -> Tensor:
        if self.padding == "valid":
            pairs = zip(self.kernel_size, self.dilation_rate, strict=True)
            check_room(inputs, [(size - 1) * rate + 1 for size, rate in pairs])
        convolve = ops.conv2d if self._rank == 2 else ops.conv1d
        inputs, padding = ops.cast(inputs, self._dtype), self.padding.upper()
        return self._finish(
            convolve(inputs, self.kernel, self.strides, padding, dilations=self.dilation_rate)
        )


def check_room(inputs: Tensor, window: Any) -> None:
    sizes = inputs.dims[-len(window) - 1 : -1]
    if any(size is not None and size < span for size, span in zip(sizes, window, strict=True)):
        raise failure(
            ValueError,
            "Computed output size would be zero or negative. "
            f"Received `inputs shape={inputs.dims}`, `kernel shape={tuple(window)}`.",
            f"A window of {tuple(window)} does not fit in {sizes}. Convolution and pooling\n"
            "shrink the image: use fewer of them, or padding='same'.",
        )


class Conv2D(_Convolution):
    """Look for `filters` small patterns all over images of shape (batch, rows, columns, channels).

    >>> tf.keras.layers.Conv2D(8, 3, activation="relu")(tf.zeros([1, 28, 28, 1])).shape
    TensorShape([1, 26, 26, 8])
    """


class Conv1D(_Convolution):
    """Look for `filters` short patterns all along sequences of shape (batch, steps, channels).

    >>> tf.keras.layers.Conv1D(8, 3)(tf.zeros([1, 10, 2])).shape
    TensorShape([1, 8, 8])
    """

    _rank = 1


class Conv2DTranspose(_Convolution):
    """A convolution in reverse: each pixel spreads into a patch, so the image grows.

    >>> tf.keras.layers.Conv2DTranspose(1, 3, 2, "same")(tf.zeros([1, 7, 7, 4])).shape
    TensorShape([1, 14, 14, 1])
    """

    def _kernel_shape(self, channels: int) -> tuple[int, ...]:
        return *self.kernel_size, self.filters, channels

    def call(self, inputs: Tensor) -> Tensor:
        sizes = []
        for axis, stride in enumerate(self.strides):
            span = (self.kernel_size[axis] - 1) * self.dilation_rate[axis] + 1
            overhang = max(span - stride, 0) if self.padding == "valid" else 0
            sizes.append(ops.size_along(inputs, axis + 1) * stride + overhang)
        shape = [ops.size_along(inputs, 0), *sizes, self.filters]
        spread = ops.conv2d_transpose(
            ops.cast(inputs, self._dtype), self.kernel, shape,
            self.strides, self.padding.upper(), dilations=self.dilation_rate,
        )  # fmt: skip
        return self._finish(spread)
