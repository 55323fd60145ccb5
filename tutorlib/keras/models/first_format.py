"""Read the files of tutorlib 0.1, which had a format of its own.

Its arrays go by their position in the model. In its descriptions, every dictionary has an "is" that
says what it stands for, and a layer or tensor that comes again is just a number.
"""

from collections import defaultdict
from typing import Any

from tutorlib.core.values import Array
from tutorlib.keras.models.describing import entry, input_entry, special, tensor_entry
from tutorlib.keras.models.weights import assign_all

CONTENTS = "contents.json"


def unpacked(arrays: dict[str, Array], about: Any) -> tuple[dict[str, dict[str, Array]], Any]:
    """The groups of arrays in a file, and its description as Keras would write it."""
    if not isinstance(about, dict) or about.get("kind") not in ("keras weights", "keras model"):
        raise ValueError("File format not supported: `save` or `save_weights` did not make it.")
    groups = defaultdict[str, dict[str, Array]](dict)
    for path, array in arrays.items():
        group, _, position = path.rpartition("/")
        groups[group][position] = array
    return groups, translated(about) if "model" in about else None


def restore(model: Any, groups: Any, skip_mismatch: bool) -> None:
    arrays, weights = list(groups["weights"].values()), model.weights
    if len(arrays) != len(weights) and not skip_mismatch:
        raise ValueError(f"The file has {len(arrays)} weights, and the model has {len(weights)}.")
    wanted = [(x.path, [x], arrays[i : i + 1]) for i, x in enumerate(weights)]
    if optimizer := model.compiled and model.optimizer:
        state = list(groups[f"optimizer/{type(optimizer).__name__}"].values())
        if [x.shape for x in state] == [x.dims for x in optimizer.variables]:
            wanted.append((optimizer.name, optimizer.variables, state))
    assign_all(wanted, skip_mismatch)


def translated(about: dict[str, Any]) -> Any:
    translate = _Translator()
    return translate(about["model"]) | {
        "build_config": {"input_shape": translate(about.get("input_shape"))},
        "compile_config": translate(about.get("compile")),
        "trainable_layers": about.get("trainable", []),
    }


class _Translator:
    def __init__(self) -> None:
        self._met: dict[int, Any] = {}

    def __call__(self, x: Any) -> Any:
        if not isinstance(x, dict):
            return list(map(self, x)) if isinstance(x, list) else x
        match x["is"]:
            case "tuple":
                return tuple(self(x["items"]))
            case "dict":
                return dict(self(x["items"]))
            case "slice":
                return slice(*x["items"])
            case "...":
                return ...
            case "array":
                return special("numpy", value=x["items"], dtype=x["dtype"])
            case "operation":
                return entry("keras.src.ops", x["name"], {})
            case "name":
                return entry(_module(x), "function", x["name"])
            case "object":
                name, config = x["class"]["name"], self(x["config"])
                if name == "AdamW":  # its betas, if given by position, were saved under wrong names
                    betas = {"args": "beta_1", "kwargs": "beta_2"}
                    config = {betas.get(key, key): value for key, value in config.items()}
                return entry(_module(x["class"]), name, config)
            case "again":
                return self._met[x["number"]]
            case "tensor":
                name = x["name"] or f"input_{x['number']}"
                made = input_entry(name, x["shape"], x["dtype"])
            case _:
                made = self._layer(x) | {"name": x["name"], "shared_object_id": x["number"]}
        self._met[x["number"]] = made
        return made

    def _layer(self, x: dict[str, Any]) -> dict[str, Any]:
        config = {"name": x["name"], "trainable": x["trainable"]}
        if x["is"] == "sequential":
            return entry("keras", "Sequential", config | {"layers": self(x["layers"])})
        if x["is"] == "functional":
            return entry("keras", "Model", config | self._graph(x))
        return self(x | {"is": "object"})

    def _graph(self, x: dict[str, Any]) -> dict[str, Any]:
        layers: dict[str, Any] = {}
        sources: dict[int, list[Any]] = {}

        def tensors(x: Any, leaf: Any) -> Any:
            """Translate, and give `leaf` each tensor."""
            if isinstance(x, list):
                return [tensors(item, leaf) for item in x]
            if isinstance(x, dict) and x["is"] in ("tuple", "dict"):
                return (tuple if x["is"] == "tuple" else dict)(tensors(x["items"], leaf))
            return leaf(x) if isinstance(x, dict) and "number" in x else self(x)

        def entrance(tensor: Any) -> Any:
            layer = self(tensor)
            layers[layer["name"]] = layer | {"inbound_nodes": []}
            return sources.setdefault(tensor["number"], [layer["name"], 0, 0])

        def end(tensor: Any) -> Any:
            name, call, position = sources[tensor["number"]]
            return [name, call + ("input_layers" in layers[name]["config"]), position]

        inputs = tensors(x["input"], entrance)
        for operation, *arguments, outputs in x["calls"]:
            layer = {"name": f"/{len(layers)}"} | self(operation)
            nodes = layers.setdefault(layer["name"], layer | {"inbound_nodes": []})["inbound_nodes"]
            args, kwargs = tensors(arguments, lambda x: tensor_entry(sources[x["number"]]))
            for position, output in enumerate(outputs):
                if self(output) is not None:
                    sources[output["number"]] = [layer["name"], len(nodes), position]
            nodes.append({"args": args, "kwargs": kwargs})
        outputs = tensors(x["output"], end)
        return {"layers": [*layers.values()], "input_layers": inputs, "output_layers": outputs}


def _module(name: dict[str, Any]) -> str | None:
    family = name["module"]
    renamed = {None: None, "tf": "tensorflow", "schedules": "keras.optimizers.schedules"}
    return renamed.get(family, f"keras.{family}")
