"""One trace of a function: a graph for arguments of one kind, and the ways to run it."""

import inspect
from collections.abc import Sequence
from functools import cached_property
from inspect import Parameter
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.printing import Unquoted
from tutorlib.core.shapes import covers
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import Array, Tensor
from tutorlib.engine.compiler import Program
from tutorlib.engine.eager import EAGER
from tutorlib.engine.graphs.functions import group
from tutorlib.engine.plan import Plan
from tutorlib.engine.tensor import EagerTensor, SymbolicTensor
from tutorlib.engine.tracing import arguments
from tutorlib.engine.tracing.arguments import Call, describe, strongly, to_spec, weakly
from tutorlib.engine.tracing.bundles import Bundle, with_tensors, wrapper_for
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.replay import replay
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.engine.variable import Variable, as_step_input
from tutorlib.engine.wording.dtype_errors import cannot_compute
from tutorlib.language import tr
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
        self._wrap = wrapper_for(self.structured_outputs)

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
        def spec_for(x: Any) -> Any:
            if isinstance(x, SymbolicTensor):
                return TensorSpec.from_tensor(x, x.op.name)
            return Unquoted(_type_of(x)) if isinstance(x, Variable) else x

        return nest.map_structure(spec_for, self._call)

    @property
    def output_shapes(self) -> Any:
        return nest.map_structure(lambda x: getattr(x, "shape", None), self.structured_outputs)

    @property
    def output_dtypes(self) -> Any:
        return nest.map_structure(lambda x: getattr(x, "dtype", None), self.structured_outputs)

    @cached_property
    def function_type(self) -> inspect.Signature:
        (args, kwargs), written = self._call, self._signature.parameters
        spread = any(p.kind is p.VAR_POSITIONAL for p in written.values())
        kind: Any = Parameter.POSITIONAL_ONLY if spread else Parameter.POSITIONAL_OR_KEYWORD
        names = arguments.positional_names(self._signature, len(args))
        given = [(name, kind, x) for name, x in zip(names, args, strict=True)]
        keywords = sorted(kwargs, key=lambda name: "" if name in written else name)
        given += [(name, Parameter.KEYWORD_ONLY, kwargs[name]) for name in keywords]
        return inspect.Signature(
            [Parameter(name, kind, annotation=Unquoted(_type_of(x))) for name, kind, x in given],
            return_annotation=Unquoted(_type_of(self.structured_outputs)),
        )

    def pretty_printed_signature(self, verbose: bool = True) -> str:
        if not verbose:
            return str(self.function_type)
        types = self.function_type
        inputs = [f"  {p.name} ({p.kind.name}): {p.annotation}" for p in types.parameters.values()]
        captured = [f"  {id(x)}: {to_spec(inside)}" for x, inside in self.graph.captures]
        lines = ["Input Parameters:", *inputs, "Output Type:", f"  {types.return_annotation}"]
        return "\n".join([*lines, "Captures:", *(captured or ["  None"])])

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        inputs: list[Any] = []
        all_eager = all(type(x) is EagerTensor for x in args)
        if not all_eager or describe((args, kwargs), inputs) != self._kind:
            try:
                inputs = self._inputs_for(args, kwargs)
            except TypeError as error:
                raise arguments.binding_failed(error, args, kwargs) from None
        has_traced_shapes = all(map(covers, self._shapes, [x.dims for x in inputs]))
        return self._run(inputs) if has_traced_shapes else self._replay(inputs)

    def _inputs_for(self, args: Any, kwargs: Any) -> list[Any]:
        """The inputs for a direct call, in which arguments frozen by the trace may be left out."""
        traced_args, traced_kwargs = wanted = nest.map_structure(_loosened, self._call)
        types = self.function_type
        traced = types.bind(*traced_args, **traced_kwargs).arguments
        given = types.bind_partial(*args, **kwargs).arguments
        for name, value in traced.items():
            if name not in given and any(isinstance(x, TensorSpec) for x in nest.flatten(value)):
                raise TypeError(f"missing a required argument: '{name}'")
        for position, (name, spec) in enumerate(traced.items()):
            _check_dtype(self.name.decode(), position, given.get(name), spec)
        bound = inspect.BoundArguments(types, {**traced, **given})
        inputs: list[Any] = []
        if describe(arguments.conform((bound.args, bound.kwargs), wanted), inputs) != self._kind:
            raise TypeError(f"This concrete function was traced for {types}")
        return inputs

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
            return with_tensors(self.structured_outputs, self._inlined(inputs))
        first = len(mode.nodes)
        inputs = [mode.constant(x._array) if _is_stray(x) else x for x in inputs]
        with mode.name_scope(self.graph.name), mode.control_dependencies(self.graph.waits_for):
            outputs = self._inlined(inputs)
            if not getattr(mode, "keeps_effects", False):
                # A session runs only what its fetches need, so they must need every effect.
                effects = [node for node in mode.nodes[first:] if node.op.stateful]
                if not outputs:
                    return group(*effects)
                with mode.control_dependencies(effects):
                    outputs = list(map(Identity, outputs))
        return with_tensors(self.structured_outputs, outputs)

    def _inlined(self, inputs: Sequence[Any]) -> list[Tensor]:
        """Call the graph's ops in the current mode, and give what stands for its outputs."""
        given = map(as_step_input, [*inputs, *(outside for outside, _ in self.graph.captures)])
        values = replay(self.graph.nodes, zip(self.graph.inputs, given, strict=True))
        return [values[id(y)] for y in self.graph.outputs]

    def __str__(self) -> str:
        return f"ConcreteFunction {self.pretty_printed_signature()}"

    def __repr__(self) -> str:
        return f"<ConcreteFunction {self.function_type} at 0x{id(self):X}>"


def array_of(x: Any) -> Any:
    """What a compiled program is given for a tensor or a variable."""
    if type(x) is EagerTensor:
        return x._array
    return EAGER.handle(x) if isinstance(x, Variable) else EAGER.adopt(x)


def _is_stray(x: Any) -> bool:
    """A NumPy argument became an eager tensor, which only a function's graph can capture."""
    return type(x) is EagerTensor and not getattr(current.mode, "root", current.mode).eager


def _type_of(value: Any) -> str:
    if isinstance(value, Tensor):
        return repr(TensorSpec.from_tensor(value, vars(value).get("given_name")))
    if isinstance(value, Variable):
        spec = f"shape={value.shape}, dtype={value.dtype!r}, trainable={value.trainable}"
        return f"VariableSpec({spec}, alias_id=0)"
    if isinstance(value, dict):
        return f"Dict[{', '.join(f'[{key!r}, {_type_of(x)}]' for key, x in value.items())}]"
    if isinstance(value, list | tuple):
        kind = "List" if isinstance(value, list) else "Tuple"
        return f"{kind}[{', '.join(map(_type_of, value))}]"
    if isinstance(value, Bundle):
        return type(value).__name__
    return f"Literal[{value!r}]"


def _loosened(x: Any) -> Any:
    """TensorFlow holds a direct call to the traced dtypes, but not to the traced shapes."""
    return TensorSpec(None, x.dtype) if isinstance(x, Tensor) else x


def _check_dtype(name: str, position: int, value: Any, spec: Any) -> None:
    if type(value) is EagerTensor and isinstance(spec, TensorSpec) and value.dtype != spec.dtype:
        advice = tr("A concrete function is one trace. Call the tf.function itself to get another.")
        raise cannot_compute(name, position, spec.dtype, value.dtype, advice)
