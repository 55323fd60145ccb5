"""Lesson 01: the rank of a nested list is the depth of its brackets."""

from collections.abc import Iterator
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw, parse
from tutorlib.views.draw.numerals import telling_digits
from tutorlib.views.shell import Text, Widget
from tutorlib.views.widgets._tensors import as_text, captioned, shape_label

EXAMPLES = {
    phrase("one number"): "21.5",
    phrase("a list"): "[18, 21, 19]",
    phrase("a table"): "[[7, 9], [4, 8], [6, 5]]",
    phrase("two tables"): "[[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]]",
    phrase("deep but tiny"): "[[[5]]]",
    phrase("words"): '["apple", "peach", "grape"]',
    phrase("uneven rows"): "[[1, 2, 3], [4, 5]]",
}
KINDS = {1: phrase("a vector"), 2: phrase("a matrix")}
ANY_KIND = phrase("a {rank}-dimensional array")


def brackets(values: Any = EXAMPLES["a table"]) -> Widget:
    """Type any nested list, and see its brackets coloured by depth and counted.

    explore.brackets()
    explore.brackets([[1, 2], [3, 4]])
    """
    if hasattr(values, "numpy"):
        values = values.numpy()
    typed = as_text(values) if hasattr(values, "tolist") else str(values)
    return Widget(
        phrase("Count the brackets"),
        paint,
        values=Text(phrase("Values"), typed, parse.nested, examples=EXAMPLES),
    )


def paint(values: Any) -> draw.Picture:
    pieces = list(spell(values))
    if problem := unevenness(values):
        return draw.Picture(coloured(pieces), sentences(tr("**This is not a tensor.**"), problem))
    tensor = as_tensor(values)
    rank = tensor.shape.rank
    verdict = draw.row(
        draw.text(tr("rank {rank}", rank=rank), size=18, bold=True),
        shape_label(tensor.shape.as_list()),
        draw.text(
            [draw.Span(f"{tr('dtype')} ", draw.MUTED), draw.Span(tensor.dtype.name, mono=True)]
        ),
        gap=22,
    )
    cells = draw.tensor(tensor, axes=True, digits=telling_digits(tensor))
    return captioned(draw.column(coloured(pieces), verdict, cells, gap=14), caption(rank))


def caption(rank: int) -> str:
    if not rank:
        return tr(
            "It has **no brackets**, so its rank is **0**: a scalar. One value needs no axis."
        )
    counted = trn(
        "It opens with **{count} bracket**, so its rank is **{count}**: {kind}.",
        "It opens with **{count} brackets**, so its rank is **{count}**: {kind}.",
        rank,
        kind=tr(KINDS.get(rank, ANY_KIND), rank=rank),
    )
    return sentences(counted, tr("Each depth of bracket is one axis."))


def as_tensor(values: Any) -> Any:
    try:
        return tf.constant(values)
    except (TypeError, ValueError) as error:
        raise parse.InputError(
            tr("TensorFlow cannot make a tensor of that. {error}", error=error)
        ) from None


def spell(values: Any, depth: int = 0) -> Iterator[tuple[str, int | None]]:
    """The list as Python writes it, piece by piece. A bracket comes with its depth."""
    if not isinstance(values, list):
        yield draw.shorten(repr(values), 24), None
        return
    yield "[", depth
    for position, item in enumerate(values):
        if position:
            yield ", ", None
        yield from spell(item, depth + 1)
    yield "]", depth


def coloured(pieces: list[tuple[str, int | None]]) -> draw.Drawing:
    """The pieces in a line, each opening bracket over a number that says how deep it is."""
    drawn = []
    for piece, depth in pieces:
        if depth is None:
            symbol, tally = draw.code(piece, size=16), draw.text("", size=11)
        else:
            colour = draw.axis_colour(depth)
            symbol = draw.code(piece, size=22, colour=colour, bold=True)
            tally = draw.text(str(depth + 1) * (piece == "["), size=11, colour=colour, bold=True)
        drawn.append(draw.column(symbol, tally, gap=0))
    return draw.flow(*drawn, gap=0)


def unevenness(values: Any) -> str:
    """Why the lists do not make a neat block, or "" if they do."""
    level, depth = [values], 1
    while lists := [item for item in level if isinstance(item, list)]:
        if len(lists) < len(level):
            return tr("A list stands beside a single value. Every value must be equally deep.")
        lengths = sorted({len(item) for item in lists})
        if len(lengths) > 1:
            return sentences(
                trn(
                    "At depth {depth}, one list holds {count:,} item and another holds {fewer}.",
                    "At depth {depth}, one list holds {count:,} items and another holds {fewer}.",
                    lengths[-1],
                    depth=depth,
                    fewer=lengths[0],
                ),
                tr("Lists at the same depth must all be the same length."),
            )
        level, depth = [item for inner in lists for item in inner], depth + 1
    return ""
