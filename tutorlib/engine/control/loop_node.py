"""The node that runs a loop, and its gradient: the same loop, run backwards.

Its inputs are the loop variables' first values, the test's captures and the body's captures.
Its outputs are their last values and the number of rounds. If the body has more outputs than there
are loop variables, each of those is collected in a list, one item a round, and is an output too.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.engine.backprop import backpropagate
from tutorlib.engine.control import tensor_list as lists
from tutorlib.engine.control.subgraph import Backward, Holder, Subgraph, is_true, zeros_for
from tutorlib.engine.node import Operation
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.ops.convert import convert_to_tensor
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
