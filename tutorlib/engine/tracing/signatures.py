"""Show what a concrete function takes and gives, and hold a direct call to it."""

import inspect
from inspect import Parameter
from typing import Any

from tutorlib.core import nest
from tutorlib.core.printing import Unquoted
from tutorlib.engine.tensor import EagerTensor, SymbolicTensor, Tensor
from tutorlib.engine.tracing import arguments
from tutorlib.engine.tracing.arguments import Call, to_spec
from tutorlib.engine.tracing.bundles import Bundle
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.engine.variable import Variable
from tutorlib.engine.wording.dtype_errors import cannot_compute
from tutorlib.language import tr


def _type_of(value: Any) -> str:
    if isinstance(value, Tensor):
        return repr(TensorSpec.from_tensor(value, vars(value).get("given_name")))
    if isinstance(value, Variable):
        spec = f"shape={value.shape}, dtype={value.dtype!r}, trainable={value.trainable}"
        return f"VariableSpec({spec}, alias_id=0)"
    if isinstance(value, dict):
        return f"Dict[{', '.join(f'[{key!r}, {_type_of(x)}]' for key, x in value.items())}]"
    if isinstance(value, list | tuple):
        return (
            f"{'List' if isinstance(value, list) else 'Tuple'}[{', '.join(map(_type_of, value))}]"
        )
    if isinstance(value, Bundle):
        return type(value).__name__
    return f"Literal[{value!r}]"


def function_type(signature: inspect.Signature, call: Call, outputs: Any) -> inspect.Signature:
    args, kwargs = call
    spread = any(p.kind is p.VAR_POSITIONAL for p in signature.parameters.values())
    kind = Parameter.POSITIONAL_ONLY if spread else Parameter.POSITIONAL_OR_KEYWORD
    names = arguments.positional_names(signature, len(args))
    parameters = [(name, kind, x) for name, x in zip(names, args, strict=True)]
    keywords = sorted(kwargs, key=lambda name: "" if name in signature.parameters else name)
    parameters += [(name, Parameter.KEYWORD_ONLY, kwargs[name]) for name in keywords]  # type: ignore[misc]
    return inspect.Signature(
        [Parameter(name, kind, annotation=Unquoted(_type_of(x))) for name, kind, x in parameters],
        return_annotation=Unquoted(_type_of(outputs)),
    )


def in_full(signature: inspect.Signature, captures: list[tuple[Any, Any]]) -> str:
    inputs = [f"  {p.name} ({p.kind.name}): {p.annotation}" for p in signature.parameters.values()]
    captured = [f"  {id(outside)}: {to_spec(inside)}" for outside, inside in captures]
    lines = ["Input Parameters:", *inputs, "Output Type:", f"  {signature.return_annotation}"]
    return "\n".join([*lines, "Captures:", *(captured or ["  None"])])


def input_signature(signature: inspect.Signature, call: Call) -> Call:
    def spec_for(x: Any) -> Any:
        if isinstance(x, SymbolicTensor):
            return TensorSpec.from_tensor(x, x.op.name)
        return Unquoted(_type_of(x)) if isinstance(x, Variable) else x

    return nest.map_structure(spec_for, call)


def inputs_for(concrete: Any, args: Any, kwargs: Any) -> list[Any]:
    """The inputs for a direct call, in which arguments frozen by the trace may be left out."""
    traced_args, traced_kwargs = wanted = nest.map_structure(_loosened, concrete._call)
    types = concrete.function_type
    traced = types.bind(*traced_args, **traced_kwargs).arguments
    try:
        given = types.bind_partial(*args, **kwargs).arguments
        for name, value in traced.items():
            if name not in given and any(isinstance(x, TensorSpec) for x in nest.flatten(value)):
                raise TypeError(f"missing a required argument: '{name}'")
        for position, (name, spec) in enumerate(traced.items()):
            _check_dtype(concrete.name.decode(), position, given.get(name), spec)
        bound = inspect.BoundArguments(types, {**traced, **given})
        call = arguments.conform((bound.args, bound.kwargs), wanted)
        inputs: list[Any] = []
        if arguments.describe(call, inputs) != concrete._kind:
            raise TypeError(f"This concrete function was traced for {types}")
    except TypeError as error:
        raise arguments.binding_failed(error, args, kwargs) from None
    return inputs


def _loosened(x: Any) -> Any:
    """TensorFlow holds a direct call to the traced dtypes, but not to the traced shapes."""
    return TensorSpec(None, x.dtype) if isinstance(x, Tensor) else x


def _check_dtype(name: str, position: int, value: Any, spec: Any) -> None:
    if type(value) is EagerTensor and isinstance(spec, TensorSpec) and value.dtype != spec.dtype:
        advice = tr("A concrete function is one trace. Call the tf.function itself to get another.")
        raise cannot_compute(name, position, spec.dtype, value.dtype, advice)
