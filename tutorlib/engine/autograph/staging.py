"""Turn an `if` or a loop into a node, by watching what it does to the local variables."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tutorlib.core import dtypes, nest
from tutorlib.core.context import current
from tutorlib.core.errors import Reason, failure, message_of
from tutorlib.core.shapes import as_dims, covers
from tutorlib.core.values import Spec, Tensor
from tutorlib.engine.control.cond import choose, require
from tutorlib.engine.control.loops import add_loop, as_tensors
from tutorlib.engine.control.subgraph import blank
from tutorlib.engine.control.tensor_list import EmptyTensorList
from tutorlib.engine.tracing.bundles import tensors_in, with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.ops.convert import convert_to_tensor

Thunk = Callable[[], Any]


class Undefined:
    """The value of a local variable that has not been assigned yet."""

    def __init__(self, name: str) -> None:
        self.name = name


class UndefinedReturnValue:
    """The function's result, on a path that has not come to a `return` yet."""


class State(NamedTuple):
    """The local variables that a statement may change."""

    get: Callable[[], Sequence[Any]]
    set: Callable[[Sequence[Any]], None]
    names: Sequence[str]

    def with_cell(self, cell: list[Any]) -> "State":
        """The same, and the one item of a list."""

        def set_all(values: Sequence[Any]) -> None:
            *own, cell[0] = values
            self.set(own)

        return State(lambda: (*self.get(), cell[0]), set_all, (*self.names, "<position>"))


def as_condition(value: Any, statement: str) -> Tensor:
    tensor = convert_to_tensor(value)
    words = f"condition of {statement} expected to be `tf.bool` scalar, got {tensor}"
    if tensor.dtype is not dtypes.bool:
        advice = "Compare it with something, as in `x != 0`. To check for None, use `is not None`."
        raise failure(ValueError, words, advice)
    if tensor.dims:
        advice = "Use tf.reduce_any or tf.reduce_all for one answer, or tf.where for each element."
        raise failure(ValueError, words, advice)
    return tensor


def _label(name: str) -> str:
    return "the return value" if name.startswith("retval_") else f"'{name}'"


def _is_unset(value: Any) -> bool:
    return value is None or type(value) in (Undefined, UndefinedReturnValue)


def _blank_like(value: Any) -> Any:
    def tensor(x: Tensor) -> Tensor:
        return EmptyTensorList() if x.dtype is dtypes.variant else current.mode.constant(blank(x))

    return with_tensors(value, map(tensor, tensors_in(value)))


def _check_alike(name: str, values: Sequence[Any], moments: tuple[str, str]) -> None:
    first, second = values
    outlines = [(nest.outline(value, False), len(tensors_in(value))) for value in values]
    if outlines[0] != outlines[1]:
        words = f"{_label(name)} does not have the same nested structure {' and '.join(moments)}."
        raise failure(TypeError, words, f"It is {first} and then {second}.")
    for x, y in zip(tensors_in(first), tensors_in(second), strict=True):
        if x.dtype is not y.dtype:
            words = f"has dtype {x.dtype.name} {moments[0]}, but dtype {y.dtype.name} {moments[1]}"
            advice = "A tensor in a graph has one dtype. Remember that 0 is int32, and 0.0 float32."
            raise failure(TypeError, f"{_label(name)} {words}", advice)


def staged_if(condition: Tensor, body: Thunk, orelse: Thunk, state: State, kept: int) -> None:
    """Trace both branches. The first `kept` variables are the ones that later code reads."""
    before, graphs, ends = list(state.get()), [], []
    for name, branch in (("cond_true", body), ("cond_false", orelse)):
        state.set(before)
        with FuncGraph(name).as_default() as graph:
            branch()
        graphs.append(graph)
        ends.append(state.get())

    after, results = list(before), {}
    for i, name in enumerate(state.names[:kept]):
        values = [end[i] for end in ends]
        if values[0] is values[1] and not isinstance(values[0], int | float | str):
            after[i] = values[0]
        else:
            results[i] = _reconciled(name, values, graphs)
    for which, graph in enumerate(graphs):
        with graph.as_default():
            graph.finish([values[which] for values in results.values()])
    chosen = with_tensors(graphs[0].structured_outputs, choose(condition, graphs, "cond"))
    for i, value in zip(results, chosen, strict=True):
        after[i] = value
    state.set(after)


