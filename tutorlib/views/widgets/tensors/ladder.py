"""Lesson 01: a tensor of each rank is a list of tensors of the rank below."""

from functools import partial
from typing import Any

from tutorlib.views import draw
from tutorlib.views.shell import Stepper, Widget
from tutorlib.views.widgets._tensors import captioned, own_copy, shape_label

EXAMPLE = [[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]]
NAMES = [("scalar", "scalars"), ("vector", "vectors"), ("matrix", "matrices")]


def ladder(values: Any = EXAMPLE) -> Widget:
    """Climb from a tensor's first value to the whole of it, one axis at a time.

    explore.ladder()
    explore.ladder(tf.constant([[1, 2], [3, 4]]))
    """
    tensor = own_copy(values)
    if 0 in tensor.shape.as_list():
        raise ValueError(f"A tensor of shape {tensor.shape} has no first value to climb from.")
    return Widget(
        "Climb the ranks", partial(paint, tensor), rank=Stepper(tensor.ndim, -1, label="Rank")
    )


def names(rank: int) -> tuple[str, str]:
    return NAMES[rank] if rank < len(NAMES) else (f"{rank}-D array", f"{rank}-D arrays")


def paint(tensor: Any, rank: int) -> draw.Picture:
    rungs = [tensor[(0,) * (tensor.ndim - each)] for each in range(rank + 1)]
    below = [labelled(rung, most=4) for rung in rungs[:-1][-3:]]
    marks = (lambda index: draw.PICKED if index[0] == 0 else None) if rank else None
    top = labelled(rungs[-1], marks=marks, axes=True, most=8 if rank < 3 else 4 if rank == 3 else 3)
    if rank:
        items = draw.count(len(rungs[-1]), *names(rank - 1))
        caption = (
            f"A list of {items} is a **{names(rank)[0]}**. The highlighted one is the tensor from "
            f"the step before. It takes **{draw.count(rank, 'question')}** to find a value."
        )
    else:
        caption = "One value alone is a **scalar**. It takes **no questions** to find it."
    whole = chain([*below, top])
    if below and whole.width > draw.WIDTH:
        while len(below) > 1 and chain(below).width > draw.WIDTH:
            del below[0]
        last = below[-1].width
        down = draw.Drawing(last, 32).arrow((last / 2, 0), (last / 2, 32))
        whole = draw.column(chain(below), down, top, gap=6, align="end")
    return captioned(whole, caption)


def chain(rungs: list[draw.Drawing]) -> draw.Drawing:
    return draw.row(*[part for rung in rungs for part in (draw.arrow(), rung)][1:], gap=10)


def labelled(rung: Any, **look: Any) -> draw.Drawing:
    title = f"rank {rung.ndim}: {names(rung.ndim)[0]}"
    cells = draw.tensor(rung, **look)
    return draw.titled(title, draw.column(cells, shape_label(rung.shape.as_list(), 12), gap=4))
