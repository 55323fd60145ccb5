"""Loops in a graph. The body is traced once, however many times it runs."""

from collections.abc import Callable, Sequence
from typing import Any

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import InvalidArgumentError, explained
from tutorlib.core.shapes import TensorShape
from tutorlib.core.values import Spec, Tensor, TensorBase, TensorLike
from tutorlib.engine.autograph import converted
from tutorlib.engine.autograph.overloads import length_of
from tutorlib.engine.control.loop_node import add_loop
from tutorlib.engine.control.tensor_list import (
    EmptyTensorList,
    TensorListFromTensor,
    TensorListGetItem,
    TensorListStack,
)
from tutorlib.engine.tracing.bundles import parts_of, tensors_in, with_parts, with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.tensor_spec import TensorSpec, covers
from tutorlib.ops.convert import Pack, convert_to_tensor
from tutorlib.ops.identity import Identity, StopGradient, cast


def as_tensors(structure: Any) -> Any:
    """The same nest, with tensors in the place of its numbers, arrays and variables."""
    return nest.map_structure(
        lambda leaf: with_parts(leaf, map(convert_to_tensor, parts_of(leaf))), structure
    )


def loop_specs(first: Any, invariants: Any = None) -> list[Spec]:
    """What stays true of each tensor in a loop: its first shape, unless a looser one is given."""
    leaves = nest.flatten(first)
    shapes = [None] * len(leaves) if invariants is None else nest.flatten(invariants)
    if len(shapes) != len(leaves):
        words = "The two structures don't have the same nested structure."
        raise ValueError(explained(words, "Give one tf.TensorShape for each loop variable."))
    specs = []
    for leaf, given in zip(leaves, shapes, strict=True):
        loosened = isinstance(leaf, TensorBase) and isinstance(given, TensorShape | TensorSpec)
        dims = getattr(given, "shape", given)._dims if loosened else None
        for x in parts_of(leaf):
            if loosened and not covers(dims, x.dims):
                raise ValueError(
                    f"The shape invariant specified for {x.name} is not compatible with the "
                    f"initial shape of the loop variable. It enters the loop with shape {x.shape}, "
                    f"but the specified shape invariant is {TensorShape(dims)}."
                )
            specs.append(Spec(dims if loosened else x.dims, x.dtype))
    return specs


def _check_unchanged(first: Tensor, before: Tensor, after: Tensor) -> None:
    if before.dtype is not after.dtype:
        raise TypeError(
            f"Loop var {first.name} enters the loop with type {before.dtype} but has type "
            f"{after.dtype} after 1 iteration. {first.name} type should remain constant."
        )
    if not covers(before.dims, after.dims):
        raise ValueError(
            f"Input tensor `{first.name}` enters the loop with shape {before.shape}, but has shape "
            f"{after.shape} after one iteration. To allow the shape to vary across iterations, use "
            "the `shape_invariants` argument of tf.while_loop to specify a less-specific shape."
        )


def _next_state(result: Any, state: Sequence[Any]) -> Any:
    """A body with one loop variable may return it bare."""
    if not isinstance(result, list | tuple) or (len(state) == 1 and len(result) != 1):
        result = [result]
    nest.assert_same_structure(result, state, check_types=False)
    return result


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    maximum_iterations: TensorLike = None,
    name: str | None = None,
) -> Any:
    """Replace `loop_vars` by `body(*loop_vars)` for as long as `cond(*loop_vars)` is true.

    >>> [total] = tf.while_loop(lambda n: n < 100, lambda n: [n * 2], [tf.constant(1)])
    >>> total.numpy()
    np.int32(128)
    """
    for label, function in (("cond", cond), ("body", body)):
        if not callable(function):
            raise TypeError(f"'{label}' must be callable.")
    if not isinstance(loop_vars, list | tuple):
        raise TypeError("'loop_vars' must be a list or a tuple, even if there is only one.")
    if not loop_vars:
        raise ValueError("'loop_vars' must be provided.")
    if current.mode.eager:
        rounds = 0
        while (maximum_iterations is None or rounds < maximum_iterations) and cond(*loop_vars):
            loop_vars, rounds = _next_state(body(*loop_vars), loop_vars), rounds + 1
        return as_tensors(loop_vars)

    state = as_tensors(loop_vars)
    first = tensors_in(state)
    with FuncGraph("while_body").as_default() as graph:
        before = list(map(graph.add_argument, loop_specs(state, shape_invariants)))
        result = _next_state(converted(body)(*with_tensors(state, before)), state)
        counter = [] if maximum_iterations is None else [graph.add_argument(Spec((), dtypes.int32))]
        graph.finish([result, [rounds + 1 for rounds in counter]])
    for tensors in zip(first, before, graph.outputs, strict=False):
        _check_unchanged(*tensors)

    def test(*tensors: Tensor) -> Tensor:
        answer = converted(cond)(*with_tensors(state, tensors))
        return (tensors[-1] < cast(maximum_iterations, "int32")) & answer if counter else answer

    with current.mode.name_scope(name or "while") as scope:
        last = add_loop(test, graph, [*first, *[0] * len(counter)], scope)[: len(first)]
        passes_on = Identity if back_prop else StopGradient
        last = [passes_on(x, name=f"Identity_{i}") for i, x in enumerate(last, 2)]
    return nest.pack_sequence_as(
        state, nest.flatten(with_tensors(graph.structured_outputs[0], last))
    )


