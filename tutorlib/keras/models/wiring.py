"""The calls that lead from a model's inputs to its outputs, and how to make them again."""

from collections import Counter
from typing import Any

from tutorlib.core import nest
from tutorlib.core.errors import failure
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.keras.backend import to_tensor
from tutorlib.keras.layers.input_spec import InputSpec, shape_advice
from tutorlib.keras.layers.mistakes import check_input_count
from tutorlib.keras.symbolic import KerasTensor, Node
from tutorlib.ops.names import primitives as ops


class Wiring:
    def __init__(self, inputs: Any, outputs: Any) -> None:
        for kind, tensors in (("inputs", inputs), ("outputs", outputs)):
            for x in nest.flatten(tensors):
                if type(x) is not KerasTensor:
                    raise failure(
                        ValueError,
                        f"All `{kind}` values must be KerasTensors. Received: {kind}={tensors} "
                        f"including invalid value {x} of type {type(x)}",
                        "Start from x = keras.Input(shape), and call each layer on the last\n"
                        "result: x = Dense(3)(x). Note the second pair of brackets.",
                    )
        self.input, self.output = inputs, outputs
        self.inputs, self.outputs = nest.flatten(inputs), nest.flatten(outputs)
        self.nodes, met = self._nodes_in_order()
        depths = dict.fromkeys(self.nodes, 0)
        deepest: dict[Any, int] = {}
        for node in reversed(self.nodes):
            depth = deepest[node.operation] = max(depths[node], deepest.get(node.operation, 0))
            for x in node.inputs:
                if x.node in depths:
                    depths[x.node] = max(depths[x.node], depth + 1)
        # Those furthest from the outputs come first.
        self.operations = sorted(met, key=lambda operation: -deepest[operation])
        in_a_row = len(self.nodes) == len(self.operations) == 1 + max(depths.values(), default=0)
        self.is_chain = in_a_row and all(len(node.inputs) <= 1 for node in self.nodes)
        for name, count in Counter(operation.name for operation in self.operations).items():
            if count > 1:
                words = f'The name "{name}" is used {count} times in the model.'
                raise ValueError(f"{words} All operation names should be unique.")

    def _nodes_in_order(self) -> tuple[list[Node], list[Any]]:
        """Each node after those it needs; and the operations, in the order the search met them."""
        given = set(map(id, self.inputs))
        order: dict[Node, None] = {}
        met: dict[Any, None] = {}
        waiting = [(x, False) for x in reversed([*self.outputs, *self.inputs])]
        while waiting:
            x, expanded = waiting.pop()
            node = x.node
            if id(x) in given and (node is None or node.inputs):
                continue  # a model may start in the middle of another
            if node is None or (not node.inputs and id(x) not in given):
                raise failure(
                    ValueError,
                    f"Graph disconnected: cannot find parent for tensor {x}. `inputs` not "
                    "connected to `outputs`.",
                    "The outputs depend on an Input that is not among the model's `inputs`.",
                )
            if expanded:
                order[node] = None
            elif node not in order:
                met[node.operation] = None
                waiting += [(x, True), *((parent, False) for parent in reversed(node.inputs))]
        return list(order), list(met)

    def run(self, model: Any, inputs: Any) -> Any:
        given = self.in_order(model, inputs)
        values = {}
        for position, (x, expected) in enumerate(zip(given, self.inputs, strict=True)):
            x = to_tensor(x, expected.dtype)
            shape, name = (None, *expected.shape[1:]), _name_of(expected)
            spec = InputSpec(shape=shape, allow_last_axis_squeeze=True, name=name)
            spec.check(x, model.name, position)
            values[id(expected)] = fitted(x, expected)

        def value_of(x: Any) -> Any:
            return values[id(x)] if type(x) is KerasTensor else x

        for node in self.nodes:
            if not node.inputs:
                continue
            if not node.kwargs and len(node.args) == 1 and node.args[0] is node.inputs[0]:
                result = node.operation(values[id(node.args[0])])
            else:
                args, kwargs = nest.map_structure(value_of, (node.args, node.kwargs))
                result = node.operation(*args, **kwargs)
            values.update(zip(map(id, node.flat_outputs), nest.flatten(result), strict=True))
        if type(self.output) is not dict and len(self.outputs) == 1:
            return value_of(self.outputs[0])
        return nest.map_structure(value_of, self.output)

    def in_order(self, model: Any, inputs: Any) -> list[Any]:
        if isinstance(inputs, dict):
            by_key = isinstance(self.input, dict)
            names = sorted(self.input) if by_key else list(map(_name_of, self.inputs))
            for name in names:
                if name not in inputs:
                    raise ValueError(
                        f'Missing data for input "{name}". You passed a data dictionary with keys '
                        f"{list(inputs)}. Expected the following keys: {names}"
                    )
            inputs = [inputs[name] for name in names]
        flat = nest.flatten(inputs)
        check_input_count(model, len(self.inputs), flat)
        for x in flat:
            if not hasattr(x, "shape"):
                raise ValueError(
                    f"Inputs to a layer should be tensors. Got '{x}' (of type {type(x)}) as input "
                    f"for layer '{model.name}'."
                )
        return flat


def _name_of(x: KerasTensor) -> str:
    return x.name if x.node is None else x.node.operation.name


def fitted(x: Any, expected: KerasTensor) -> Tensor:
    """An input in the dtype that the model expects, with a last axis of 1 added or removed."""
    if not isinstance(x, TensorBase) or x.dtype.name != expected.dtype:
        x = to_tensor(x, expected.dtype)
    extra = 0 if x.dims is None else len(x.dims) - len(expected.shape)
    if extra == 0:
        return x
    if extra == 1 and x.dims[-1] == 1:
        return ops.squeeze(x, -1)
    if extra == -1 and expected.shape[-1] == 1:
        return ops.expand_dims(x, -1)
    raise failure(
        ValueError,
        f"Invalid input shape for input with name '{expected.name}'. Expected shape "
        f"{expected.shape}, but input has incompatible shape {x.dims}",
        shape_advice(expected.shape, x.dims),
    )
