"""Put translations into Python's source text: its comments, docstrings and strings."""

import ast
import io
import re
import textwrap
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from tutorlib.language.messages import Say, said
from tutorlib.language.wrapping import CELL_COLUMNS, unwrapped, wrap

String = ast.Constant | ast.JoinedStr
Position = tuple[int, int]  # a line, counted from 1, and a count of bytes, as `ast` gives them


class Edit(NamedTuple):
    start: Position
    end: Position
    text: str


def edited(source: str, edits: Iterable[Edit]) -> str:
    lines = source.encode().splitlines(keepends=True)
    for (first, left), (last, right), text in sorted(edits, reverse=True):
        lines[first - 1 : last] = [
            lines[first - 1][:left] + text.encode() + lines[last - 1][right:]
        ]
    return b"".join(lines).decode()


def with_comments_translated(code: str, say: Say) -> str:
    """For a cell. Its strings stay, since they are part of what it does."""
    edits = list(comment_edits(code, say))
    with suppress(SyntaxError):  # a cell may hold IPython's %magic
        edits += docstring_edits(ast.parse(code), say)
    return edited(code, edits)


def comment_edits(source: str, say: Say, lines: range | None = None) -> Iterator[Edit]:
    """Comments that have lines to themselves, one under another, are one message."""
    rows = source.splitlines(keepends=True)
    lines = lines or range(1, len(rows) + 1)
    runs: list[list[tokenize.TokenInfo]] = []
    for token in tokenize.generate_tokens(
        io.StringIO("".join(rows[lines.start - 1 : lines.stop - 1])).readline
    ):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            if (
                runs
                and _is_alone(token)
                and _is_alone(runs[-1][-1])
                and runs[-1][-1].start == (row - 1, column)
            ):
                runs[-1].append(token)
            else:
                runs.append([token])
    for run in runs:
        first, last = run[0], run[-1]
        message = " ".join(token.string.lstrip("# ") for token in run)
        if _is_code(first.string.lstrip("# ")):
            continue
        if (translation := said(say, message, f"a comment: {first.line.strip()}")) != message:
            margin = first.line[: first.start[1]]
            lead = f"{margin}# "
            text = f"# {unwrapped(translation)}"
            if _is_alone(first):
                text = "\n".join(wrap(translation, CELL_COLUMNS, lead, lead)).lstrip()
            start = first.start[0] + lines.start - 1, len(margin.encode())
            end = last.end[0] + lines.start - 1, len(last.line[: last.end[1]].encode())
            yield Edit(start, end, text)


def _is_alone(comment: tokenize.TokenInfo) -> bool:
    return comment.line.lstrip().startswith("#")


def _is_code(comment: str) -> bool:
    """Such as a call that waits for the learner to take its # away."""
    return bool(re.fullmatch(r"[\w.]+\(.*\)", comment))


def docstring_edits(tree: ast.AST, say: Say) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and (
            message := ast.get_docstring(node)
        ):
            translation = said(say, message, f"the docstring of {node.name}")
            if translation != message:
                literal = node.body[0]
                text = translation.replace("\\", "\\\\").replace('"""', "'''")
                text += "\n" * ("\n" in text or text.endswith('"'))
                text = textwrap.indent(f'"""{text}"""', " " * literal.col_offset)
                yield Edit(*_span(literal), text.lstrip())


def message_in(string: String) -> str:
    """An f-string's expressions become placeholders."""
    if isinstance(string, ast.Constant):
        return str(string.value)
    return "".join(map(_part, string.values))


def _part(part: ast.expr) -> str:
    if not isinstance(part, ast.FormattedValue):
        return str(ast.literal_eval(part))
    conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
    spec = f":{message_in(part.format_spec)}" if isinstance(part.format_spec, String) else ""
    return "{" + ast.unparse(part.value) + conversion + spec + "}"


def string_edit(string: String, say: Say, note: str) -> Edit | None:
    """A translation may move an f-string's expressions about, but cannot add one."""
    message = message_in(string)
    if (translation := said(say, message, note)) == message:
        return None
    expressions = {
        _part(part): ast.unparse(ast.JoinedStr([part]))
        for part in getattr(string, "values", ())
        if isinstance(part, ast.FormattedValue)
    }
    pieces = [translation]
    if expressions:
        pieces = re.split(f"({'|'.join(map(re.escape, expressions))})", translation)
    return Edit(*_span(string), f"({' '.join(expressions.get(it, repr(it)) for it in pieces)})")


def _span(node: ast.expr | ast.stmt) -> tuple[Position, Position]:
    return (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
