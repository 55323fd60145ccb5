"""The words for an input of the wrong dtype, which differ between eager and graph mode."""

from collections.abc import Iterable

from tutorlib.core.dtypes import DType
from tutorlib.core.errors import InvalidArgumentError, failure
from tutorlib.core.op import Op
from tutorlib.core.rules import not_among
from tutorlib.language import phrase, tr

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
_POWER = phrase("In Python ^ is not a power: it works on the bits of integers. A power is x**2.")
_JOINS = phrase("{op} joins comparisons, and each needs its own brackets: (x > 0) {op} (x < 1).")
_SIGNS = {"BitwiseXor": "^", "BitwiseAnd": "&", "BitwiseOr": "|"}


def _cast_advice(wanted: DType, got: DType) -> str:
    names = {wanted.name, got.name}
    if "string" in names:
        return tr("Between text and numbers, use tf.strings.to_number and tf.strings.as_string.")
    target, origin = repr(got if got.is_floating and not wanted.is_floating else wanted), ""
    if names == {"float32", "float64"}:
        target, origin = "tf.float32", tr("NumPy makes float64, and TensorFlow float32.")
    if names == {"int32", "int64"}:
        target, origin = "tf.int32", tr("tf.argmax gives int64; Python's ints become int32.")
    cast = tr("TensorFlow never mixes dtypes by itself. Convert one: tf.cast(x, {to}).", to=target)
    return f"{cast}\n{origin}" if origin else cast


def _allowed_advice(op: Op, got: DType, allowed: Iterable[DType]) -> str:
    names = [dtype.name for dtype in allowed]
    target = next((name for name in ("float32", "int32", "bool") if name in names), names[0])
    if got.name == "string":
        return tr("{op} does not work on text.", op=op.type)
    if (sign := _SIGNS.get(op.type)) and not got.is_integer:
        return tr(_POWER) if sign == "^" else tr(_JOINS, op=sign)
    advice = phrase("{op} does not work on {dtype}. Convert it first: tf.cast(x, tf.{target}).")
    return tr(advice, op=op.type, dtype=got.name, target=target)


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
