"""TensorArray: the list that a loop in a graph can write to."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np

from tutorlib.core.context import current
from tutorlib.core.dtypes import as_dtype
from tutorlib.core.errors import InvalidArgumentError, OutOfRangeError, failure
from tutorlib.core.shapes import Dims, TensorShape, as_dims, compatible, merged
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import Spec, Tensor, TensorBase, TensorLike, known_ints
from tutorlib.engine.control import tensor_list as lists
from tutorlib.engine.tracing.bundles import Bundle
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.indexing.gather import gather


class TensorArray(Bundle, TensorFlowClass, home="tensorflow.python.ops.tensor_array_ops"):
    """A list of tensors that works inside a graph's loop, where a Python list cannot.

    >>> squares = tf.TensorArray(tf.int32, size=3)
    >>> for i in range(3):
    ...     squares = squares.write(i, i * i)
    >>> squares.stack().numpy()
    array([0, 1, 4], dtype=int32)
    """

    def __init__(
        self,
        dtype: Any,
        size: TensorLike | None = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,
        tensor_array_name: str | None = None,
        *,
        infer_shape: bool = True,
        element_shape: Any = None,
        name: str | None = None,
    ) -> None:
        if size is None:
            words = "Argument `size` must be provided if argument `flow` is not provided."
            raise failure(ValueError, words, "For a list that grows: size=0, dynamic_size=True.")
        self.dtype, self.dynamic_size = as_dtype(dtype), bool(dynamic_size)
        self._dims, self._infers_shape = as_dims(element_shape), infer_shape
        known = known_ints(size._as_tensor() if isinstance(size, TensorBase) else size)
        self._length = known if type(known) is int and not dynamic_size else None
        self._clears, self._cleared = clear_after_read is not False, dict[int, Any]()
        self._tensor = lists.TensorListReserve(size, name=name or "TensorArrayV2")

    @property
    def element_shape(self) -> TensorShape:
        return TensorShape.of(self._dims)

    @property
    def flow(self) -> Tensor:
        return self._tensor

    def size(self, name: str | None = None) -> Tensor:
        """How many places there are."""
        if self._length is not None:
            return convert_to_tensor(self._length)
        return lists.TensorListLength(self._tensor, name=name)

    def write(self, index: Tensor | int, value: TensorLike, name: str | None = None) -> Self:
        """The array with a value at one place. Keep the result: `array = array.write(i, x)`."""
        value = self._checked(value)
        self._learn_shape(value.dims)
        if current.mode.eager and not self.dynamic_size:
            self._check_index(index, "write to", "array is not resizeable and size is")
        grows = self.dynamic_size
        return self._next(
            lists.TensorListSetItem(self._tensor, index, value, grows=grows, name=name)
        )

    def read(self, index: Tensor | int, name: str | None = None) -> Tensor:
        """The value at one place."""
        if current.mode.eager:
            self._check_index(index, "read from", "array size is")
            self._check_first_read(int(index))
        return lists.TensorListGetItem(self._tensor, index, element=self._element(), name=name)

    def stack(self, name: str | None = None) -> Tensor:
        """All the values as one tensor, along a new first axis."""
        name = name or "TensorArrayV2Stack/TensorListStack"
        for index, item in self._cleared.items():  # eagerly, what has been read is gone
            if item is not None and self._tensor._array.items.get(index) is item:
                self.write(index, np.zeros_like(item))
        element, length = self._element(), self._length
        return lists.TensorListStack(self._tensor, element=element, length=length, name=name)

    def concat(self, name: str | None = None) -> Tensor:
        """All the values joined end to end, along their first axis."""
        return lists.TensorListConcat(self._tensor, element=self._element(), name=name)

    def gather(self, indices: TensorLike, name: str | None = None) -> Tensor:
        """The values at these places, stacked."""
        return gather(self.stack(), indices, name=name)

    def unstack(self, value: TensorLike, name: str | None = None) -> Self:
        """The array holding the rows of a tensor."""
        value = self._checked(value)
        self._learn_shape(value.dims and value.dims[1:])
        result = self._next(lists.TensorListFromTensor(value, name=name))
        result._length = value.dims[0] if value.dims and not self.dynamic_size else None
        return result

    def identity(self) -> Self:
        return self

    def mark_used(self) -> None:
        """Say that the result of a write is dropped on purpose."""

    def close(self, name: str | None = None) -> None:
        """Nothing needs closing: the memory goes when the array does."""

    def _next(self, tensor: Tensor) -> Self:
        if not current.mode.eager:
            return self._holding(tensor)
        self._tensor = tensor  # eagerly, TensorFlow changes the array itself
        return self

    def _element(self) -> Spec:
        return Spec(self._dims, self.dtype)

    def _kind(self) -> Hashable:
        return TensorArray, self.dtype, self._dims, self._length, self.dynamic_size

    def _checked(self, value: TensorLike) -> Tensor:
        value = convert_to_tensor(value, dtype_hint=self.dtype)
        if value.dtype is not self.dtype:
            words = (
                f"TensorArray dtype is {self.dtype.name} but Op is trying to write dtype "
                f"{value.dtype.name}"
            )
            raise InvalidArgumentError(None, None, words)
        return value

    def _learn_shape(self, dims: Dims) -> None:
        if not compatible(self._dims, dims):
            words = f"Incompatible shape for value ({dims}), expected ({self._dims})"
            raise failure(ValueError, words, "For values of several shapes: infer_shape=False.")
        if self._infers_shape:
            self._dims = merged(self._dims, dims)

    def _check_index(self, index: Tensor | int, verb: str, but: str) -> None:
        size = self._tensor._array.length
        if not 0 <= int(index) < size:
            raise OutOfRangeError(None, None, f"Tried to {verb} index {index} but {but}: {size}")

    def _check_first_read(self, index: int) -> None:
        item = self._tensor._array.items.get(index)
        if item is not None and self._cleared.get(index) is item:
            words = (
                f"Could not read index {index} twice because it was cleared after a previous read "
                "(perhaps try setting clear_after_read = false?)"
            )
            raise InvalidArgumentError(None, None, words)
        if self._clears:
            self._cleared[index] = item
