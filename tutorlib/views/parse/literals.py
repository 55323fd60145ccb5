"""Numbers, nested lists, shapes and indexes."""

import ast
import math
import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

from tutorlib.language import tr
from tutorlib.views.parse import typos
from tutorlib.views.parse.syntax import InputError, pythonic, quoted, tree, typo, without_strings

MOST_RANK = 6
_NAMED_NUMBERS = {"inf": math.inf, "nan": math.nan, "pi": math.pi}
_SPELLINGS = {"true": "True", "false": "False", "infinity": "inf", "inf": "inf", "nan": "nan"}
_NEW_AXIS = ("`None`", "`tf.newaxis`", "`np.newaxis`")


class Box(NamedTuple):
    """What a box expects: something valid to suggest, and the slips that people make in it."""

    example: str
    slips: typos.Slips


_VALUES = Box("[[1, 2], [3, 4]]", typos.VALUES)
_NUMBER = Box("2.5", typos.NUMBER)
_NUMBERS = Box("1, 2, 3", typos.NUMBERS)
_SHAPE = Box("(2, 3)", typos.SHAPE)
_INDEX = Box("0, 1:3", typos.INDEX)


class _NotAValueError(Exception):
    """Python can read this part, but as code: `[1, 2] [3, 4]` is an index, and `3*4` a product."""


def _read(text: str, box: Box, reader: Callable[[ast.expr], Any], inside: str = "{}") -> Any:
    try:
        return reader(tree(text, *box, inside=inside))
    except _NotAValueError as error:
        code = without_strings(pythonic(text))
        if any(re.search(pattern, code) for pattern, _ in box.slips):
            raise typo(pythonic(text), *box) from None
        raise InputError(
            tr(
                "{part} is not a plain value, and this box works nothing out. "
                "Try something like `{example}`.",
                part=quoted(error.args[0]),
                example=box.example,
            )
        ) from None


