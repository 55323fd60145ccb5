"""The words for an input of the wrong dtype, which differ between eager and graph mode."""

from collections.abc import Iterable

from tutorlib.core.dtypes import DType
from tutorlib.core.errors import InvalidArgumentError, failure
from tutorlib.core.op import Op
from tutorlib.core.rules import not_among

# What TensorFlow's errors call the dtype of an op's shape, axis or labels.
_ATTRS = {
    "ExpandDims": "Tdim",
    "Fill": "index_type",
    "Pad": "Tpaddings",
    "RandomStandardNormal": "T",
    "RandomUniform": "T",
    "Reshape": "Tshape",
    "SparseSoftmaxCrossEntropyWithLogits": "Tlabels",
    "Tile": "Tmultiples",
    "Transpose": "Tperm",
}
# A cast would silence these errors, and leave a wrong result.
_COMPARISONS = "joins comparisons, and each needs its own brackets: (x > 0) {0} (x < 1)."
_OPERATOR_SLIPS = {
    "BitwiseXor": "In Python ^ is not a power: it works on the bits of integers. A power is x**2.",
    "BitwiseAnd": "& " + _COMPARISONS.format("&"),
    "BitwiseOr": "| " + _COMPARISONS.format("|"),
}


def _cast_advice(wanted: DType, got: DType) -> str:
    advice = "TensorFlow never mixes dtypes by itself. Convert one: "
    target = got if got.is_floating and not wanted.is_floating else wanted
    names = {wanted.name, got.name}
    if "string" in names:
        return "Between text and numbers, use tf.strings.to_number and tf.strings.as_string."
    if names == {"float32", "float64"}:
        return advice + "tf.cast(x, tf.float32).\nNumPy makes float64, and TensorFlow float32."
    if names == {"int32", "int64"}:
        return advice + "tf.cast(x, tf.int32).\ntf.argmax gives int64; Python's ints become int32."
    return advice + f"tf.cast(x, {target!r})."


def _allowed_advice(op: Op, got: DType, allowed: Iterable[DType]) -> str:
    names = [dtype.name for dtype in allowed]
    target = next((name for name in ("float32", "int32", "bool") if name in names), names[0])
    if got.name == "string":
        return f"{op.type} does not work on text."
    if op.type in _OPERATOR_SLIPS and not got.is_integer:
        return _OPERATOR_SLIPS[op.type]
    return f"{op.type} does not work on {got.name}. Convert it first: tf.cast(x, tf.{target})."


def _in_order(allowed: Iterable[DType]) -> list[DType]:
    return sorted(
        allowed, key=lambda dtype: (dtype.is_complex, dtype.is_integer, dtype.size, dtype.name)
    )


def cannot_compute(name: str, position: int, wanted: DType, got: DType, advice: str) -> Exception:
    words = (
        f"cannot compute {name} as input #{position}(zero-based) was expected to be a "
        f"{wanted.kernel_name} tensor but is a {got.kernel_name} tensor [Op:{name}]"
    )
    return failure(InvalidArgumentError, words, advice)


def mixed_when_running(op: Op, position: int, wanted: DType, got: DType) -> Exception:
    return cannot_compute(op.type, position, wanted, got, _cast_advice(wanted, got))


def mixed_when_building(op: Op, name: str, first: str, wanted: DType, got: DType) -> Exception:
    words = (
        f"Tensors in list passed to '{name.rpartition('_')[0]}' of '{op.type}' Op have types "
        f"[{wanted.name}, {got.name}] that don't all match."
        if op.signature.fixed_kinds is None and name[-1].isdigit()
        else f"Input '{name}' of '{op.type}' Op has type {got.name} that does not match type "
        f"{wanted.name} of argument '{first}'."
    )
    return failure(TypeError, words, _cast_advice(wanted, got))


def not_allowed_when_running(op: Op, attr: str, got: DType, allowed: Iterable[DType]) -> Exception:
    if attr == "T" and op.only_dtype is not None:
        return mixed_when_running(op, 0, op.only_dtype, got)
    attr = attr if attr == "T" else _ATTRS.get(op.type, attr)
    names = ", ".join(dtype.kernel_name for dtype in _in_order(allowed))
    words = f"{not_among(attr, got.kernel_name, names)} [Op:{op.type}]"
    return failure(InvalidArgumentError, words, _allowed_advice(op, got, allowed))


def not_whole_numbers(op: Op, got: DType) -> Exception:
    attr = _ATTRS.get(op.type, "Tidx")
    words = f"{not_among(attr, got.kernel_name, 'int32, int64')} [Op:{op.type}]"
    advice = "A shape or an axis is made of whole numbers. Divide with // rather than /."
    return failure(InvalidArgumentError, words, advice)


def not_allowed_when_building(op: Op, name: str, got: DType, allowed: Iterable[DType]) -> Exception:
    names = ", ".join(dtype.name for dtype in _in_order(allowed))
    words = (
        f"Value passed to parameter '{name}' has DataType {got.name} not in list of allowed "
        f"values: {names}"
        if "," in names
        else f"Input '{name}' of '{op.type}' Op has type {got.name} that does not match expected "
        f"type of {names}."
    )
    return failure(TypeError, words, _allowed_advice(op, got, allowed))
