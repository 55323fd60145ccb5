"""A graph: the mode in which calling an op adds a node and computes nothing."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any, Self

from tutorlib.core.arrays import read_only
from tutorlib.core.context import current, switched_to
from tutorlib.core.dtypes import DType
from tutorlib.core.errors import Mistake, Reason, failure
from tutorlib.core.inference import infer
from tutorlib.core.op import Op
from tutorlib.core.shapes import bracketed
from tutorlib.core.signature import AXES, OWN_DTYPES, SHARED, VARIABLE, shared_dtype
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import Array, Spec, TensorBase, TensorLike
from tutorlib.engine.graphs.settings import GraphKeys, GraphSettings
from tutorlib.engine.node import Operation
from tutorlib.engine.tensor import SymbolicTensor
from tutorlib.engine.variable import Variable
from tutorlib.engine.wording import dtype_errors, graph_errors
from tutorlib.ops import state
from tutorlib.ops.convert import Converted, convert_to_tensor, convert_within
from tutorlib.ops.sources import Const


class PerSession:
    """Stands, among a node's settings, for an object that each Session makes for itself."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make


class Graph(GraphSettings, TensorFlowClass, home="tensorflow.python.framework.ops"):
    """A plan of a computation: nodes, joined by the tensors that flow between them.

    >>> graph = tf.Graph()
    >>> with graph.as_default():
    ...     total = tf.add(tf.constant(5, name="a"), tf.constant(3, name="b"))
    >>> [node.name for node in graph.get_operations()]
    ['a', 'b', 'Add']
    """

    _called_by_engine = ("run", "constant", "adopt", "handle", "read", "owns", "compose")
    eager = False
    constant_limit = 1000
    building_function = False
    compares_elements = False

    def __init__(self) -> None:
        super().__init__()
        self.nodes: list[Operation] = []
        self.finalized = False
        self._op_seeds = count()
        self._by_name: dict[str, Operation] = {}

    @contextmanager
    def as_default(self) -> Iterator[Self]:
        """Add the ops called inside this block to this graph."""
        with switched_to(self):
            yield self

    def finalize(self) -> None:
        """Refuse any more nodes. It catches a loop that builds when it should only run."""
        self.finalized = True

    # Adding nodes

    def run(self, op: Op, given: Sequence[Any], name: str | None, attrs: dict[str, Any]) -> Any:
        """Add a node. A mode's method is called `run`, but here nothing runs."""
        home = self._home_of(given)
        if home is not self:
            with home.as_default():
                return home.run(op, given, name, attrs)
        if self.finalized:
            raise graph_errors.finalized_graph()
        name = self.names.unique(name or op.type)
        inputs = self._convert_inputs(op, given, name) if given else []
        specs = _output_specs(op, inputs, attrs, name)
        node = self._by_name[name] = Operation(self, name, op, inputs, attrs, specs)
        self.nodes.append(node)
        for tape in current.tapes:
            tape._record(node)
        if op.outputs == 1:
            return node.outputs[0]
        return node if op.outputs == 0 else list(node.outputs)

    def _home_of(self, given: Sequence[Any]) -> "Graph":
        """A node joins the graph of its inputs, even if that is not the default."""
        for value in given:
            if isinstance(value, SymbolicTensor | Variable) and value.graph is not None:
                return self if value.graph.building_function else value.graph
        return self

    def _convert_inputs(self, op: Op, given: Sequence[Any], name: str) -> list[SymbolicTensor]:
        kinds, names = op.signature.kinds(len(given)), op.signature.names(len(given))
        dtype, leader = shared_dtype(given, kinds), None
        inputs = []
        outer_scope, self.names.scope = self.names.scope, name
        try:
            for value, kind, label in zip(given, kinds, names, strict=True):
                if kind is VARIABLE:
                    x = self.handle(value) if isinstance(value, Variable) else self.adopt(value)
                elif kind is SHARED:
                    x = self._convert_shared(op, value, dtype, label)
                    if leader is None:
                        dtype, leader = x.dtype, label
                    elif x.dtype is not dtype:
                        raise dtype_errors.mixed_when_building(op, label, leader, dtype, x.dtype)  # type: ignore[arg-type]
                elif kind is AXES and value is None:
                    continue
                else:
                    x = self.adopt(convert_within(value, OWN_DTYPES[kind], label))
                if x.graph is not self:
                    raise graph_errors.stranger(x)
                allowed = op.dtypes if kind is SHARED else OWN_DTYPES.get(kind)
                if allowed is not None and x.dtype not in allowed:
                    raise dtype_errors.not_allowed_when_building(op, label, x.dtype, allowed)
                inputs.append(x)
        finally:
            self.names.scope = outer_scope
        return inputs

    def _convert_shared(self, op: Op, value: Any, dtype: Any, label: str) -> SymbolicTensor:
        if isinstance(value, TensorBase):
            return self.adopt(value._as_tensor(label))
        try:
            return self.adopt(convert_to_tensor(value, dtype, name=label))
        except TypeError as error:
            raise graph_errors.wrong_kind(error, op, label, value, dtype) from None

    def constant(self, array: Array, name: str | None = None) -> SymbolicTensor:
        return self.run(Const, (), name, {"value": read_only(array)})

    def adopt(self, tensor: Any) -> SymbolicTensor:
        """Another graph's tensor may pass, since the node that takes it will join that graph."""
        if type(tensor) is not SymbolicTensor or tensor.graph.building_function:
            raise graph_errors.stranger(tensor)
        return tensor

    def owns(self, value: object) -> bool:
        return isinstance(value, SymbolicTensor) and value.graph is self

    def settle(
        self, value: TensorLike, dtype: DType | None = None, name: str | None = None
    ) -> TensorLike:
        if name is None and not isinstance(value, TensorBase):
            return Converted.of(value, None, dtype)  # the node that takes it will name it
        return convert_to_tensor(value, dtype, name=name)

    def all_axes(self, x: Any) -> list[int] | None:
        return None if x.dims is None else list(range(len(x.dims)))

    def compose(self, build: Callable[[], Any], name: str, names_result: bool) -> Any:
        """Build in a scope. The last node takes the scope's own name, if `names_result`."""
        with self.name_scope(name) as scope:
            result = build()
        is_inside = names_result and self.owns(result) and result.op.name.startswith(scope)
        if is_inside and scope[:-1] not in self._by_name:
            self._by_name[scope[:-1]] = self._by_name.pop(result.op.name)
            result.op.name = scope[:-1]
        return result

    def error(self, mistake: Mistake, op_type: str = "") -> Exception:
        return mistake.while_building(op_type and f"for {op_type}.")

    # Variables and other state

    def state(self, make: Callable[[], Any]) -> Any:
        return PerSession(make)

    def next_op_seed(self) -> int:
        """Under a graph's seed, random nodes without their own are seeded 0, 1, 2 and so on."""
        return next(self._op_seeds)

    def random_source(self, start: Callable[[], Any], key: Hashable | None) -> Any:
        return self.state(start)

    def handle(self, variable: Variable) -> SymbolicTensor:
        handle = self.adopt(variable._handle)
        for tape in current.tapes:
            tape._notice(variable, handle)
        return handle

    def read(self, variable: Variable) -> SymbolicTensor:
        return state.ReadVariableOp(variable)

    def add_variable(self, variable: Any, name: str, first_value: Callable[[], Any]) -> None:
        """A variable is several nodes: its handle, its first value, an assignment and a read."""
        with self.control_dependencies(None), self.name_scope(name) as scope:
            with self.name_scope("Initializer"):
                value = variable.initial_value = first_value()
            cell = self.state(partial(state.Cell, scope[:-1], variable.dims, variable.dtype))
            holds = Spec(variable.dims, variable.dtype)
            variable._handle = handle = state.VarHandleOp(cell=cell, holds=holds, name=scope)
            variable._name = handle.name
            state.VarIsInitializedOp(handle, name="IsInitialized/VarIsInitializedOp")
            variable.initializer = state.AssignVariableOp(handle, value, name="Assign")
            variable._fetched = state.ReadVariableOp(handle, name="Read/ReadVariableOp")
        self.add_to_collection(GraphKeys.GLOBAL_VARIABLES, variable)
        if variable.trainable:
            self.add_to_collection(GraphKeys.TRAINABLE_VARIABLES, variable)

    # Finding nodes

    def get_operations(self) -> list[Operation]:
        """Every node, in the order in which they were added."""
        return list(self.nodes)

    def get_operation_by_name(self, name: str) -> Operation:
        if ":" in name:
            raise ValueError(f"Name '{name}' appears to refer to a Tensor, not a Operation.")
        if name not in self._by_name:
            raise KeyError(f"The name '{name}' refers to an Operation not in the graph.")
        return self._by_name[name]

    def get_tensor_by_name(self, name: str) -> SymbolicTensor:
        """A tensor's name is its node's name and its position among the outputs: "total:0"."""
        node_name, _, position = name.partition(":")
        node = self._by_name.get(node_name)
        if node is None or not position.isdigit() or int(position) >= len(node.outputs):
            raise graph_errors.no_such_tensor(name, node)
        return node.outputs[int(position)]

    def as_graph_element(self, obj: Any) -> Any:
        """The tensor or node of this graph that an object or a name refers to."""
        if isinstance(obj, str):
            return self.get_tensor_by_name(obj) if ":" in obj else self.get_operation_by_name(obj)
        element = obj._fetched if isinstance(obj, Variable) else obj
        if not isinstance(element, SymbolicTensor | Operation):
            raise TypeError(f"Can not convert a {type(obj).__name__} into a Tensor or Operation.")
        if element.graph is not self:
            words = f"Tensor {element} is not an element of this graph."
            raise failure(ValueError, words, reason=Reason.OTHER_GRAPH)
        return element

    def as_graph_def(self, add_shapes: bool = False) -> Any:
        """Every node, as a protocol buffer that can be printed or saved."""
        from tutorlib.engine.graphs.graph_def import graph_def

        return graph_def(self, add_shapes)

    def _as_node(self, element: Any) -> Operation:
        element = self.as_graph_element(element.op if isinstance(element, Variable) else element)
        return element if isinstance(element, Operation) else element.op


def _output_specs(
    op: Op, inputs: Sequence[SymbolicTensor], attrs: dict[str, Any], name: str
) -> list[Spec]:
    try:
        specs = infer(op, inputs, attrs)
        if op.graph_check:
            op.graph_check(*inputs, **attrs)
    except Mistake as mistake:
        shapes = ", ".join(bracketed(x.dims) for x in inputs)
        where = f"for '{{{{node {name}}}}} = {op.type}' with input shapes: {shapes}."
        raise mistake.while_building(where) from None
    return specs
