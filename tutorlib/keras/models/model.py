"""The Model: a layer made of layers, which can also be trained, summarised and saved."""

import json
import random
from typing import Any

from tutorlib.core.errors import failure, unsupported
from tutorlib.core.nest import map_structure, unwrapped
from tutorlib.keras.layers.base import Layer, in_training
from tutorlib.keras.layers.mistakes import no_call
from tutorlib.keras.lookup import refuse
from tutorlib.keras.models import saving
from tutorlib.keras.models.describing import Describer
from tutorlib.keras.models.wiring import Wiring
from tutorlib.keras.training.trainer import Trainer
from tutorlib.language import phrase


class Model(Trainer):
    """Layers joined together. Give it inputs and outputs, or subclass it and write `call`.

    >>> inputs = tf.keras.Input((3,))
    >>> model = tf.keras.Model(inputs, tf.keras.layers.Dense(2)(inputs))
    >>> model(tf.ones([5, 3])).shape, model.count_params()
    (TensorShape([5, 2]), 8)
    """

    _instead = {  # noqa: RUF012 (it is only read)
        "predict_classes": phrase("It is gone. Write model.predict(x).argmax(axis=-1)."),
        "predict_proba": phrase("It is gone. Write model.predict(x)."),
        "fit_generator": phrase("It is gone: model.fit takes a generator too."),
        "evaluate_generator": phrase("It is gone: model.evaluate takes a generator too."),
        "predict_generator": phrase("It is gone: model.predict takes a generator too."),
    }
    _wiring: Wiring | None = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        kind = Functional if cls is Model and _is_wired(args, kwargs) else cls
        return super().__new__(kind, *args, **kwargs)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if not _is_wired(args, kwargs):
            super().__init__(*args, **kwargs)
            return
        given = dict(zip(("inputs", "outputs", "name"), args, strict=False)) | kwargs
        wiring = Wiring(given.pop("inputs"), given.pop("outputs"))
        trainable = given.pop("trainable", None)
        super().__init__(**given)
        self._wiring, self.built, self._converts_inputs = wiring, True, False
        self._wired_layers = [layer for layer in wiring.operations if isinstance(layer, Layer)]
        self.output_names = [x.node.operation.name for x in wiring.outputs]
        if trainable is not None:
            self.trainable = trainable

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        """Compute the outputs. A subclass writes its own."""
        if self._wiring is None:
            raise no_call(self)
        with in_training(training):
            return self._wiring.run(self, inputs)

    @property
    def layers(self) -> list[Layer]:
        """The layers that this model is made of."""
        return self._sublayers()

    def get_layer(self, name: str | None = None, index: int | None = None) -> Layer:
        """Find one layer by its name or its position."""
        layers = self.layers
        if (name is None) == (index is None):
            raise ValueError("Provide either a layer name or layer index at `get_layer`.")
        if index is not None:
            if index >= len(layers):
                words = f"Was asked to retrieve layer at index {index}"
                raise ValueError(f"{words} but model only has {len(layers)} layers.")
            return layers[index]
        names = [layer.name for layer in layers]
        if name not in names:
            raise ValueError(f"No such layer: {name}. Existing layers are: {names}.")
        return layers[names.index(name)]

    def _wired(self, wanted: str) -> Wiring:
        if self._wiring is None:
            raise failure(
                AttributeError,
                f"Model '{self.name}' has no defined {wanted} yet.",
                "Only a model that starts from a keras.Input knows this.",
            )
        return self._wiring

    @property
    def inputs(self) -> list[Any]:
        return self._wired("inputs").inputs

    @property
    def outputs(self) -> list[Any]:
        return self._wired("outputs").outputs

    @property
    def input(self) -> Any:
        return super().input if self._wiring is None else unwrapped(self._wiring.input)

    @property
    def output(self) -> Any:
        return super().output if self._wiring is None else unwrapped(self._wiring.output)

    @property
    def input_shape(self) -> Any:
        return map_structure(lambda x: x.shape, unwrapped(self._wired("input shape").input))

    @property
    def output_shape(self) -> Any:
        return map_structure(lambda x: x.shape, unwrapped(self._wired("output shape").output))

    def summary(
        self,
        line_length: int | None = None,
        positions: Any = None,
        print_fn: Any = None,
        expand_nested: bool = False,
        show_trainable: bool = False,
        layer_range: Any = None,
    ) -> None:
        """Print a table of the layers, with the shape that each gives and its count of weights."""
        seeds = random.getstate()  # loading the table's library uses up a layer's seed
        from tutorlib.keras.models.summary import print_summary  # its library is slow to load

        random.setstate(seeds)
        refuse("summary", layer_range=layer_range)
        print_summary(self, line_length, positions, print_fn, expand_nested, show_trainable)

    def save_weights(self, filepath: Any, overwrite: bool = True) -> None:
        """Write the weights, and the optimizer's state, to a file named *.weights.h5."""
        saving.save_weights(self, filepath, overwrite)

    def load_weights(self, filepath: Any, skip_mismatch: bool = False) -> None:
        """Read what `save_weights` or `save` wrote, into a model with the same layers."""
        saving.load_weights(self, filepath, skip_mismatch)

    def save(self, filepath: Any, overwrite: bool = True, include_optimizer: bool = True) -> None:
        """Write the layers, weights and optimizer to a file named *.keras, for `load_model`."""
        saving.save_model(self, filepath, overwrite, include_optimizer)

    def to_json(self, **kwargs: Any) -> str:
        """The layers and how they connect, without the weights, for `model_from_json`."""
        return json.dumps(Describer()(self), **kwargs)

    def get_config(self) -> dict[str, Any]:
        if self._wiring is not None or type(self).__module__.startswith("tutorlib."):
            advice = "Use model.to_json(), or keras.models.clone_model(model)."
            raise unsupported("a `get_config` that describes a whole model", advice)
        return super().get_config()


class Functional(Model):
    """The class of a model made by `Model(inputs, outputs)`."""


def _is_wired(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    return len(args) + ("inputs" in kwargs) + ("outputs" in kwargs) >= 2
