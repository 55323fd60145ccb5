"""Call a graph's ops again, one by one, so that a tape or another graph hears of each."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.op import Op
from tutorlib.core.values import Tensor
from tutorlib.engine.node import Operation

Values = dict[int, Any]  # by the id of a tensor in the graph: what stands for it now

# An op that holds Python or graphs of its own may need more than to be called again.
SPECIAL_REPLAYS: dict[Op, Callable[[Operation, list[Any], Values], Any]] = {}


def replay(nodes: Iterable[Operation], given: Iterable[tuple[Tensor, Any]]) -> Values:
    """Go through the nodes, starting from a value for each placeholder."""
    values = {id(tensor): value for tensor, value in given}
    for node in nodes:
        if node.outputs and id(node.outputs[0]) in values:
            continue
        inputs = [values[id(x)] for x in node.inputs]
        special = SPECIAL_REPLAYS.get(node.op)
        result = special(node, inputs, values) if special else call_again(node, inputs)
        results: Sequence[Any] = [result] if node.op.outputs == 1 else node.outputs and result
        values.update(zip(map(id, node.outputs), results, strict=True))
    return values


def call_again(node: Operation, inputs: list[Any], **changed_attrs: Any) -> Any:
    attrs = {**node.attrs, **changed_attrs}
    return current.mode.run(node.op, tuple(inputs), node.name, attrs)
