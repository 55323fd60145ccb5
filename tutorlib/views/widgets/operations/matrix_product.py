"""Lesson 07: one cell of a matrix product, with the row and the column that make it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.draw.cells import value_cell
from tutorlib.views.draw.numerals import about
from tutorlib.views.shell import Choice, Slider, Widget
from tutorlib.views.shell.controls import Control
from tutorlib.views.widgets._operands import numeric, operand, same_dtype
from tutorlib.views.widgets._tensors import captioned
from tutorlib.views.widgets.operations._working import because, relation

MOST_TERMS = 6
USED = draw.Mark(draw.FOCUS, 0.15, strong=True)


def matrix_product(
    a: Any = ((1, 2), (3, 4)),
    b: Any = ((5, 6), (7, 8)),
    *,
    rows: Sequence[str] = (),
    inner: Sequence[str] = (),
    columns: Sequence[str] = (),
) -> Widget:
    """Pick a cell of `a @ b`, and see the row, the column and the sum behind it.

    `rows` names the rows of `a`, `columns` the columns of `b`, and `inner` what is summed over.

    explore.matrix_product()
    explore.matrix_product(recipes, fruit_facts, columns=["cents", "sugar"])
    """
    a, b = numeric(a, [2]), numeric(b, [2])
    same_dtype(a, b)
    if a.shape[1] != b.shape[0]:
        raise ValueError(
            tr(
                "A row of the first matrix has {row} values, but a column of the second has "
                "{column}. See explore.matrix_shapes({first}, {second}).",
                row=a.shape[1],
                column=b.shape[0],
                first=a.shape,
                second=b.shape,
            )
        )
    for names, length in ((rows, a.shape[0]), (inner, a.shape[1]), (columns, b.shape[1])):
        if len(names) not in (0, length):
            raise ValueError(
                tr(
                    "{names} should have {length} names, not {given}.",
                    names=list(names),
                    length=length,
                    given=len(names),
                )
            )
    controls = {
        "row": chooser(phrase("Row"), rows, a.shape[0], min(1, a.shape[0] - 1)),
        "column": chooser(phrase("Column"), columns, b.shape[1], 0),
    }
    if a.shape == b.shape:  # only then is there an element-wise product to compare with
        controls["operator"] = Choice(phrase("Product"), {"a @ b": "@", "a * b": "*"})
    return Widget(phrase("A row meets a column"), partial(paint, a, b, inner), **controls)


def chooser(label: str, names: Sequence[str], length: int, start: int) -> Control:
    if not len(names):
        return Slider(label, start, 0, length - 1)
    return Choice(label, {f"{at} {name}": at for at, name in enumerate(names)}, start)


def paint(
    a: Any, b: Any, terms: Sequence[str], row: int, column: int, operator: str = "@"
) -> draw.Picture:
    cell = (row, column)
    if operator == "@":
        result = tf.matmul(a, b)
        pairs = [((row, inner), (inner, column)) for inner in range(a.shape[1])]
        said = tr(
            "Row {row} of `a` meets column {column} of `b`: multiply the pairs, and add.",
            row=row,
            column=column,
        )
    else:
        result = tf.multiply(a, b)
        pairs = [(cell, cell)]
        said = tr(
            "`*` uses one cell of `a` and one of `b`, both in the same place. Nothing is added."
        )
    left, right = ({pair[side]: USED for pair in pairs} for side in (0, 1))
    look: dict[str, Any] = {"most": 5, "size": 34, "width": 230}
    first = draw.tensor(a, left, name="a", **look)
    second = draw.tensor(b, right, name="b", **look)
    product = draw.tensor(result, {cell: draw.PICKED}, name="product", **look)
    if operator == "@":
        layout = draw.grid(
            [
                [None, labelled("b", b, second)],
                [labelled("a", a, first), labelled("a @ b", result, product)],
            ],
            gap=30,
            row_gap=14,
            align="start",
            valign="end",
        )
    else:
        layout = draw.flow(
            labelled("a", a, first), labelled("b", b, second), labelled("a * b", result, product)
        )
    total = result.numpy()[cell]
    factors = np.stack([[a.numpy()[here], b.numpy()[there]] for here, there in pairs])
    products = tf.multiply(factors[:, 0], factors[:, 1]).numpy()
    relations = [
        relation("prod", *line) for line in zip(factors[:MOST_TERMS], products, strict=False)
    ]
    signs, reasons = zip(*relations, strict=True)
    receipt = working(factors, signs, products, total, terms if operator == "@" else ())
    claim = tr(
        "So cell `{index}` is {value}",
        index=[row, column],
        value=f"{about(total)}**{draw.number(total)}**",
    )
    ending = because(claim, *reasons, relation("sum", products, total)[1])
    return captioned(draw.flow(layout, receipt, gap=40, align="end"), f"{said}\n{ending}")


def labelled(name: str, tensor: Any, cells: draw.Drawing) -> draw.Drawing:
    heading = draw.code([draw.Span(f"{name}  ", bold=True), *draw.shape_spans(tensor.shape)])
    return draw.column(heading, cells, gap=4, align="start")


def working(
    factors: np.ndarray,
    signs: Sequence[str],
    products: np.ndarray,
    total: Any,
    terms: Sequence[str],
) -> draw.Drawing:
    """The products one under another, as on a receipt. There is a line for each sign."""
    lines: list[list[Any]] = [
        [
            draw.cell(operand(left), USED),
            "×",
            draw.cell(operand(right), USED),
            sign,
            draw.code(draw.number(product)),
        ]
        for (left, right), sign, product in zip(factors, signs, products, strict=False)
    ]
    for line, term in zip(lines, terms, strict=False):
        line.insert(0, draw.text(draw.shorten(str(term), 12), colour=draw.MUTED))
    more = len(products) - len(lines)
    table = draw.grid(lines, gap=8, row_gap=4, align="end")
    if len(products) == 1:
        return table
    return draw.column(
        table,
        draw.note(tr("and {count:,} more", count=more)) if more > 0 else None,
        draw.Drawing(table.width, 2).line([(0, 1), (table.width, 1)]),
        draw.row(
            tr("sum", context="the total on a receipt"), value_cell(total, draw.PICKED), gap=8
        ),
        gap=5,
        align="end",
    )
