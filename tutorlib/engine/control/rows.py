"""Loops over the rows of a tensor, which stack up or fold together what each round gives."""

from collections.abc import Callable
from typing import Any

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import InvalidArgumentError, failure
from tutorlib.core.values import Spec, Tensor
from tutorlib.engine.autograph import converted
from tutorlib.engine.autograph.overloads import length_of
from tutorlib.engine.control import tensor_list as lists
from tutorlib.engine.control.loops import add_loop, as_tensors, while_loop
from tutorlib.engine.control.tensor_array import TensorArray
from tutorlib.engine.tracing.bundles import with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.convert import Pack, convert_to_tensor
from tutorlib.ops.identity import StopGradient


def row_reader(x: Tensor) -> Callable[[Any], Tensor]:
    """Like `x[i]`, but in a loop its gradient costs a row a round, not the whole tensor."""
    rows, element = lists.TensorListFromTensor(x), Spec(x.dims and x.dims[1:], x.dtype)
    return lambda index: lists.TensorListGetItem(rows, index, element=element)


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
        collected = [lists.EmptyTensorList() for _ in graph.outputs[1:]]
    else:
        collected = add_loop(lambda index: index < count, graph, [0], name)[2:]
    length = count if isinstance(count, int) else None
    stacks = [
        lists.TensorListStack(items, element=Spec(y.dims, y.dtype), length=length)
        for items, y in zip(collected, graph.outputs[1:], strict=True)
    ]
    return with_tensors(graph.structured_outputs[1], stacks)


def _rows_of(elems: Any) -> tuple[Any, Callable[[Any], Any]]:
    """How many rows a nest of tensors has, and a function that gives the nest for one row."""
    tensors = list(map(convert_to_tensor, nest.flatten(elems)))
    if any(x.dims == () for x in tensors):
        words = "Elements in elems must be 1+ dimensional Tensors, not scalars"
        raise failure(ValueError, words, "A list counts as several tensors: use tf.constant.")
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
            raise failure(InvalidArgumentError, f"{words} {value.dtype.name}", advice)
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


def _fold(
    fn: Any, elems: Any, initializer: Any, reverse: bool, keeps_all: bool, back_prop: bool
) -> Any:
    count, row = _rows_of(elems)

    def place(step: Any) -> Any:
        return count - 1 - step if reverse else step

    def kept(arrays: list[TensorArray], step: Any, state: Any) -> list[TensorArray]:
        pairs = zip(arrays, nest.flatten(state), strict=False)
        return [array.write(place(step), x) for array, x in pairs]

    def one_round(step: Any, state: Any, arrays: list[TensorArray]) -> Any:
        state = as_tensors(converted(fn)(state, row(place(step))))
        return step + 1, state, kept(arrays, step, state)

    state = row(place(0)) if initializer is None else as_tensors(initializer)
    parts = nest.flatten(state) if keeps_all else []
    arrays = [TensorArray(x.dtype, count, element_shape=x.dims) for x in parts]
    first = (1, state, kept(arrays, 0, state)) if initializer is None else (0, state, arrays)
    _, state, arrays = while_loop(lambda step, *_: step < count, one_round, first)
    result = nest.refill(state, (array.stack() for array in arrays)) if keeps_all else state
    return result if back_prop else nest.map_structure(StopGradient, result)


def scan(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    reverse: bool = False,
    name: str | None = None,
) -> Any:
    """Go through the rows with `state = fn(state, row)`, and stack every state.

    >>> tf.scan(lambda total, n: total + n, tf.constant([1, 2, 3])).numpy()
    array([1, 3, 6], dtype=int32)
    """
    return _fold(fn, elems, initializer, reverse, True, back_prop)


def foldl(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    """As `scan`, but give only the last state.

    >>> tf.foldl(lambda number, digit: number * 10 + digit, tf.constant([1, 2, 3])).numpy()
    np.int32(123)
    """
    return _fold(fn, elems, initializer, False, False, back_prop)


def foldr(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    """As `foldl`, from the last row to the first.

    >>> tf.foldr(lambda number, digit: number * 10 + digit, tf.constant([1, 2, 3])).numpy()
    np.int32(321)
    """
    return _fold(fn, elems, initializer, True, False, back_prop)
