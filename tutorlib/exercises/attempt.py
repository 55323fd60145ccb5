"""Run a learner's answer on some inputs and report what it did, as plain data.

Nothing here knows a solution, so this is all that a student's process needs when it is graded.
A result holds one of:

    "blank"      there is no answer yet, and why we think so
    "value"      what the answer returned, with "after": what its Variables held afterwards
    "complaint"  an assertion in the exercise's observer failed
    "error"      the answer raised: its type, message and line
"""

import dis
import io
import linecache
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from types import CodeType
from typing import Any

from tutorlib.exercises import source
from tutorlib.exercises.inputs import build_input
from tutorlib.exercises.library import isolated, load_tf, on_tensorflow, uses_tensorflow
from tutorlib.exercises.values import Data, encode, tensors_in, to_array, to_python

Question = dict[str, Any]
Result = dict[str, Any]

MAX_TEXT = 2_000
FRESH_GRAPH = (
    "Each check builds a fresh graph, where the notebook's own tensors and sessions do not work. "
    "Use your function's arguments, and make everything else inside it, even the session."
)


class Complaint(Exception):
    """The answer ran, but did not do as the task asks."""


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


def attempt(
    question: Question, givens: Sequence[Data], namespace: Mapping[str, Any]
) -> list[Result]:
    """One result for each of `givens`, from the answer that `namespace` holds under its name."""
    if reason := why_blank(question, namespace):
        return [{"blank": reason} for _ in givens]
    results = [_try_once(question, given, namespace) for given in givens]
    if question["kind"] == "repair" and _is_starter(question, namespace[question["name"]]):
        return [result | {"untouched": True} for result in results]
    return results


def why_blank(question: Question, namespace: Mapping[str, Any]) -> str | None:
    """Why this exercise counts as not attempted, if it does."""
    name = question["name"]
    if name not in namespace:
        return f"Nothing is called `{name}` yet. Run the cell that holds your answer first."
    answer = namespace[name]
    if answer is ... or (question["kind"] != "repair" and _is_starter(question, answer)):
        return "Replace the `...` with your answer, run that cell, then run this one."
    return None


def _is_starter(question: Question, answer: Any) -> bool:
    if "parameters" not in question:
        return False
    module = compile(question["starter"], "<starter>", "exec")
    starter = next(code for code in _inner_code(module) if code.co_name == question["name"])
    if isinstance(answer, type):
        methods = [getattr(member, "__code__", None) for member in vars(answer).values()]
        written = [code for code in methods if isinstance(code, CodeType)]
        return list(map(_steps, written)) == list(map(_steps, _inner_code(starter)))
    if question["starter"].startswith("@"):
        answer = getattr(answer, "python_function", getattr(answer, "__wrapped__", answer))
    code = getattr(answer, "__code__", None)
    return isinstance(code, CodeType) and _steps(code) == _steps(starter)


def _inner_code(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _steps(code: CodeType) -> list[Any]:
    """What the code does, whatever its comments, docstring and spacing."""
    return [
        (step.opname, _steps(step.argval) if isinstance(step.argval, CodeType) else step.argrepr)
        for step in dis.get_instructions(code)
    ]


def _try_once(question: Question, given: Data, namespace: Mapping[str, Any]) -> Result:
    answer, printed = namespace[question["name"]], _Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            if "parameters" in question:
                result = _call(question, given, answer, uses_tensorflow(namespace))
            else:
                result = {"value": encode(to_python(encode(answer)))}
    except Complaint as complaint:
        result = {"complaint": str(complaint)[:MAX_TEXT]}
    except (Exception, SystemExit) as error:
        result = _describe_error(error, namespace)
    return result | {"printed": printed.getvalue()}


def _call(question: Question, given: Data, answer: Any, real: bool) -> Result:
    if not callable(answer):
        raise Complaint(f"`{question['name']}` should be a function, as it is in the starter.")
    tf, inputs = load_tf(real), given["inputs"]
    with isolated(real, question["in_graph"], given["seed"]) as graph:
        feeds: dict[Any, Any] = {}
        passed = {name: data for name, data in inputs.items() if data["kind"] != "feed"}
        arguments = {name: build_input(tf, name, data, feeds) for name, data in passed.items()}
        variables = {}
        if code := question["observer"]:
            helpers = source.run(on_tensorflow(code) if real else code, {}, "observer")
            value = helpers["observe"](answer, **arguments)
        else:
            value = answer(*(arguments[p] for p in question["parameters"] if p in arguments))
            variables = {n: arguments[n] for n, d in passed.items() if d["kind"] == "variable"}
        if value is ...:
            return {"blank": "Your function still returns `...`. Put your answer in its place."}
        if graph is None:
            return {"value": encode(value), "after": {n: encode(v) for n, v in variables.items()}}
        if any(getattr(tensor, "graph", graph) is not graph for tensor in tensors_in(value)):
            raise Complaint(f"Your answer is a tensor of another graph. {FRESH_GRAPH}")
        for name in inputs.keys() - passed.keys():
            feeds[_placeholder(graph, name)] = to_array(inputs[name])
        return {"value": encode(value, _fetch(tf, graph, value, feeds))}


def _placeholder(graph: Any, name: str) -> Any:
    for operation in graph.get_operations():
        if operation.name == name and operation.type.startswith("Placeholder"):
            return operation.outputs[0]
    raise Complaint(f'Your graph has no placeholder to feed with `name="{name}"`.')


def _fetch(tf: Any, graph: Any, value: Any, feeds: dict[Any, Any]) -> dict[int, Any]:
    tensors = [tensor for tensor in tensors_in(value) if getattr(tensor, "graph", None) is graph]
    if not tensors:
        return {}
    with tf.compat.v1.Session(graph=graph) as session:
        session.run(tf.compat.v1.global_variables_initializer(), feeds)
        return dict(zip(map(id, tensors), session.run(tensors, feeds), strict=True))


def evaluate(function: Callable[[], Any], namespace: Mapping[str, Any], in_graph: bool) -> Data:
    """What an author's function returns, computed without disturbing the notebook."""
    real = uses_tensorflow(namespace)
    with isolated(real, in_graph, seed=0) as graph, redirect_stdout(_Printed()):
        value = function()
        return encode(value, _fetch(load_tf(real), graph, value, {}) if in_graph else None)


def _describe_error(error: BaseException, namespace: Mapping[str, Any]) -> Result:
    frames = list(traceback.walk_tb(error.__traceback__))
    message = str(error).strip()[:MAX_TEXT]
    if isinstance(error, AssertionError) and frames[-1][0].f_code.co_filename[:9] == "<observer":
        return {"complaint": message}
    lines = [
        linecache.getline(frame.f_code.co_filename, number).strip()[:MAX_TEXT]
        for frame, number in frames
        if frame.f_globals is namespace
    ]
    line = lines[-1] if lines else ""
    return {"error": {"type": type(error).__name__, "message": message, "line": line}}
