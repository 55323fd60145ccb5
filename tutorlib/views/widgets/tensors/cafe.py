"""Lesson 00: tensors flowing from an order to its bill."""

from itertools import pairwise
from typing import Any

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Slider, Widget

PRICES = [2.0, 3.5, 4.0]


def cafe() -> Widget:
    """Order teas, coffees and cakes, and watch the numbers flow to the bill.

    explore.cafe()
    """
    return Widget(
        phrase("From the order to the bill"),
        paint,
        teas=Slider(phrase("Teas"), 2, 0, 9),
        coffees=Slider(phrase("Coffees"), 0, 0, 9),
        cakes=Slider(phrase("Cakes"), 1, 0, 9),
    )


def paint(teas: int, coffees: int, cakes: int) -> draw.Picture:
    prices = tf.constant(PRICES)
    counts = tf.constant([teas, coffees, cakes], tf.float32)
    costs = prices * counts
    bill = tf.reduce_sum(costs)

    def tensor(name: str, values: Any, marks: Any = None) -> draw.Drawing:
        return draw.tensor(values, marks, title=name, indices=False, name=name)

    def operation(name: str) -> draw.Drawing:
        return draw.box(draw.code(name, bold=True), colour=draw.VALUE, radius=16).named(name)

    ordered = draw.where(counts.numpy() > 0)
    stages = draw.row(
        draw.column(tensor("prices", prices), tensor("counts", counts, ordered), gap=22),
        operation("multiply"),
        tensor("costs", costs, ordered),
        operation("reduce_sum"),
        tensor("bill", bill),
        gap=34,
    )
    path = ["counts", "multiply", "costs", "reduce_sum", "bill"]
    draw.connect(stages, [("prices", "multiply"), *pairwise(path)])
    caption = tr(
        "`multiply` pairs each price with its count and gives `{costs}`. "
        "`reduce_sum` adds those up: the bill is **{bill}**.",
        costs=draw.brief(costs),
        bill=draw.number(bill),
    )
    return draw.Picture(stages, caption)
