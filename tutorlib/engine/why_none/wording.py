"""The sentences of `why_none`. Each cause can be stated, or offered as one of a few that fit."""

from dataclasses import dataclass
from typing import Any

from tutorlib.core.dtypes import DType
from tutorlib.engine.why_none.history import Event
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.ops.state import ReadVariableOp


@dataclass(frozen=True)
class Cause:
    what: str
    remedy: str = ""
    briefly: str = ""  # both of those in few words, for a list

    def listed(self) -> str:
        return tr(self.briefly) or sentences(tr(self.what), tr(self.remedy))


def lines(proved: list[Cause], possible: list[Cause]) -> list[str]:
    if proved:
        return [tr(line) for cause in proved for line in (cause.what, cause.remedy) if line]
    listed = [f"{at}. {cause.listed()}" for at, cause in enumerate(possible, 1)]
    return [tr("The tape cannot tell which of these happened. Most likely first:"), *listed]


def heading(places: list[str]) -> str:
    return trn("Source {places}:", "Sources {places}:", len(places), places=", ".join(places))


NOT_BROKEN = Cause("The route is whole: the gradient for this source is not None.")

# The two ends

NO_SOURCES = phrase(
    "There are no sources to ask about. A Keras model has no trainable variables until it is "
    "built, or while it is frozen."
)
NO_TARGET = Cause(
    "The target is None, so there is nothing to take the gradient of.",
    "Does the function that computes it lack a `return`? Or is it an earlier gradient that was "
    "None itself?",
)
_ORDER = "The order is tape.gradient(target, source): the result first, the input second."
SWAPPED = Cause("The source was computed from the target, not the target from the source.", _ORDER)
VARIABLE_TARGET = Cause("The target is a variable, not a result that the tape recorded.", _ORDER)
_NEVER_WATCHED = "The source is a plain tensor, and the tape never watched it."
UNWATCHED = Cause(
    _NEVER_WATCHED, "Call tape.watch on it at the start of the block, or make it a tf.Variable."
)
UNWATCHED_RESULT = Cause(
    _NEVER_WATCHED,
    "If it is meant to be a tensor, call tape.watch on it before it is used. If it was a variable "
    "once, a line like `w = w - step` rebound its name to a tensor: write `w.assign_sub(step)`.",
)
FROZEN = Cause(
    "The source is a frozen variable (trainable=False), so the tape did not watch it.",
    "Make it trainable, or call tape.watch on it at the start of the block.",
)
NOT_WATCHING = Cause(
    "The tape has watch_accessed_variables=False, and was not told to watch this variable.",
    "Call tape.watch on it at the start of the block.",
)


def plain_target(target: Any) -> Cause:
    return Cause(
        tr("The target is of type {kind}, not a tensor.", kind=type(target).__name__),
        "Keep to tf functions all the way from the source to the target: a tape cannot follow "
        "NumPy or Python numbers.",
    )


def plain_source(source: Any) -> Cause:
    kind = type(source).__name__
    return Cause(
        tr("The source is of type {kind}, and a tape follows only tensors.", kind=kind),
        "Ask about a tf.Variable or a watched tensor, and compute the target from that.",
    )


def source_dtype(dtype: DType) -> Cause:
    name = dtype.name
    if not dtype.is_integer:
        return Cause(tr("The source has dtype {name}, and only floats have gradients.", name=name))
    what = phrase(
        "The source has dtype {name}, and only floats have gradients: an integer cannot change by "
        "a tiny amount."
    )
    return Cause(tr(what, name=name), "Write 3.0 instead of 3, or pass dtype=tf.float32.")


def target_dtype(dtype: DType) -> Cause:
    return Cause(
        tr("The target has dtype {name}, and only floats have gradients.", name=dtype.name),
        "Stay in floats from source to target.",
    )


# Breaks that the tape saw

WATCHED_LATE = Cause(
    "The source was watched too late: a step on the route ran before tape.watch.",
    "Call tape.watch at the start of the block.",
)
NEW_VARIABLE = Cause(
    "The route breaks where a new tf.Variable is made: a variable keeps a value, not where it "
    "came from.",
    "Use the tensor itself, without tf.Variable(...) around it.",
)
ASSIGNED = Cause(
    "The route breaks at an assignment: a variable keeps a value, not where it came from.",
    "Compute the target from the assigned tensor itself.",
)


