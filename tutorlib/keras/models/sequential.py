"""A model that is a plain stack of layers."""

from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.shapes import as_dims
from tutorlib.keras.layers.base import Layer, in_training
from tutorlib.keras.layers.input import InputLayer
from tutorlib.keras.models.model import Model
from tutorlib.keras.models.wiring import Wiring, fitted
from tutorlib.keras.state import auto_name
from tutorlib.keras.symbolic import KerasTensor
from tutorlib.language import tr


class Sequential(Model):
    """A stack of layers: each one takes what the one before it gives.

    >>> model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(3)])
    >>> model.add(tf.keras.layers.Dense(1))
    >>> model.output_shape
    (None, 1)
    """

    _locks = False

    def __init__(self, layers: Any = None, trainable: bool = True, name: str | None = None) -> None:
        if isinstance(layers, Layer | KerasTensor):
            words = f"'{type(layers).__name__}' object is not iterable"
            raise failure(TypeError, words, "Put the layers in a list: Sequential([a, b]).")
        super().__init__(trainable=trainable, name=name)
        self._stack: list[Any] = []
        self._entrance: KerasTensor | None = None
        for layer in layers or ():
            self.add(layer, rebuild=False)
        self._changed(rebuild=True)

    def add(self, layer: Any, rebuild: bool = True) -> None:
        """Put another layer on top."""
        if type(layer) is KerasTensor and layer.node and not layer.node.inputs:
            layer = layer.node.operation
        if not isinstance(layer, Layer):
            raise failure(
                ValueError,
                "Only instances of `keras.Layer` can be added to a Sequential model. "
                f"Received: {layer} (of type {type(layer)})",
                tr("Make a layer of that class, with brackets: {layer}(...).", layer=layer.__name__)
                if isinstance(layer, type)
                else "To use a function as a layer, write keras.layers.Lambda(function).",
            )
        if any(layer.name == other.name and layer is not other for other in self._stack):
            raise ValueError(
                "All layers added to a Sequential model should have unique names. Name "
                f"'{layer.name}' is already the name of a layer in this model."
            )
        if isinstance(layer, InputLayer):
            if self._entrance is not None or self._stack:
                raise ValueError(
                    f"Sequential model '{self.name}' has already been configured. You cannot add "
                    "a different Input layer to it: an Input must come first, and only once."
                )
            self._entrance = layer.output
        else:
            if self._entrance is None and not self._stack and layer._input_shape_arg is not None:
                self._entrance = InputLayer(layer._input_shape_arg).output
            self._stack.append(layer)
        self._changed(rebuild)

    def pop(self, rebuild: bool = True) -> Layer:
        """Take the top layer off."""
        layer = self._stack.pop()
        self._changed(rebuild)
        return layer

    def _changed(self, rebuild: bool) -> None:
        self.built, self._wiring = False, None
        self._forget_traces()
        if not rebuild:
            return
        if self._entrance is not None and self._stack:
            self.build(self._entrance.shape)
        elif len(self._stack) > 1 and getattr(self._stack[0], "_wiring", None):
            self.build(self._stack[0].input_shape)

    def build(self, input_shape: Any = None) -> None:
        """Make every layer's weights, for inputs of this shape."""
        if not self._stack:
            raise ValueError(
                f"Sequential model {self.name} cannot be built because it has no layers. "
                "Call `model.add(layer)`."
            )
        if input_shape is None or isinstance(input_shape, dict):
            return
        if any(isinstance(size, list | tuple) for size in input_shape):
            return  # with several inputs, each layer builds itself when it is called
        shape = as_dims(input_shape)
        if self._entrance is None:
            self._entrance = InputLayer(batch_shape=shape, dtype=self._stack[0].dtype).output
        elif self._entrance.shape != shape:
            raise ValueError(
                f"Sequential model '{self.name}' has already been configured to use input shape "
                f"{self._entrance.shape}. You cannot build it with input_shape {shape}"
            )
        x = self._entrance
        for layer in self._stack:
            x = layer(x)
        self._wiring = Wiring(self._entrance, x)
        auto_name("functional")  # Keras makes such a model here, which uses up a name

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        if self._wiring is not None:
            if isinstance(inputs, list | tuple | dict):
                (inputs,) = self._wiring.in_order(self, inputs)
            inputs = fitted(inputs, self._wiring.input)
        with in_training(training):
            for layer in self._stack:
                inputs = layer(inputs)
        return inputs

    # Unlike other models, it has these only once it is called on another model's tensors.
    input, output = Layer.input, Layer.output

    @property
    def layers(self) -> list[Layer]:
        """The layers, from first to last, without the Input."""
        return list(self._stack)
