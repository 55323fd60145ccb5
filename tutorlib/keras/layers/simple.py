"""Layers with no weights, which apply one function to their input."""

import inspect
from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor
from tutorlib.keras import activations
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.layers.base import Layer, Preprocessing, Weightless
from tutorlib.keras.lookup import refuse
from tutorlib.ops.names import primitives as ops


class Activation(Weightless):
    """Apply an activation function, given by name or as a function.

    >>> tf.keras.layers.Activation("relu")(tf.constant([-1.0, 2.0])).numpy()
    array([0., 2.], dtype=float32)
    """

    def __init__(self, activation: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.activation = activations.get(activation)

    def call(self, inputs: Tensor) -> Tensor:
        return self.activation(inputs)


def _not_negative(layer: str, **arguments: Any) -> None:
    for name, value in arguments.items():
        if value is not None and value < 0:
            words = f"{name} of a {layer} layer cannot be a negative value."
            raise ValueError(f"{words} Received: {name}={value}")


class ReLU(Weightless):
    """Replace negative values with zero.

    >>> tf.keras.layers.ReLU(max_value=6)(tf.constant([-1.0, 2.0, 9.0])).numpy()
    array([0., 2., 6.], dtype=float32)
    """

    def __init__(
        self,
        max_value: float | None = None,
        negative_slope: float = 0.0,
        threshold: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        _not_negative("ReLU", max_value=max_value, negative_slope=negative_slope)
        self.max_value, self.negative_slope, self.threshold = max_value, negative_slope, threshold

    def call(self, inputs: Tensor) -> Tensor:
        return activations.relu(inputs, self.negative_slope, self.max_value, self.threshold)


class LeakyReLU(Weightless):
    """As ReLU, but a share of each negative value gets through.

    >>> tf.keras.layers.LeakyReLU(0.5)(tf.constant([-1.0, 2.0])).numpy()
    array([-0.5,  2. ], dtype=float32)
    """

    def __init__(self, negative_slope: float = 0.3, **kwargs: Any) -> None:
        self.negative_slope = kwargs.pop("alpha", negative_slope)
        _not_negative("LeakyReLU", negative_slope=self.negative_slope)
        super().__init__(**kwargs)

    def call(self, inputs: Tensor) -> Tensor:
        return activations.leaky_relu(inputs, self.negative_slope)


class ELU(Weightless):
    """Keep positive values, and curve negative ones towards -alpha.

    >>> tf.keras.layers.ELU()(tf.constant([-100.0, 2.0])).numpy()
    array([-1.,  2.], dtype=float32)
    """

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = alpha

    def call(self, inputs: Tensor) -> Tensor:
        return activations.elu(inputs, self.alpha)


class Softmax(Weightless):
    """Turn scores into chances that add up to 1.

    >>> tf.keras.layers.Softmax()(tf.constant([[3.0, 3.0]])).numpy()
    array([[0.5, 0.5]], dtype=float32)
    """

    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def call(self, inputs: Tensor, mask: Any = None) -> Tensor:
        refuse("Softmax", mask=mask)
        return activations.softmax(inputs, self.axis)


class Identity(Weightless):
    """Pass the input on as it is.

    >>> tf.keras.layers.Identity()(tf.constant([1.0])).numpy()
    array([1.], dtype=float32)
    """

    def call(self, inputs: Tensor) -> Tensor:
        return inputs


class Lambda(Layer):
    """Make a layer of any function of tensors.

    >>> tf.keras.layers.Lambda(lambda x: x * 2)(tf.constant([1.0])).numpy()
    array([2.], dtype=float32)
    """

    def __init__(
        self,
        function: Any,
        output_shape: Any = None,
        mask: Any = None,
        arguments: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        refuse("Lambda", mask=mask)
        super().__init__(**kwargs)
        if not callable(function):
            words = f"{function!r} is not a callable object"
            raise failure(TypeError, words, "Pass the function itself, without calling it.")
        self.function, self.arguments = function, arguments or {}
        self._output_shape = output_shape

    def call(self, inputs: Any, training: Any = False) -> Any:
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        wanted = code is not None and "training" in code.co_varnames[: code.co_argcount]
        extra = {"training": training} if wanted else {}
        outputs = self.function(inputs, **self.arguments, **extra)
        if isinstance(self._output_shape, tuple) and getattr(outputs, "dims", ()) is None:
            outputs.set_shape((None, *self._output_shape))  # its own ops could not tell
        return outputs


class Rescaling(Preprocessing):
    """Multiply by `scale` and add `offset`, as for pixels from 0 to 255.

    >>> tf.keras.layers.Rescaling(1 / 255)(tf.constant([0, 255])).numpy()
    array([0., 1.], dtype=float32)
    """

    def __init__(self, scale: Any, offset: Any = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scale, self.offset = scale, offset

    def call(self, inputs: Tensor) -> Tensor:
        scale, offset = to_tensor(self.scale, self._dtype), to_tensor(self.offset, self._dtype)
        return ops.cast(inputs, self._dtype) * scale + offset
