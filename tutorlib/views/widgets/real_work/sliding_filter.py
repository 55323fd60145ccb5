"""Lesson 24: one filter visits every window of a digit, and leaves a number for each."""

from typing import Any

import numpy as np

from tutorlib import datasets
from tutorlib.language import phrase, tr
from tutorlib.views import draw, parse
from tutorlib.views.shell import Slider, Stepper, Text, Widget
from tutorlib.views.widgets.real_work._filters import FILTERS, convolved

_PLACES = 6  # across and down, for a window of 3 in a picture of 8
_EXAMPLES = FILTERS | {
    phrase("a copy"): [[0, 0, 0], [0, 1, 0], [0, 0, 0]],
    phrase("a blur"): [[1, 1, 1]] * 3,
}


def sliding_filter() -> Widget:
    """Slide a filter of your own over a handwritten digit.

    explore.sliding_filter()
    """
    images, _ = datasets.digits()  # the first ten are 0 to 9

    def paint(weights: np.ndarray, digit: int, place: int) -> draw.Picture:
        return _picture(images[digit].astype(int), weights, *divmod(place, _PLACES))

    examples = {name: str(weights) for name, weights in _EXAMPLES.items()}
    return Widget(
        phrase("Slide a filter over a digit"),
        paint,
        weights=Text(phrase("Filter"), examples["left edges"], _weights, examples=examples),
        digit=Slider(phrase("Digit"), 0, 0, 9),
        place=Stepper(_PLACES**2 - 1, 18, label=phrase("Window")),
    )


def _weights(text: str) -> np.ndarray:
    def is_three(items: Any) -> bool:
        return isinstance(items, list) and len(items) == 3

    rows = parse.nested(text)
    if not (is_three(rows) and all(map(is_three, rows))):
        raise parse.InputError(tr("This filter needs three rows, each of three weights."))
    if not all(type(weight) is int and abs(weight) <= 9 for row in rows for weight in row):
        raise parse.InputError(
            tr("Use whole numbers from -9 to 9, so that the sums fit in the cells.")
        )
    return np.array(rows)


def _picture(pixels: np.ndarray, weights: np.ndarray, row: int, column: int) -> draw.Picture:
    found = convolved(pixels, weights).round().astype(int)
    products = pixels[row : row + 3, column : column + 3] * weights

    def ink(at: tuple[int, ...]) -> draw.Mark:
        under = row <= at[0] < row + 3 and column <= at[1] < column + 3
        return draw.Mark(draw.FOCUS if under else draw.TEAL, pixels[at] / 26, strong=under)

    def response(at: tuple[int, ...]) -> draw.Mark:
        strength = 0.55 * abs(found[at]) / max(1, np.abs(found).max())
        shaded = draw.Mark(draw.BLUE if found[at] >= 0 else draw.ORANGE, strength)
        return draw.PICKED if at == (row, column) else shaded

    working = draw.column(
        draw.tensor(weights, title=tr("filter"), indices=False, size=25),
        draw.tensor(products, lambda _: draw.PICKED, title=tr("products"), indices=False, size=25),
    )
    drawing = draw.row(
        draw.tensor(pixels, ink, title=tr("picture"), size=25),
        working,
        draw.tensor(found, response, title=tr("feature map"), size=25),
        gap=20,
    )
    return draw.Picture(
        drawing,
        tr(
            "The window starts at row {row}, column {column}. Each pixel in it is multiplied by "
            "its weight, and the nine products add up to **{total}**.\n"
            "The same nine weights make all {size} numbers of the feature map.",
            row=row,
            column=column,
            total=found[row, column],
            size=found.size,
        ),
    )
