"""Python's operators, for tensors and variables alike. Each one just calls an op."""

from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.errors import InvalidArgumentError, Reason, failure, message_of
from tutorlib.core.shapes import TensorShape
from tutorlib.core.tracebacks import TensorFlowClass
from tutorlib.core.values import Tensor, TensorBase, TensorLike
from tutorlib.ops.convert import constant, led_by_first
from tutorlib.ops.elementwise import arithmetic, compare
from tutorlib.ops.elementwise.arithmetic import AddV2, Mul, Sub
from tutorlib.ops.identity import cast
from tutorlib.ops.indexing.gather import boolean_mask
from tutorlib.ops.indexing.slicing import is_mask, slice_by
from tutorlib.ops.linalg.matmul import matmul


class Operand(TensorBase, TensorFlowClass):
    __slots__ = ()
    __array_priority__ = 100  # so that `array + tensor` is ours to answer, not NumPy's

    def get_shape(self) -> TensorShape:
        return self.shape

    def ref(self) -> "Reference":
        """Something to use as a dictionary key, which a tensor itself cannot be."""
        return Reference(self)

    def __add__(self, other: TensorLike) -> Tensor:
        try:
            return AddV2(self, other, name="add")
        except TypeError:
            if isinstance(other, TensorBase):
                raise
        # With + alone, a value that does not fit keeps its own dtype, and the op then objects.
        return AddV2(*led_by_first(self, other), name="add")

    def __radd__(self, other: TensorLike) -> Tensor:
        return AddV2(other, self, name="add")

    def __sub__(self, other: TensorLike) -> Tensor:
        return Sub(self, other, name="sub")

    def __rsub__(self, other: TensorLike) -> Tensor:
        return Sub(other, self, name="sub")

    def __mul__(self, other: TensorLike) -> Tensor:
        if self.dtype is dtypes.bool or getattr(other, "dtype", None) is dtypes.bool:
            return _times_booleans(self, other)
        return Mul(self, other, name="mul")

    def __rmul__(self, other: TensorLike) -> Tensor:
        if self.dtype is dtypes.bool:
            return _times_booleans(constant(other, dtypes.bool), self)
        return Mul(other, self, name="mul")

    def __truediv__(self, other: TensorLike) -> Tensor:
        return arithmetic.divide(self, other)

    def __rtruediv__(self, other: TensorLike) -> Tensor:
        return arithmetic.divide(other, self)

    def __floordiv__(self, other: TensorLike) -> Tensor:
        return arithmetic.floordiv(self, other)

    def __rfloordiv__(self, other: TensorLike) -> Tensor:
        return arithmetic.FloorDiv(other, self, name="floordiv")

    def __mod__(self, other: TensorLike) -> Tensor:
        return arithmetic.FloorMod(self, other, name="mod")

    def __rmod__(self, other: TensorLike) -> Tensor:
        return arithmetic.FloorMod(other, self, name="mod")

    def __pow__(self, other: TensorLike) -> Tensor:
        return arithmetic.Pow(self, other, name="pow")

    def __rpow__(self, other: TensorLike) -> Tensor:
        return arithmetic.Pow(other, self, name="pow")

    def __matmul__(self, other: TensorLike) -> Tensor:
        return matmul(self, other, name="matmul")

    def __rmatmul__(self, other: TensorLike) -> Tensor:
        return matmul(constant(other, self.dtype), self, name="matmul")

    def __neg__(self) -> Tensor:
        return arithmetic.Neg(self)

    def __abs__(self) -> Tensor:
        return arithmetic.Abs(self)

    def __lt__(self, other: TensorLike) -> Tensor:
        return compare.Less(self, other)

    def __le__(self, other: TensorLike) -> Tensor:
        return compare.LessEqual(self, other)

    def __gt__(self, other: TensorLike) -> Tensor:
        return compare.Greater(self, other)

    def __ge__(self, other: TensorLike) -> Tensor:
        return compare.GreaterEqual(self, other)

    def __and__(self, other: TensorLike) -> Tensor:
        op = compare.LogicalAnd if self.dtype is dtypes.bool else compare.BitwiseAnd
        return op(self, other, name="and")

    def __or__(self, other: TensorLike) -> Tensor:
        op = compare.LogicalOr if self.dtype is dtypes.bool else compare.BitwiseOr
        return op(self, other, name="or")

    def __xor__(self, other: TensorLike) -> Tensor:
        op = compare.LogicalXor if self.dtype is dtypes.bool else compare.BitwiseXor
        return op(self, other, name="xor")

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Tensor:
        return (compare.LogicalNot if self.dtype is dtypes.bool else compare.Invert)(self)

    def __getitem__(self, index: Any) -> Tensor:
        return boolean_mask(self, index) if is_mask(index) else slice_by(self, index)

    def _compares_elements(self) -> bool:
        """Does == compare values? In a TensorFlow 1 graph it asks "the same node?" instead."""
        return True

    def __eq__(self, other: object) -> Any:
        return self._compare(compare.Equal, other, same_object=True)

    def __ne__(self, other: object) -> Any:
        return self._compare(compare.NotEqual, other, same_object=False)

    def _compare(self, op: Any, other: object, same_object: bool) -> Any:
        if other is None or not self._compares_elements():
            return (self is other) == same_object
        try:
            return op(self, other)
        except InvalidArgumentError as error:
            if message_of(error).reason is not Reason.SHAPES_CLASH:
                raise
            return constant(not same_object)

    def __hash__(self) -> int:
        if self._compares_elements():
            kind = "variable" if hasattr(type(self), "assign_add") else "tensor"
            raise failure(
                TypeError,
                f"{kind.title()} is unhashable. Instead, use {kind}.ref() as the key.",
                "== compares elements, so a dictionary or a set cannot tell tensors apart.",
            )
        return id(self)


def _times_booleans(x: TensorLike, y: TensorLike) -> Tensor:
    """If either side of * holds booleans, so does the result, even if the other holds floats."""
    return cast(cast(x, dtypes.int32) * cast(y, dtypes.int32), dtypes.bool)


class Reference:
    """A hashable stand-in for one particular tensor or variable."""

    def __init__(self, wrapped: Operand) -> None:
        self._wrapped = wrapped

    def deref(self) -> Operand:
        return self._wrapped

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and other._wrapped is self._wrapped

    def __hash__(self) -> int:
        return id(self._wrapped)

    def __repr__(self) -> str:
        return f"<Reference wrapping {self._wrapped!r}>"
