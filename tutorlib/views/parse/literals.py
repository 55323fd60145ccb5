"""Numbers, nested lists, shapes and indexes."""

import ast
import math
from typing import Any

from tutorlib.views.parse.syntax import InputError, quoted, tree

MOST_RANK = 6
_NAMED_NUMBERS = {"inf": math.inf, "nan": math.nan, "pi": math.pi}


def _scalar(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=bool() | int() | float() | complex() | str() | bytes() as value):
            return value
        case ast.Name(id=name) if name in _NAMED_NUMBERS:
            return _NAMED_NUMBERS[name]
        case ast.UnaryOp(op=ast.USub(), operand=ast.Name(id="inf" | "pi" as name)):
            return -_NAMED_NUMBERS[name]
        case ast.Name(id="true" | "false" as name):
            raise InputError(f"Python writes it with a capital: `{name.title()}`.")
        case ast.Name(id=name):
            raise InputError(
                f'`{name}` is not a number. If it is text, put it in quotes: `"{name}"`.'
            )
        case ast.UnaryOp() | ast.BinOp():  # a signed number, or a complex one
            try:
                return ast.literal_eval(node)
            except (ValueError, OverflowError, RecursionError):
                pass
    raise InputError(f"{quoted(node)} is not a plain value. This box reads values, not code.")


def _nested(node: ast.expr, depth: int = 0) -> Any:
    if not isinstance(node, ast.List | ast.Tuple):
        return _scalar(node)
    if depth == MOST_RANK:
        raise InputError(f"There is room here for {MOST_RANK} levels of brackets, and no more.")
    return [_nested(item, depth + 1) for item in node.elts]


def nested(text: str) -> Any:
    """A number, string or bool, or lists of them to any modest depth. It may be ragged."""
    return _nested(tree(text, "[[1, 2], [3, 4]]"))


def _real(value: Any) -> int | float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"`{value!r}` is not an ordinary number, such as `3` or `-0.5`.")
    return value


def number(text: str) -> int | float:
    """One number, which stays an int if it was typed as one."""
    return _real(_scalar(tree(text, "2.5")))


def numbers(text: str, *, most: int = 12) -> list[int | float]:
    """One or more numbers, with or without brackets."""
    value = _nested(tree(text, "1, 2, 3"))
    items = value if isinstance(value, list) else [value]
    if not 1 <= len(items) <= most:
        raise InputError(f"Give between 1 and {most} numbers.")
    return [_real(item) for item in items]


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def _whole(node: ast.expr) -> int:
    value = None if isinstance(node, ast.Name) else _scalar(node)
    if type(value) is not int:
        raise InputError(f"{quoted(node)} is not a whole number.")
    return value


def shape(
    text: str, *, most_rank: int = 4, most_elements: int = 10_000, unknown: int | None = 0
) -> tuple[Any, ...]:
    """`(2, 3)`, `[2, 3]` or `2, 3`. `unknown=None` or `unknown=-1` allows that length too."""
    lengths = tuple(
        None if unknown is None and quoted(item) == "`None`" else _whole(item)
        for item in _items(tree(text, "(2, 3)"))
    )
    known = [length for length in lengths if length is not None and length != unknown]
    if any(length < 0 for length in known):
        raise InputError("The length of an axis cannot be negative.")
    if len(lengths) > most_rank:
        raise InputError(f"There is room here for {most_rank} axes, and no more.")
    if math.prod(length for length in known if length) > most_elements:
        raise InputError(
            f"That is too large to draw here: the limit is {most_elements:,} elements."
        )
    return lengths


def _index_part(node: ast.expr) -> Any:
    if isinstance(node, ast.Slice):
        return slice(*(end and _whole(end) for end in (node.lower, node.upper, node.step)))
    special = {"`...`": ..., "`None`": None, "`tf.newaxis`": None, "`np.newaxis`": None}
    return special[quoted(node)] if quoted(node) in special else _whole(node)


def index(text: str) -> tuple[Any, ...]:
    """What goes between square brackets, such as `0, 1:3` or `[..., tf.newaxis]`."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    match tree(text, "0, 1:3", inside="_[{}]"):
        case ast.Subscript(value=ast.Name(), slice=ast.Tuple(elts=parts)):
            return tuple(map(_index_part, parts))
        case ast.Subscript(value=ast.Name(), slice=part):
            return (_index_part(part),)
    raise InputError("Use one pair of brackets, with commas between the axes: `0, 1:3`.")
