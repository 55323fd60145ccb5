"""Make a model from its description.

A description can name only what tf.keras offers and what the caller hands over. Nothing is imported
or unmarshalled at its word, so it runs no code of its own.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.advice import listing
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import failure, unsupported
from tutorlib.keras import activations
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.layers.input import InputLayer
from tutorlib.keras.limits import MAX_CALLS, failing_as, make_room
from tutorlib.keras.lookup import refuse
from tutorlib.keras.models.describing import RENAMED, is_ours, is_wired, registered, takes
from tutorlib.keras.models.model import Model
from tutorlib.keras.models.sequential import Sequential
from tutorlib.keras.state import snake_case
from tutorlib.keras.symbolic import OPERATORS, Operation, output_like, tensors_of_shape

_FAMILIES = """activations constraints initializers layers losses metrics optimizers
    optimizers.schedules regularizers"""

# Keras's settings that we lack: those that alone change nothing, and the others' usual values.
_IDLE = ("ema_momentum", "ema_overwrite_frequency", "renorm_clipping", "renorm_momentum")
_USUAL = {"summation_method": "interpolation"} | dict.fromkeys(
    """from_sorted_ids input_axes lora_alpha lora_rank optional output_axes quantization_config
    renorm rms_scaling synchronized""".split()
)


@cache
def _offered(module: str) -> dict[str, Any]:
    """The classes and functions that a description may name in one of Keras's modules."""
    if module in ("keras", "keras.models", "keras.src.models.functional"):
        return {"Sequential": Sequential, "Model": Model, "Functional": Model, "Layer": Layer}
    paths = [f"keras.{family}" for family in _FAMILIES.split() if module == f"keras.{family}"]
    if module == "builtins":
        paths = ["keras.activations", "keras.metrics", "keras.losses"]
    elif module.partition(".")[0] == "tensorflow":
        paths = ["math", "nn"]
    names = [vars(import_module(f"tutorlib.tf.{path}")) for path in paths]
    public = [x for found in names for name, x in found.items() if not name.startswith("_")]
    return {x.__name__: x for x in public if callable(x) and is_ours(x) and x.__name__ != "get"}


@dataclass(frozen=True)
class _Source:
    """A tensor that is yet to be made: an output of one call of a layer."""

    name: str
    call: int
    position: int


