"""Run an answer on one input, and report what came of it as plain data.

A result holds what the answer printed, and one of:

    "blank"      there is no answer yet, and why we think so
    "value"      what the answer returned, with "after": what its Variables held afterwards
    "complaint"  an assertion in the exercise's observer failed. Our own is also "in English"
    "error"      the answer raised: its type, message and line
"""

import io
import linecache
import re
import traceback
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any

from tutorlib.core.advice import advised
from tutorlib.core.errors import Reason, message_of
from tutorlib.exercises import source
from tutorlib.exercises.inputs import build_input
from tutorlib.exercises.library import isolated, load_tf, on_tensorflow, uses_tensorflow
from tutorlib.exercises.saying import saying
from tutorlib.exercises.time_limit import OutOfTime, time_limit
from tutorlib.exercises.values import Data, encode, tensors_in, to_array, to_python
from tutorlib.language import phrase, sentences, tr

Question = dict[str, Any]
Result = dict[str, Any]
Watcher = Callable[[dict[str, Any]], AbstractContextManager[Any]]  # it is given the arguments

MAX_TEXT = 2_000
OBSERVER_FILE = "<observer"
FRESH_GRAPH = phrase(
    "Each check builds a fresh graph, where the notebook's own tensors and sessions do not work. "
    "Use your function's arguments, and make everything else inside it, even the session."
)
# Real TensorFlow gives no reason for an error, only words.
_TENSORFLOWS_OTHER_GRAPH = re.compile("not an element of this graph|must be from the same graph")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Complaint(Exception):
    """The answer ran, but did not do as the task asks. Each message is marked with `phrase`."""

    def __init__(self, *messages: str, **values: Any) -> None:
        sayings = [saying(message, **values) for message in messages]
        super().__init__(sentences(*(each.said for each in sayings)))
        self.english = sentences(*(each.english for each in sayings))


