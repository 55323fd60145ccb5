"""Rules about how an answer gets its result, for exercises where that is the point.

A rule is plain data. It says what the task asks, and what a learner who broke it is told was seen.
It is held against the answer's conduct, which is what it did when watched: see conduct/.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

from tutorlib.language import tr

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


def _or(authors_words: str | None, usual: str) -> str:
    return usual if authors_words is None else authors_words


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


def tape(say: str | None = None) -> Rule:
    """Every part of the result that a tape gives the solution must come from a tape."""
    say = _or(say, tr("Get the gradients from a `tf.GradientTape`."))
    return _rule("gradients", say, tr("No tape was asked for a gradient."), TAPE_QUESTIONS)


def graph_gradients(say: str | None = None) -> Rule:
    """As `tape`, in a graph."""
    say = _or(say, tr("Get the gradients from `tf.gradients`."))
    return _rule("gradients", say, tr("`tf.gradients` was never called."), GRAPH_GRADIENTS)


def nested_tapes(say: str | None = None) -> Rule:
    """A gradient must itself be recorded, as it is on the way to a second derivative."""
    say = _or(say, tr("Put one tape inside another."))
    seen = tr("No tape recorded the working of another's gradient.")
    return _rule("nested", say, seen, TAPE_QUESTIONS)


def gradients(say: str | None = None) -> Rule:
    """It must have gradients worked out, by tape, in a graph or by Keras."""
    others = *GRAPH_GRADIENTS, "compat.v1.train.Optimizer.compute_gradients"
    keras = "keras.Model.fit", "keras.Model.train_on_batch"
    say = _or(say, tr("Train it by gradient descent, with TensorFlow's gradients."))
    seen = tr("TensorFlow was never asked for a gradient.")
    return _rule("gradients", say, seen, [*TAPE_QUESTIONS, *others, *keras])


def session(say: str | None = None) -> Rule:
    say = _or(say, tr("Get the values by running a `tf.Session`."))
    return calls(SESSION_RUN, say=say, seen=tr("No session was run."))


def assignment(say: str | None = None) -> Rule:
    """A variable's first value does not count."""
    say = _or(say, tr("Keep it in a `tf.Variable`, and change that by an assignment."))
    return runs("Assign*", "*Apply*", say=say, seen=tr("Nothing was assigned to a variable."))


def no_loop(say: str | None = None) -> Rule:
    """Its work must not grow with the input. A loop of a fixed length is allowed."""
    say = _or(say, tr("Use no loop over the values."))
    seen = tr("It works piece by piece: the larger the input, the more steps it takes.")
    return _rule("loop", say, seen)


def builds_once(say: str | None = None, seen: str | None = None) -> Rule:
    """It may loop, but the number of its ops must not grow with the input."""
    say = _or(say, tr("Build the graph once, before the loop."))
    return _rule("growth", say, _or(seen, tr("It makes more nodes when the input is larger.")))


def in_tensorflow(say: str | None = None) -> Rule:
    """The result must come from the input tensors through ops. Printing values does no harm."""
    say = _or(say, tr("Do the working with TensorFlow's ops."))
    seen = tr("The values were taken out of their tensors, and worked on in NumPy or plain Python.")
    return _rule("numpy", say, seen, ("numpy_function", "py_function"), wanted=False)


def made_by_tensorflow(say: str | None = None) -> Rule:
    """For a tensor that is made from nothing: it must not be a whole list or array, converted."""
    say = _or(say, tr("Have TensorFlow make the values."))
    seen = tr("The values were made in NumPy or plain Python, and then converted.")
    return _rule("made", say, seen)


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
        return tr(
            "TensorFlow was asked for a gradient, but not all of your result comes from that."
        )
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
