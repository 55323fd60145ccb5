"""Ask an op what it would give, or why it failed, without running it on real data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.arrays import QUIET
from tutorlib.core.errors import InternalError, Mistake, ResourceExhaustedError
from tutorlib.core.memory import check_room
from tutorlib.core.op import Op
from tutorlib.core.shapes import element_count, fully_known
from tutorlib.core.signature import AXES, INTS
from tutorlib.core.values import Array, Spec, is_certain, known_ints, plain_ints

_LONGEST_SHAPE = 32
_SLIPS = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, NameError)


def infer(op: Op, inputs: Sequence[Any], attrs: dict[str, Any], fold: int = 0) -> list[Spec]:
    """The Specs of an op's outputs.

    A result that might be a shape gets its value worked out too, since later shapes may depend on
    it. So does any other result of at most `fold` elements.
    """
    kinds = op.signature.kinds(len(inputs))
    plain = [kind is INTS or kind is AXES for kind in kinds]
    given = [known_ints(x) if ints else x for x, ints in zip(inputs, plain, strict=True)]
    result = op.infer(*given, **attrs)
    if op.outputs != 1:
        return list(result)
    if inputs and result.known is None and not op.stateful:
        count = element_count(result.dims)
        limit = max(fold, _LONGEST_SHAPE) if result.dtype.is_integer else fold
        if count is not None and 0 < count <= limit:
            result.known = _value(op, inputs, plain, attrs, result)
    return [result]


def _value(
    op: Op, inputs: Sequence[Spec], plain: list[bool], attrs: dict[str, Any], result: Spec
) -> Array | None:
    arrays = []
    for spec, ints in zip(inputs, plain, strict=True):
        if is_certain(spec):
            arrays.append(plain_ints(spec.known) if ints else spec.known)
        elif op.moves_values and not ints and result.dtype.is_integer and _is_short(spec):
            arrays.append(np.full(spec.dims, None) if spec.known is None else spec.known)
        else:
            return None
    try:
        value = QUIET.copy().run(op.kernel, *arrays, **attrs)
    except Exception:
        return None  # the mistake shows when the op runs, as it does in TensorFlow
    if not result.dtype.is_integer:
        return np.asarray(value, result.dtype.numpy)
    value = np.asarray(value)
    if value.dtype.hasobject and None in value.ravel().tolist():
        return value if value.ndim else None
    return value.astype(result.dtype.numpy)


def _is_short(spec: Spec) -> bool:
    return fully_known(spec.dims) and len(spec.dims) <= 1 and sum(spec.dims) <= _LONGEST_SHAPE


def check_arrays(op: Op, arrays: Sequence[Any], attrs: dict[str, Any]) -> None:
    """Hold the arguments of a kernel to the op's shape rule, and its result to the memory."""
    specs = [
        Spec(x.shape, dtypes.BY_NUMPY[x.dtype], x) if isinstance(x, np.ndarray | np.generic) else x
        for x in arrays
    ]
    result = op.infer(*specs, **attrs)
    if type(result) is Spec and fully_known(result.dims):
        check_room(result.dims, result.dtype.size)


def diagnose(
    error: Exception, op: Op, arrays: Sequence[Any], attrs: dict[str, Any]
) -> Mistake | None:
    """Why a kernel failed, in TensorFlow's words. None means that the error can stand as it is."""
    if isinstance(error, Mistake):
        return error
    if isinstance(error, MemoryError):
        return Mistake(
            "OOM when allocating tensor",
            f"The result is too large for this computer's memory. {error}\n"
            "Check the shapes: a column against a row broadcasts to a whole matrix.",
            running=ResourceExhaustedError,
        )
    if not isinstance(error, _SLIPS):
        return None
    try:
        check_arrays(op, arrays, attrs)
    except Mistake as mistake:
        return mistake
    except _SLIPS:  # the rule cannot make sense of these inputs either
        return Mistake(str(error))
    except MemoryError as shortage:
        return diagnose(shortage, op, arrays, attrs)
    unless = f", unless one of these settings is of the wrong type: {', '.join(attrs)}"
    fault = Mistake(
        f"tutorlib's kernel failed with {type(error).__name__}: {error}",
        f"It found nothing wrong with your tensors. The fault is tutorlib's{unless * bool(attrs)}.",
        running=InternalError,
    )
    fault.__cause__ = error  # its traceback keeps the engine's frames
    return fault
