"""The variables that layers, metrics and optimizers own."""

import math
from collections.abc import Iterable
from typing import Any

from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.shapes import as_dims, compatible
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.engine import variable as engine
from tutorlib.engine.tracing.func_graph import FuncGraph, init_scope
from tutorlib.keras import initializers
from tutorlib.keras.backend import dtype_name, to_tensor
from tutorlib.keras.limits import make_room
from tutorlib.keras.state import auto_name
from tutorlib.ops.state import AssignAddVariableOp


class Variable(engine.ResourceVariable, home="keras.src.backend"):
    """A weight. Its `path` says which layer it belongs to, and it casts what it is assigned.

    >>> layer = tf.keras.layers.Dense(2, name="hidden")
    >>> layer.build((None, 3))
    >>> layer.bias
    <Variable path=hidden/bias, shape=(2,), dtype=float32, value=[0. 0.]>
    """

    regularizer: Any = None

    def __init__(
        self,
        initializer: Any,
        shape: Any = None,
        dtype: Any = None,
        trainable: bool = True,
        autocast: bool = True,
        aggregation: str = "none",
        name: str | None = None,
        *,
        owner: str = "",
    ) -> None:
        self._short_name = name or auto_name("variable")
        if "/" in self._short_name:
            words = "Argument `name` must be a string and cannot contain character `/`."
            raise ValueError(f"{words} Received: name={name}")
        self.path = f"{owner}/{self._short_name}".lstrip("/")
        self._born_trainable = trainable  # unfreezing a layer gives each weight this again
        if isinstance(initializer, str):
            initializer = initializers.get(initializer)
        if callable(initializer):
            shape, dtype = _checked_shape(shape), dtype_name(dtype)
            make_room(math.prod(shape))

        def first_value() -> Tensor:
            value = initializer(shape, dtype=dtype) if callable(initializer) else initializer
            return to_tensor(value, dtype and dtype_name(dtype))

        # A weight outlives any function that is being traced, but counts as made by it.
        mode = current.mode
        while isinstance(mode, FuncGraph):
            if not mode.may_add_variables:
                mode.add_variable(self, self.path, first_value)  # which explains why not
            mode.added_variables, mode = True, mode.outer
        with init_scope(), current.mode.name_scope(None):
            super().__init__(first_value, trainable, name=self.path)

    @property
    def name(self) -> str:
        return self._short_name

    @property
    def ndim(self) -> int:
        return len(self.dims)

    @property
    def _count(self) -> int:
        return math.prod(self.dims)

    @property
    def value(self) -> Any:
        """The same variable, as a plain tf.Variable."""
        return self._plain()

    def _plain(self) -> engine.Variable:
        plain = object.__new__(engine.ResourceVariable)
        vars(plain).update(vars(self))
        return plain

    def assign(self, value: TensorLike) -> Tensor:  # type: ignore[override]
        """Replace the value with another of the same shape."""
        value = to_tensor(value, self.dtype)
        if not compatible(self.dims, value.dims):
            raise ValueError(
                "The shape of the target variable and the shape of the target value in "
                f"`variable.assign(value)` must match. variable.shape={self.shape}, "
                f"Received: value.shape={value.shape}. Target variable: {self}"
            )
        super().assign(value, read_value=False)
        return value

    def assign_add(self, value: TensorLike) -> Tensor:  # type: ignore[override]
        """Add to the value, and give the result."""
        return self.assign(self + to_tensor(value, self.dtype))

    def assign_sub(self, value: TensorLike) -> Tensor:  # type: ignore[override]
        """Subtract from the value, and give the result."""
        return self.assign(self - to_tensor(value, self.dtype))

    __iadd__, __isub__ = engine.Variable.__add__, engine.Variable.__sub__  # they give a tensor

    def __repr__(self) -> str:
        text = f"<Variable path={self.path}, shape={self.shape}, dtype={self.dtype.name}"
        readable = self._cell is not None and current.mode.eager
        return f"{text}, value={self.numpy()}>" if readable else f"{text}>"


def add_to(variable: Variable, amount: TensorLike) -> None:
    """`assign_add` for a caller that has no use for the result."""
    AssignAddVariableOp(variable, to_tensor(amount, variable.dtype))


def each_once(things: Iterable[Any]) -> list[Any]:
    """A set cannot hold variables, since == compares their elements."""
    return list({id(x): x for x in things}.values())


def _checked_shape(shape: Any) -> tuple[int, ...]:
    if shape is None:
        raise ValueError(
            "When creating a Variable from an initializer, the `shape` argument is needed."
        )
    if isinstance(shape, int):
        words = f"Cannot convert '{shape}' to a shape."
        raise failure(ValueError, words, f"A shape is a tuple, with a comma: ({shape},).")
    dims = as_dims(shape)
    if None in dims:
        raise failure(
            ValueError,
            "Shapes used to initialize variables must be fully-defined (no `None` "
            f"dimensions). Received: shape={dims}",
            "A weight's shape cannot depend on the batch size, or on a size left open.",
        )
    return dims
