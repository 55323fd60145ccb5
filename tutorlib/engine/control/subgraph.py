"""A graph held by a node, and what the nodes that hold graphs have in common."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.context import current
from tutorlib.core.errors import Mistake
from tutorlib.core.memory import new_zeros
from tutorlib.core.op import Op, Rule
from tutorlib.core.shapes import bracketed, fully_known
from tutorlib.core.values import Array, Spec, Tensor
from tutorlib.engine.control.tensor_list import LIST_OPS, EmptyTensorList, TensorList
from tutorlib.engine.node import Operation
from tutorlib.engine.plan import Plan
from tutorlib.engine.tensor import SymbolicTensor
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.replay import SPECIAL_REPLAYS, call_again, replay
from tutorlib.engine.variable import as_step_input
from tutorlib.ops.fill import zeros, zeros_like
from tutorlib.ops.sources import Const
from tutorlib.ops.state import Cell, ReadVariableOp


class Subgraph:
    """A finished FuncGraph as a function: from its arguments and captures, to some tensors."""

    def __init__(self, graph: FuncGraph) -> None:
        self.graph, self.inputs = graph, graph.inputs
        self.captured = [outside for outside, _ in graph.captures]
        self.outputs: list[Any] = list(graph.outputs)
        self.stateful = any(node.op.stateful and node.op not in LIST_OPS for node in graph.nodes)

    def also_giving(self, output: Any) -> Self:
        """A copy with one more output. None is a gap, which the node that holds it fills."""
        twin = copy.copy(self)
        twin.outputs = [*self.outputs, output]
        return twin

    def compiled(self, resources: dict[Any, Any], nested: bool = True) -> Callable[..., Any]:
        """The function on arrays. `resources` belongs to one session, and keeps it.

        One that is `nested` in the run of another program leaves its errors for that to explain.
        """
        if self not in resources:
            outputs = [y for y in self.outputs if y is not None]
            plan = Plan(outputs, self.inputs, self.graph.effects(), resources)
            shapes = tuple(x.dims for x in self.inputs)
            resources[self] = plan.program_for(shapes) if all(map(fully_known, shapes)) else plan
        ready = resources[self]
        return ready if type(ready) is Plan else ready.function if nested else ready.run

    def replayed(self, inputs: Sequence[Any]) -> list[Any]:
        values = replay(self.graph.nodes, zip(self.inputs, inputs, strict=True))
        return [None if y is None else values[id(y)] for y in self.outputs]

    def skipped(self, inputs: Sequence[Any], results: list[Any]) -> list[Any]:
        """A replay's results if this graph did not run: its inputs get gradients of 0, not None."""
        reached = set(map(id, self.outputs))
        for node in reversed(self.graph.nodes):
            has_rule = node.op.rules or node.op.joint_rule
            if has_rule and not reached.isdisjoint(map(id, node.outputs)):
                reached.update(id(x) for x in node.inputs if x.dtype.differentiable)
        pairs = zip(inputs, self.inputs, strict=True)
        used = [x for x, inside in pairs if id(inside) in reached and x.dtype in dtypes.INEXACT]
        used = [ReadVariableOp(x) if type(x) is Cell else x for x in used]
        return Skipped(*results, *used, count=len(results)) if used and results else results


def fresh_specs(*inputs: Any, specs: Sequence[Spec], **attrs: Any) -> list[Spec]:
    return [Spec(spec.dims, spec.dtype) for spec in specs]


# It passes on its first `count` inputs. The others are there to be given a gradient: here, zeros.
Skipped = Op(
    "IdentityN", lambda *inputs, count, **attrs: inputs[:count],
    infer=lambda *inputs, count, **attrs: fresh_specs(specs=inputs[:count]),
    takes="*input:any", outputs=None, checks_shapes=True, skips_unused=True,
).joint_gradient(
    lambda upstreams, outs, *inputs, count: [*upstreams, *map(zeros_like, inputs[count:])]
)  # fmt: skip


