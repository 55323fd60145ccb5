"""Lesson 05: two shapes lined up and stretched, or the axis on which they clash."""

import math
from functools import partial
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Stepper, Text, Widget
from tutorlib.views.widgets._operands import Index, from_origin, numeric, same_dtype, shape_of, sign
from tutorlib.views.widgets._tensors import axis_name, captioned

GIVEN, LINED_UP, STRETCHED, ADDED = range(4)
MOST_VALUES = 2_000_000
SHAPES = ["()", "(3,)", "(4,)", "(3, 1)", "(1, 4)", "(3, 4)", "(2, 1, 1)", "(2, 3, 4)"]


def broadcasting(a: Any = (3, 1), b: Any = (4,), step: int = ADDED) -> Widget:
    """Add two tensors in slow motion: line up their shapes, stretch, and pair the cells.

    explore.broadcasting((3, 1), (4,))      # two shapes, as tuples
    explore.broadcasting(prices, extras)    # or two tensors of your own
    """
    own = [None if isinstance(each, tuple) else numeric(each, range(5)) for each in (a, b)]
    if own[0] is not None and own[1] is not None:
        same_dtype(*own)
    first, second = (
        str(given if tensor is None else shape_of(tensor))
        for given, tensor in zip((a, b), own, strict=True)
    )
    return Widget(
        phrase("Line up, stretch, add"),
        partial(paint, own),
        a=Text(phrase("Shape of a"), first, read_shape, examples=SHAPES),
        b=Text(phrase("Shape of b"), second, read_shape, examples=SHAPES),
        step=Stepper(ADDED, step),
    )


def read_shape(text: str) -> Index:
    shape = parse.shape(text, most_elements=MOST_VALUES)
    if 0 in shape:
        raise parse.InputError(tr("An axis of length 0 leaves nothing to draw. Use 1 or more."))
    return shape


def operands(own: list[Any], shapes: list[Index]) -> list[Any]:
    """The learner's values if they fill the shape exactly, and otherwise tens and units."""
    dtype = next((tensor.dtype for tensor in own if tensor is not None), tf.int32)
    return [
        tf.reshape(tensor, shape)
        if tensor is not None and math.prod(shape_of(tensor)) == math.prod(shape)
        else tf.cast(tf.reshape(tf.range(1, math.prod(shape) + 1) * scale, shape), dtype)
        for tensor, shape, scale in zip(own, shapes, (10, 1), strict=True)
    ]


def padded(shape: Index, rank: int) -> Index:
    return (1,) * (rank - len(shape)) + shape


def clashes(a: Index, b: Index) -> list[int]:
    rank = max(len(a), len(b))
    pairs = zip(padded(a, rank), padded(b, rank), strict=True)
    return [axis for axis, (m, n) in enumerate(pairs) if joint_length(m, n) is None]


def joint_length(m: int, n: int) -> int | None:
    """What the engine makes of two lengths that meet. None if they clash."""
    try:
        return tf.broadcast_static_shape(tf.TensorShape([m]), tf.TensorShape([n]))[0]
    except ValueError:
        return None


def paint(own: list[Any], a: Index, b: Index, step: int) -> draw.Picture:
    rank = max(len(a), len(b))
    lined_up = [padded(a, rank), padded(b, rank)]
    full = tuple(map(max, *lined_up))
    bad = clashes(a, b)
    if not bad and math.prod(full) > MOST_VALUES:
        raise parse.InputError(
            tr(
                "There is room here for a result of {most_values:,} values.",
                most_values=MOST_VALUES,
            )
        )
    step = min(step, LINED_UP) if bad else step
    tensors = operands(own, [a, b])
    look: dict[str, Any] = {"shape": True, "most": 6 if rank < 3 else 4, "width": 600}
    panels = []
    for side, (tensor, shape) in enumerate(zip(tensors, lined_up, strict=True)):
        shown = tensor if step == GIVEN else tf.reshape(tensor, shape)
        title = "ab"[side]
        if step >= STRETCHED and shape != full:
            shown, title = tf.broadcast_to(shown, full), tr("{name}, stretched", name=title)
        partnered = {axis: lined_up[1 - side][axis] for axis in bad if step > GIVEN}
        marks = partial(mark, side, shape if step > GIVEN else shape_of(tensor), partnered)
        panels.append(draw.tensor(shown, marks, title=title, **look))
    panels[1] = draw.row(sign("+"), panels[1])
    if step == ADDED:
        total = draw.tensor(tf.add(*tensors), title="a + b", **look)
        panels.append(draw.row(sign("="), total))
    return captioned(
        draw.column(ledger(a, b, step), draw.flow(*panels), gap=18, align="start"),
        clash_caption(a, b) if bad and step > GIVEN else caption(a, b, full, step),
    )