def _scalar(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=bool() | int() | float() | complex() | str() | bytes() as value):
            return value
        case ast.Constant():
            raise InputError(tr("{part} is not a number.", part=quoted(node)))
        case ast.Name(id=name) if name in _NAMED_NUMBERS:
            return _NAMED_NUMBERS[name]
        case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=ast.Name()):
            return _scalar(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
        case ast.Name(id=name) if name.lower() in _SPELLINGS:
            raise InputError(
                tr("Python writes that as `{spelling}`.", spelling=_SPELLINGS[name.lower()])
            )
        case ast.Name(id=name):
            raise InputError(tr("`{name}` is not a number.", name=name))
        case ast.UnaryOp() | ast.BinOp():  # a signed number, or a complex one
            try:
                return ast.literal_eval(node)
            except (ValueError, OverflowError, RecursionError):
                pass
    raise _NotAValueError(node)


def _nested(node: ast.expr, depth: int = 0) -> Any:
    if isinstance(node, ast.Name) and node.id.lower() not in {*_NAMED_NUMBERS, *_SPELLINGS}:
        raise InputError(
            tr(
                '`{name}` is not a number. If it is text, put it in quotes: `"{name}"`.',
                name=node.id,
            )
        )
    if not isinstance(node, ast.List | ast.Tuple):
        return _scalar(node)
    if depth == MOST_RANK:
        raise InputError(
            tr(
                "There is room here for {most_rank} levels of brackets, and no more.",
                most_rank=MOST_RANK,
            )
        )
    return [_nested(item, depth + 1) for item in node.elts]


def _depth(value: Any) -> int:
    """How many brackets come before the first value."""
    return 1 + _depth(value[0] if value else None) if isinstance(value, list) else 0


def nested(text: str) -> Any:
    """A number, string or bool, or lists of them to any modest depth. It may be ragged.

    The brackets that were typed are the lists that come back, so that they can be counted.
    """
    value = _read(text, _VALUES, _nested)
    code = without_strings(pythonic(text))
    if re.search(r'""\s*b?""', code):  # Python would join the two strings into one
        raise typo(pythonic(text), *_VALUES)
    code = re.sub(r"\([^(),]*j\)", "0", code)  # a complex number is printed in round brackets
    opening = len(re.findall(r"[\[(]", re.split(r"[^\[(\s]", code)[0]))
    if opening > _depth(value):
        raise InputError(tr("Round brackets around one item do not make a list. Use `[` and `]`."))
    if opening < _depth(value) and len(value) == 1:
        raise InputError(tr("The comma at the end stands outside every bracket. Remove it."))
    if opening < _depth(value):
        raise InputError(
            tr(
                "These {count} items are not inside a list. Put `[` before them and `]` after.",
                count=len(value),
            )
        )
    return value


def _real(node: ast.expr) -> int | float:
    value = _scalar(node)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(
            tr("{part} is not an ordinary number, such as `3` or `-0.5`.", part=quoted(node))
        )
    return value


def number(text: str) -> int | float:
    """One number, which stays an int if it was typed as one."""
    return _read(text, _NUMBER, _real)


def as_typed(text: str) -> int | Decimal:
    """One number with every digit that was typed, which a Python float may not hold."""
    if isinstance(value := number(text), int):
        return value
    try:
        return Decimal(re.sub(r"[\s()]", "", pythonic(text)))
    except InvalidOperation:
        raise InputError(
            tr("Write the number in digits, with an exponent below a billion.")
        ) from None


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def _flat_items(node: ast.expr) -> list[ast.expr]:
    if any(isinstance(item, ast.List | ast.Tuple) for item in _items(node)):
        raise InputError(tr("This box holds one flat list of numbers, with no lists inside it."))
    return _items(node)


def numbers(text: str, *, most: int = 12) -> list[int | float]:
    """One or more numbers, with or without brackets."""
    items = _read(text, _NUMBERS, lambda node: [_real(item) for item in _flat_items(node)])
    if not 1 <= len(items) <= most:
        raise InputError(tr("Give between 1 and {most} numbers.", most=most))
    return items


def _whole(node: ast.expr) -> int:
    value = None if isinstance(node, ast.Name) or quoted(node) == "`None`" else _scalar(node)
    if type(value) is float and value.is_integer():
        raise InputError(
            tr("{part} is a float. Write a whole number with digits only.", part=quoted(node))
        )
    if type(value) is not int:
        raise InputError(tr("{part} is not a whole number.", part=quoted(node)))
    return value


def shape(
    text: str, *, most_rank: int = 4, most_elements: int = 10_000, unknown: int | None = 0
) -> tuple[Any, ...]:
    """`(2, 3)`, `[2, 3]` or `2, 3`. `unknown=None` or `unknown=-1` allows that length too."""

    def length(node: ast.expr) -> int | None:
        return None if unknown is None and quoted(node) == "`None`" else _whole(node)

    lengths = _read(text, _SHAPE, lambda node: tuple(map(length, _flat_items(node))))
    known = [length for length in lengths if length is not None and length != unknown]
    if any(length < 0 for length in known):
        raise InputError(
            tr(
                "The length of an axis cannot be negative, except for `-1`, which means: "
                "work it out."
            )
            if unknown == -1
            else tr("The length of an axis cannot be negative.")
        )
    if len(lengths) > most_rank:
        raise InputError(
            tr("There is room here for {most_rank} axes, and no more.", most_rank=most_rank)
        )
    if math.prod(length for length in known if length) > most_elements:
        raise InputError(
            tr(
                "That is too large to draw here: the limit is {most_elements:,} elements.",
                most_elements=most_elements,
            )
        )
    return lengths


def _position(node: ast.expr | None) -> int | None:
    return None if node is None or quoted(node) in _NEW_AXIS else _whole(node)


def _index_part(node: ast.expr) -> Any:
    if isinstance(node, ast.Slice):
        return slice(*map(_position, (node.lower, node.upper, node.step)))
    return ... if quoted(node) == "`...`" else _position(node)


def _index(node: ast.expr) -> tuple[Any, ...]:
    match node:
        case ast.Subscript(value=ast.Name(), slice=ast.Tuple(elts=parts)):
            return tuple(map(_index_part, parts))
        case ast.Subscript(value=ast.Name(), slice=part):
            return (_index_part(part),)
    raise _NotAValueError(node)


def index(text: str) -> tuple[Any, ...]:
    """What goes between square brackets, such as `0, 1:3` or `[..., tf.newaxis]`."""
    text = re.sub(r"^\[([^\[\]]*)\]$", r"\1", pythonic(text))
    return _read(text, _INDEX, _index, inside="_[{}]")
