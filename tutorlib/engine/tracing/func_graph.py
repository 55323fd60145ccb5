"""The graph of one function. What it uses from outside, it captures as extra inputs."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Self

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current, switched_to
from tutorlib.core.errors import failure
from tutorlib.core.op import Op
from tutorlib.core.values import Spec, Tensor
from tutorlib.engine.graph import Graph
from tutorlib.engine.node import Operation
from tutorlib.engine.plan import needed_nodes
from tutorlib.engine.tensor import EagerTensor, SymbolicTensor
from tutorlib.engine.tracing.bundles import is_sparse, parts_of, tensors_in, with_parts
from tutorlib.engine.tracing.replay import replay
from tutorlib.engine.variable import Variable, as_step_input
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.identity import Identity
from tutorlib.ops.random.seeds import Restarting
from tutorlib.ops.sources import NoOp
from tutorlib.ops.state import Handle, ReadVariableOp

_LARGEST_CONSTANT = 128  # TensorFlow shows a larger captured tensor as a placeholder

# A way in. If it captures something eager, it knows its value without being fed.
Entrance = Op(
    "Placeholder", lambda spec, value=None: value, takes="",
    infer=lambda spec, value=None: spec,
)  # fmt: skip


class InaccessibleTensorError(ValueError):
    """A tensor was used outside the branch or loop that made it."""


class FuncGraph(Graph, home="tensorflow.python.framework.func_graph"):
    """A graph with inputs and outputs, built inside another mode, its `outer`."""

    building_function = True

    def __init__(self, name: str, *, is_function: bool = False) -> None:
        super().__init__()
        self.name, self.is_function = name, is_function
        self.outer = current.mode
        self.root: Any = getattr(self.outer, "root", self.outer)
        self.seed = self.outer.seed
        self.compares_elements = is_function or getattr(self.outer, "compares_elements", True)
        # In a TensorFlow 1 graph, even a branch runs only the nodes that its results need.
        self.keeps_effects: bool = is_function or getattr(self.outer, "keeps_effects", False)
        self.keeps_effects |= self.outer.eager
        self.converts: bool = getattr(self.outer, "converts", False)  # is AutoGraph on?
        self._collections = getattr(self.outer, "_collections", {})
        self.arguments: list[SymbolicTensor] = []
        self.outputs: list[SymbolicTensor] = []
        self.structured_outputs: Any = None
        self.waits_for: list[Operation] = []  # nodes outside that must run first
        self.first_call: list[Any] = []  # the arguments that caused the trace, if it had any
        self.may_add_variables, self.added_variables = True, False
        self._captures: dict[int, tuple[Any, SymbolicTensor]] = {}
        self._variable_arguments: dict[int, SymbolicTensor] = {}

    @contextmanager
    def as_default(self) -> Iterator[Self]:
        """Tapes outside see the function as a whole, when it is called, and not its making."""
        with switched_to(self, tapes=None if current.mode is self else ()):
            yield self

    # Inputs

    @property
    def captures(self) -> list[tuple[Any, SymbolicTensor]]:
        """Each tensor or variable from outside, with the tensor that stands for it in here."""
        return list(self._captures.values())

    @property
    def inputs(self) -> list[SymbolicTensor]:
        return [*self.arguments, *(inside for _, inside in self._captures.values())]

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(x for x, _ in self._captures.values() if isinstance(x, Variable))

    def add_argument(self, like: Any, name: str = "Placeholder") -> SymbolicTensor:
        """A new input with the shape and dtype of a tensor, or for a variable."""
        tensor = self._entrance(like, re.sub(r"[^A-Za-z0-9_.]", "_", name).lstrip("_") or "arg")
        self.arguments.append(tensor)
        if isinstance(like, Variable):
            self._variable_arguments.setdefault(id(storage_of(like)), tensor)
        return tensor

    def _entrance(self, like: Any, name: str, **value: Any) -> SymbolicTensor:
        spec = Spec(like.dims, like.dtype)
        holds = spec if isinstance(like, Variable) else getattr(like, "holds", None)
        with self.control_dependencies(None):
            return self.run(Entrance, (), name, {"spec": Handle(holds) if holds else spec, **value})

    def _home_of(self, given: Sequence[Any]) -> Graph:
        return self

    def adopt(self, tensor: Any) -> SymbolicTensor:
        if type(tensor) is SymbolicTensor and tensor.graph is self:
            return tensor
        if id(tensor) not in self._captures:
            self._captures[id(tensor)] = tensor, self._capture(tensor)
        return self._captures[id(tensor)][1]

    def _capture(self, tensor: Any) -> SymbolicTensor:
        if type(tensor) is EagerTensor:
            array = tensor._array
            if tensor.dtype is not dtypes.variant and array.size <= _LARGEST_CONSTANT:
                return self.constant(array)
            return self._entrance(tensor, "captured", value=array)
        if not self.can_see(tensor.graph):
            raise _out_of_scope(tensor, self)
        inside = self._entrance(tensor, "Placeholder")
        inside.known = tensor.known
        return inside

    def can_see(self, graph: Graph) -> bool:
        """Is that this graph, or one of those around it?"""
        outer = self.outer
        return graph in (self, outer) or (isinstance(outer, FuncGraph) and outer.can_see(graph))

    def _as_node(self, element: Any) -> Any:
        node = element if isinstance(element, Operation) else getattr(element, "op", None)
        if node is not None and node.graph is self:
            return node
        if node is not None:
            self.waits_for.append(node)
        return self.run(NoOp, (), None, {})

    # Variables and other state belong to the mode outside every function.

    def state(self, make: Callable[[], Any]) -> Any:
        return self.root.state(make)

    def random_source(self, start: Callable[[], Any], key: Hashable | None) -> Any:
        return self.state(partial(Restarting, start))

    def handle(self, variable: Variable) -> SymbolicTensor:
        key = id(storage_of(variable))
        if key not in self._variable_arguments and key not in self._captures:
            value = {} if variable._cell is None else {"value": variable._cell}
            self._captures[key] = variable, self._entrance(variable, "resource", **value)
        assignment = vars(variable).get("_assignment")
        if assignment is not None and assignment.graph is self.root:
            self.waits_for.append(assignment)
        handle = self._variable_arguments.get(key)
        handle = self._captures[key][1] if handle is None else handle
        for tape in current.tapes:
            tape._notice(variable, handle)
        return handle

    def add_variable(self, variable: Any, name: str, first_value: Callable[[], Any]) -> None:
        if not self.may_add_variables:
            raise failure(
                ValueError,
                "tf.function only supports singleton tf.Variables created on the first call. "
                "Make sure the tf.Variable is only created once or created outside "
                "tf.function.",
                "A graph cannot make a fresh variable in each call. Make it outside and use it\n"
                "here. Layers and optimizers make variables too: a new model or optimizer\n"
                "needs a new tf.function.",
            )
        self.added_variables = True
        value, scope = first_value(), self.get_name_scope()
        with switched_to(self.outer, tapes=()):
            self.outer.add_variable(
                variable, f"{scope}/{name}".lstrip("/"), lambda: self._lifted(value)
            )

    def _lifted(self, value: SymbolicTensor) -> Tensor:
        """Compute a tensor of this graph outside it."""
        nodes = needed_nodes([value])
        pairs = [*zip(self.first_call, self.arguments, strict=False), *self.captures]
        needed = {id(x) for node in nodes for x in node.outputs}
        given = [(inside, as_step_input(x)) for x, inside in pairs if id(inside) in needed]
        if sum(node.op is Entrance for node in nodes) > sum(x.op.op is Entrance for x, _ in given):
            raise failure(
                ValueError,
                "Unable to lift the initial value of a variable out of the function.",
                "It depends on an argument that has no value yet. Make the variable outside.",
            )
        return replay(nodes, given)[id(value)]

    # Outputs

    def finish(self, result: Any) -> None:
        """Make what the Python function returned the outputs of this graph."""
        leaves = [self._as_output(leaf) for leaf in nest.flatten(result)]
        self.structured_outputs = nest.refill(result, iter(leaves))
        self.outputs = tensors_in(self.structured_outputs)
        if self.is_function and (self.variables or self._variable_arguments):
            # TensorFlow ends with a node that waits for every use of a variable.
            uses = [node for node in self.nodes if any(x.holds for x in node.inputs)]
            with self.control_dependencies(uses):
                NoOp()

    def _as_output(self, leaf: Any) -> Any:
        try:
            parts = [convert_to_tensor(x) for x in parts_of(leaf)]
        except (ValueError, TypeError):
            if isinstance(leaf, SymbolicTensor) or is_sparse(leaf):
                raise
            raise TypeError(
                "To be compatible with tf.function, Python functions must return zero or more "
                f"Tensors or ExtensionTypes or None values; in compilation of {self.name}, found "
                f"return value of type {type(leaf).__name__}, which is not a Tensor or "
                "ExtensionType."
            ) from None
        return with_parts(leaf, map(Identity, parts))

    def effects(self) -> Sequence[Operation]:
        """The nodes that run in every call, even if no output depends on them."""
        if not self.keeps_effects:
            return ()
        return [node for node in self.nodes if node.op.stateful and node.op is not ReadVariableOp]

    def __str__(self) -> str:
        return f"FuncGraph(name={self.name}, id={id(self)})"


def storage_of(variable: Variable) -> Any:
    """What a variable shares with the results of its own assignments."""
    return variable._handle if variable._cell is None else variable._cell


def _out_of_scope(tensor: SymbolicTensor, user: FuncGraph) -> Exception:
    inner = isinstance(tensor.graph, FuncGraph) and tensor.graph.can_see(user)
    return failure(
        InaccessibleTensorError if inner else TypeError,
        f"{tensor!r} is out of scope and cannot be used here. Use return values, explicit "
        "Python locals or TensorFlow collections to access it.",
        "It was made in a loop or a branch on a tensor, or in another tf.function, and left\n"
        "by a side door such as list.append. To collect a loop's results, use tf.TensorArray.",
    )


@contextmanager
def init_scope() -> Iterator[None]:
    """Step out of the function being traced: the block runs once, now, and joins no trace.

    >>> @tf.function
    ... def trace():
    ...     with tf.init_scope():
    ...         print(tf.executing_eagerly())
    >>> trace()
    True
    """
    mode: Any = current.mode
    root, scope = getattr(mode, "root", mode), mode.get_name_scope()
    with switched_to(root, tapes=()), ExitStack() as block:
        if scope and root is not mode:
            block.enter_context(root.name_scope(f"{scope}/"))
        if not root.eager:
            block.enter_context(root.control_dependencies(None))
        yield


def inside_function() -> bool:
    """Is this line being run to trace a tf.function?

    >>> tf.inside_function(), tf.function(tf.inside_function)().numpy()
    (False, np.True_)
    """
    return isinstance(current.mode, FuncGraph)
