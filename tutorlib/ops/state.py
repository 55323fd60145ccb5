"""Read and change the value of a variable.

An array that has been read is never touched again: a change puts a new one in its place. So a
tensor read earlier, on a tape or in another thread, keeps the value it had.
"""

import operator
import os
import threading
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType
from tutorlib.core.errors import FailedPreconditionError, Mistake, NotFoundError
from tutorlib.core.op import Op, Rule
from tutorlib.core.rules import nothing
from tutorlib.core.shapes import Dims, bracketed, compatible
from tutorlib.core.values import Array, Ints, Spec
from tutorlib.ops.indexing.slicing import Pattern, StridedSlice, numpy_index

_UNINITIALISED = (
    "Each session starts with no values in its variables. Before anything else, do\n"
    "session.run(tf.global_variables_initializer()), once every variable is made.",
    "That starts them all again. For one made later, run only its own: variable.initializer.",
    "The totals of a metric need tf.local_variables_initializer() too.",
)


# Threads take turns to read and change variables, so that none sees half a change or loses one.
TURN = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=TURN.acquire, after_in_parent=TURN.release, after_in_child=TURN.release
    )


class Cell:
    """Where a variable's value lives. It has no `array` until it is initialised."""

    __slots__ = ("_is_private", "array", "dims", "dtype", "name")
    shape, nbytes = (), 0  # as a value in a compiled program, a cell is a single thing
    array: Array

    def __init__(self, name: str, dims: Dims, dtype: DType) -> None:
        self.name, self.dims, self.dtype = name, dims, dtype
        self._is_private = False

    def read(self) -> Array:
        """The value, to keep. It will never change."""
        with TURN:
            self._is_private = False
            return self.peek()

    def replace(self, array: Array) -> None:
        """Take a new array that nobody else has."""
        self._is_private, self.array = type(array) is np.ndarray, array

    def writable(self) -> Array:
        """The value, to change in place during this turn. It is copied first if it was read."""
        if not self._is_private:
            self.replace(np.array(self.peek()))
        return self.array

    def peek(self) -> Array:
        """The value, to look at during this turn."""
        try:
            return self.array
        except AttributeError:
            raise Mistake(
                f"Could not find variable {self.name}. This could mean that the variable has been "
                "deleted. In TF1, it can also mean the variable is uninitialized.",
                *_UNINITIALISED,
                running=FailedPreconditionError,
            ) from None


class Handle(Spec):
    """What a graph knows of a variable. `holds` is the Spec of its value."""

    __slots__ = ("holds",)

    def __init__(self, holds: Spec) -> None:
        super().__init__((), dtypes.resource)
        self.holds = holds


def held_by(variable: Any) -> Spec:
    """The Spec of the value in a Cell, or behind a handle."""
    source = variable if isinstance(variable, Cell) else variable.holds
    return Spec(source.dims, source.dtype)


VarHandleOp = Op(
    "VarHandleOp", lambda cell, holds: cell, infer=lambda cell, holds: Handle(holds), takes=""
)

ReadVariableOp = Op(
    "ReadVariableOp", Cell.read, infer=held_by, takes="resource:variable",
    stateful=True, checks_shapes=True,
).gradient(lambda upstream, out, variable: upstream)  # fmt: skip

VarIsInitializedOp = Op(
    "VarIsInitializedOp", lambda cell: np.bool_(hasattr(cell, "array")),
    infer=lambda variable: Spec((), dtypes.bool), takes="resource:variable", stateful=True,
)  # fmt: skip


def changing(type: str, kernel: Rule, takes: str = "value", **options: Any) -> Op:
    """An op that changes the variable given as its first input, and has no result."""

    def in_turn(*inputs: Any, **attrs: Any) -> None:
        with TURN:
            kernel(*inputs, **attrs)

    options = {"infer": nothing, "checks_shapes": True, "stateful": True, **options}
    return Op(type, in_turn, takes=f"resource:variable {takes}", outputs=0, **options)


def _assign(cell: Cell, value: Array) -> None:
    if not compatible(cell.dims, value.shape):
        raise Mistake(
            f"Trying to assign to variable with tensor with wrong shape. Expected "
            f"{bracketed(cell.dims)} got {bracketed(value.shape)}"
        )
    cell.replace(value.copy())  # the value may be an array that the learner fed and still holds


def _check_change(held: Dims, delta: Dims) -> list[Spec]:
    if not compatible(held, delta):
        raise Mistake(
            f"Cannot update variable with shape {bracketed(held)} using a Tensor with shape "
            f"{bracketed(delta)}, shapes must be equal.",
            "An update does not broadcast: give one number for each element of the variable.",
            graph_words=f"Shapes must be equal, but are {held} and {delta}",
        )
    return []


def _updating(type: str, combine: Rule, combine_into: np.ufunc) -> Op:
    """On single numbers, Python's operator is ten times as quick as NumPy's function."""

    def kernel(cell: Cell, delta: Array, out: Array | None = None) -> None:
        if (old := getattr(cell, "array", None)) is None:
            raise Mistake(
                "Container localhost does not exist. "
                f"(Could not find resource: localhost/{cell.name})",
                *_UNINITIALISED,
                running=NotFoundError,
            )
        if old.shape != delta.shape:
            _check_change(old.shape, delta.shape)
        cell.replace(combine(old, delta) if out is None else combine_into(old, delta, out))

    def infer(variable: Any, delta: Spec) -> list[Spec]:
        return _check_change(held_by(variable).dims, delta.dims)

    return changing(type, kernel, infer=infer, dtypes=dtypes.NUMBERS, fresh=True, writes_out=True)


AssignVariableOp = changing("AssignVariableOp", _assign, fresh=True)
AssignAddVariableOp = _updating("AssignAddVariableOp", operator.add, np.add)
AssignSubVariableOp = _updating("AssignSubVariableOp", operator.sub, np.subtract)


def _assign_slice(
    cell: Cell, begin: Ints, end: Ints, strides: Ints, value: Array, *, pattern: Pattern
) -> None:
    part = StridedSlice.infer(held_by(cell), begin, end, strides, pattern=pattern).dims
    try:
        cell.writable()[numpy_index(begin, end, strides, pattern)] = value
    except ValueError:
        raise Mistake(
            f"sliced l-value shape {bracketed(part)} does not match r-value shape "
            f"{bracketed(value.shape)}.",
            "The new values must have the shape of the slice that they replace.",
        ) from None


ResourceStridedSliceAssign = changing(
    "ResourceStridedSliceAssign", _assign_slice, "begin:ints end:ints strides:ints value"
)
