"""A graph, from this engine or from TensorFlow, as plain data."""

from dataclasses import dataclass
from typing import Any

from tutorlib.views.snapshot.tensor import Shape, framework_of, static_shape

_KINDS = {
    "Const": "constant",
    "Placeholder": "placeholder",
    "PlaceholderWithDefault": "placeholder",
    "VarHandleOp": "variable",
    "VariableV2": "variable",
}
_LARGEST_CONSTANT = 30  # elements; a larger one is known by its shape alone


@dataclass(frozen=True)
class Edge:
    """A tensor, or with no `tensor`, a control dependency: "run `source` first"."""

    source: str
    tensor: str = ""
    shape: Shape = None
    dtype: str = ""


@dataclass(frozen=True)
class Node:
    name: str
    type: str
    device: str
    inputs: tuple[Edge, ...]
    outputs: tuple[Edge, ...]
    value: Any = None  # of a small constant

    @property
    def kind(self) -> str:
        return _KINDS.get(self.type, "op")

    @property
    def is_random(self) -> bool:
        return self.type.startswith(("Random", "TruncatedNormal", "Multinomial"))


def snapshot_graph(graph: Any) -> list[Node]:
    """Every node, in the order in which they were added."""
    return [_node(operation) for operation in graph.get_operations()]


def _edge(tensor: Any) -> Edge:
    return Edge(tensor.op.name, tensor.name, static_shape(tensor), tensor.dtype.base_dtype.name)


def _node(operation: Any) -> Node:
    inputs = (*map(_edge, operation.inputs), *(Edge(op.name) for op in operation.control_inputs))
    outputs = tuple(map(_edge, operation.outputs))
    value = None
    if operation.type == "Const" and operation.outputs[0].shape.num_elements() <= _LARGEST_CONSTANT:
        value = operation.get_attr("value")
        if hasattr(value, "tensor_shape"):  # TensorFlow keeps it as a protocol buffer
            value = framework_of(operation).make_ndarray(value)
    device = operation.device.rpartition("device:")[2].strip("/").upper()
    return Node(operation.name, operation.type, device, inputs, outputs, value)


def ancestors(nodes: list[Node], wanted: set[str], fed: Any = ()) -> list[Node]:
    """The wanted nodes and all that they depend on, in order, stopping at fed tensors."""
    by_name = {node.name: node for node in nodes}
    found, waiting = set(), list(wanted)
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += [edge.source for edge in by_name[name].inputs if edge.tensor not in fed]
    return [node for node in nodes if node.name in found]
