"""Find the messages that the library's own source marks for translation."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from tutorlib.language.messages import Message

LIBRARY = Path(__file__).parents[1]

_MARKERS = ("tr", "trn", "phrase")
# These pass their advice to `tr`, from this argument on. TensorFlow's words before it stay English.
_ADVICE_STARTS_AT = {
    "Cause": 0,
    "explained": 1,
    "failure": 2,
    "Mistake": 1,
    "lacking": 0,
    "unsupported": 0,
}


def library_messages() -> Iterator[tuple[str, Message]]:
    """Each message, with the file that it is in."""
    for path in sorted(LIBRARY.rglob("*.py")):
        for message in _in_python(path.read_text("utf-8")):
            yield path.relative_to(LIBRARY).as_posix(), message
    for path in sorted(LIBRARY.rglob("templates/*.html")):
        for message in _in_template(path.read_text("utf-8")):
            yield path.relative_to(LIBRARY).as_posix(), message


def _text(node: ast.AST | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _in_python(source: str) -> Iterator[Message]:
    module = ast.parse(source)
    calls = [node for node in ast.walk(module) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", "")
        if name in _MARKERS and (text := _text(call.args[0])):
            context = next((_text(it.value) for it in call.keywords if it.arg == "context"), "")
            yield Message(text, "", context, _text(call.args[1]) if name == "trn" else "")
        elif name in _ADVICE_STARTS_AT:
            advice = call.args[_ADVICE_STARTS_AT[name] :]
            advice += [it.value for it in call.keywords if it.arg in ("advice", "graph_advice")]
            for text in filter(None, _literals(advice, _assignments_around(call, module))):
                yield Message(text, "advice under an error")


def _assignments_around(call: ast.Call, module: ast.Module) -> list[ast.Assign]:
    """Those of the module, and those of the function that makes the call."""
    statements: list[ast.AST] = [*module.body]
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and node.lineno <= call.lineno <= (
            node.end_lineno or 0
        ):
            statements += ast.walk(node)
    return [it for it in statements if isinstance(it, ast.Assign)]


def _literals(values: Iterable[ast.expr], assignments: list[ast.Assign]) -> Iterator[str]:
    """The plain strings that these expressions can stand for."""
    for value in values:
        match value:
            case ast.Starred(value=inner):
                yield from _literals([inner], assignments)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                yield from _literals(items, assignments)
            case ast.IfExp(body=one, orelse=other):
                yield from _literals([one, other], assignments)
            case ast.Name(id=name):
                own = [it for it in assignments if getattr(it.targets[0], "id", "") == name]
                others = [it for it in assignments if it not in own]
                yield from _literals([it.value for it in own], others)
            case _:
                yield _text(value)


def _in_template(source: str) -> Iterator[Message]:
    from jinja2 import Environment
    from jinja2.ext import extract_from_ast

    for _, name, arguments in extract_from_ast(Environment().parse(source), _MARKERS):
        text, *others = [arguments] if isinstance(arguments, str) else arguments or [None]
        if text:
            yield Message(text, plural=(others[0] or "") if name == "trn" else "")