class Holder:
    """An op that holds graphs. It comes in a stateless kind and a stateful one.

    `replayed(node, inputs)` calls the ops of those graphs eagerly, so that a tape hears of each.
    """

    def __init__(self, type: str, takes: str, kernel: Rule, gradient: Rule, replayed: Rule) -> None:
        def replay_node(node: Operation, inputs: list[Any], values: Any) -> Any:
            return (replayed if current.mode.eager else call_again)(node, inputs)

        self.stateless = Op(
            f"Stateless{type}", kernel, infer=fresh_specs, takes=takes, outputs=None,
            checks_shapes=True, skips_unused=True,
        )  # fmt: skip
        self.stateful = replace(self.stateless, type=type, stateful=True)
        for op in (self.stateless, self.stateful):
            SPECIAL_REPLAYS[op.joint_gradient(gradient)] = replay_node

    def __call__(self, *inputs: Any, graphs: tuple[Subgraph, ...], **attrs: Any) -> list[Tensor]:
        """Add a node. What its graphs captured comes after these inputs."""
        mode: Any = current.mode
        captured = [as_step_input(x) for held in graphs for x in held.captured]
        op = self.stateful if any(held.stateful for held in graphs) else self.stateless
        with mode.control_dependencies([node for held in graphs for node in held.graph.waits_for]):
            return op(*inputs, *captured, graphs=graphs, resources=mode.state(dict), **attrs)


class Backward(FuncGraph):
    """The graph for the gradient of a held graph, whose tensors it reads from the forward node."""

    def __init__(
        self, forward: Subgraph, outside: dict[int, Tensor], fetch: Callable[[Tensor], Tensor]
    ) -> None:
        super().__init__(f"{forward.graph.name}_grad")
        self._forward, self._outside, self._fetch = forward.graph, outside, fetch
        self._found: dict[int, SymbolicTensor] = {}
        self._tapes = current.tapes

    def add_output(self, node: Operation, spec: Spec, graphs: Sequence[Subgraph]) -> Tensor:
        """Make the forward node give one more result, from these longer graphs."""
        output = SymbolicTensor(node, len(node.outputs), spec)
        node.outputs = [*node.outputs, output]
        node.attrs = {**node.attrs, "graphs": tuple(graphs), "specs": [*node.attrs["specs"], spec]}
        for tape in self._tapes:
            if id(node.outputs[0]) in tape._followed:
                tape._followed.add(id(output))
        return output

    def can_see(self, graph: Any) -> bool:
        return graph is self._forward or super().can_see(graph)

    def adopt(self, tensor: Any) -> SymbolicTensor:
        if getattr(tensor, "graph", None) is not self._forward:
            return super().adopt(tensor)
        if id(tensor) not in self._found:
            if id(tensor) in self._outside:
                found = self._outside[id(tensor)]
            elif tensor.op.op is Const:
                found = self.constant(tensor.known)
            else:
                found = self._fetch(tensor)
            self._found[id(tensor)] = super().adopt(found)
        return self._found[id(tensor)]


def zeros_for(x: Any) -> Tensor:
    """The gradient of a tensor, a variable or a list on which nothing depended."""
    if x.dtype is dtypes.variant:
        return EmptyTensorList()
    spec = x.holds or x
    if fully_known(spec.dims):
        return zeros(spec.dims, spec.dtype)
    return zeros_like(ReadVariableOp(x) if x.holds else x)


def blank(spec: Any) -> Any:
    """A value to stand where one is needed and will never be looked at."""
    if spec.dtype is dtypes.variant:
        return TensorList({}, 0)
    dims = [size or 0 for size in spec.dims or ()]
    return np.broadcast_to(new_zeros((), spec.dtype.numpy), dims)


def is_true(condition: Array) -> bool:
    if condition.size != 1:
        raise Mistake(
            f"The condition must be a scalar, but it has shape {bracketed(condition.shape)}",
            "Use tf.reduce_any or tf.reduce_all for one answer, or tf.where to choose by element.",
        )
    return bool(condition)