def row_reader(x: Tensor) -> Callable[[Any], Tensor]:
    """Like `x[i]`, but in a loop its gradient costs a row a round, not the whole tensor."""
    rows, element = TensorListFromTensor(x), Spec(x.dims and x.dims[1:], x.dtype)
    return lambda index: TensorListGetItem(rows, index, element=element)


def stacked(count: Any, function: Callable[[Any], Any], name: str = "map") -> Any:
    """Stack `function(0)`, `function(1)` and so on, each of which gives the same nest."""
    if current.mode.eager and count > 0:
        results = [as_tensors(function(index)) for index in range(count)]
        return nest.map_structure(
            lambda *xs: None if xs[0] is None else Pack(*xs, axis=0), *results
        )
    with FuncGraph("while_body").as_default() as graph:
        index = graph.add_argument(Spec((), dtypes.int32))
        graph.finish((index + 1, function(index)))
    if current.mode.eager:
        collected = [EmptyTensorList() for _ in graph.outputs[1:]]
    else:
        collected = add_loop(lambda index: index < count, graph, [0], name)[2:]
    length = count if isinstance(count, int) else None
    stacks = [
        TensorListStack(items, element=Spec(y.dims, y.dtype), length=length)
        for items, y in zip(collected, graph.outputs[1:], strict=True)
    ]
    return with_tensors(graph.structured_outputs[1], stacks)


def _rows_of(elems: Any) -> tuple[Any, Callable[[Any], Any]]:
    """How many rows a nest of tensors has, and a function that gives the nest for one row."""
    tensors = list(map(convert_to_tensor, nest.flatten(elems)))
    if any(x.dims == () for x in tensors):
        words = "Elements in elems must be 1+ dimensional Tensors, not scalars"
        raise ValueError(explained(words, "A list counts as several tensors: use tf.constant."))
    for x in tensors[1:]:
        tensors[0].shape[:1].assert_is_compatible_with(x.shape[:1])
    readers = list(map(row_reader, tensors))
    return length_of(tensors[0]), lambda i: nest.refill(elems, (read(i) for read in readers))


def map_fn(
    fn: Callable[[Any], Any],
    elems: Any,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    name: str | None = None,
    fn_output_signature: Any = None,
) -> Any:
    """Call a function on each row, and stack the results.

    If their dtype is not that of the rows, say so in `fn_output_signature`.

    >>> tf.map_fn(tf.reduce_sum, tf.constant([[1, 2], [3, 4]])).numpy()
    array([3, 7], dtype=int32)
    """
    count, row = _rows_of(elems)
    wanted = dtype if fn_output_signature is None else fn_output_signature
    if wanted is None:
        wanted = nest.map_structure(lambda x: TensorSpec(None, convert_to_tensor(x).dtype), elems)

    def checked(kind: Any, value: Any) -> Tensor:
        kind = kind.dtype if isinstance(kind, TensorSpec) else as_dtype(kind)
        value = convert_to_tensor(value, dtype_hint=kind)
        if value.dtype is not kind:
            words = f"TensorArray dtype is {kind.name} but Op is trying to write dtype"
            advice = f"Tell map_fn what the function gives: fn_output_signature={value.dtype!r}."
            raise InvalidArgumentError(None, None, explained(f"{words} {value.dtype.name}", advice))
        return value if back_prop else StopGradient(value)

    def result(index: Any) -> Any:
        value = converted(fn)(row(index))
        nest.assert_same_structure(wanted, value, check_types=False)
        return nest.refill(wanted, map(checked, nest.flatten(wanted), nest.flatten(value)))

    return stacked(count, result, name or "map")


def vectorized_map(
    fn: Callable[[Any], Any], elems: Any, fallback_to_while_loop: bool = True, warn: bool = True
) -> Any:
    """As `map_fn`, for results of any dtype. Here it is a loop too, and no quicker.

    >>> tf.vectorized_map(lambda row: row[0] > 2, tf.constant([[1, 2], [3, 4]])).numpy()
    array([False,  True])
    """
    count, row = _rows_of(elems)
    return stacked(count, lambda index: converted(fn)(row(index)))
