"""A lesson's two files in another language. Nothing in them has to be marked."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from tutorlib.exercises.script import Guess, Note, Option, Piece, Script
from tutorlib.language import python
from tutorlib.language.markdown import translated_markdown
from tutorlib.language.messages import Say, said, words_of

_SHOWN_CODE = {"exercise", "build_graph", "repair", "predict", ".starter"}  # these decorators
_TEXT = {"title", "prompt", "hints", "why", "say", "seen", "model_answer", "rubric"}  # keywords
_TEXT |= {"choice", "right", "wrong", "written", ".mistake", "assert"}  # and the arguments of these
_DATA = {"given", "match", "answer"}
_TWO_WORDS = re.compile(r"[A-Za-z\0][,.:]? +[A-Za-z]|[A-Za-z] \0")


def translated_script(script: Script, say: Say) -> Script:
    return script._replace(pieces=[_piece(piece, say) for piece in script.pieces])


def _piece(piece: Piece, say: Say) -> Piece:
    match piece:
        case str():
            return translated_markdown(piece, say)
        case Note(kind, title, text):
            return Note(kind, said(say, title, "a note's title"), translated_markdown(text, say))
        case Guess():
            question = translated_markdown(piece.question, say, "a guess's question")
            options = [
                Option(
                    said(say, text, "an option"),
                    is_right,
                    translated_markdown(reply, say, "the reply to it"),
                )
                for text, is_right, reply in piece.options
            ]
            cell = translated_markdown(piece.cell, say)
            explanation = translated_markdown(piece.explanation, say, "shown after the guess")
            return replace(
                piece, question=question, options=options, cell=cell, explanation=explanation
            )
    return piece


def translated_exercises(source: str, say: Say) -> str:
    """In an answer, only docstrings and comments change. Elsewhere, the sentences do."""
    edits: list[python.Edit | None] = []
    for statement in ast.parse(source).body:
        decorators = getattr(statement, "decorator_list", [])
        role = _name_of(decorators[0]) if decorators else ""
        is_an_answer = role in (*_SHOWN_CODE, ".mistake")
        for string, place in _sentences(decorators[0] if is_an_answer else statement):
            edits.append(python.string_edit(string, say, place))
        if role in _SHOWN_CODE:
            edits += python.docstring_edits(statement, say)
            lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
            edits += python.comment_edits(source, say, lines)
    return python.edited(source, filter(None, edits))


def _name_of(node: ast.expr) -> str:
    """A method's has a dot in front, since `rng.choice` declares no `choice`."""
    node = node.func if isinstance(node, ast.Call) else node
    return f".{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _sentences(node: ast.AST, place: str = "") -> Iterator[tuple[python.String, str]]:
    """Each string that is meant to be read, and the keyword or call that it is given to."""
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            if place in _TEXT or _TWO_WORDS.search(words_of(python.message_in(node))):
                yield node, place if place in _TEXT else "used by a check"
            return
        case ast.Expr(value=ast.Constant()):  # a helper's docstring
            return
        case ast.keyword(arg=name) if name in _DATA:
            return
        case ast.Assert(test=test, msg=message) if message:
            yield from _sentences(test)
            yield from _sentences(message, "assert")
            return
        case ast.keyword(arg=name):
            place = name or ""
        case ast.Call():
            place = _name_of(node)
        case ast.Subscript() | ast.Compare():
            place = ""
    for child in ast.iter_child_nodes(node):
        yield from _sentences(child, place)
