"""Stand-ins for tensors. Calling a layer on one computes nothing: it notes how layers connect."""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import switched_to
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import failure
from tutorlib.core.shapes import as_dims
from tutorlib.core.tracebacks import Callee, TensorFlowClass
from tutorlib.core.values import TensorBase
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.keras.backend import dtype_name
from tutorlib.keras.state import auto_name
from tutorlib.ops.sources import Placeholder

OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "TrueDivide": operator.truediv,
    "Power": operator.pow,
    "Negative": operator.neg,
    "Matmul": operator.matmul,
    "Absolute": operator.abs,
    "GetItem": operator.getitem,
}


def _operator(kind: str, flipped: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        return Operation(kind, OPERATORS[kind])(*(operands[::-1] if flipped else operands))

    return method


class KerasTensor(TensorFlowClass, home="keras.src.backend.common.keras_tensor"):
    """A shape and a dtype, with no values: what `keras.Input` gives, and layers make of it.

    >>> tf.keras.layers.Dense(2)(tf.keras.Input((3,))).shape
    (None, 2)
    """

    __array_priority__ = 100
    sparse = ragged = False
    node: "Node | None" = None  # the call that made it

    def __init__(self, shape: Any, dtype: Any = "float32", name: str | None = None) -> None:
        self.shape = self.dims = as_dims(shape)
        self.dtype, self.name = dtype_name(dtype), name or auto_name("keras_tensor")

    @property
    def ndim(self) -> int:
        return len(self.shape)

    __add__, __radd__ = _operator("Add"), _operator("Add", True)
    __sub__, __rsub__ = _operator("Subtract"), _operator("Subtract", True)
    __mul__, __rmul__ = _operator("Multiply"), _operator("Multiply", True)
    __truediv__, __rtruediv__ = _operator("TrueDivide"), _operator("TrueDivide", True)
    __pow__, __neg__, __abs__ = _operator("Power"), _operator("Negative"), _operator("Absolute")
    __matmul__, __getitem__ = _operator("Matmul"), _operator("GetItem")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        raise failure(
            ValueError,
            "A KerasTensor cannot be used as input to a TensorFlow function. "
            "A KerasTensor is symbolic: it has a shape and a dtype, and no values.",
            "While you wire up a model, only layers can take it. Put the function in one:\n"
            "tf.keras.layers.Lambda(lambda x: tf.square(x))(x).",
        )

    def __iter__(self) -> Any:
        raise NotImplementedError("Iterating over a symbolic KerasTensor is not supported.")

    def __bool__(self) -> bool:
        raise TypeError("A symbolic KerasTensor cannot be used as a boolean.")

    def __repr__(self) -> str:
        return (
            f"<KerasTensor shape={self.shape}, dtype={self.dtype}, sparse=False, ragged=False, "
            f"name={self.name}>"
        )


class Node:
    """One call of a layer on KerasTensors."""

    def __init__(self, operation: Any, args: Any, kwargs: dict[str, Any], outputs: Any) -> None:
        self.operation, self.args, self.kwargs, self.outputs = operation, args, kwargs, outputs
        self.inputs = [x for x in nest.flatten([args, kwargs]) if type(x) is KerasTensor]
        self.flat_outputs = nest.flatten(outputs)
        for x in self.flat_outputs:
            if x is not None:
                x.node = self
        operation._nodes.append(self)


class Operation:
    """A step with no weights, such as the `+` between two KerasTensors."""

    def __init__(self, kind: str, function: Callable[..., Any]) -> None:
        self.kind, self.name, self._function = kind, auto_name(kind), function
        self._nodes: list[Node] = []

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not any_symbolic([args, kwargs]):
            return self._function(*args, **kwargs)
        return Node(self, args, kwargs, output_like(self._function, args, kwargs)).outputs


def any_symbolic(values: Any) -> bool:
    return KerasTensor in map(type, nest.flatten(values))


def symbolic_too(function: Callee) -> Callee:
    """Let a function of a tensor take a KerasTensor as well."""

    @wraps(function)
    def call(x: Any, *args: Any, **kwargs: Any) -> Any:
        if type(x) is not KerasTensor:
            return function(x, *args, **kwargs)
        kind = function.__name__.title().replace("_", "")
        return Operation(kind, function)(x, *args, **kwargs)

    return call  # type: ignore[return-value]


def rehearse(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Call a function in a graph that is thrown away, with a placeholder for each KerasTensor.

    Nothing is computed, but the ops' own shape rules say what would come out.
    """

    def placeholder(x: Any) -> Any:
        if type(x) is not KerasTensor:
            return x
        return Placeholder(dtype=as_dtype(x.dtype), shape=x.shape)

    with switched_to(FuncGraph("rehearsal", is_function=True), tapes=()):
        args, kwargs = nest.map_structure(placeholder, (args, kwargs))
        return function(*args, **kwargs)


def output_like(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """KerasTensors for what a function would give."""
    return nest.map_structure(
        lambda y: KerasTensor(y.dims, y.dtype) if isinstance(y, TensorBase) else None,
        rehearse(function, args, kwargs),
    )


def tensors_of_shape(shape: Any, dtype: str, name: str | None = None) -> Any:
    """A KerasTensor for one shape, or a list or dictionary of them for several."""
    if isinstance(shape, dict):
        return {key: tensors_of_shape(one, dtype, name) for key, one in shape.items()}
    if isinstance(shape, list | tuple) and shape and not isinstance(shape[0], int | None):
        return [tensors_of_shape(one, dtype, name) for one in shape]
    return KerasTensor(as_dims(shape), dtype, name)


def dims_of(x: Any) -> Any:
    return getattr(x, "dims", None)
