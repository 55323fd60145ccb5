"""One size of a shape, as TensorFlow 1 handed it out: an object, with the number in `.value`."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from tutorlib.core.errors import failure


def as_size(size: Any) -> int | None:
    """Read one size as a user writes it."""
    if isinstance(size, Dimension):
        return size.value
    if size is None:
        return None
    try:
        number = int(operator.index(size))
    except TypeError:
        raise TypeError(
            "Dimension value must be integer or None or have an __index__ method, "
            f"got value '{size!r}' with type '{type(size)!r}'"
        ) from None
    if number < 0:
        raise failure(
            ValueError, f"Dimension {number} must be >= 0", "Write None for a size that varies."
        )
    return number


def _operator(combine: Callable[[Any, Any], Any], result: Any = lambda answer: answer) -> Any:
    """An operator whose result is unknown if either side is."""

    def apply(self: "Dimension", other: Any) -> Any:
        try:
            sizes = self.value, as_size(other)
        except (TypeError, ValueError):
            return NotImplemented
        return result(None if None in sizes else combine(*sizes))

    return apply


def _arithmetic(combine: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    forwards = _operator(combine, lambda size: Dimension(size))
    return forwards, _operator(lambda a, b: combine(b, a), lambda size: Dimension(size))


class Dimension:
    """A size that may be unknown.

    >>> (tf.compat.v1.Dimension(7) * 2).value, tf.compat.v1.Dimension(None) * 2
    (14, Dimension(None))
    """

    def __init__(self, value: Any) -> None:
        self.value = as_size(value)

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv)
    __mod__, __rmod__ = _arithmetic(operator.mod)
    __eq__, __ne__ = _operator(operator.eq), _operator(operator.ne)
    __lt__, __le__ = _operator(operator.lt), _operator(operator.le)
    __gt__, __ge__ = _operator(operator.gt), _operator(operator.ge)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __index__(self) -> int:
        return operator.index(self.value)  # type: ignore[arg-type]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if self.value is None:
            raise failure(
                TypeError,
                "Cannot convert an unknown Dimension to a Tensor: ?",
                "This size is known only when the graph runs. Ask for it with tf.shape(x)[axis].",
            )
        return np.array(self.value, dtype or np.int32)

    def __repr__(self) -> str:
        return f"Dimension({self.value})"

    def __str__(self) -> str:
        return "?" if self.value is None else str(self.value)


class _Size(int):
    value = property(int)


def with_value(size: int | None) -> int | None:
    """A plain number that has a `.value` too, so that it suits code of either generation."""
    return None if size is None else _Size(size)
