"""The structure of a dataset's elements, and the functions that are traced on them."""

import inspect
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure, unsupported
from tutorlib.core.shapes import as_dims
from tutorlib.core.values import Array, Tensor
from tutorlib.engine.autograph import converted
from tutorlib.engine.control.subgraph import Subgraph
from tutorlib.engine.tracing.bundles import Bundle, is_sparse, with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.engine.variable import as_step_input
from tutorlib.ops.convert import convert_to_tensor


class DatasetSpec(Bundle):
    """Describes an element that is itself a dataset, as each window is."""

    dims, dtype = (), dtypes.variant

    def __init__(self, like: Any) -> None:
        self._like, self.element_spec = like._holding(None), like.element_spec

    def _holding(self, tensor: Tensor) -> Any:
        return self._like._holding(tensor)

    def __repr__(self) -> str:
        return f"DatasetSpec({self.element_spec}, TensorShape([]))"


def normalised(element: Any) -> Any:
    """Tuples and dictionaries give an element its structure. A list is one tensor."""
    if isinstance(element, tuple):
        parts = list(map(normalised, element))
        return type(element)(*parts) if hasattr(element, "_fields") else tuple(parts)
    if isinstance(element, dict):
        return {key: normalised(part) for key, part in element.items()}
    if is_sparse(element):
        raise unsupported("datasets of sparse tensors", "Use tf.sparse.to_dense first.")
    return element if element is None or isinstance(element, Bundle) else convert_to_tensor(element)


def spec_of(element: Any) -> Any:
    def spec(x: Any) -> Any:
        return DatasetSpec(x) if isinstance(x, Bundle) else TensorSpec(x.dims, x.dtype)

    return map_specs(spec, element)


def flat_specs(element_spec: Any) -> list[Any]:
    return [spec for spec in nest.flatten(element_spec) if spec is not None]


def map_specs(function: Callable[[Any], Any], element_spec: Any) -> Any:
    return nest.map_structure(lambda x: None if x is None else function(x), element_spec)


def reshaped(element_spec: Any, change: Callable[[tuple[Any, ...]], Any]) -> Any:
    """The same structure with each shape changed, except where the rank is unknown."""

    def spec(old: Any) -> TensorSpec:
        if isinstance(old, DatasetSpec):
            raise unsupported("batches of datasets", "Batch each window inside flat_map instead.")
        return TensorSpec(None if old.dims is None else change(old.dims), old.dtype)

    return map_specs(spec, element_spec)


def as_leaves(structure: Any, value: Any) -> list[Any]:
    """Take a value apart only as far as the structure goes, so that a list may be one leaf."""
    if not nest.is_nested(structure):
        return [value]
    if isinstance(structure, dict):
        if isinstance(value, dict) and value.keys() == structure.keys():
            return [x for key in sorted(value) for x in as_leaves(structure[key], value[key])]
    elif isinstance(value, list | tuple) and len(value) == len(structure):
        return [x for pair in zip(structure, value, strict=True) for x in as_leaves(*pair)]
    raise TypeError(f"Expected the structure {structure}, but got {value!r}.")


class Traced:
    """A learner's function, traced once on the specs of its arguments."""

    def __init__(self, function: Callable[..., Any], specs: Any) -> None:
        if not callable(function):
            raise TypeError(f"{function!r} is not a callable object")
        _check_takes(function, len(specs) if type(specs) is tuple else 1)
        graph = self._trace(function, specs, first=True)
        if graph.added_variables:
            graph = self._trace(function, specs, first=False)
        self.result = graph.structured_outputs
        self._subgraph = Subgraph(graph)
        # Eagerly, the graph holds what it captured already. In another graph, that is passed in.
        passed = [] if current.mode.eager else graph.captures
        self._subgraph.inputs = [*graph.arguments, *(inside for _, inside in passed)]
        self.captured: list[Tensor] = [as_step_input(outside) for outside, _ in passed]

    @staticmethod
    def _trace(function: Callable[..., Any], specs: Any, first: bool) -> FuncGraph:
        graph = FuncGraph("dataset_function", is_function=True)
        graph.may_add_variables, graph.converts = first, True
        with graph.as_default():
            inputs = [graph.add_argument(x, f"args_{i}") for i, x in enumerate(flat_specs(specs))]
            element = with_tensors(specs, inputs)
            result = converted(function)(*element if type(specs) is tuple else [element])
            graph.finish(normalised(tuple(result) if isinstance(result, list) else result))
        return graph

    def compiled(self, captured: Sequence[Array], resources: Any) -> Callable[..., Any]:
        run = self._subgraph.compiled(resources, nested=False)
        return (lambda *arrays: run(*arrays, *captured)) if captured else run


def _check_takes(function: Callable[..., Any], count: int) -> None:
    if type(function) is not FunctionType:
        return
    code = function.__code__
    if code.co_argcount < count and not code.co_flags & inspect.CO_VARARGS:
        words = (
            f"{code.co_name}() takes {code.co_argcount} positional argument but {count} were given"
        )
        advice = "Each part of a tuple arrives as its own argument: lambda features, label: ..."
        raise failure(TypeError, words, advice)


def spec_from(types: Any, shapes: Any) -> Any:
    flat = nest.flatten(types)
    dims = [None] * len(flat) if shapes is None else map(as_dims, as_leaves(types, shapes))
    return nest.refill(types, map(TensorSpec, dims, flat))
