"""Describe a model as Keras does, in values that JSON can hold: classes and their arguments.

A description holds no code. Each object is an entry with a "module", a "class_name" and a "config".
"""

import inspect
from collections import Counter
from typing import Any

import numpy as np

from tutorlib.core import nest
from tutorlib.core.dtypes import DType
from tutorlib.core.shapes import TensorShape
from tutorlib.core.values import TensorBase
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.layers.input import InputLayer
from tutorlib.keras.symbolic import OPERATORS, KerasTensor, Node, Operation

registered: dict[str, Any] = {}  # by `register_keras_serializable`, as "package>name"

# Where Keras keeps an operation, if that is not in keras.src.ops under our name for it.
RENAMED = {"Relu": "activations.activations.ReLU", "Exponential": "ops.numpy.Exp"}
# These functions of tf.nn are the same as Keras's activations, which it can find by their names.
_ACTIVATIONS = """elu gelu leaky_relu log_softmax relu relu6 selu sigmoid silu softmax softplus
    softsign tanh"""
# Arguments that a config holds in another form, or that the file of weights replaces.
_SUPERSEDED = ("alpha", "input_dim", "input_length", "input_shape", "weights")


def entry(module: str | None, name: str, config: Any) -> dict[str, Any]:
    return {"module": module, "class_name": name, "config": config}


def special(kind: str, **config: Any) -> dict[str, Any]:
    return {"class_name": f"__{kind}__", "config": config}


def input_entry(name: str, shape: Any, dtype: str) -> dict[str, Any]:
    config = {"name": name, "batch_shape": shape, "dtype": dtype}
    return entry("keras.layers", "InputLayer", config) | {"name": name}


def tensor_entry(source: list[Any], **config: Any) -> dict[str, Any]:
    """`source` is the name of a layer, which of its calls, and which output of that call."""
    return special("keras_tensor", keras_history=source, **config)


class Describer:
    """`custom` gathers the classes and functions that are not Keras's own, by name."""

    def __init__(self) -> None:
        self.custom: dict[str, Any] = {}
        self._described: dict[Any, dict[str, Any]] = {}
        self._calls: Counter[Any] = Counter()  # of each layer, in the models described so far
        self._sources: dict[int, list[Any]] = {}

    def __call__(self, x: Any) -> Any:
        if isinstance(x, np.generic):
            return self(x.item())
        if x is None or isinstance(x, str | int | float):
            return x
        if isinstance(x, list | tuple | TensorShape):
            return (list if isinstance(x, list) else tuple)(map(self, x))
        if isinstance(x, dict):
            return {key: self(value) for key, value in x.items()}
        if isinstance(x, DType | np.dtype):
            return x.name
        if isinstance(x, slice):
            return special("slice", **self({"start": x.start, "stop": x.stop, "step": x.step}))
        if x is ...:
            return special("ellipsis")
        if isinstance(x, bytes):
            return special("bytes", value=x.decode())
        if isinstance(x, KerasTensor):
            return tensor_entry(self._sources[id(x)], shape=x.shape, dtype=x.dtype)
        if isinstance(x, np.ndarray | TensorBase):
            array = np.asarray(x)
            return special("numpy", value=array.tolist(), dtype=array.dtype.name)
        if isinstance(x, Layer):
            if x not in self._described:
                self._described[x] = self._layer(x) | {"shared_object_id": len(self._described)}
            return self._described[x]
        if hasattr(x, "get_config") and not isinstance(x, type):
            return self._instance(x, self(_config_of(x)))
        module, name = self._address(x)
        if module in ("keras.losses", "keras.metrics"):
            module = "builtins"  # Keras has each in only one of the two, and this searches both
        return entry(module, "function", name) | {"registered_name": name}

    def _address(self, thing: Any) -> tuple[str | None, str]:
        """The module in which Keras has a class or function, and its name there."""
        name = getattr(thing, "__name__", type(thing).__name__)
        if is_ours(thing):
            _, package, *inner = thing.__module__.split(".")
            if "schedules" in inner:
                return "keras.optimizers.schedules", name
            if package == "keras" or inner == ["initializers"]:
                return f"keras.{inner[0]}", name
            self.custom.setdefault(name, thing)
            return "tensorflow", name
        name = next((key for key, known in registered.items() if known is thing), name)
        while self.custom.setdefault(name, thing) is not thing:  # every lambda has the same name
            name += "'"
        return None, name

    def _instance(self, x: Any, config: dict[str, Any]) -> dict[str, Any]:
        module, name = self._address(type(x))
        if name == "Functional" and module:
            module = "keras.src.models.functional"
        return entry(module, name, config) | {"registered_name": None if module else name}

    def _layer(self, layer: Any) -> dict[str, Any]:
        if isinstance(layer, InputLayer):
            return input_entry(layer.name, layer.batch_shape, layer.dtype)
        config = {"name": layer.name, "trainable": layer.trainable}
        if hasattr(layer, "_stack") and takes(type(layer), "layers"):
            entrance = [] if layer._entrance is None else [layer._entrance.node.operation]
            config["layers"] = [self._member(x) for x in (*entrance, *layer._stack)]
            self._calls.update(layer._stack)
        elif getattr(layer, "_wiring", None) and takes(type(layer), "outputs"):
            config |= self._graph(layer._wiring)
        else:
            config = {key: x for key, x in config.items() if takes(type(layer), key)}
            config = self(config | _config_of(layer))
        described = self._instance(layer, config) | {"name": layer.name}
        if layer._build_shape:
            described["build_config"] = {"input_shape": self(layer._build_shape)}
        if getattr(layer, "compiled", False) and is_ours(layer.compile):
            settings = {"optimizer": layer.optimizer, "run_eagerly": layer.run_eagerly}
            settings["steps_per_execution"] = layer.steps_per_execution
            described["compile_config"] = self(settings | layer._compilation.given)
        return described

    def _member(self, layer: Any) -> dict[str, Any]:
        """A layer of a model, which builds it by calling it. A Sequential must be built before."""
        return {
            key: x
            for key, x in self(layer).items()
            if key != "build_config" or hasattr(layer, "_stack")
        }

    def _graph(self, wiring: Any) -> dict[str, Any]:
        entries = {x: self._member(x) for x in wiring.operations if isinstance(x, Layer)}
        layers: list[dict[str, Any]] = []
        own, self._sources = set(wiring.nodes), {}
        for x in wiring.inputs:
            if x.node not in own:  # the model starts in the middle of another
                layers.append(input_entry(x.name, x.shape, x.dtype) | {"inbound_nodes": []})
                self._sources[id(x)] = [x.name, 0, 0]
        nodes = {x: [node for node in x._nodes if node in own] for x in wiring.operations}
        # When it loads, Keras numbers a layer's calls on from those in the models before this one.
        earlier = {x: self._calls[x] for x in nodes}
        for operation, calls in nodes.items():
            self._calls[operation] += sum(bool(node.inputs) for node in calls)
            for number, node in enumerate(calls, earlier[operation]):
                for position, x in enumerate(node.flat_outputs):
                    self._sources.setdefault(id(x), [operation.name, number, position])
        for operation, calls in nodes.items():
            if isinstance(operation, Operation):
                layers.append(self._operation(calls[0]))
            else:
                inbound = [self({"args": x.args, "kwargs": x.kwargs}) for x in calls if x.inputs]
                extra = {"inbound_nodes": inbound, "earlier_calls": earlier[operation]}
                layers.append(entries[operation] | extra)

        wired = {x.name for x in entries if is_wired(x)}

        def end(x: KerasTensor) -> list[Any]:
            name, number, position = self._sources[id(x)]
            return [name, number + (name in wired), position]

        inputs, outputs = (nest.map_structure(end, x) for x in (wiring.input, wiring.output))
        return {"layers": layers, "input_layers": inputs, "output_layers": outputs}

    def _operation(self, node: Node) -> dict[str, Any]:
        operation, args, config = node.operation, node.args, {}
        if operation.kind not in OPERATORS:  # an activation: to Keras, its settings are a config
            given = inspect.signature(operation._function).bind(*args, **node.kwargs)
            given.apply_defaults()  # those of Keras's operations are not always the same
            args, config = (given.arguments.pop("x"),), given.arguments
        home = "numpy" if operation.kind in (*OPERATORS, "Tanh") else "nn"
        path = RENAMED.get(operation.kind, f"ops.{home}.{operation.kind}")
        module, _, name = f"keras.src.{path}".rpartition(".")
        inbound = [{"args": self(args), "kwargs": {}}]
        described = entry(module, name, self(config) | {"name": operation.name})
        return described | {"name": operation.name, "inbound_nodes": inbound}


