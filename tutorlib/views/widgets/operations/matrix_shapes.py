"""Lesson 07: which shapes have a matrix product, and what shape it has."""

from typing import Any

from tutorlib import tf
from tutorlib.core.errors import InvalidArgumentError
from tutorlib.language import phrase, tr, trn
from tutorlib.views import draw, parse
from tutorlib.views.shell import Text, Toggle, Widget
from tutorlib.views.widgets._operands import Index

SHAPES = ["(2, 3)", "(3, 2)", "(3, 4)", "(3, 1)", "(1, 3)", "(4, 4)"]
LONGEST = 1000


def matrix_shapes(a: Any = (2, 3), b: Any = (3, 4)) -> Widget:
    """See whether two matrices can be multiplied, from their shapes alone.

    explore.matrix_shapes((2, 3), (3, 4))
    explore.matrix_shapes(recipes, fruit_facts)
    """
    first, second = (str(tuple(getattr(each, "shape", each))) for each in (a, b))
    return Widget(
        phrase("Do the shapes fit?"),
        paint,
        a=Text(phrase("Shape of a"), first, read_shape, examples=SHAPES),
        b=Text(phrase("Shape of b"), second, read_shape, examples=SHAPES),
        swap=Toggle(phrase("Swap: b @ a")),
    )


def read_shape(text: str) -> Index:
    shape = parse.shape(text, most_elements=LONGEST**2)
    if len(shape) != 2 or not all(1 <= length <= LONGEST for length in shape):
        raise parse.InputError(
            tr("Give two lengths from 1 to {longest:,}, such as `(2, 3)`.", longest=LONGEST)
        )
    return shape


def paint(a: Index, b: Index, swap: bool) -> draw.Picture:
    (left_name, left), (right_name, right) = [("a", a), ("b", b)][:: -1 if swap else 1]
    shared = min(left[1], right[0])

    def block(name: str, shape: Index, along: int) -> draw.Drawing:
        def mark(index: Index) -> draw.Mark:
            if index[1 - along]:
                return draw.Mark(label="")
            if index[along] >= shared:
                return draw.Mark(draw.BAD, strong=True, label="✗")
            return draw.Mark(draw.FOCUS, 0.35, strong=True, label=str(index[along]))

        return blank(name, shape, mark)

    parts = [block(left_name, left, 1), draw.code("@", size=20), block(right_name, right, 0)]
    try:
        result = tuple(tf.matmul(tf.zeros(left), tf.zeros(right)).shape)
    except InvalidArgumentError:
        result = ()
        said = tr(
            "**No product.** A row of `{left}` has {values} and a "
            "column of `{right}` has {count}, so they cannot be paired off.",
            left=left_name,
            values=trn("{count:,} value", "{count:,} values", left[1]),
            right=right_name,
            count=right[0],
        )
    else:
        corner = {(0, 0): draw.Mark(draw.FOCUS, 0.35, strong=True, label="")}
        product = blank(tr("result"), result, lambda index: corner.get(index, draw.Mark(label="")))
        parts += [draw.code("=", size=20), product]
        said = tr(
            "The inner lengths are both {length}, and are summed away.\n"
            "The outer ones are left: `{shape}`.",
            length=shared,
            shape=result,
        )
    drawing = draw.column(dominoes(left, right, result), draw.flow(*parts), gap=16, align="start")
    return draw.Picture(drawing, said)


def blank(name: str, shape: Index, marks: Any) -> draw.Drawing:
    return draw.tensor(tf.zeros(shape), marks, title=name, indices=False, size=22, most=7)


def dominoes(left: Index, right: Index, result: Index) -> draw.Drawing:
    """The two shapes end to end, with the lengths that must match boxed together."""

    def length(value: int, axis: int) -> draw.Span:
        return draw.Span(str(value), draw.axis_colour(axis), bold=True)

    colour = draw.GOOD if result else draw.BAD
    inner = draw.code([length(left[1], 1), ") @ (", length(right[0], 0)], size=20)
    joint = draw.box(inner, colour=colour, tint=0.08, pad=4, dashed=not result)
    verdict = draw.text(
        tr("✓ equal") if result else tr("✗ not equal"), size=12, colour=colour, bold=True
    )
    ending = [draw.Span(" → "), *draw.shape_spans(result)] if result else []
    return draw.row(
        draw.code(["(", length(left[0], 0), ", "], size=20),
        draw.column(draw.faded(verdict, 0), joint, verdict, gap=2),
        draw.code([", ", length(right[1], 1), ")", *ending], size=20),
        gap=0,
    )
