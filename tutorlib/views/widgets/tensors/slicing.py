"""Lesson 02: which cells an index picks, and which axes are left."""

from functools import partial
from itertools import islice, product
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw, parse
from tutorlib.views.draw.images import levels
from tutorlib.views.shell import Text, Widget
from tutorlib.views.widgets._tensors import (
    axis_name,
    captioned,
    is_picture,
    own_copy,
    require_picture,
)

EXAMPLE = [[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]]
SUGGESTIONS = ["0", "0:1", "-1", "::-1", "0, 1", ":, 0", ":, 0:1", "..., -1", "0, 1, 1"]
NEW = None  # stands for an axis that the index adds


def slicing(values: Any = EXAMPLE, index: str = "0", as_picture: bool = False) -> Widget:
    """Type what goes between the square brackets, and see which cells it picks.

    explore.slicing()
    explore.slicing(tf.constant([[1, 2, 3], [4, 5, 6]]), ":, 1:")
    explore.slicing(photo, "::-1", as_picture=True)   # also draw it as pixels
    """
    tensor = own_copy(values)
    if not tensor.ndim:
        raise ValueError(tr("A scalar has no axes to index. Give a tensor of rank 1 or more."))
    if as_picture:
        require_picture(tensor)
    read = partial(spelt_out, tensor.shape.as_list())
    examples = [text for text in SUGGESTIONS if suits(read, text)]
    return Widget(
        phrase("Pick out a slice"),
        partial(paint, tensor, as_picture),
        index=Text(phrase("Index"), index, read, examples=examples),
    )


def suits(read: Any, text: str) -> bool:
    try:
        read(text)
    except parse.InputError:
        return False
    return True


def spelt_out(shape: list[int], text: str) -> list[tuple[int | None, Any]]:
    """Each part of the index beside the axis it works on, with a `:` for every axis left out."""
    parts = list(parse.index(text))
    if parts.count(...) > 1:
        raise parse.InputError(tr("An index may have only one `...`."))
    named = sum(part is not ... and part is not None for part in parts)
    if named > len(shape):
        raise parse.InputError(
            trn(
                "That indexes {named} axes, but this tensor has only {count} axis.",
                "That indexes {named} axes, but this tensor has only {count} axes.",
                len(shape),
                named=named,
            )
        )
    if parts.count(None) > 3:
        raise parse.InputError(tr("There is room here for 3 new axes, and no more."))
    at = parts.index(...) if ... in parts else len(parts)
    parts[at : at + 1] = [slice(None)] * (len(shape) - named)
    numbers = iter(range(len(shape)))
    paired = [(NEW if part is None else next(numbers), part) for part in parts]
    for axis, part in paired:
        if isinstance(part, slice) and part.step == 0:
            raise parse.InputError(tr("A step of 0 would never get anywhere."))
        if axis is not NEW and isinstance(part, int) and not -shape[axis] <= part < shape[axis]:
            raise parse.InputError(
                tr(
                    "Axis {axis} has length {length}, so it has no position {part}. "
                    "Positions count from 0.",
                    axis=axis,
                    length=shape[axis],
                    part=part,
                )
            )
    return paired


def paint(tensor: Any, as_picture: bool, index: list[tuple[int | None, Any]]) -> draw.Picture:
    result = tensor[tuple(tf.newaxis if axis is NEW else part for axis, part in index)]
    chosen = [positions(tensor.shape[axis], part) for axis, part in index if axis is not NEW]

    def mark(cell: tuple[int, ...]) -> draw.Mark:
        inside = all(at in kept for at, kept in zip(cell, chosen, strict=True))
        return draw.PICKED if inside else draw.FADED

    corners = islice(product(*([*kept[:2], *kept[-1:]] for kept in chosen)), 50)
    most = 8 if tensor.ndim < 3 else 4
    before = draw.tensor(tensor, mark, keep=corners, shape=True, most=most, title="t")
    colours = [colour_of(axis) for axis, part in index if not isinstance(part, int)]
    code = [draw.Span("t[")]
    for axis, part in index:
        code += [draw.Span(as_typed(part), colour_of(axis)), draw.Span(", ")]
    title = [*code[:-1], draw.Span("]")]
    after = draw.tensor(result, colours=colours, shape=True, most=most, title=title, width=590)
    if as_picture:
        scale = levels(tensor)
        before = draw.column(before, draw.image(tensor, size=96, **scale))
        axes_left = [axis for axis, part in index if not isinstance(part, int)]
        if axes_left[:2] == [0, 1] and is_picture(result):
            after = draw.column(after, draw.image(result, size=96, **scale))
    account = draw.grid([fate(tensor, *pair) for pair in index], gap=14, row_gap=2, align="start")
    return captioned(
        draw.column(
            draw.flow(before, draw.row(draw.arrow(), after)), account, gap=14, align="start"
        ),
        sentences(
            tr("The result has shape `{shape}`.", shape=result.shape),
            tr("A number removes its axis, and a slice keeps it."),
        ),
    )


def positions(length: int, part: int | slice) -> range:
    return (
        range(length)[part] if isinstance(part, slice) else range(part % length, part % length + 1)
    )


def colour_of(axis: int | None) -> str:
    return draw.MUTED if axis is NEW else draw.axis_colour(axis)


def as_typed(part: Any) -> str:
    if not isinstance(part, slice):
        return "tf.newaxis" if part is None else str(part)
    ends = (part.start, part.stop, part.step)
    return ":".join("" if end is None else str(end) for end in ends).removesuffix(":")


def fate(tensor: Any, axis: int | None, part: Any) -> list[draw.Drawing]:
    """What one part of the index does to its axis, as a row of a table."""
    if axis is NEW:
        effect = tr("adds an axis of length 1")
    elif isinstance(part, int):
        effect = tr("takes position {position}: the axis goes", position=part % tensor.shape[axis])
    else:
        forwards = phrase("keeps {kept} of {length}: the axis stays")
        backwards = phrase("keeps {kept} of {length}, backwards: the axis stays")
        length = tensor.shape[axis]
        kept = len(positions(length, part))
        effect = tr(backwards if (part.step or 1) < 0 else forwards, kept=kept, length=length)
    name = tr("new", context="an axis that an index adds") if axis is NEW else axis_name(axis)
    look: dict[str, Any] = {"size": 13, "colour": colour_of(axis), "bold": True}
    return [draw.text(name, **look), draw.code(as_typed(part), **look), draw.text(effect, size=13)]
