"""Describe a model in plain values that JSON can hold: the names of classes, and their arguments.

A description holds no code. A list is a list; anything else that is not a number or a string is a
dictionary whose "is" says what it stands for.
"""

import inspect
from typing import Any

import numpy as np

from tutorlib.core.dtypes import DType
from tutorlib.core.shapes import TensorShape
from tutorlib.core.values import TensorBase
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.layers.input import InputLayer
from tutorlib.keras.symbolic import KerasTensor, Operation


class Describer:
    """`custom` gathers the classes and functions that are not Keras's own, by name."""

    def __init__(self) -> None:
        self.custom: dict[str, Any] = {}
        self._numbers: dict[int, int] = {}  # a layer or tensor that comes again is just a number

    def __call__(self, x: Any) -> Any:
        if isinstance(x, np.generic):
            return self(x.item())
        if x is None or isinstance(x, str | int | float):
            return x
        if isinstance(x, list):
            return list(map(self, x))
        if isinstance(x, DType):
            return x.name
        if isinstance(x, tuple | TensorShape):
            return {"is": "tuple", "items": self(list(x))}
        if isinstance(x, dict):
            return {"is": "dict", "items": [self([*pair]) for pair in x.items()]}
        if isinstance(x, slice):
            return {"is": "slice", "items": self([x.start, x.stop, x.step])}
        if x is ...:
            return {"is": "..."}
        if isinstance(x, np.ndarray | TensorBase):
            array = np.asarray(x)
            return {"is": "array", "items": self(array.tolist()), "dtype": array.dtype.name}
        if isinstance(x, Operation):
            return {"is": "operation", "name": x.kind}
        if isinstance(x, Layer | KerasTensor):
            if id(x) in self._numbers:
                return {"is": "again", "number": self._numbers[id(x)]}
            number = self._numbers[id(x)] = len(self._numbers)
            return {"number": number} | (self._layer(x) if isinstance(x, Layer) else _tensor(x))
        if hasattr(x, "get_config") and not isinstance(x, type):
            return {"is": "object", "class": self._named(type(x)), "config": self(_config_of(x))}
        return self._named(x)

    def _named(self, thing: Any) -> dict[str, Any]:
        name = getattr(thing, "__name__", type(thing).__name__)
        if _is_ours(thing):
            return {"is": "name", "name": name, "module": _family_of(thing)}
        while self.custom.setdefault(name, thing) is not thing:  # every lambda has the same name
            name += "'"
        return {"is": "name", "name": name, "module": None}

    def _layer(self, layer: Any) -> dict[str, Any]:
        described = {"name": layer.name, "trainable": layer.trainable}
        if hasattr(layer, "_stack"):
            layers = (
                [layer._entrance, *layer._stack] if layer._entrance is not None else layer._stack
            )
            described |= {"is": "sequential", "layers": self(layers)}
        elif (wiring := getattr(layer, "_wiring", None)) is not None:
            described |= {"is": "functional", "input": self(wiring.input)}
            described["calls"] = [
                self([node.operation, node.args, node.kwargs, node.flat_outputs])
                for node in wiring.nodes
                if node.inputs
            ]
            described["output"] = self(wiring.output)
        else:
            config = _config_of(layer)
            config.pop("input_shape", None)
            described |= {"is": "layer", "class": self._named(type(layer)), "config": self(config)}
        return described


def _tensor(x: KerasTensor) -> dict[str, Any]:
    source = x.node and x.node.operation
    name = source.name if isinstance(source, InputLayer) else None
    return {"is": "tensor", "shape": list(x.shape), "dtype": x.dtype, "name": name}


def _is_ours(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("tutorlib.")


def _family_of(thing: Any) -> str:
    """The module of tf.keras that has this, such as "layers", or else "tf"."""
    parts = thing.__module__.split(".")
    if "schedules" in parts:
        return "schedules"
    return parts[2] if parts[1] == "keras" or parts[2] == "initializers" else "tf"


def _config_of(x: Any) -> dict[str, Any]:
    """The arguments that made an object, brought up to date if its class is one of ours."""
    made_with = vars(x).get("_made_with")
    if made_with is None or not _is_ours(type(x).get_config):
        return dict(x.get_config())
    names = list(inspect.signature(type(x).__init__).parameters)[1:]
    given = dict(zip(names, made_with["args"], strict=False)) | made_with["kwargs"]
    if not _is_ours(type(x)):
        return given
    config = given | x.get_config()
    config.pop("weights", None)  # an Embedding's first values: its present ones are saved
    if "activation" in config:
        config["activation"] = x.activation  # its name may not be the name of one of ours
    return config
