"""Tensors. An eager tensor holds its values; a symbolic one stands for values to come."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.core import values
from tutorlib.core.arrays import read_only
from tutorlib.core.context import current
from tutorlib.core.dtypes import BY_NUMPY
from tutorlib.core.errors import failure
from tutorlib.core.shapes import Dims, as_dims, merged
from tutorlib.core.values import Array, Spec
from tutorlib.engine.operators import Operand
from tutorlib.engine.wording import refusals
from tutorlib.language import tr

CPU = "/job:localhost/replica:0/task:0/device:CPU:0"


class Tensor(Operand, values.Tensor, home="tensorflow.python.framework.tensor"):
    """A block of values of one dtype, with a shape. It never changes once it is made.

    >>> isinstance(tf.constant([1, 2]) + 1, tf.Tensor)
    True
    """

    __slots__ = ()
    _called_by_engine = ("__init__",)

    @property
    def ndim(self) -> int | None:
        """The rank: how many axes there are."""
        return self.shape.rank

    def _as_tensor(self, name: str | None = None) -> "Tensor":
        return self

    def __round__(self, digits: int = 0) -> Any:
        raise refusals.no_attribute(self, "round")

    def __setitem__(self, index: Any, value: Any) -> None:
        raise refusals.item_assignment(self)


@refusals.explains_missing("name", "op", "graph", "value_index")
class EagerTensor(Tensor, home="tensorflow.python.framework.ops"):
    """A tensor whose values are there now, in a NumPy array that nobody may change."""

    __slots__ = ("__dict__", "__weakref__", "_array", "_origin", "dtype")
    device = backing_device = CPU

    def __init__(self, array: Array) -> None:
        self._array = array
        self.dtype = BY_NUMPY[array.dtype]
        self._origin: Any = None  # for why_none: see gradients/clues.py

    @property
    def dims(self) -> Dims:
        return self._array.shape

    @property
    def known(self) -> Array:
        return read_only(self._array)

    def numpy(self) -> Any:
        """A copy of the values: a NumPy array, or a NumPy number if this is a scalar."""
        return self.__array__()[()]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        for tape in current.tapes:
            tape._note_exit(self)
        return np.array(self._plain(), dtype, order="C")

    def _plain(self) -> Array:
        return self._array[self.dtype.name] if self.dtype.is_quantized else self._array

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        raise refusals.eager_eval()

    def set_shape(self, shape: Any) -> None:
        if not self.shape.is_compatible_with(shape):
            words = f"Tensor's shape {self.dims} is not compatible with supplied shape"
            advice = "set_shape only checks. To change a shape, use tf.reshape."
            raise failure(ValueError, f"{words} {as_dims(shape)}.", advice)

    def __len__(self) -> int:
        if not self.dims:
            raise refusals.scalar("Scalar tensor has no `len()`")
        return self.dims[0]

    def __iter__(self) -> Iterator[values.Tensor]:
        if not self.dims:
            raise refusals.scalar("Cannot iterate over a scalar tensor.")
        return (self[row] for row in range(self.dims[0]))

    def __bool__(self) -> bool:
        if self._array.size > 1:
            raise refusals.ambiguous_truth(self)
        return bool(self._array.size and self._array)

    def _scalar(self) -> Any:
        if self.dims:  # NumPy says so itself only from version 2.4
            raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
        return self.__array__()

    def __int__(self) -> int:
        return int(self._scalar())

    def __float__(self) -> float:
        return float(self._scalar())

    def __complex__(self) -> complex:
        return complex(self._scalar())

    def __index__(self) -> int:
        return self._array.__index__()

    def __format__(self, spec: str) -> str:
        return format(np.asarray(self._plain()), spec)

    def __copy__(self) -> "EagerTensor":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return EagerTensor, (self._array,)

    def __str__(self) -> str:
        values = _on_its_own_lines(str(np.asarray(self._plain())[()]))
        return f"tf.Tensor({values}, shape={self.dims}, dtype={self.dtype.name})"

    def __repr__(self) -> str:
        return f"<tf.Tensor: shape={self.dims}, dtype={self.dtype.name}, numpy={self._text()}>"

    def _text(self) -> str:
        values = self._plain()
        return _on_its_own_lines(repr(values if values.ndim else values.item()))


def _on_its_own_lines(text: str) -> str:
    return f"\n{text}" if "\n" in text else text


@refusals.explains_missing("numpy")
class SymbolicTensor(Tensor, home="tensorflow.python.framework.ops"):
    """An edge in a graph: the output of one node. It has a shape and a dtype, but no values."""

    def __init__(self, node: Any, value_index: int, spec: Spec) -> None:
        self.op, self.graph, self.value_index = node, node.graph, value_index
        self.dims, self.dtype, self.known = spec.dims, spec.dtype, read_only(spec.known)
        self.holds = getattr(spec, "holds", None)

    @property
    def name(self) -> str:
        return f"{self.op.name}:{self.value_index}"

    @property
    def device(self) -> str:
        return self.op.device

    def consumers(self) -> list[Any]:
        """The nodes that take this tensor as an input."""
        later = self.graph.nodes[self.op.index :]
        return [node for node in later for x in node.inputs if x is self]

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        """Run this tensor in the default session."""
        return refusals.session_for("evaluate tensor using `eval()`", session).run(self, feed_dict)

    def set_shape(self, shape: Any) -> None:
        """Tell the graph more about this tensor's shape than it could work out."""
        self.shape.merge_with(shape)
        self.dims = merged(self.dims, as_dims(shape))

    def _compares_elements(self) -> bool:
        return self.graph.compares_elements

    def __bool__(self) -> bool:
        raise refusals.needs_value("Using a symbolic `tf.Tensor` as a Python `bool`")

    def __iter__(self) -> Iterator[Tensor]:
        raise refusals.needs_value(
            "Iterating over a symbolic `tf.Tensor`",
            tr("If the number of rows is known, tf.unstack(x) gives a list of them to loop over."),
        )

    def __len__(self) -> int:
        raise refusals.symbolic_length(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        raise refusals.symbolic_to_numpy(self)

    def __str__(self) -> str:
        shape = "" if self.dims is None else f", shape={self.shape}"
        device = f", device={self.device}" if self.device else ""
        return f'Tensor("{self.name}"{shape}, dtype={self.dtype.name}{device})'

    def __repr__(self) -> str:
        return f"<tf.Tensor '{self.name}' shape={self.shape} dtype={self.dtype.name}>"
