"""Write a graph as a GraphDef: the protocol buffer that TensorFlow prints and TensorBoard reads.

Importing this loads protobuf, so the engine does that only when a GraphDef is asked for.
"""

import math
from typing import Any

import numpy as np
from tensorboardX.proto.graph_pb2 import GraphDef
from tensorboardX.proto.node_def_pb2 import NodeDef

from tutorlib.core import dtypes
from tutorlib.core.shapes import Dims
from tutorlib.core.signature import SHARED
from tutorlib.core.values import Array, Spec

_PRODUCER = 2474  # the version of the format in TensorFlow 2.21
_ONE_VALUE_FIELDS = {
    dtypes.float32: "float_val",
    dtypes.float64: "double_val",
    dtypes.int32: "int_val",
    dtypes.int64: "int64_val",
    dtypes.bool: "bool_val",
}


def graph_def(graph: Any, add_shapes: bool = False, most_values: float = math.inf) -> Any:
    """Every node of a graph. A constant of over `most_values` elements shows only its shape."""
    result = GraphDef(node=[node_def(node, add_shapes, most_values) for node in graph.nodes])
    result.versions.producer = _PRODUCER
    return result


def node_def(node: Any, add_shapes: bool = False, most_values: float = math.inf) -> Any:
    result = NodeDef(name=node.name, op=node.type, device=node.device)
    result.input.extend(x.name.removesuffix(":0") for x in node.inputs)
    result.input.extend(f"^{waited_for.name}" for waited_for in node.control_inputs)
    attrs = result.attr
    kinds = node.op.signature.kinds(len(node.inputs))
    shared = [x for x, kind in zip(node.inputs, kinds, strict=True) if kind is SHARED]
    if shared or node.outputs:
        attrs["T" if shared else "dtype"].type = (shared or node.outputs)[0].dtype.as_datatype_enum
    for key, value in node.attrs.items():
        if isinstance(value, Spec):  # what a variable holds
            attrs["dtype"].type = value.dtype.as_datatype_enum
            _set_shape(attrs["shape"].shape, value.dims)
        elif key == "shape":
            _set_shape(attrs[key].shape, value)
        elif isinstance(value, np.ndarray | np.generic):
            set_tensor(attrs[key].tensor, np.asarray(value), most_values)
        else:
            _set_plain(attrs, key, value)
    if add_shapes:
        for tensor in node.outputs:
            _set_shape(attrs["_output_shapes"].list.shape.add(), tensor.dims)
    return result


def _set_plain(attrs: Any, key: str, value: Any) -> None:
    """A setting that is some other object means nothing outside the engine, and is left out."""
    if isinstance(value, dtypes.DType):
        attrs[key].type = value.as_datatype_enum
    elif isinstance(value, str):
        attrs[key].s = value.encode()
    elif type(value) in (bool, int, float):
        setattr(attrs[key], type(value).__name__[0], value)
    elif isinstance(value, tuple) and all(type(item) is int for item in value):
        attrs[key].list.i.extend(value)


def _set_shape(proto: Any, dims: Dims) -> None:
    proto.SetInParent()
    proto.unknown_rank = dims is None
    for size in dims or ():
        proto.dim.add(size=-1 if size is None else size)


def set_tensor(proto: Any, array: Array, most_values: float = math.inf) -> None:
    """Fill in a TensorProto."""
    dtype = dtypes.BY_NUMPY[array.dtype]
    proto.dtype = dtype.as_datatype_enum
    _set_shape(proto.tensor_shape, array.shape)
    if array.size > most_values:
        return
    if dtype is dtypes.string:
        proto.string_val.extend(array.ravel().tolist())
    elif array.size == 1 and dtype in _ONE_VALUE_FIELDS:
        getattr(proto, _ONE_VALUE_FIELDS[dtype]).append(array.item())
    else:
        proto.tensor_content = array.tobytes()