def _step(event: Event) -> str:
    return tr("step {number} of the tape, {op}", number=event.number, op=event.step.op.type)


def _breaks(event: Event, why: str) -> str:
    return tr("The route breaks at {step}: {why}", step=_step(event), why=why)


def broken_at(event: Event, dtype: DType) -> Cause:
    if event.step.op.type == "StopGradient":
        return Cause(
            _breaks(event, tr("tf.stop_gradient makes its input count as a constant.")),
            "Remove it if the gradient should flow.",
        )
    if not dtype.differentiable:
        whole = phrase("its result has an integer dtype, {name}, and only floats carry gradients.")
        other = phrase(
            "its result has a dtype that is not a float, {name}, and only floats carry gradients."
        )
        return Cause(
            _breaks(event, tr(whole if dtype.is_integer else other, name=dtype.name)),
            "Casting back to float does not mend it. Stay in floats from source to target.",
        )
    return Cause(
        _breaks(event, tr("no gradient passes through that op.")),
        "Use a smooth function in its place, or give it a gradient with tf.custom_gradient.",
    )


def rule_gave_none(event: Event) -> Cause:
    if "rule" in event.step.attrs:
        return Cause(
            _breaks(event, tr("its custom gradient function returned None.")),
            "Return a tensor for each argument that should have a gradient.",
        )
    return Cause(_breaks(event, tr("it passes no gradient back to what came from the source.")))


# Breaks that it could not see

_INSIDE = "Put every step from the source to the target inside the block."
TARGET_OUTSIDE = Cause("The target was computed outside the `with` block.", _INSIDE)
PART_OUTSIDE = Cause(
    "A step from the source ran outside the `with` block.", "Move that step inside."
)
GRADIENT_OUTSIDE = Cause(
    "A gradient on the route was taken outside this tape's `with` block.",
    "For a second derivative, call inner.gradient inside the outer tape's block, and then ask the "
    "outer tape.",
    "A gradient on the route was taken outside this tape's block. Take it inside.",
)
PAUSED = Cause("A step from the source ran under tape.stop_recording().", "Move that step out.")
RESET = Cause(
    "The tape was reset after a step from the source, and forgot it.",
    "Compute that step again after the reset.",
)
UNUSED = Cause(
    "The target does not use the source: in the block, it is computed from other values only.",
    "Check the formula, and that this is the source you meant. A number that was worked out from "
    "the source beforehand does not count.",
    "The target does not use the source. Check the formula, and the source.",
)
UNUSED_RESULT = Cause(
    "The target does not use the source, which is a separate, computed tensor.",
    "A slice, a copy or the result of `w = w - step` is a new tensor. Ask about the very variable "
    "or tensor that the target was computed from.",
    "The target does not use the source: a slice, a copy or `w = w - step` is a new tensor. Ask "
    "about the original.",
)
CONSTANT_SLOPE = Cause(
    "The target comes from a gradient that does not change with the source: the slope is a "
    "constant, so its own slope is 0.",
    "To get 0 instead of None, pass unconnected_gradients=tf.UnconnectedGradients.ZERO.",
    "The first slope is a constant, so its own slope is 0, which a tape gives as None.",
)


def left_tensorflow(maker: Event | None) -> Cause:
    what = tr("the source's value")
    if maker is not None and maker.step.op is not ReadVariableOp:
        what = tr("the result of {step},", step=_step(maker))
    in_full = phrase(
        "The route breaks where {what} left TensorFlow through NumPy or Python: by .numpy(), "
        "float() or an np function. A tape cannot see what happens out there."
    )
    briefly = phrase(
        "{what} left TensorFlow through NumPy or Python (.numpy(), float(), np or math), and came "
        "back as a constant. Keep to tf functions."
    )
    return Cause(
        tr(in_full, what=what),
        "Keep to tf functions, such as tf.square for np.square.",
        tr(briefly, what=what[0].upper() + what[1:]),
    )
