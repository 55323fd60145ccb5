"""Make a model again from its description.

A file can name only what tf.keras offers and what the caller hands over, so loading runs no code
from the file.
"""

import json
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.errors import explained
from tutorlib.keras import activations
from tutorlib.keras.layers.connecting import tensors_of_shape
from tutorlib.keras.layers.input import Input
from tutorlib.keras.models import saving
from tutorlib.keras.models.describing import Describer
from tutorlib.keras.models.model import Model
from tutorlib.keras.models.sequential import Sequential
from tutorlib.keras.state import snake_case
from tutorlib.keras.symbolic import OPERATORS, Operation, output_like

_FAMILIES = "activations constraints initializers layers losses metrics optimizers regularizers"
_MODULES = {family: [f"keras.{family}"] for family in _FAMILIES.split()} | {
    "schedules": ["keras.optimizers.schedules"],
    "tf": ["nn", "math"],
}

_registered: dict[str, Any] = {}


def register_keras_serializable(
    package: str = "Custom", name: str | None = None
) -> Callable[[Any], Any]:
    """Mark a class or a function of your own, so that `load_model` knows it.

    >>> @tf.keras.utils.register_keras_serializable()
    ... def double(x):
    ...     return 2 * x
    """

    def register(thing: Any) -> Any:
        _registered[thing.__name__] = thing
        return thing

    return register


class _Builder:
    def __init__(self, custom: Mapping[str, Any] | None) -> None:
        self._custom = {**_registered, **(custom or {})}
        self._made: dict[int, Any] = {}

    def __call__(self, x: Any) -> Any:
        if not isinstance(x, dict):
            return list(map(self, x)) if isinstance(x, list) else x
        match x["is"]:
            case "tuple":
                return tuple(self(x["items"]))
            case "dict":
                return dict(self(x["items"]))
            case "slice":
                return slice(*self(x["items"]))
            case "...":
                return ...
            case "array":
                return np.array(self(x["items"]), x["dtype"])
            case "operation":
                function = OPERATORS.get(x["name"]) or activations.get(snake_case(x["name"]))
                return Operation(x["name"], function)
            case "name":
                return self._named(x["name"], x["module"])
            case "object":
                return self._instance(x)
            case "again":
                return self._made[x["number"]]
            case "tensor":
                made = Input(batch_shape=x["shape"], dtype=x["dtype"], name=x["name"])
            case _:
                made = self._layer(x)
        self._made[x["number"]] = made
        return made

    def _named(self, name: str, family: str | None) -> Any:
        for path in _MODULES.get(family or "", ()):
            module = import_module(f"tutorlib.tf.{path}")
            for public_name, found in vars(module).items():
                if not public_name.startswith("_") and getattr(found, "__name__", None) == name:
                    return found
        if name in self._custom:
            return self._custom[name]
        if name.startswith("<lambda>"):
            raise ValueError(
                explained(
                    "Requested the deserialization of a Python lambda, which is disallowed.",
                    "A file holds no code. Write the function with `def`, and pass it by its name",
                    "in `custom_objects`. Or make the model in code, and use its `load_weights`.",
                )
            )
        raise TypeError(
            explained(
                f"Could not locate class or function '{name}'.",
                "A file holds only the names of your own classes and functions. Hand them over:",
                f"custom_objects={{'{name}': {name}}}.",
            )
        )

    def _instance(self, x: dict[str, Any]) -> Any:
        cls, config = self(x["class"]), self(x["config"])
        return cls.from_config(config) if hasattr(cls, "from_config") else cls(**config)

    def _layer(self, x: dict[str, Any]) -> Any:
        if x["is"] == "sequential":
            layer: Any = Sequential(self(x["layers"]), name=x["name"])
        elif x["is"] == "functional":
            inputs = self(x["input"])
            for *call, outputs in x["calls"]:
                operation, args, kwargs = self(call)
                results = nest.flatten(operation(*args, **kwargs))
                for output, result in zip(outputs, results, strict=True):
                    if output is not None:
                        self._made[output["number"]] = result
            layer = Model(inputs, self(x["output"]), name=x["name"])
        else:
            layer = self._instance(x)
            layer.name = x["name"]
        if layer.trainable != x["trainable"]:
            layer.trainable = x["trainable"]
        return layer


def _model_in(about: dict[str, Any], build: _Builder) -> Any:
    if about["version"] > saving.MODEL_VERSION:
        raise ValueError("A later release of tutorlib saved this model: upgrade.")
    return build(about["model"])


def load_model(
    filepath: Any, custom_objects: Any = None, compile: bool = True, safe_mode: bool = True
) -> Model:
    """The model that `model.save` wrote. Name your own classes and functions in `custom_objects`.

    >>> import tempfile
    >>> model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2)])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     model.save(f"{folder}/model.keras")
    ...     tf.keras.models.load_model(f"{folder}/model.keras").count_params()
    8
    """
    if not str(filepath).endswith(saving.MODEL_ENDINGS):
        words = f"File format not supported: filepath={filepath}."
        raise ValueError(explained(words, "The name of a model's file ends in .keras or .h5."))
    if str(filepath).endswith(".keras") and not Path(filepath).is_file():
        raise ValueError(f"File not found: filepath={filepath}.")
    arrays, about = saving.read(filepath)
    if "model" not in about:
        words = f"No model config found in the file at {filepath}."
        raise ValueError(explained(words, "It holds weights alone: use model.load_weights."))
    build = _Builder(custom_objects)
    model = _model_in(about, build)
    if not model.built and (shape := build(about["input_shape"])) is not None:
        output_like(model, (tensors_of_shape(shape, model.dtype, "shape"),), {})
    for layer, trainable in zip(model._family(), about["trainable"], strict=False):
        layer.trainable = trainable
    if compile and "compile" in about:
        model.compile(**build(about["compile"]))
        if any(name.startswith("optimizer/") for name in arrays):
            model.optimizer.build(model.trainable_weights)
    saving.give_weights(model, arrays)
    return model


def model_from_json(json_string: str, custom_objects: Any = None) -> Model:
    """A model with new weights, from the text that `model.to_json` gave.

    >>> model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2)])
    >>> tf.keras.models.model_from_json(model.to_json()).output_shape
    (None, 2)
    """
    about = json.loads(json_string)
    if not isinstance(about, dict) or not {"version", "model"} <= about.keys():
        raise ValueError("tutorlib's `to_json` did not write this text. It reads no other.")
    return _model_in(about, _Builder(custom_objects))


def clone_model(model: Model) -> Model:
    """A model with the same layers and new weights.

    >>> model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2)])
    >>> tf.keras.models.clone_model(model).weights[0] is model.weights[0]
    False
    """
    describe = Describer()
    description = describe(model)
    return _Builder(describe.custom)(description)
