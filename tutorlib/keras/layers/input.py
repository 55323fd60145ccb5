"""Where a model begins: the shape and dtype of what it will be given."""

from typing import Any

from tutorlib.core.errors import failure
from tutorlib.core.shapes import as_dims
from tutorlib.keras.layers.base import Weightless
from tutorlib.keras.lookup import refuse, warn
from tutorlib.keras.symbolic import KerasTensor, Node
from tutorlib.language import tr


class InputLayer(Weightless):
    """The layer behind `keras.Input`. It computes nothing.

    >>> tf.keras.layers.InputLayer(shape=(4,)).batch_shape
    (None, 4)
    """

    def __init__(
        self,
        shape: Any = None,
        batch_size: int | None = None,
        dtype: Any = None,
        sparse: bool | None = None,
        ragged: bool | None = None,
        batch_shape: Any = None,
        name: str | None = None,
        input_shape: Any = None,
    ) -> None:
        refuse("Input", sparse=sparse, ragged=ragged)
        super().__init__(name=name, dtype=dtype)
        if input_shape is not None:
            warn("Argument `input_shape` is deprecated. Use `shape` instead.")
            shape = input_shape
        if shape is None and batch_shape is None:
            raise ValueError("You must pass a `shape` argument.")
        if batch_shape is not None and (shape is not None or batch_size is not None):
            raise ValueError("You cannot pass both `shape` and `batch_shape` at the same time.")
        if batch_shape is None and not hasattr(shape, "__iter__"):
            words = f"Cannot convert '{shape}' to a shape."
            advice = tr("A shape is a tuple, with a comma: ({shape},).", shape=shape)
            raise failure(ValueError, words, advice)
        self.batch_shape = as_dims((batch_size, *shape) if batch_shape is None else batch_shape)
        Node(self, (), {}, KerasTensor(self.batch_shape, self.dtype, name))


def Input(
    shape: Any = None,
    batch_size: int | None = None,
    dtype: Any = None,
    sparse: bool | None = None,
    ragged: bool | None = None,
    batch_shape: Any = None,
    name: str | None = None,
) -> KerasTensor:
    """Say what shape one example has. The batch's axis is put in front, with its size left open.

    >>> tf.keras.Input((28, 28)).shape
    (None, 28, 28)
    """
    return InputLayer(shape, batch_size, dtype, sparse, ragged, batch_shape, name).output
