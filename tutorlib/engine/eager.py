"""Eager execution: an op runs the moment it is called."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tutorlib.core import dtypes, memory
from tutorlib.core.arrays import QUIET, HoldsTensors, as_array, to_array
from tutorlib.core.context import current
from tutorlib.core.errors import explained
from tutorlib.core.inference import check_arrays, diagnose
from tutorlib.core.op import Op, Step
from tutorlib.core.signature import AXES, INTS, OWN_DTYPES, SHARED, VARIABLE, shared_dtype
from tutorlib.core.values import Array, Ints, TensorBase, plain_ints
from tutorlib.engine.gradients.clues import clock
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.wording import dtype_errors
from tutorlib.ops.convert import convert_to_tensor, convert_within
from tutorlib.ops.state import Cell, ReadVariableOp, VarHandleOp

_ONLY_INTS = frozenset({int})


class Eager:
    """The mode in which TensorFlow 2 starts."""

    eager = True

    def __init__(self) -> None:
        self._thread = threading.local()

    def run(self, op: Op, inputs: Any, name: str | None, attrs: dict[str, Any]) -> Any:
        """Run the op's kernel on the arrays inside its inputs, and tell any tape that records."""
        arrays: Any
        count, may_be_huge = len(inputs), False
        if count == 2 and op.signature.all_shared:  # the commonest cases, spelt out for speed
            x, y = inputs
            if type(x) is not EagerTensor:
                x = self._tensor(x, y.dtype if isinstance(y, TensorBase) else op.only_dtype)
            if type(y) is not EagerTensor:
                y = self._tensor(y, x.dtype)
            if x.dtype is not y.dtype:
                raise dtype_errors.mixed_when_running(op, 1, x.dtype, y.dtype)
            dtype, inputs, arrays = x.dtype, (x, y), (x._array, y._array)
            may_be_huge = op.fresh and x._array.nbytes * y._array.size > memory.LIMIT
        elif count == 1 and type(x := inputs[0]) is EagerTensor and op.signature.all_shared:
            dtype, arrays = x.dtype, (x._array,)
        else:
            dtype, inputs, arrays = self._convert_inputs(op, inputs)
        if dtype not in op.dtypes and dtype is not None:
            raise dtype_errors.not_allowed_when_running(op, "T", dtype, op.dtypes)

        try:
            if may_be_huge or not op.checks_shapes:
                check_arrays(op, arrays, attrs)
            if attrs:
                result = QUIET.copy().run(op.kernel, *arrays, **attrs)
            else:
                result = QUIET.copy().run(op.kernel, *arrays)
        except Exception as error:
            mistake = diagnose(error, op, arrays, attrs)
            if mistake is None:
                raise
            raise mistake.while_running(f"[Op:{op.type}]") from mistake.__cause__

        if op.outputs == 1:
            result = EagerTensor(result if type(result) is not bytes else as_array(result))
        elif op.outputs != 0:
            result = [EagerTensor(as_array(array)) for array in result]
        for tape in current.tapes:
            tape._record(Step(op, inputs, attrs, (result,) if op.outputs == 1 else result or ()))
        return result

    def _convert_inputs(self, op: Op, given: Any) -> tuple[Any, Any, Any]:
        """The dtype that the inputs share, the inputs as a step holds them, and their arrays."""
        kinds = op.signature.fixed_kinds or op.signature.kinds(len(given))
        inputs, arrays = [*given], [*given]
        dtype, position = None, -1
        for value in given:
            position += 1
            kind = kinds[position]
            if kind is SHARED:
                if type(value) is not EagerTensor:
                    wanted = shared_dtype(given, kinds) or dtype or op.only_dtype
                    inputs[position] = value = self._tensor(value, wanted)
                if dtype is not None and value.dtype is not dtype:
                    raise dtype_errors.mixed_when_running(op, position, dtype, value.dtype)
                dtype, arrays[position] = value.dtype, value._array
            elif kind is VARIABLE:
                cell = value if type(value) is Cell else self.handle(value)
                inputs[position] = arrays[position] = cell
            elif kind is INTS or kind is AXES:
                if type(value) is tuple and (not value or _ONLY_INTS.issuperset(map(type, value))):
                    continue
                if type(value) is not int and (value is not None or kind is INTS):
                    inputs[position] = arrays[position] = _ints(op, value)
            else:
                inputs[position] = value = self._own_dtype(op, value, kind, position)
                arrays[position] = value._array
        return dtype, inputs, arrays

    def _tensor(self, value: Any, dtype: Any) -> EagerTensor:
        """A Python value takes the dtype of the inputs beside it, if there is one."""
        if isinstance(value, TensorBase):
            tensor = value._as_tensor()
            return tensor if type(tensor) is EagerTensor else self.adopt(tensor)
        try:
            tensor = EagerTensor(to_array(value, dtype))
        except HoldsTensors:
            return convert_to_tensor(value)
        tensor._origin = next(clock), type(value)
        return tensor

    def _own_dtype(self, op: Op, value: Any, kind: str, position: int) -> EagerTensor:
        allowed = OWN_DTYPES[kind]
        if type(value) is not EagerTensor:
            value = convert_within(value, allowed)
        if value.dtype not in allowed:
            if allowed is dtypes.BOOL:
                raise dtype_errors.mixed_when_running(op, position, dtypes.bool, value.dtype)
            raise dtype_errors.not_allowed_when_running(op, "Tindices", value.dtype, allowed)
        return value

    def read(self, variable: Any) -> EagerTensor:
        cell = self.handle(variable)
        value = EagerTensor(cell.read())
        for tape in current.tapes:
            tape._record(Step(ReadVariableOp, (cell,), {}, (value,)))
        return value

    def constant(self, array: Array, name: str | None = None) -> EagerTensor:
        tensor = EagerTensor(array)
        tensor._origin = next(clock), None
        return tensor

    def adopt(self, tensor: Any) -> EagerTensor:
        if type(tensor) is not EagerTensor:
            raise TypeError(
                explained(
                    f"{tensor!r} is out of scope and cannot be used here.",
                    "It belongs to a graph, or was made while a tf.function was traced, so it has",
                    "no value. Return it from the function, or run it in a Session.",
                )
            )
        return tensor

    def handle(self, variable: Any) -> Cell:
        cell = variable._cell
        if cell is None:
            self.adopt(variable._handle)
        for tape in current.tapes:
            tape._notice(variable, cell)
        return cell

    def add_variable(self, variable: Any, name: str, first_value: Callable[[], Any]) -> None:
        value = first_value()
        variable._start(f"{self.get_name_scope()}/{name}".lstrip("/"), value)
        for tape in current.tapes:
            tape._clues.note_skipped(Step(VarHandleOp, (variable._cell, value), {}, ()), tape.steps)

    def state(self, make: Callable[[], Any]) -> Any:
        return make()

    def get_name_scope(self) -> str:
        return getattr(self._thread, "scope", "")

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        """Eager tensors have no names, but variables do."""
        outer = self.get_name_scope()
        self._thread.scope = inner = f"{outer}/{name}".strip("/") if name else ""
        try:
            yield f"{inner}/" if inner else ""
        finally:
            self._thread.scope = outer


def _ints(op: Op, value: Any) -> Ints:
    """An axis or a shape as plain numbers, however it was written."""
    if type(value) is list and _ONLY_INTS.issuperset(map(type, value)):
        return tuple(value)
    if type(value) in (tuple, list) and any(size is None for size in value):
        raise ValueError(
            explained(
                "Attempt to convert a value (None) with an unsupported type (<class 'NoneType'>) "
                "to a Tensor.",
                "A real tensor has every size. In tf.reshape, write -1 to have one worked out.",
            )
        )
    tensor = convert_to_tensor(value)
    if not tensor.dtype.is_integer and 0 not in tensor.dims:
        raise dtype_errors.not_whole_numbers(op, tensor.dtype)
    return plain_ints(tensor._array)


EAGER = Eager()
