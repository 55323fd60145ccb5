"""Say why a tape gave None for a gradient, by finding where its route from the source ends."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tutorlib.core.op import Step
from tutorlib.core.values import TensorBase
from tutorlib.engine.backprop import follow
from tutorlib.engine.variable import Variable
from tutorlib.ops.state import ReadVariableOp

if TYPE_CHECKING:
    from tutorlib.engine.tape import GradientTape

_WIDTH = 72


class Explanation(str):
    """Text that a notebook shows as it is, without quotes."""

    __repr__ = str.__str__


def _wrapped(lines: list[str]) -> Explanation:
    """Broken between words, since a notebook would break a long line anywhere."""
    return Explanation(
        "\n".join(textwrap.fill(line, _WIDTH, break_on_hyphens=False) for line in lines)
    )


def why_none(tape: "GradientTape", target: Any, source: Any) -> str:
    """Explain why `tape.gradient(target, source)` is None. The tape may have been used already.

    >>> from tutorlib import why_none
    >>> x = tf.Variable(1.5)
    >>> with tf.GradientTape() as tape:
    ...     y = tf.round(x) * 2
    >>> print(why_none(tape, y, x))
    The route breaks at step 1 of the tape, Round: no gradient passes
    through that op.
    Use a smooth function in its place, or give it a gradient with
    tf.custom_gradient.
    """
    if isinstance(source, list | tuple):
        reasons = (f"Source {i}:\n{why_none(tape, target, x)}" for i, x in enumerate(source))
        return Explanation("\n".join(reasons))
    return _wrapped(_about_the_ends(tape, target, source) or _about_the_route(tape, target, source))


def _key(tape: "GradientTape", x: Any) -> int:
    """The id by which the tape's steps know a tensor or a variable."""
    watched = (key for key, seen in tape._watched.items() if seen is x)
    return next(watched, id(x._cell if isinstance(x, Variable) else x))


def _about_the_ends(tape: "GradientTape", target: Any, source: Any) -> list[str]:
    if not isinstance(source, TensorBase):
        return [
            f"The source is a plain {type(source).__name__}, and a tape follows only tensors.",
            "Make it a tf.Variable, and compute the target from that.",
        ]
    if not isinstance(target, TensorBase):
        return [
            f"The target is a plain {type(target).__name__}: it left TensorFlow through NumPy.",
            "Keep to tf functions all the way from the source to the target.",
        ]
    if not source.dtype.differentiable:
        return [
            f"The source has dtype {source.dtype.name}, and only floats have gradients: an integer "
            "cannot change by a tiny amount.",
            "Write 3.0 instead of 3, or pass dtype=tf.float32.",
        ]
    if _key(tape, source) in tape._followed:
        return []
    if not isinstance(source, Variable):
        return [
            "The source is a plain tensor, and the tape never watched it.",
            "If it is meant to be a tensor, call tape.watch(x) at the start of the block.",
            "If it was a variable once, a line like `w = w - step` rebound its name to a tensor: "
            "write w.assign_sub(step) instead.",
        ]
    if not source.trainable:
        return [
            f"The variable {source.name} is frozen (trainable=False), so no tape watches it.",
            "Make it trainable, or call tape.watch on it inside the block.",
        ]
    if not tape._watches_variables:
        return [
            f"The tape never watched {source.name}: it has watch_accessed_variables=False.",
            "Call tape.watch on it at the start of the block.",
        ]
    return [
        f"The variable {source.name} was never used inside the `with` block.",
        "If the target depends on it, that part was computed outside the block: move it inside.",
    ]


def _about_the_route(tape: "GradientTape", target: Any, source: Any) -> list[str]:
    start, end = _key(tape, source), _key(tape, target)
    after, live = {start}, {start}  # all that came from the source; all that a gradient can reach
    behind = _behind(tape.steps, end)
    breaks, assignments = [], []
    for number, step in _numbered(tape.steps):
        follow(step, after)
        entering = [i for i, x in enumerate(step.inputs) if id(x) in live]
        passing = any(_has_rule(step, i) for i in entering)
        live.update(id(y) for y in step.outputs if passing and y.dtype.differentiable)
        if any(id(y) in behind and id(y) not in live for y in step.outputs) and entering:
            breaks.append((number, step))
        elif step.op.type.startswith("Assign") and 1 in entering:
            assignments.append(step)

    if end in live:
        return ["Nothing is broken: a gradient can flow from the target back to this source."]
    if breaks:
        return _broken_at(*breaks[0])
    if end in _behind(tape.steps, start):
        return [
            "The source was computed from the target, not the target from the source.",
            "The order is tape.gradient(target, source): the result first, the input second.",
        ]
    recorded = end in tape._followed
    for step in assignments:
        if id(step.inputs[0]) in behind or not recorded:
            return [
                f"The route breaks at {step.op.type}: no gradient flows "
                "through an assignment, since a variable keeps a value, not where it came from.",
                "Compute the target from the assigned tensor itself.",
            ]
    if exits := after & tape._left_for_numpy:
        doubt = "(If that value was only looked at, the target was computed outside the block.)"
        return _left_for_numpy(tape.steps, exits) + ([] if recorded else [doubt])
    if not recorded:
        return [
            "The tape has no record of the target. It was computed outside the `with` block, or "
            "before tape.watch, or from nothing that the tape watched.",
            "Put every step from the source to the target inside the block.",
        ]
    return [
        "The target does not depend on the source: no recorded step leads from one to the other.",
        "To get zeros instead of None, pass unconnected_gradients=tf.UnconnectedGradients.ZERO.",
    ]


def _numbered(steps: list[Step]) -> Iterator[tuple[int, Step]]:
    """Count as `show(tape)` does, where reading or assigning a variable is no step of its own."""
    number = 0
    for step in steps:
        number += bool(step.outputs) and step.op is not ReadVariableOp
        yield number, step


def _behind(steps: list[Step], end: int) -> set[int]:
    """The ids of a tensor and of everything that it was computed from."""
    found = {end}
    for step in reversed(steps):
        if not found.isdisjoint(map(id, step.outputs)):
            found.update(map(id, step.inputs))
    return found


def _has_rule(step: Step, position: int) -> bool:
    return bool(step.op.joint_rule) or any(step.op.rules[position : position + 1])


def _broken_at(number: int, step: Step) -> list[str]:
    where, dtype = (
        f"The route breaks at step {number} of the tape, {step.op.type}",
        step.outputs[0].dtype,
    )
    if step.op.type == "StopGradient":
        return [
            f"{where}: tf.stop_gradient makes its input count as a constant.",
            "Remove it if the gradient should flow.",
        ]
    if not dtype.differentiable:
        kind = "an integer dtype" if dtype.is_integer else "a dtype that is not a float"
        return [
            f"{where}: its result has {kind}, {dtype.name}, and only floats carry gradients.",
            "Casting back to float does not mend it. Stay in floats from source to target.",
        ]
    return [
        f"{where}: no gradient passes through that op.",
        "Use a smooth function in its place, or give it a gradient with tf.custom_gradient.",
    ]


def _left_for_numpy(steps: list[Step], exits: set[int]) -> list[str]:
    what = "the source itself"
    for number, step in _numbered(steps):
        if step.op is not ReadVariableOp and not exits.isdisjoint(map(id, step.outputs)):
            what = f"the result of step {number} of the tape, {step.op.type},"
    return [
        f"The route breaks where {what} left TensorFlow through NumPy: by .numpy(), float() or an "
        "np function. A tape cannot see what happens out there.",
        "Use the tf function instead, such as tf.square for np.square.",
    ]
