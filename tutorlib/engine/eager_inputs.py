"""Turn what an eager op was given into tensors, and those into the arguments of its kernel."""

from collections.abc import Sequence
from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.arrays import HoldsTensors, refuse_gaps, to_array
from tutorlib.core.context import current
from tutorlib.core.dtypes import DType
from tutorlib.core.op import Op
from tutorlib.core.signature import AXES, INTS, OWN_DTYPES, SHARED, VARIABLE, shared_dtype
from tutorlib.core.values import Ints, TensorBase, plain_ints
from tutorlib.engine.gradients.clues import clock
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.wording import dtype_errors
from tutorlib.ops.convert import convert_to_tensor, convert_within
from tutorlib.ops.state import Cell

_ONLY_INTS = frozenset({int})


def convert_inputs(op: Op, given: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The inputs as a step holds them, and as the kernel takes them. Their dtypes are checked."""
    kinds = op.signature.fixed_kinds or op.signature.kinds(len(given))
    inputs: list[Any] = []
    arrays: list[Any] = []
    dtype = None
    for x in given:
        kind = kinds[len(inputs)]
        if kind is SHARED:
            if type(x) is not EagerTensor:
                x = _tensor(x, dtype or shared_dtype(given, kinds) or op.only_dtype)
            if dtype is not x.dtype and dtype is not None:
                raise dtype_errors.mixed_when_running(op, len(inputs), dtype, x.dtype)
            dtype, array = x.dtype, x._array
        elif kind is VARIABLE:
            x = array = x if type(x) is Cell else current.mode.handle(x)
        elif kind is INTS or kind is AXES:
            x = array = None if x is None and kind is AXES else _ints(op, x)
        else:
            x = _with_own_dtype(op, x, kind, len(inputs))
            array = x._array
        inputs.append(x)
        arrays.append(array)
    if dtype not in op.dtypes and dtype is not None:
        raise dtype_errors.not_allowed_when_running(op, "T", dtype, op.dtypes)
    return inputs, arrays


def _tensor(value: Any, dtype: DType | None) -> Any:
    """A Python value takes the dtype of the inputs beside it, if there is one."""
    if isinstance(value, TensorBase):
        tensor = value._as_tensor()
        return tensor if type(tensor) is EagerTensor else current.mode.adopt(tensor)
    try:
        tensor = EagerTensor(to_array(value, dtype))
    except HoldsTensors:
        return convert_to_tensor(value)
    tensor._origin = next(clock), type(value)
    return tensor


def _with_own_dtype(op: Op, value: Any, kind: str, position: int) -> Any:
    allowed = OWN_DTYPES[kind]
    if type(value) is not EagerTensor:
        value = convert_within(value, allowed)
    if value.dtype not in allowed:
        if allowed is dtypes.BOOL:
            raise dtype_errors.mixed_when_running(op, position, dtypes.bool, value.dtype)
        raise dtype_errors.not_allowed_when_running(op, "Tindices", value.dtype, allowed)
    return value


def _ints(op: Op, value: Any) -> Ints:
    """An axis or a shape as plain numbers, however it was written."""
    if type(value) is int:
        return value
    if type(value) in (tuple, list) and _ONLY_INTS.issuperset(map(type, value)):
        return tuple(value)
    refuse_gaps(value)
    tensor: Any = convert_to_tensor(value)
    if not tensor.dtype.is_integer and 0 not in tensor.dims:
        raise dtype_errors.not_whole_numbers(op, tensor.dtype)
    return plain_ints(tensor._array)