def is_ours(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("tutorlib.")


def is_wired(layer: Any) -> bool:
    """Was it made from inputs and outputs? To Keras, that counts as its first call."""
    return getattr(layer, "_wiring", None) is not None and not hasattr(layer, "_stack")


def takes(cls: Any, name: str) -> bool:
    """Can a class be given this argument? A model's graph passes only through `*args`."""
    parameters = inspect.signature(cls.__init__).parameters
    kinds = {parameter.kind for parameter in parameters.values()}
    is_graph = name in ("layers", "outputs")
    anything = inspect.Parameter.VAR_POSITIONAL if is_graph else inspect.Parameter.VAR_KEYWORD
    return name in parameters or anything in kinds


def _config_of(x: Any) -> dict[str, Any]:
    """The arguments that made an object, brought up to date if its class is one of ours."""
    made_with = vars(x).get("_made_with")
    if made_with is None or not is_ours(type(x).get_config):
        return dict(x.get_config())
    ancestors: Any = type(x).__mro__
    signatures = (inspect.signature(cls.__init__) for cls in ancestors)
    parameters = (p for signature in signatures for p in list(signature.parameters.values())[1:])
    names = dict.fromkeys(p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD)
    given = dict(zip(names, made_with["args"], strict=False)) | made_with["kwargs"]
    if not is_ours(type(x)):
        return given
    config = {key: value for key, value in given.items() if key not in _SUPERSEDED} | x.get_config()
    for key, value in config.items():
        if isinstance(value, np.ndarray | TensorBase):  # Keras's own classes expect plain lists
            config[key] = np.asarray(value).tolist()
    if config.get("name", "") is None:
        del config["name"]
    if "activation" in config:
        name = getattr(x.activation, "__name__", "")
        by_name = is_ours(x.activation) and name in _ACTIVATIONS.split()
        config["activation"] = name if by_name else x.activation
    return config