def mark(side: int, real: Index, partnered: dict[int, int], index: Index) -> draw.Mark:
    if any(index[axis] >= length for axis, length in partnered.items()):
        return draw.WRONG
    original = from_origin(side)
    if all(at < length for at, length in zip(index, real, strict=True)):
        return draw.Mark(original.colour, 0.25, strong=True)
    return draw.Mark(original.colour, 0.06, dashed=True, faded=True)


def ledger(a: Index, b: Index, step: int) -> draw.Drawing:
    """The two shapes written one above the other, with a verdict under each axis."""
    if step == GIVEN:
        rows = [
            [draw.code(name, bold=True), draw.code(draw.shape_spans(shape), size=16)]
            for name, shape in (("a", a), ("b", b))
        ]
        return draw.grid(rows, row_gap=4, align="start")
    rank = max(len(a), len(b))
    bad = clashes(a, b)
    labels = ["", "a", "b", "", "a + b"]
    columns = [[draw.code(label, bold=True) for label in labels]]
    for axis, (m, n) in enumerate(zip(padded(a, rank), padded(b, rank), strict=True)):
        colour = draw.BAD if axis in bad else draw.axis_colour(axis)
        real, added = draw.Mark(colour, strong=True), draw.Mark(colour, 0, dashed=True, faded=True)
        stretches = tr("✓ {name} stretches", name="a" if m == 1 else "b")
        verdict = tr("✗ clash") if axis in bad else tr("✓ equal") if m == n else stretches
        joint = joint_length(m, n) or tr("none", context="the length of axes that clash")
        columns.append(
            [
                draw.text(axis_name(axis), size=12, colour=draw.axis_colour(axis), bold=True),
                draw.cell(str(m), real if axis >= rank - len(a) else added, width=76, height=26),
                draw.cell(str(n), real if axis >= rank - len(b) else added, width=76, height=26),
                draw.text(verdict, size=12, colour=colour),
                draw.cell(str(joint), real, width=76, height=26),
            ]
        )
    rows = [list(line) for line in zip(*columns, strict=True)]
    return draw.grid(rows, gap=10, row_gap=3) if rank else draw.note(tr("Scalars have no axes."))


def caption(a: Index, b: Index, full: Index, step: int) -> str:
    if step == GIVEN:
        return tr(
            "Two tensors, of shapes `{a}` and `{b}`. Can they be added? Guess, then step on.",
            a=a,
            b=b,
        )
    if a == b:
        return tr(
            "The shapes are both `{shape}`, so every cell has a partner and nothing stretches.",
            shape=full,
        )
    if step == LINED_UP:
        missing = tr("A missing axis counts as a 1 (dashed).") * (len(a) != len(b))
        return sentences(tr("**Line up** the shapes at their right-hand ends."), missing)
    stretches = padded(a, len(full)) != padded(b, len(full))
    repeats = tr("The dashed cells are repeats.") * stretches
    if step == ADDED:
        added = tr(
            "**Add** cell by cell. `{a}` and `{b}` broadcast to `{shape}`.", a=a, b=b, shape=full
        )
        return sentences(added, repeats)
    if stretches:
        return sentences(tr("**Stretch** each axis of length 1 to match the other."), repeats)
    return tr("Lined up, the shapes are already equal, so there is **nothing to stretch**.")


def clash_caption(a: Index, b: Index) -> str:
    axis, rank = clashes(a, b)[-1], max(len(a), len(b))
    m, n = padded(a, rank)[axis], padded(b, rank)[axis]
    said = tr(
        "**Axis {axis} clashes: {m} against {n}.** Only a 1 can stretch, so the cells marked ✗ "
        "have no partner, and TensorFlow raises an error.",
        axis=axis,
        m=m,
        n=n,
    )
    name, short, long = ("a", a, b) if len(a) < len(b) else ("b", b, a)
    if len(short) == 1 and len(long) == 2 and not clashes(long, (*short, 1)):
        said += "\n" + tr(
            "For one number a row, use `{name}[:, tf.newaxis]`, of shape `{shape}`.",
            name=name,
            shape=(*short, 1),
        )
    return said
