"""What the widgets about a single tensor share."""

from typing import Any

import numpy as np

from tutorlib import tf
from tutorlib.engine.modes import sandbox
from tutorlib.language import tr
from tutorlib.views import draw
from tutorlib.views.draw.cells import rounding_note
from tutorlib.views.snapshot.tensor import snapshot_tensor


def own_copy(thing: Any) -> Any:
    """A learner's tensor, variable, array or list, as an eager tensor of this engine."""
    with sandbox(0):
        snapshot = snapshot_tensor(thing)
        if snapshot.values is None or hasattr(thing, "dense_shape"):
            raise TypeError(
                tr(
                    "This widget needs every value of a tensor, and a {kind} does "
                    "not hold them. Give it an ordinary tensor, a NumPy array or a list.",
                    kind=tr(snapshot.kind).lower(),
                )
            )
        return tf.convert_to_tensor(snapshot.values)


def is_picture(tensor: Any) -> bool:
    shape = tensor.shape.as_list()
    is_real = tensor.dtype.is_floating or tensor.dtype.is_integer
    return is_real and len(shape) >= 2 and shape[2:] in ([], [1], [3]) and 0 not in shape


def require_picture(tensor: Any) -> None:
    if not is_picture(tensor):
        raise ValueError(
            tr(
                "A picture holds numbers and has shape (rows, columns) or (rows, columns, 3), "
                "but this has dtype {dtype} and shape {shape}.",
                dtype=tensor.dtype.name,
                shape=tensor.shape,
            )
        )


def axis_name(axis: int) -> str:
    return tr("axis {axis}", axis=axis)


def captioned(drawing: draw.Drawing, caption: str) -> draw.Picture:
    """A picture of cells, which says so if their numbers are rounded."""
    return draw.Picture(drawing, caption + rounding_note(drawing))


def as_text(values: Any) -> str:
    """An array as the nested list that one would type: 0.1, not 0.10000000149."""
    array = np.asarray(values, dtype=object if isinstance(values, bytes) else None)
    if array.ndim:
        return f"[{', '.join(as_text(array[at, ...]) for at in range(len(array)))}]"
    return repr(array.item()) if array.dtype.kind in "OSU" else str(array[()])


def shape_label(shape: Any, size: float = 14) -> draw.Drawing:
    return draw.text(
        [draw.Span(f"{tr('shape')} ", draw.MUTED), *draw.shape_spans(shape)], size=size
    )
