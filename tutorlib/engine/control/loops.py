"""Loops in a graph. The body is traced once, however many times it runs."""

from collections.abc import Callable, Sequence
from typing import Any

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.shapes import TensorShape, as_dims, covers
from tutorlib.core.values import Spec, Tensor, TensorBase
from tutorlib.engine.autograph import converted
from tutorlib.engine.control.loop_node import add_loop
from tutorlib.engine.tracing.bundles import parts_of, tensors_in, with_parts, with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.identity import Identity, StopGradient, cast


def as_tensors(structure: Any) -> Any:
    """The same nest, with tensors in the place of its numbers, arrays and variables."""
    return nest.map_structure(
        lambda leaf: with_parts(leaf, map(convert_to_tensor, parts_of(leaf))), structure
    )


def loop_specs(first: Any, invariants: Any = None) -> list[Spec]:
    """What stays true of each tensor in a loop: its first shape, unless a looser one is given."""
    leaves = nest.flatten(first)
    shapes: list[Any] = [None] * len(leaves) if invariants is None else nest.flatten(invariants)
    if len(shapes) != len(leaves):
        words = "The two structures don't have the same nested structure."
        raise failure(ValueError, words, "Give one tf.TensorShape for each loop variable.")
    specs = []
    for leaf, given in zip(leaves, shapes, strict=True):
        loosened = isinstance(leaf, TensorBase) and isinstance(given, TensorShape | TensorSpec)
        dims = as_dims(getattr(given, "shape", given)) if loosened else None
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
    """In a graph, a body with one loop variable may return it bare."""
    if not isinstance(result, list | tuple) or (len(state) == 1 and len(result) != 1):
        result = [result]
    nest.assert_same_structure(result, state, check_types=False)
    return result


def _refuse_bare(result: Any, limited: bool) -> None:
    """Only in a graph, or in compat.v1, may the body return its one loop variable bare."""
    advice = "The body returns a list of the loop variables, even of one: lambda i: [i + 1]."
    if limited or getattr(result, "shape", ()) != ():
        words = "The two structures don't have the same nested structure."
        raise failure(ValueError, words, advice)
    words = "Cannot iterate over a scalar tensor."
    if isinstance(result, int | float):
        words = f"'{type(result).__name__}' object is not iterable"
    raise failure(TypeError, words, advice)


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    maximum_iterations: Any = None,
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
            result = body(*loop_vars)
            if len(loop_vars) == 1 and not isinstance(result, list | tuple):
                _refuse_bare(result, limited=maximum_iterations is not None)
            loop_vars, rounds = _next_state(result, loop_vars), rounds + 1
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
