"""What rewritten code calls. Each function does as Python would, unless it is given a tensor.

`get_state` and `set_state` read and write the local variables that a statement may change.
"""

from contextlib import nullcontext
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.engine.autograph import converted, staging
from tutorlib.engine.autograph.overloads import is_dataset, is_traced, length_of
from tutorlib.engine.autograph.staging import State, Thunk, Undefined, UndefinedReturnValue
from tutorlib.engine.control.cond import cond
from tutorlib.engine.control.rows import row_reader
from tutorlib.engine.tensor import SymbolicTensor
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.elementwise.compare import logical_not, where

__all__ = ["Undefined", "UndefinedReturnValue", "converted"]


def if_stmt(
    test: Any, body: Thunk, orelse: Thunk, get_state: Any, set_state: Any, names: Any, kept: int
) -> None:
    if is_traced(test):
        state = State(get_state, set_state, names)
        staging.staged_if(staging.as_condition(test, "if statement"), body, orelse, state, kept)
    else:
        (body if test else orelse)()


def if_exp(test: Any, if_true: Thunk, if_false: Thunk, source: str) -> Any:
    if is_traced(test):
        return cond(staging.as_condition(test, "if expression"), if_true, if_false)
    return if_true() if test else if_false()


def and_(left: Thunk, right: Thunk) -> Any:
    first = left()
    return cond(first, right, lambda: first) if is_traced(first) else first and right()


def or_(left: Thunk, right: Thunk) -> Any:
    first = left()
    return cond(first, lambda: first, right) if is_traced(first) else first or right()


def not_(value: Any) -> Any:
    return logical_not(value) if is_traced(value) else not value


def while_stmt(
    test: Thunk, body: Thunk, get_state: Any, set_state: Any, names: Any, options: Any
) -> None:
    # The first answer only shows which kind of loop this is, so its nodes are thrown away.
    with nullcontext() if current.mode.eager else FuncGraph("while_probe").as_default():
        answer = test()
    if is_traced(answer):
        staging.staged_loop(test, body, State(get_state, set_state, names), options)
        return
    while answer:
        body()
        if is_traced(answer := test()):
            raise failure(
                NotImplementedError,
                "The condition of while loop started as non-Tensor, then changed to Tensor.",
                "Make it a tensor from the start, as in `while tf.constant(True):`.",
            )


def for_stmt(
    items: Any, goes_on: Any, body: Any, get_state: Any, set_state: Any, names: Any, options: Any
) -> None:
    """`goes_on` is the test that a `break` or a `return` in the loop has added, or None."""
    state = State(get_state, set_state, names)
    if is_traced(items):
        _for_rows(convert_to_tensor(items), goes_on, body, state, options)
    elif not current.mode.eager and (is_dataset(items) or hasattr(items, "_has_next")):
        if is_dataset(items):
            staging.check_all_defined(state)
        iterator = iter(items)
        test = _both(goes_on, iterator._has_next)
        staging.staged_loop(test, lambda: body(iterator.get_next()), state, options)
    elif _python_goes_on(goes_on):
        for item in items:
            body(item)
            if not _python_goes_on(goes_on):
                break


def _both(first: Thunk | None, second: Thunk) -> Thunk:
    return second if first is None else lambda: and_(first, second)


def _python_goes_on(goes_on: Thunk | None) -> bool:
    answer = goes_on is None or goes_on()
    if is_traced(answer):
        raise failure(
            NotImplementedError,
            "break and return statements which depend on a TF condition are not supported in "
            "Python for loops. Did you intend to make it a TF loop?",
            "Loop over a tensor instead, such as tf.range(n) in the place of range(n).",
        )
    return answer


def _for_rows(items: Any, goes_on: Any, body: Any, state: State, options: Any) -> None:
    counts = type(items) is SymbolicTensor and items.op.type == "Range" and items.dtype.is_integer
    # A range is counted through, and never made.
    bounds: Any = items.op.inputs if counts else (0, length_of(items), 1)
    start, limit, step = bounds
    item_at = (lambda number: number) if counts else row_reader(items)
    place = [start]
    rises = not counts or (step.known is not None and step.known > 0)

    def has_more() -> Any:
        return place[0] < limit if rises else where(step > 0, place[0] < limit, place[0] > limit)

    def one_round() -> None:
        body(item_at(place[0]))
        place[0] += step

    staging.staged_loop(_both(goes_on, has_more), one_round, state.with_cell(place), options)


# The rest is what malt's code expects to find here.

STD = None


def ld(value: Any) -> Any:
    if type(value) is Undefined:
        raise UnboundLocalError(f"'{value.name}' is used before assignment")
    return value


def ldu(load: Thunk, name: str) -> Any:
    try:
        return load()
    except (KeyError, AttributeError, NameError):
        return Undefined(name)


def autograph_artifact(function: Any) -> Any:
    return function


class FunctionScope(nullcontext[Any]):
    def __init__(self, *details: Any) -> None:
        super().__init__(self)

    def ret(self, value: Any, did_return: Any) -> Any:
        return None if type(value) is UndefinedReturnValue else value
