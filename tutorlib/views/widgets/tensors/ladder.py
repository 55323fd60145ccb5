"""Lesson 01: a tensor of each rank is a list of tensors of the rank below."""

from functools import partial
from typing import Any

from tutorlib.language import phrase, sentences, tr, trn
from tutorlib.views import draw
from tutorlib.views.shell import Stepper, Widget
from tutorlib.views.widgets._tensors import captioned, own_copy, shape_label

EXAMPLE = [[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]]
NAMES = [phrase("scalar"), phrase("vector"), phrase("matrix")]


def ladder(values: Any = EXAMPLE) -> Widget:
    """Climb from a tensor's first value to the whole of it, one axis at a time.

    explore.ladder()
    explore.ladder(tf.constant([[1, 2], [3, 4]]))
    """
    tensor = own_copy(values)
    if 0 in tensor.shape.as_list():
        raise ValueError(
            tr("A tensor of shape {shape} has no first value to climb from.", shape=tensor.shape)
        )
    return Widget(
        phrase("Climb the ranks"),
        partial(paint, tensor),
        rank=Stepper(tensor.ndim, -1, label=phrase("Rank")),
    )


def name(rank: int) -> str:
    return tr(NAMES[rank]) if rank < len(NAMES) else tr("{rank}-D array", rank=rank)


def counted(count: int, rank: int) -> str:
    match rank:
        case 0:
            return trn("{count:,} scalar", "{count:,} scalars", count)
        case 1:
            return trn("{count:,} vector", "{count:,} vectors", count)
        case 2:
            return trn("{count:,} matrix", "{count:,} matrices", count)
    return trn("{count:,} {rank}-D array", "{count:,} {rank}-D arrays", count, rank=rank)


def paint(tensor: Any, rank: int) -> draw.Picture:
    rungs = [tensor[(0,) * (tensor.ndim - each)] for each in range(rank + 1)]
    below = [labelled(rung, most=4) for rung in rungs[:-1][-3:]]
    marks = (lambda index: draw.PICKED if index[0] == 0 else None) if rank else None
    top = labelled(rungs[-1], marks=marks, axes=True, most=8 if rank < 3 else 4 if rank == 3 else 3)
    if rank:
        caption = sentences(
            tr(
                "A list of {items} is a **{kind}**.",
                items=counted(len(rungs[-1]), rank - 1),
                kind=name(rank),
            ),
            tr("The highlighted one is the tensor from the step before."),
            trn(
                "It takes **{count} question** to find a value.",
                "It takes **{count} questions** to find a value.",
                rank,
            ),
        )
    else:
        caption = tr("One value alone is a **scalar**. It takes **no questions** to find it.")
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
    title = tr("rank {rank}: {kind}", rank=rung.ndim, kind=name(rung.ndim))
    cells = draw.tensor(rung, **look)
    return draw.titled(title, draw.column(cells, shape_label(rung.shape.as_list(), 12), gap=4))