class Builder:
    def __init__(self, custom: Mapping[str, Any] | None, compile: bool) -> None:
        plain = {thing.__name__: thing for thing in registered.values()}
        self._custom, self._compile = {**plain, **registered, **(custom or {})}, compile
        self._shared: dict[Any, Any] = {}
        self._calls: dict[int, int] = {}  # how many calls of layers one call of a model makes
        self._layers: list[tuple[Any, dict[str, Any]]] = []

    def model(self, description: Any) -> Any:
        """The model, with its weights made, and compiled if it was."""
        model = self(description)
        if not isinstance(model, Layer):
            raise ValueError("It does not describe a model.")
        for layer, described in reversed(self._layers):  # a layer builds those inside it
            built_for = described.get("build_config") or {}
            shapes = built_for.get("shapes_dict", built_for).values()
            if not layer.built and any(shapes):
                inputs = [tensors_of_shape(x, layer.dtype, "shape") for x in shapes if x]
                output_like(layer, inputs, {})
        frozen = zip(model._family(), description.get("trainable_layers", ()), strict=False)
        for layer, trainable in frozen:
            layer.trainable = trainable
        for layer, described in self._layers:
            if self._compile and described.get("compile_config") and is_ours(layer.compile):
                with failing_as("The model cannot be compiled. Load it with compile=False."):
                    layer.compile(**self(described["compile_config"]))
                if layer.built and layer.optimizer is not None:
                    layer.optimizer.build(layer.trainable_weights)
        return model

    def __call__(self, x: Any) -> Any:
        if isinstance(x, list | tuple):
            return type(x)(map(self, x))
        if not isinstance(x, dict):
            return x
        if not {"class_name", "config"} <= x.keys():
            return {key: self(value) for key, value in x.items()}
        config = x["config"]
        match x["class_name"]:
            case "__tuple__":
                return tuple(self(config["value"]))
            case "__slice__":
                return slice(config["start"], config["stop"], config["step"])
            case "__ellipsis__":
                return ...
            case "__bytes__":
                return config["value"].encode()
            case "__numpy__" | "__tensor__":
                return np.array(config["value"], as_dtype(config["dtype"]).numpy)
            case "__keras_tensor__":
                return _Source(*config["keras_history"])
            case "DTypePolicy" | "FloatDTypePolicy":
                return config["name"]
            case "__lambda__":
                raise _no_lambda("Write the function with `def`, and save the model again.")
            case "function":
                return self._named(x.get("module"), config)
        if (number := x.get("shared_object_id")) is None:
            return self._object(x)
        if number not in self._shared:
            self._shared[number] = self._object(x)
        return self._shared[number]

    def _named(self, module: str | None, name: str) -> Any:
        short = name.rpartition(">")[2]
        ours = _offered(module or "").get(name.removesuffix("_v2"))
        own = self._custom.get(name, self._custom.get(short))
        # Early versions of Keras 3 say "builtins" of every function, whoever wrote it.
        for found in (own, ours) if module == "builtins" else (ours, own):
            if found is not None:
                return found
        if name in listing()["modules"].get(f"tf.{module}", ()):
            raise unsupported(f"{module}.{name}")
        if name.startswith("<lambda>"):
            raise _no_lambda(f"Hand it over: custom_objects={{{name!r}: your_function}}.")
        raise failure(
            TypeError,
            f"Could not locate class or function '{name}'.",
            "A file holds only the names of your own classes and functions. Hand them over:\n"
            f"custom_objects={{'{name}': {short}}}.",
        )

    def _object(self, x: dict[str, Any]) -> Any:
        module, name, config = x.get("module"), x["class_name"], x["config"]
        if str(module).startswith(("keras.src.ops", "keras.src.activations")):
            return _operation(name, config.get("name"))
        cls = self._named(module, x.get("registered_name") or name)
        is_model = isinstance(cls, type) and issubclass(cls, Model)
        if is_model and "input_layers" in config:
            made = self._functional(cls, config)
        elif is_model and issubclass(cls, Sequential) and takes(cls, "layers"):
            layers = self(config["layers"])
            calls = self._count(layers)
            with failing_as(f"The layers of '{config['name']}' do not fit together."):
                made = cls(layers, name=config["name"], trainable=config.get("trainable", True))
            self._calls[id(made)] = calls
        else:
            config = self(config)
            with failing_as(f"The {name} cannot be made as it is described."):
                made = self._instance(cls, config)
        if isinstance(made, Layer):
            made.name = x.get("name", made.name)
            self._layers.append((made, x))
            if len(self._layers) > MAX_CALLS:
                raise ValueError(f"It has over {MAX_CALLS:,} layers.")
        return made

    def _instance(self, cls: Any, config: dict[str, Any]) -> Any:
        if is_ours(cls):
            lacking = {key: config.pop(key) for key in _USUAL if key in config}
            refuse(cls.__name__, **{k: (x or None) != _USUAL[k] for k, x in lacking.items()})
            config = {key: x for key, x in config.items() if key not in _IDLE}
            make_room(config.get("num_thresholds", 0))
            if isinstance(activation := config.get("activation"), str) and ">" in activation:
                config["activation"] = self._named(None, activation)
            if isinstance(config.get("output_shape"), list):
                config["output_shape"] = tuple(config["output_shape"])
        if issubclass(cls, Layer) and is_ours(cls.from_config):
            unwanted = [key for key in ("name", "trainable", "dtype") if not takes(cls, key)]
            config = {key: x for key, x in config.items() if key not in unwanted}
        return cls.from_config(config) if hasattr(cls, "from_config") else cls(**config)

    def _count(self, called: list[Any]) -> int:
        """Ten models, of which each calls the last ten times, are short to describe."""
        calls = sum(1 + self._calls.get(id(layer), 0) for layer in called)
        if calls > MAX_CALLS:
            raise ValueError(f"One run of it would call over {MAX_CALLS:,} layers.")
        return calls

    def _functional(self, cls: Any, config: dict[str, Any]) -> Any:
        layers, calls, outputs = {}, {}, {}
        for described in config["layers"]:
            name = described["name"]
            layer = layers[name] = self(described)
            if isinstance(layer, InputLayer):
                outputs[name, 0] = [layer.output]
            elif not isinstance(layer, Layer | Operation):
                raise ValueError(f"'{name}' is not a layer.")
            nodes = enumerate(described["inbound_nodes"], described.get("earlier_calls", 0))
            for number, node in nodes:
                calls[name, number] = _arguments(layer, self(node), described["config"])
        count = self._count([layers[name] for name, _ in calls])

        def tensor(x: Any) -> Any:
            return outputs[x.name, x.call][x.position] if isinstance(x, _Source) else x

        for name, number in _in_order(calls):
            with failing_as(f"'{name}' cannot be called as it is described."):
                args, kwargs = nest.map_structure(tensor, calls[name, number])
                outputs[name, number] = nest.flatten(layers[name](*args, **kwargs))

        def ends(x: Any) -> Any:
            if isinstance(x, dict):
                return {key: ends(inner) for key, inner in x.items()}
            if not isinstance(x[0], str):
                return type(x)(map(ends, x))
            name, call, position = x
            return tensor(_Source(name, call - is_wired(layers[name]), position))

        inputs, results = ends(config["input_layers"]), ends(config["output_layers"])
        naming = {"name": config["name"]} if takes(cls, "name") else {}
        model = cls(inputs=inputs, outputs=results, **naming)
        model._trainable, self._calls[id(model)] = config.get("trainable", True), count
        return model


