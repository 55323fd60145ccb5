"""The rule for retracing: which arguments count as the same, and which as new.

A tensor counts by its dtype and shape, and so becomes an input of the graph. Any other Python
value counts by what it is equal to, and so is frozen into the graph.
"""

import inspect
import operator
import weakref
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from tutorlib.core import nest
from tutorlib.core.arrays import to_array
from tutorlib.core.errors import failure, message_of
from tutorlib.core.shapes import TensorShape, covers
from tutorlib.core.values import TensorBase
from tutorlib.engine.tensor import EagerTensor, Tensor
from tutorlib.engine.tracing.bundles import Bundle, is_sparse, parts_of, with_parts
from tutorlib.engine.tracing.func_graph import FuncGraph, storage_of
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.engine.variable import Variable
from tutorlib.ops.convert import convert_to_tensor

_MUST_FIT = "The dtype must be the same, and so must each size that is not None."
Call = tuple[tuple[Any, ...], dict[str, Any]]  # positional and keyword arguments
_TENSORS = (Tensor, TensorSpec)
_LITERALS = (int, bool, str, type(None))
_KEPT = (TensorBase, Bundle, TensorSpec, TensorShape, frozenset)  # often made anew for each call


def _is_array(value: Any) -> bool:
    """A NumPy array, or a pandas table or anything else that offers to be one."""
    return hasattr(type(value), "__array__") and not isinstance(value, TensorBase)


def describe(value: Any, inputs: list[Any]) -> Any:
    """All that a trace relies on, except shapes. Tensors and variables are added to `inputs`."""
    if type(value) in _LITERALS:
        return None, value
    if isinstance(value, list | tuple):
        return type(value), *[describe(item, inputs) for item in value]
    if _is_array(value):
        value = EagerTensor(to_array(value))
    if isinstance(value, _TENSORS):
        inputs.append(value)
        return value.dtype
    if isinstance(value, dict):
        return dict, *[(key, describe(value[key], inputs)) for key in sorted(value)]
    if isinstance(value, Variable):
        inputs.append(value)
        # The same variable passed twice is another situation than two variables.
        shared = [isinstance(x, Variable) and storage_of(x) is storage_of(value) for x in inputs]
        return Variable, value.dtype, value.dims, value.trainable, shared.index(True)
    if isinstance(value, Bundle) or is_sparse(value):
        kind = value._kind() if isinstance(value, Bundle) else type(value)
        return kind, *[describe(x, inputs) for x in parts_of(value)]
    if isinstance(value, float) and value != value:
        return "nan", None
    if not isinstance(value, Hashable):
        raise failure(
            TypeError,
            f"Could not generate a generic TraceType for {value!r}.Please verify that it is "
            "immutable/hashable.",
            "A tf.function looks its traces up by argument. Pass a list, a tuple or a dict,\n"
            "or make the dataclass frozen.",
        )
    return None, weakly(value)


class _Weak(weakref.ref[Any]):
    """An argument that a trace knows, but does not keep alive."""


def weakly(value: Any) -> Any:
    is_object = type(value).__weakrefoffset__ and not isinstance(value, _KEPT)
    return _Weak(value) if is_object else value


def strongly(value: Any) -> Any:
    """Undo `weakly`. It gives None for an object that has gone."""
    return value() if type(value) is _Weak else value


def with_placeholders(value: Any, name: str, graph: FuncGraph, shapes: Iterator[Any]) -> Any:
    """An argument as the Python function sees it while it is traced."""

    def placeholder(x: Any) -> Any:
        dims, dtype = next(shapes), to_spec(x).dtype
        if isinstance(x, Variable):
            graph.add_argument(x, name)
            return x
        named = x.name if isinstance(x, TensorSpec) else None
        tensor = graph.add_argument(TensorSpec(dims, dtype), named or name)
        vars(tensor)["given_name"] = named
        return tensor

    def replace(leaf: Any) -> Any:
        if isinstance(leaf, Bundle) or is_sparse(leaf):
            return with_parts(leaf, map(placeholder, parts_of(leaf)))
        is_input = _is_array(leaf) or isinstance(leaf, (*_TENSORS, Variable))
        return placeholder(leaf) if is_input else leaf

    return nest.map_structure(replace, value)


def check_unchanged(name: str, before: Call, after: Call) -> None:
    same = map(operator.is_, nest.flatten(before), nest.flatten(after))
    if nest.outline(before) != nest.outline(after) or not all(same):
        raise failure(
            ValueError,
            f"{name}() should not modify its Python input arguments. Modifying a copy is allowed.",
            "The change would happen once, while tracing. Return a new list or dict instead.",
        )


def to_spec(x: Any) -> TensorSpec:
    return TensorSpec.from_tensor(EagerTensor(to_array(x)) if _is_array(x) else x)


def bind(signature: inspect.Signature, args: Any, kwargs: Any) -> Call:
    """One way to write a call, whichever way its arguments were passed or left out."""
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        raise binding_failed(error, args, kwargs) from None
    bound.apply_defaults()
    return bound.args, bound.kwargs


def positional_names(signature: inspect.Signature, count: int) -> list[str]:
    names = []
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            names += [f"{name}_{i}" for i in range(count)]
        names.append(name)
    return names[:count]


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # some built-in functions do not say
        return inspect.signature(lambda *args, **kwargs: None)


def conform(value: Any, wanted: Any) -> Any:
    """Convert an argument to fit a nest of TensorSpecs, or raise TypeError."""
    if isinstance(wanted, TensorSpec):
        if not isinstance(value, TensorBase | TensorSpec) or isinstance(value, Variable):
            hint = None if isinstance(value, Variable) else wanted.dtype
            value = convert_to_tensor(value, hint)
        if value.dtype is not wanted.dtype or not covers(wanted.dims, value.dims):
            raise failure(TypeError, f"Can not cast {to_spec(value)} to {wanted}", _MUST_FIT)
        return value
    if not nest.is_nested(wanted):
        return value
    if isinstance(wanted, dict):
        if isinstance(value, dict) and value.keys() == wanted.keys():
            return {key: conform(value[key], wanted[key]) for key in wanted}
    elif isinstance(value, list | tuple) and len(value) == len(wanted):
        parts = list(map(conform, value, wanted))
        return type(wanted)(*parts) if hasattr(wanted, "_fields") else type(wanted)(parts)
    raise failure(TypeError, f"Can not cast {value!r} to {wanted!r}", _MUST_FIT)


def binding_failed(reason: Exception, args: Any, kwargs: Any) -> TypeError:
    cause = message_of(reason)
    words = f"Binding inputs to tf.function failed due to `{cause.words}`."
    return failure(TypeError, f"{words} Received args: {args} and kwargs: {kwargs}", *cause.advice)