def _reconciled(name: str, values: list[Any], graphs: list[FuncGraph]) -> list[Any]:
    """A variable's value at the end of each branch, as tensors of one kind."""
    for which, branch in enumerate(("main", "else")):
        if type(values[which]) is Undefined:
            words = f"'{name}' must also be initialized in the {branch} branch"
            advice = "Either branch may run. Set it in both, or before the `if`."
            raise failure(ValueError, words, advice)
        if type(values[which]) is UndefinedReturnValue:
            words = f"the {branch} branch must also have a return statement."
            advice = "End the choice with an `else`, and return from every branch of it."
            raise failure(ValueError, words, advice, reason=Reason.BRANCH_WITHOUT_RETURN)
        if values[which] is None:
            raise ValueError(f"{_label(name)} is None at the end of the {branch} branch.")
        with graphs[which].as_default():
            values[which] = as_tensors(values[which])
    _check_alike(name, values, ("in the main branch", "in the else branch"))
    return values


def staged_loop(test: Thunk, body: Thunk, state: State, options: dict[str, Any]) -> None:
    before = list(state.get())
    loosened = {id(x): as_dims(shape) for x, shape in options.get("shape_invariants", ())}
    models = _first_assignments(body, state, before) if any(map(_is_unset, before)) else {}
    carried = [i for i, value in enumerate(before) if i in models or not _is_unset(value)]
    first = [_blank_like(models[i]) if i in models else as_tensors(before[i]) for i in carried]
    specs = [
        Spec(loosened.get(id(before[i]), x.dims), x.dtype)
        for i, value in zip(carried, first, strict=True)
        for x in tensors_in(models.get(i, value))
    ]

    def set_to(structure: Any, tensors: Sequence[Tensor]) -> None:
        values = dict(zip(carried, with_tensors(structure, tensors), strict=True))
        state.set([values.get(i, value) for i, value in enumerate(before)])

    limit = options.get("maximum_iterations")
    with FuncGraph("while_body").as_default() as graph:
        set_to(first, list(map(graph.add_argument, specs)))
        entering = state.get()
        body()
        leaving = [as_tensors(value) for i, value in enumerate(state.get()) if i in carried]
        for i, value in zip(carried, leaving, strict=True):
            _check_round(state.names[i], entering[i], value)
        counter = [] if limit is None else [graph.add_argument(Spec((), dtypes.int32)) + 1]
        graph.finish([leaving, counter])

    def goes_on(*tensors: Tensor) -> Tensor:
        set_to(first, tensors)
        answer = as_condition(test(), "while loop")
        return answer if limit is None else answer & (tensors[-1] < limit)

    outputs = add_loop(goes_on, graph, [*tensors_in(first), *[0] * len(counter)], "while")
    set_to(leaving, outputs)
    needed = [state.names[i] for i in models if type(before[i]) is not UndefinedReturnValue]
    if needed:
        words = f"loop must iterate at least once to initialize {', '.join(needed)}"
        require(outputs[-1] > 0, words)


def check_all_defined(state: State) -> None:
    for name, value in zip(state.names, state.get(), strict=True):
        if _is_unset(value):
            words = "may not be None" if value is None else "must be defined"
            advice = "Give it a first value of the right shape and dtype, such as 0.0."
            raise failure(ValueError, f"{_label(name)} {words} before the loop", advice)


def _first_assignments(body: Thunk, state: State, before: list[Any]) -> dict[int, Any]:
    """Trace a round just to see what it puts in the variables that have no value yet."""
    with FuncGraph("while_probe").as_default():
        state.set([value if _is_unset(value) else as_tensors(value) for value in before])
        try:
            body()
        except ValueError as error:
            if message_of(error).reason is not Reason.BRANCH_WITHOUT_RETURN:
                raise
            words = "a return statement cannot be placed inside this TensorFlow loop"
            advice = "Keep the result in a variable, `break`, and return it after the loop."
            raise failure(NotImplementedError, words, advice) from None
        pairs = enumerate(zip(before, state.get(), strict=True))
        return {
            i: as_tensors(new) for i, (old, new) in pairs if _is_unset(old) and not _is_unset(new)
        }


def _check_round(name: str, before: Any, after: Any) -> None:
    if after is None:
        raise ValueError(f"'{name}' is None at the end of the iteration.")
    _check_alike(name, (before, after), ("before the loop", "after one iteration"))
    for x, y in zip(tensors_in(before), tensors_in(after), strict=True):
        if not covers(x.dims, y.dims):
            raise failure(
                ValueError,
                f"{_label(name)} has shape {x.shape} before the loop, but shape {y.shape} "
                "after one iteration. Use tf.autograph.experimental.set_loop_options to set "
                "shape invariants.",
                "One graph serves every round. To collect results, use a tf.TensorArray.",
            )