def _arguments(layer: Any, node: dict[str, Any], config: dict[str, Any]) -> Any:
    args, kwargs = node["args"], node["kwargs"]
    if kwargs.get("mask") is None:
        kwargs.pop("mask", None)
    if isinstance(layer, Operation):
        kwargs |= {key: x for key, x in config.items() if key not in ("name", "dtype", "trainable")}
        if layer.kind == "GetItem" and isinstance(args[1], list):  # JSON has no tuples
            args = args[0], tuple(args[1])
    return args, kwargs


def _in_order(calls: dict[tuple[str, int], Any]) -> list[tuple[str, int]]:
    """Each call after those whose outputs it takes, and after the same layer's call before it."""
    needs = {}
    for (name, number), arguments in calls.items():
        sources = [(x.name, x.call) for x in nest.flatten(arguments) if isinstance(x, _Source)]
        if not sources:  # it would be computed at once, however long that took
            raise ValueError(f"'{name}' is called on no tensor.")
        needs[name, number] = [*sources, (name, number - 1)]
    try:
        return [call for call in TopologicalSorter(needs).static_order() if call in calls]
    except CycleError:
        raise ValueError("Its layers are connected in a loop.") from None


def _operation(name: str, called: str | None) -> Operation:
    kind = {path.rpartition(".")[2]: kind for kind, path in RENAMED.items()}.get(name, name)
    function = OPERATORS.get(kind) or activations._BY_NAME.get(snake_case(kind))
    if function is None:
        raise unsupported(f"keras.ops.{snake_case(name)}")
    operation = Operation(kind, function)
    operation.name = called or operation.name
    return operation


def _no_lambda(advice: str) -> ValueError:
    words = "Requested the deserialization of a Python lambda, which is disallowed."
    return failure(
        ValueError,
        words,
        "tutorlib runs no code from a file, whatever `safe_mode` says.",
        advice,
        "Or make the model in code, and use its `load_weights`.",
    )
