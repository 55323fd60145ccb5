"""A choice in a graph. Both branches are traced, and each run takes one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.shapes import common
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.engine.autograph import converted
from tutorlib.engine.backprop import backpropagate
from tutorlib.engine.control.subgraph import Backward, Holder, Subgraph, blank, is_true, zeros_for
from tutorlib.engine.modes import control_dependencies
from tutorlib.engine.node import Operation
from tutorlib.engine.tracing.bundles import with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.ops.checks import Check
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.compare import equal
from tutorlib.ops.identity import Identity, cast

Branch = Callable[[], Any]


def _share_of(inputs: Sequence[Any], graphs: Sequence[Subgraph], which: int) -> Sequence[Any]:
    """After the condition come the first branch's captures, and then the second's."""
    split = len(graphs[0].inputs)
    return inputs[split:] if which else inputs[:split]


def _run(pred: Array, *inputs: Array, graphs: Any, specs: list[Spec], resources: Any) -> Any:
    which = 0 if is_true(pred) else 1
    results = graphs[which].compiled(resources)(*_share_of(inputs, graphs, which))
    if len(results) == len(specs):
        return results
    given = iter(results)
    pairs = zip(graphs[which].outputs, specs, strict=True)
    return [blank(spec) if y is None else next(given) for y, spec in pairs]


def _replay(node: Operation, inputs: list[Any]) -> Any:
    (pred, *rest), graphs = inputs, node.attrs["graphs"]
    which = 0 if pred else 1
    results = graphs[which].replayed(_share_of(rest, graphs, which))
    pairs = zip(results, node.attrs["specs"], strict=True)
    results = [current.mode.constant(blank(spec)) if y is None else y for y, spec in pairs]
    return graphs[1 - which].skipped(_share_of(rest, graphs, 1 - which), results)


def _gradient(upstreams: list[Any], outs: Any, pred: Tensor, *inputs: Tensor, **attrs: Any) -> Any:
    """The gradient of a choice is a choice between the gradients of its branches."""
    node, graphs = outs[0].op, attrs["graphs"]

    def fetch(which: int, tensor: Tensor) -> Tensor:
        now = enumerate(node.attrs["graphs"])
        longer = [branch.also_giving(tensor if i == which else None) for i, branch in now]
        return backwards[which].add_output(node, Spec(tensor.dims, tensor.dtype), longer)

    backwards: list[Backward] = []
    found: dict[int, tuple[int, Tensor]] = {}  # by input: the branch that reaches it, and with what
    for which, branch in enumerate(graphs):
        outside = dict(zip(map(id, branch.inputs), _share_of(inputs, graphs, which), strict=True))
        backwards.append(Backward(branch, outside, partial(fetch, which)))
        with backwards[-1].as_default():
            pairs = zip(branch.outputs, upstreams, strict=True)
            seeds = [(y, seed) for y, seed in pairs if y is not None and seed is not None]
            gradients = backpropagate(branch.graph.nodes, seeds, branch.inputs)
        places = zip(_share_of(range(len(inputs)), graphs, which), gradients, strict=True)
        found |= {i: (which, gradient) for i, gradient in places if gradient is not None}

    for which, graph in enumerate(backwards):
        with graph.as_default():
            parts = [x if by == which else zeros_for(inputs[i]) for i, (by, x) in found.items()]
            graph.finish([x._as_tensor() for x in parts])
    results = dict(zip(found, choose(pred, backwards, "cond_grad"), strict=True))
    return [None, *map(results.get, range(len(inputs)))]


If = Holder("If", "cond:any *input:any", _run, _gradient, _replay)


def choose(pred: Tensor, branches: Sequence[FuncGraph], name: str) -> list[Tensor]:
    """Add the node that runs one of two finished graphs, whose outputs have the same dtypes."""
    pairs = zip(branches[0].outputs, branches[1].outputs, strict=True)
    specs = [Spec(common(x.dims, y.dims), x.dtype) for x, y in pairs]
    with current.mode.name_scope(name) as scope:
        outputs = If(pred, graphs=tuple(map(Subgraph, branches)), specs=specs, name=scope)
        return list(map(Identity, outputs))


def cond(
    pred: TensorLike,
    true_fn: Branch | None = None,
    false_fn: Branch | None = None,
    name: str | None = None,
) -> Any:
    """Give `true_fn()` if `pred` is true, and otherwise `false_fn()`. It is a graph's `if`.

    >>> tf.cond(tf.constant(5) > 3, lambda: "large", lambda: "small")
    'large'
    """
    functions = {"true_fn": true_fn, "false_fn": false_fn}
    for label, function in functions.items():
        if function is None:
            raise TypeError(f"cond(): '{label}' argument required")
        if not callable(function):
            advice = "Put `lambda:` in front, so that the branch runs only if it is chosen."
            raise failure(TypeError, f"'{label}' must be callable.", advice)
    if current.mode.eager:
        return (true_fn if pred else false_fn)()  # type: ignore[misc]
    if isinstance(pred, bool):
        raise failure(TypeError, "pred must not be a Python bool", "For one, use Python's `if`.")
    pred, branches = convert_to_tensor(pred), []
    for label, function in functions.items():
        branches.append(FuncGraph(f"cond_{label}"))
        with branches[-1].as_default() as graph:
            graph.finish(nest.map_structure(partial(_as_result, pred), converted(function)()))
    _check_alike(*branches)
    return with_tensors(branches[0].structured_outputs, choose(pred, branches, name or "cond"))


def _as_result(pred: Tensor, leaf: Any) -> Any:
    """A branch may return a node, such as a training step. Its result is then the condition."""
    if not isinstance(leaf, Operation):
        return leaf
    with control_dependencies([leaf]):
        return Identity(pred)


def _check_alike(first: FuncGraph, second: FuncGraph) -> None:
    one, other = first.structured_outputs, second.structured_outputs
    same_count = len(first.outputs) == len(second.outputs)
    same_dtypes = [y.dtype for y in first.outputs] == [y.dtype for y in second.outputs]
    if not same_dtypes or nest.outline(one, False) != nest.outline(other, False):
        raise failure(
            TypeError if same_count else ValueError,
            "true_fn and false_fn arguments to tf.cond must have the same number, type, and "
            "overall structure of return values.",
            f"true_fn output: {one}\nfalse_fn output: {other}\n"
            "The graph after the choice is the same whichever branch runs.",
        )


def require(condition: Tensor, words: str) -> Any:
    return Check(condition, words=f"assertion failed: [{words}]", summarize=0)


def case(
    pred_fn_pairs: Any,
    default: Branch | None = None,
    exclusive: bool = False,
    strict: bool = False,
    name: str = "case",
) -> Any:
    """Call the function of the first pair whose condition is true. It is a graph's `elif`.

    >>> mark = tf.constant(65)
    >>> tf.case([(mark >= 80, lambda: "A"), (mark >= 60, lambda: "B")], default=lambda: "C")
    'B'
    """
    pairs = list(pred_fn_pairs.items() if isinstance(pred_fn_pairs, dict) else pred_fn_pairs)
    true_count: Any = sum(cast(pred, "int32") for pred, _ in pairs)
    checks = []
    if exclusive:
        checks.append(require(true_count <= 1, "more than 1 conditions evaluated as True"))
    if default is None:
        checks.append(require(true_count > 0, "None of conditions evaluated as True"))
        default = pairs.pop()[1]
    for pred, function in reversed(pairs):
        default = partial(cond, pred, function, default, name)
    with control_dependencies(checks):
        return default()


def switch_case(
    branch_index: TensorLike,
    branch_fns: Any,
    default: Branch | None = None,
    name: str = "switch_case",
) -> Any:
    """Call the function at a position. Out of range, call `default`, or else the last one.

    >>> tf.switch_case(tf.constant(1), [lambda: "red", lambda: "green"])
    'green'
    """
    numbered = isinstance(branch_fns, dict) or not all(map(callable, branch_fns))
    functions = dict(branch_fns if numbered else enumerate(branch_fns))
    if sorted(functions) != list(range(len(functions))) or not functions:
        raise ValueError(
            f"branch indices must form contiguous range of [0 to {len(functions)}) but found "
            f"{sorted(functions)}"
        )
    default = default or functions.pop(len(functions) - 1)
    pairs = [(equal(branch_index, index), functions[index]) for index in sorted(functions)]
    return case(pairs, default, name=name)
