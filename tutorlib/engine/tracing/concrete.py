"""One trace of a function: a graph for arguments of one kind, and the ways to run it."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.shapes import covers
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import Array, Tensor
from tutorlib.engine.compiler import Program
from tutorlib.engine.eager import EAGER
from tutorlib.engine.graphs.functions import group
from tutorlib.engine.plan import Plan
from tutorlib.engine.tensor import EagerTensor, SymbolicTensor
from tutorlib.engine.tracing import signatures
from tutorlib.engine.tracing.arguments import Call, describe, strongly, weakly
from tutorlib.engine.tracing.bundles import with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.replay import replay
from tutorlib.engine.variable import Variable, as_step_input
from tutorlib.ops.identity import Identity


class ConcreteFunction(
    TensorFlowClass, home="tensorflow.python.eager.polymorphic_function.concrete_function"
):
    """The graph that a tf.function traced for one kind of arguments. It can be called too.

    >>> double = tf.function(lambda x: x + x).get_concrete_function(tf.TensorSpec([]))
    >>> [node.type for node in double.graph.get_operations()]
    ['Placeholder', 'AddV2', 'Identity']
    """

    def __init__(self, graph: FuncGraph, signature: inspect.Signature, call: Call) -> None:
        self.graph, self._signature = graph, signature
        self._weak_call = nest.map_structure(weakly, call)
        self.inputs, self.outputs = graph.inputs, graph.outputs
        self.structured_outputs, self.variables = graph.structured_outputs, graph.variables
        self.trainable_variables = tuple(x for x in self.variables if x.trainable)
        self.name = f"__inference_{graph.name}".encode()
        inputs: list[Any] = []
        self._kind = describe(call, inputs)
        self._shapes = [x.dims for x in inputs]
        self._wrap = _wrapper_for(self.structured_outputs)

    @property
    def _call(self) -> Call:
        return nest.map_structure(strongly, self._weak_call)

    @cached_property
    def plan(self) -> Plan:
        """The trace as a function from arrays to a tuple of arrays."""
        for captured, _ in self.graph.captures:
            if isinstance(captured, SymbolicTensor):
                EAGER.adopt(captured)
        return Plan(self.outputs, self.graph.arguments, self.graph.effects())

    @property
    def compiled_source(self) -> str:
        """The Python that this trace runs as. TensorFlow has no such attribute."""
        return self.plan.program_for(tuple(x.dims for x in self.graph.arguments)).source

    @property
    def structured_input_signature(self) -> Call:
        return signatures.input_signature(self._signature, self._call)

    @property
    def output_shapes(self) -> Any:
        return nest.map_structure(lambda x: getattr(x, "shape", None), self.structured_outputs)

    @property
    def output_dtypes(self) -> Any:
        return nest.map_structure(lambda x: getattr(x, "dtype", None), self.structured_outputs)

    @cached_property
    def function_type(self) -> inspect.Signature:
        return signatures.function_type(self._signature, self._call, self.structured_outputs)

    def pretty_printed_signature(self, verbose: bool = True) -> str:
        if not verbose:
            return str(self.function_type)
        return signatures.in_full(self.function_type, self.graph.captures)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        inputs: list[Any] = []
        if (
            not all(type(x) is EagerTensor for x in args)
            or describe((args, kwargs), inputs) != self._kind
        ):
            inputs = signatures.inputs_for(self, args, kwargs)
        return self._run(inputs) if self._suits(inputs) else self._replay(inputs)

    def _suits(self, inputs: Sequence[Any]) -> bool:
        return all(map(covers, self._shapes, [x.dims for x in inputs]))

    def _run(self, inputs: Sequence[Any]) -> Any:
        if current.mode is not EAGER or current.tapes:
            return self._replay(inputs)
        arrays = list(map(array_of, inputs))
        return self._wrap(self._program_for(arrays).run(*arrays))

    def _program_for(self, arrays: Sequence[Array]) -> Program:
        return self.plan.program_for(tuple([array.shape for array in arrays]))

    def _replay(self, inputs: Sequence[Any]) -> Any:
        mode: Any = current.mode
        if mode.eager:
            return with_tensors(self.structured_outputs, inlined(self.graph, inputs))
        first = len(mode.nodes)
        inputs = [mode.constant(x._array) if _is_stray(x) else x for x in inputs]
        with mode.name_scope(self.graph.name), mode.control_dependencies(self.graph.waits_for):
            outputs = inlined(self.graph, inputs)
            if not getattr(mode, "keeps_effects", False):
                # A session runs only what its fetches need, so they must need every effect.
                effects = [node for node in mode.nodes[first:] if node.op.stateful]
                if not outputs:
                    return group(*effects)
                with mode.control_dependencies(effects):
                    outputs = list(map(Identity, outputs))
        return with_tensors(self.structured_outputs, outputs)

    def __str__(self) -> str:
        return f"ConcreteFunction {self.pretty_printed_signature()}"

    def __repr__(self) -> str:
        return f"<ConcreteFunction {self.function_type} at 0x{id(self):X}>"


def inlined(graph: FuncGraph, inputs: Sequence[Any]) -> list[Tensor]:
    """Call a graph's ops in the current mode, and give what stands for its outputs."""
    given = map(as_step_input, [*inputs, *(outside for outside, _ in graph.captures)])
    values = replay(graph.nodes, zip(graph.inputs, given, strict=True))
    return [values[id(y)] for y in graph.outputs]


def array_of(x: Any) -> Any:
    """What a compiled program is given for a tensor or a variable."""
    if type(x) is EagerTensor:
        return x._array
    return EAGER.handle(x) if isinstance(x, Variable) else EAGER.adopt(x)


def _is_stray(x: Any) -> bool:
    """A NumPy argument became an eager tensor, which only a function's graph can capture."""
    return type(x) is EagerTensor and not getattr(current.mode, "root", current.mode).eager


def _wrapper_for(outputs: Any) -> Callable[[Sequence[Array]], Any]:
    """The quickest way from a run's arrays to results arranged as the function returns them."""
    if isinstance(outputs, SymbolicTensor):
        return lambda arrays: EagerTensor(arrays[0])
    if type(outputs) in (tuple, list) and all(isinstance(y, SymbolicTensor) for y in outputs):
        return lambda arrays: type(outputs)(map(EagerTensor, arrays))
    return lambda arrays: with_tensors(outputs, map(EagerTensor, arrays))
