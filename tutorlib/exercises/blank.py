"""Tell an exercise that has not been attempted from one that has."""

import dis
from collections.abc import Mapping
from types import CodeType
from typing import Any

from tutorlib.exercises.running import Question
from tutorlib.language import tr


def why_blank(question: Question, namespace: Mapping[str, Any]) -> str | None:
    """Why this exercise counts as not attempted, if it does."""
    name = question["name"]
    if name not in namespace:
        return tr(
            "Nothing is called `{name}` yet. Run the cell that holds your answer first.", name=name
        )
    answer = namespace[name]
    if question["kind"] == "written" and isinstance(answer, str) and not answer.strip():
        return tr("Write your answer between the quotes, run that cell, then run this one.")
    if answer is ... or (question["kind"] != "repair" and is_starter(question, answer)):
        return tr("Replace the `...` with your answer, run that cell, then run this one.")
    return None


def is_starter(question: Question, answer: Any) -> bool:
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
    return [(step.opname, _operand(step)) for step in dis.get_instructions(code)]


def _operand(step: dis.Instruction) -> Any:
    return _steps(step.argval) if isinstance(step.argval, CodeType) else step.argrepr or step.arg
