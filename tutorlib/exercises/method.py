"""Rules about how an answer gets its result, for exercises where that is the point.

A rule is plain data. It says what the task asks, and what a learner who broke it is told was seen.
It is held against the answer's conduct, which is what it did when watched: see conduct/.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

Rule = dict[str, Any]
Conduct = dict[str, Any]

TAPE_QUESTIONS = ("GradientTape.gradient", "GradientTape.jacobian", "GradientTape.batch_jacobian")
GRAPH_GRADIENTS = ("gradients", "compat.v1.gradients")
OP_EVENTS = ("ops", "fetched")  # the rules that name ops. The others name functions
SESSION_RUN = "compat.v1.Session.run"
# The rules that something must not grow with the input, and what each one measures.
GROWTH = {"loop": "most repeats", "growth": "most ops", "made": "most brought in"}
_HOLD_OTHER_NODES = ("*If", "*While", "*Case", "*PartitionedCall")
_LEEWAY = 3  # another input may take another branch, but not round a loop again and again


def _rule(kind: str, say: str, seen: str, names: Sequence[str] = (), wanted: bool = True) -> Rule:
    return {"kind": kind, "say": say, "seen": seen, "names": list(names), "wanted": wanted}


def calls(*names: str, say: str, seen: str) -> Rule:
    """It must call one of these, under any alias. A name is what follows `tf.`: "nn.dropout"."""
    return _rule("calls", say, seen, names)


def never_calls(*names: str, say: str, seen: str) -> Rule:
    return _rule("calls", say, seen, names, wanted=False)


def runs(*op_types: str, say: str, seen: str) -> Rule:
    """It must run an op of one of these types, or add one to a graph. `*` matches any letters."""
    return _rule("ops", say, seen, op_types)


def never_runs(*op_types: str, say: str, seen: str) -> Rule:
    return _rule("ops", say, seen, op_types, wanted=False)


def session_runs(*op_types: str, say: str, seen: str) -> Rule:
    """Its own session must run such a node, which building one does not do."""
    return _rule("fetched", say, seen, [*op_types, *_HOLD_OTHER_NODES])


def tape(say: str = "Get the gradients from a `tf.GradientTape`.") -> Rule:
    """Every part of the result that a tape gives the solution must come from a tape."""
    return _rule("gradients", say, "No tape was asked for a gradient.", TAPE_QUESTIONS)


def graph_gradients(say: str = "Get the gradients from `tf.gradients`.") -> Rule:
    """As `tape`, in a graph."""
    return _rule("gradients", say, "`tf.gradients` was never called.", GRAPH_GRADIENTS)


def nested_tapes(say: str = "Put one tape inside another.") -> Rule:
    """A gradient must itself be recorded, as it is on the way to a second derivative."""
    return _rule(
        "nested", say, "No tape recorded the working of another's gradient.", TAPE_QUESTIONS
    )


def gradients(say: str = "Train it by gradient descent, with TensorFlow's gradients.") -> Rule:
    """It must have gradients worked out, by tape, in a graph or by Keras."""
    others = *GRAPH_GRADIENTS, "compat.v1.train.Optimizer.compute_gradients"
    keras = "keras.Model.fit", "keras.Model.train_on_batch"
    seen = "TensorFlow was never asked for a gradient."
    return _rule("gradients", say, seen, [*TAPE_QUESTIONS, *others, *keras])


def session(say: str = "Get the values by running a `tf.Session`.") -> Rule:
    return calls(SESSION_RUN, say=say, seen="No session was run.")


def assignment(say: str = "Keep it in a `tf.Variable`, and change that by an assignment.") -> Rule:
    """A variable's first value does not count."""
    return runs("Assign*", "*Apply*", say=say, seen="Nothing was assigned to a variable.")


def no_loop(say: str = "Use no loop over the values.") -> Rule:
    """Its work must not grow with the input. A loop of a fixed length is allowed."""
    return _rule(
        "loop", say, "It works piece by piece: the larger the input, the more steps it takes."
    )


def builds_once(
    say: str = "Build the graph once, before the loop.",
    seen: str = "It makes more nodes when the input is larger.",
) -> Rule:
    """It may loop, but the number of its ops must not grow with the input."""
    return _rule("growth", say, seen)


def in_tensorflow(say: str = "Do the working with TensorFlow's ops.") -> Rule:
    """The result must come from the input tensors through ops. Printing values does no harm."""
    seen = "The values were taken out of their tensors, and worked on in NumPy or plain Python."
    return _rule("numpy", say, seen, ("numpy_function", "py_function"), wanted=False)


def made_by_tensorflow(say: str = "Have TensorFlow make the values.") -> Rule:
    """For a tensor that is made from nothing: it must not be a whole list or array, converted."""
    return _rule("made", say, "The values were made in NumPy or plain Python, and then converted.")


def breach(rule: Rule, conduct: Conduct, model: Conduct) -> str | None:
    """What was seen that breaks the rule, if anything. `model` is the solution's conduct."""
    kind = rule["kind"]
    if kind in GROWTH:
        counts = conduct[GROWTH[kind]]
        return rule["seen"] if counts and max(counts) - min(counts) > _LEEWAY else None
    if kind == "numpy":
        return rule["seen"] if conduct["left TensorFlow"] or has_happened(rule, conduct) else None
    happened = has_happened(rule, conduct)
    if not rule["wanted"]:
        return rule["seen"] if happened else None
    if not happened:
        return rule["seen"] if conduct["complete"] else None
    if kind == "gradients" and not _covers(
        conduct.get("from a tape"), model.get("from a tape", [])
    ):
        return "TensorFlow was asked for a gradient, but not all of your result comes from that."
    return None


def has_happened(rule: Rule, conduct: Conduct) -> bool:
    events = conduct[rule["kind"] if rule["kind"] in (*OP_EVENTS, "nested") else "calls"]
    return any(fnmatchcase(event, name) for event in events for name in rule["names"])


def _covers(spans: list[list[int]] | None, wanted: list[list[int]] | None) -> bool:
    """None stands for training, where it cannot be told which parts come from gradients."""
    if spans is None:
        return True
    if wanted is None:
        return bool(spans)
    return all(any(low < end and start < high for low, high in spans) for start, end in wanted)
