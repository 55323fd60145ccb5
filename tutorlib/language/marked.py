"""Find the messages that the library's own source marks for translation."""

import ast
from collections.abc import Iterator
from pathlib import Path

from tutorlib.language.messages import Message

LIBRARY = Path(__file__).parents[1]

_MARKERS = ("tr", "trn", "phrase")
_GIVE_ADVICE = ("explained", "failure", "Mistake", "lacking", "unsupported")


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
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", "")
        if name in _MARKERS and (text := _text(call.args[0])):
            context = next((_text(it.value) for it in call.keywords if it.arg == "context"), "")
            yield Message(text, "", context, _text(call.args[1]) if name == "trn" else "")
        elif name in _GIVE_ADVICE:  # which `explained` translates, unlike the words before it
            advice = map(_text, call.args[2 if name == "failure" else 1 :])
            yield from (Message(text, "advice under an error") for text in advice if text)


def _in_template(source: str) -> Iterator[Message]:
    from jinja2 import Environment
    from jinja2.ext import extract_from_ast

    for _, name, arguments in extract_from_ast(Environment().parse(source), _MARKERS):
        text, *others = [arguments] if isinstance(arguments, str) else arguments or [None]
        if text:
            yield Message(text, plural=(others[0] or "") if name == "trn" else "")
