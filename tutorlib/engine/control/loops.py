"""Loops in a graph. The body is traced once, and the gradient is the same loop, run backwards.

The node's inputs are the loop variables' first values, the test's captures and the body's captures.
Its outputs are their last values and the number of rounds. If the body has more outputs than there
are loop variables, each of those is collected in a list, one item a round, and is an output too.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.shapes import TensorShape, as_dims, covers
from tutorlib.core.values import Array, Spec, Tensor, TensorBase, TensorLike
from tutorlib.engine.autograph import converted
from tutorlib.engine.backprop import backpropagate
from tutorlib.engine.control import tensor_list as lists
from tutorlib.engine.control.subgraph import Backward, Holder, Subgraph, is_true, zeros_for
from tutorlib.engine.node import Operation
from tutorlib.engine.tracing.bundles import parts_of, tensors_in, with_parts, with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.identity import Identity, StopGradient, cast
from tutorlib.ops.indexing.indexed_slices import add_gradients

_ROUNDS, _A_LIST = Spec((), dtypes.int32), Spec((), dtypes.variant)


def _parts(inputs: Sequence[Any], test: Subgraph) -> tuple[Any, Any, Any]:
    count, end = len(test.graph.arguments), len(test.inputs)
    return inputs[:count], inputs[count:end], inputs[end:]


def _run(*inputs: Array, graphs: Any, specs: list[Spec], resources: Any) -> list[Any]:
    state, for_test, for_body = _parts(inputs, graphs[0])
    test, body = graphs[0].compiled(resources), graphs[1].compiled(resources)
    count, rounds = len(state), 0
    collected: list[dict[int, Array]] = [{} for _ in specs[count + 1 :]]
    while is_true(test(*state, *for_test)[0]):
        state = body(*state, *for_body)
        if collected:
            for items, item in zip(collected, state[count:], strict=True):
                items[rounds] = item
            state = state[:count]
        rounds += 1
    return [*state, np.int32(rounds), *(lists.TensorList(items, rounds) for items in collected)]


def _replay(node: Operation, inputs: list[Any]) -> Any:
    test, body = node.attrs["graphs"]
    state, for_test, for_body = _parts(inputs, test)
    count, rounds = len(state), 0
    collected = [lists.EmptyTensorList() for _ in body.outputs[count:]]
    while test.replayed([*state, *for_test])[0]:
        results = body.replayed([*state, *for_body])
        state, pairs = results[:count], zip(collected, results[count:], strict=True)
        collected = [lists.TensorListSetItem(items, rounds, x, grows=True) for items, x in pairs]
        rounds += 1
    if not rounds:
        state = body.skipped([*state, *for_body], state)
    return [*state, convert_to_tensor(rounds), *collected]


def _gradient(upstreams: list[Any], outs: Any, *inputs: Tensor, **attrs: Any) -> list[Any]:
    node, (test, body) = outs[0].op, attrs["graphs"]
    first, for_test, for_body = _parts(inputs, test)
    count = len(first)
    carried = [i for i in range(count) if first[i].dtype.differentiable]
    inside, captured = body.inputs[:count], body.inputs[count:]

    def fetch(tensor: Tensor) -> Tensor:
        """Have the forward loop keep this tensor from every round, and read this round's."""
        longer = test, node.attrs["graphs"][1].also_giving(tensor)
        kept = graph.add_output(node, _A_LIST, longer)
        return lists.TensorListGetItem(kept, index, element=Spec(tensor.dims, tensor.dtype))

    graph = Backward(body, dict(zip(map(id, captured), for_body, strict=True)), fetch)
    with graph.as_default():
        index = graph.add_argument(_ROUNDS) - 1
        seeds = [(body.outputs[i], graph.add_argument(inside[i])) for i in carried]
        for y, upstream in zip(body.outputs[count:], upstreams[count + 1 :], strict=True):
            if upstream is not None:
                seeds.append((y, lists.TensorListGetOrZeros(upstream, index, y)))
        found: list[Any] = backpropagate(body.graph.nodes, seeds, body.inputs)
        passed = [zeros_for(inside[i]) if found[i] is None else found[i] for i in carried]
        # What every round used gets the sum of every round's gradient.
        summed = [i for i in range(len(captured)) if found[count + i] is not None]
        sums = [
            add_gradients(graph.add_argument(captured[i].holds or captured[i]), found[count + i])
            for i in summed
        ]
        graph.finish([x._as_tensor() for x in (index, *passed, *sums)])

    start = [zeros_for(outs[i]) if upstreams[i] is None else upstreams[i] for i in carried]
    start += [zeros_for(for_body[i]) for i in summed]
    results = add_loop(lambda left, *_: left > 0, graph, [outs[count], *start], "while_grad")
    places = [*carried, *(count + len(for_test) + i for i in summed)]
    return list(map(dict(zip(places, results[1:], strict=False)).get, range(len(inputs))))


While = Holder("While", "*input:any", _run, _gradient, _replay)


def add_loop(
    test: Callable[..., Any], body: FuncGraph, first: Sequence[TensorLike], name: str
) -> list[Tensor]:
    """Add a loop around a finished body. `test` takes one tensor for each of its arguments."""
    with FuncGraph("while_cond").as_default() as graph:
        graph.finish(convert_to_tensor(test(*map(graph.add_argument, body.arguments))))
    specs = [Spec(x.dims, x.dtype) for x in body.arguments]
    specs += [_ROUNDS, *[_A_LIST] * (len(body.outputs) - len(first))]
    return While(*first, graphs=(Subgraph(graph), Subgraph(body)), specs=specs, name=name)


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
