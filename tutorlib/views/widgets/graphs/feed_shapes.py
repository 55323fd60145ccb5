"""Lesson 11: which arrays fit a placeholder, and what its shape is before and during a run."""

import ast
import itertools

import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.language import phrase, sentences, tr
from tutorlib.views import draw, parse
from tutorlib.views.parse.syntax import tree
from tutorlib.views.parse.typos import SHAPE
from tutorlib.views.shell import Text, Widget

Declared = tuple[int | None, ...] | None


def feed_shapes(declared: Declared = (None, 2), fed: tuple[int, ...] = (3, 2)) -> Widget:
    """Give a placeholder one shape and feed it another, to see whether it fits.

    explore.feed_shapes((None, 28, 28), (5, 28, 28))
    """
    return Widget(
        phrase("Does the feed fit?"),
        paint,
        declared=Text(
            phrase("Placeholder"),
            str(declared),
            read_declared,
            examples=["(None, 2)", "(3, 2)", "(None,)", "()", "None"],
        ),
        fed=Text(
            phrase("Feed"),
            str(fed),
            parse.shape,
            examples=["(3, 2)", "(5, 2)", "(1, 2)", "(2,)", "(2, 3)"],
        ),
    )


def read_declared(text: str) -> Declared:
    match tree(text, "(None, 2)", SHAPE):
        case ast.Constant(value=None):  # also `(None)`: it is the comma that makes a tuple
            return None
    return parse.shape(text, unknown=None)


def paint(declared: Declared, fed: tuple[int, ...]) -> draw.Picture:
    values = np.ones(fed, np.float32)
    with tf.Graph().as_default(), tf.Session() as session:
        x = tf.placeholder(tf.float32, declared, name="x")
        try:
            dynamic = draw.code(str(session.run(tf.shape(x), {x: values})))
            caption = sentences(tr("**It fits.**"), why_it_fits(declared))
        except ValueError as error:
            dynamic = draw.text(tr("never runs"), colour=draw.BAD)
            caption = sentences(
                tr("**It is refused.**"), f"`ValueError: {str(error).splitlines()[0]}`"
            )
    static = draw.code(
        str(x.shape) if x.shape.rank is None else draw.shape_spans(x.shape.as_list())
    )
    facts = [
        [draw.code("x.shape"), draw.note(tr("static: known while building")), static],
        [draw.code("tf.shape(x)"), draw.note(tr("dynamic: found in the run")), dynamic],
    ]
    block = draw.tensor(values, lambda _: draw.Mark(label=""), size=18, most=6, width=240)
    top = draw.row(comparison(declared, fed), draw.titled(tr("the feed"), block), gap=44)
    return draw.Picture(
        draw.column(top, draw.grid(facts, row_gap=6, align="start"), gap=20), caption
    )


def why_it_fits(declared: Declared) -> str:
    if declared is None:
        return tr(
            "A shape of `None` promises nothing, not even a rank, so anything fits. To Python, "
            "`(None)` is the same: a vector's shape needs a comma, `(None,)`."
        )
    if None in declared:
        return tr("An axis of `None` takes any length. The others must match exactly.")
    return tr("Every length matches. Nothing else would do: a feed is never broadcast.")


def comparison(declared: Declared, fed: tuple[int, ...]) -> draw.Drawing:
    """The two shapes, axis over axis, with a verdict under each."""
    if declared is None or not (declared or fed):
        shapes = [draw.code("None" if declared is None else "()"), draw.code(draw.shape_spans(fed))]
        return draw.grid([[tr("placeholder"), shapes[0]], [tr("feed"), shapes[1]]], align="start")
    rows: list[list[draw.Drawing | str]] = [[""], [tr("placeholder")], [tr("feed")], [""]]
    for axis, lengths in enumerate(itertools.zip_longest(declared, fed, fillvalue="")):
        colour = draw.axis_colour(axis)
        fits = "" not in lengths and lengths[0] in (None, lengths[1])
        rows[0].append(draw.text(tr("axis {axis}", axis=axis), size=12, colour=colour, bold=True))
        for row, length in zip(rows[1:3], lengths, strict=True):
            mark = draw.GHOST if length == "" else draw.Mark(colour, dashed=length is None)
            row.append(draw.cell(str(length), mark, width=50))
        rows[3].append(
            draw.text("✓" if fits else "✗", colour=draw.GOOD if fits else draw.BAD, bold=True)
        )
    return draw.grid(rows, gap=8, row_gap=4)