class _Printed(io.TextIOBase):
    """The start of what was printed, as a terminal would leave it: no colours, no redrawn bars."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < MAX_TEXT:
            plain = _TERMINAL_CODE.sub("", text[: 4 * MAX_TEXT]).replace("\r\n", "\n")
            first, *redrawn = re.split("[\r\b]+", plain)
            self.text += first
            for line in redrawn:
                self.text = self.text[: self.text.rfind("\n") + 1] + line
        return len(text)


def run_once(
    question: Question,
    given: Data,
    namespace: Mapping[str, Any],
    seconds: float | None = None,
    watcher: Watcher = nullcontext,
) -> Result:
    printed = _Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            if "parameters" in question:
                result = _call(question, given, namespace, seconds, watcher)
            else:
                result = {"value": encode(to_python(encode(namespace[question["name"]])))}
    except Complaint as complaint:
        result = {
            "complaint": str(complaint)[:MAX_TEXT],
            "in English": complaint.english[:MAX_TEXT],
        }
    except OutOfTime as stopped:
        message = tr(
            "It was stopped after {seconds:g} seconds. Is there a loop that never ends?",
            seconds=seconds,
        )
        error = {"type": "TimeoutError", "message": message, "line": _line(stopped, namespace)}
        result = {"error": error, "stopped": True}
    except (Exception, SystemExit) as error:
        result = _describe_error(error, namespace)
    return result | {"printed": printed.text[:MAX_TEXT]}


def _call(
    question: Question,
    given: Data,
    namespace: Mapping[str, Any],
    seconds: float | None,
    watcher: Watcher,
) -> Result:
    answer, real = namespace[question["name"]], uses_tensorflow(namespace)
    if not callable(answer):
        raise Complaint(
            phrase("`{name}` should be a function, as it is in the starter."), name=question["name"]
        )
    tf, inputs = load_tf(real), given["inputs"]
    notebook_graph = tf.compat.v1.get_default_graph() if question["in_graph"] else None
    with isolated(real, question["in_graph"], given["seed"]), time_limit(seconds):
        feeds: dict[Any, Any] = {}
        passed = {name: data for name, data in inputs.items() if data["kind"] != "feed"}
        arguments = {name: build_input(tf, name, data, feeds) for name, data in passed.items()}
        variables = {}
        if code := question["observer"]:
            observe = source.run(on_tensorflow(code) if real else code, {}, "observer")["observe"]
            with watcher(arguments):
                value = observe(answer, **arguments)
        else:
            with watcher(arguments):
                value = answer(*(arguments[p] for p in question["parameters"] if p in arguments))
            variables = {n: arguments[n] for n, d in passed.items() if d["kind"] == "variable"}
        if value is ...:
            return {"blank": tr("Your function still returns `...`. Put your answer in its place.")}
        if not question["in_graph"]:
            return {"value": encode(value), "after": {n: encode(v) for n, v in variables.items()}}
        graph = _graph_of(value, tf)
        if graph is notebook_graph or _belongs_to(namespace, graph):
            raise Complaint(phrase("Your answer is a tensor of another graph."), FRESH_GRAPH)
        feeds = {tensor: array for tensor, array in feeds.items() if tensor.graph is graph}
        for name in inputs.keys() - passed.keys():
            feeds[_placeholder(graph, name)] = to_array(inputs[name])
        return {"value": encode(value, _fetch(tf, graph, value, feeds))}


def _graph_of(value: Any, tf: Any) -> Any:
    """The graph that the answer built in: the default one, or one of its own."""
    graphs = {getattr(tensor, "graph", None) for tensor in tensors_in(value)} - {None}
    if len(graphs) > 1:
        raise Complaint(phrase("Your answer has tensors of more than one graph."), FRESH_GRAPH)
    return graphs.pop() if graphs else tf.compat.v1.get_default_graph()


def _belongs_to(namespace: Mapping[str, Any], graph: Any) -> bool:
    """Whether a variable of the notebook holds this graph, or one of its tensors."""
    nodes = graph.get_operations()
    held = {id(value) for value in namespace.values()}
    return id(graph) in held or any(id(tensor) in held for n in nodes for tensor in n.outputs)


def _placeholder(graph: Any, name: str) -> Any:
    for operation in graph.get_operations():
        if operation.name == name and operation.type.startswith("Placeholder"):
            return operation.outputs[0]
    raise Complaint(
        phrase('Your graph has no placeholder to feed with `name="{name}"`.'), name=name
    )


def _fetch(tf: Any, graph: Any, value: Any, feeds: dict[Any, Any]) -> dict[int, Any]:
    tensors = [tensor for tensor in tensors_in(value) if getattr(tensor, "graph", None) is graph]
    if not tensors:
        return {}
    with tf.compat.v1.Session(graph=graph) as session:
        if variables := tf.compat.v1.global_variables():
            session.run([variable.initializer for variable in variables], feeds)
        return dict(zip(map(id, tensors), session.run(tensors, feeds), strict=True))


def evaluate(function: Callable[[], Any], namespace: Mapping[str, Any], in_graph: bool) -> Data:
    """What an author's function returns, computed without disturbing the notebook."""
    tf = load_tf(real := uses_tensorflow(namespace))
    with isolated(real, in_graph, seed=0), redirect_stdout(io.StringIO()):
        value = function()
        return encode(value, _fetch(tf, _graph_of(value, tf), value, {}) if in_graph else None)


def _describe_error(error: BaseException, namespace: Mapping[str, Any]) -> Result:
    # Python raises for a tensor's missing method by itself, so no advice has been added yet.
    message = _TERMINAL_CODE.sub("", str(advised(error))).strip()[:MAX_TEXT]
    *_, (raiser, _) = traceback.walk_tb(error.__traceback__)
    if isinstance(error, AssertionError) and raiser.f_code.co_filename.startswith(OBSERVER_FILE):
        return {"complaint": message}
    line = _line(error, namespace)
    described = {"type": type(error).__name__, "message": message, "line": line}
    if reason := message_of(error).reason:
        described["reason"] = reason.value
    elif _TENSORFLOWS_OTHER_GRAPH.search(message):
        described["reason"] = Reason.OTHER_GRAPH.value
    return {"error": described}


def _line(error: BaseException, namespace: Mapping[str, Any]) -> str:
    """The last line of the learner's own that the error passed through."""
    lines = [
        linecache.getline(frame.f_code.co_filename, number).strip()[:MAX_TEXT]
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    return lines[-1] if lines else ""
