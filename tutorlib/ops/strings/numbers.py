"""Write numbers as text, and read them back."""

from typing import Any

from tutorlib.core import dtypes
from tutorlib.core.dtypes import BY_NUMPY, DType, as_dtype
from tutorlib.core.errors import Mistake
from tutorlib.core.op import Op
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.strings.text import TEXT, each


def _as_string(x: Array, *, precision: int, style: str, width: int, fill: str) -> Array:
    dtype = BY_NUMPY[x.dtype]
    if not (dtype.is_floating or dtype.is_complex):
        if precision >= 0 or style != "f":
            setting = "precision" if precision >= 0 else "scientific and shortest format"
            raise Mistake(f"{setting} not supported for datatype {dtype.kernel_name}")
        style = "d" if dtype.is_integer else "s"
    if fill not in ("", " ", "+", "-", "0", "#"):
        raise Mistake(f'Fill argument not supported: "{fill}"')
    digits = f".{precision}" if precision >= 0 else ""
    form = f"%{fill}{width if width >= 0 else ''}{digits}{style}".encode()

    def write(value: Any) -> bytes:
        if dtype.is_complex:
            return b"(%s,%s)" % (form % value.real, form % value.imag)
        return (b"true" if value else b"false") if dtype.is_bool else form % value

    return each(write, dtypes.string, x)


AsString = Op(
    "AsString", _as_string, infer=lambda x, **attrs: Spec(x.dims, dtypes.string), takes="input",
    checks_shapes=True, fresh=True,
)  # fmt: skip


def as_string(
    input: TensorLike,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
    name: str | None = None,
) -> Tensor:
    """Write each number as text. Floats get six decimals, unless `precision` says otherwise.

    >>> tf.strings.as_string([1.5, 2.0], precision=1).numpy()
    array([b'1.5', b'2.0'], dtype=object)
    """
    style = "e" if scientific else "g" if shortest else "f"
    return AsString(input, precision=precision, style=style, width=width, fill=fill, name=name)


def _to_number(x: Array, *, out_type: DType) -> Array:
    low, high = out_type.min, out_type.max

    def read(text: bytes) -> float:
        try:
            number = (int if out_type.is_integer else float)(text.replace(b"_", b"?"))
            if out_type.is_floating or low <= number <= high:
                return number
        except ValueError:
            pass
        raise Mistake(
            f"StringToNumberOp could not correctly convert string: {text.decode(errors='replace')}",
            f"Each string must spell one {out_type.name} and nothing else.",
        )

    return each(read, out_type, x)


StringToNumber = Op(
    "StringToNumber", _to_number, infer=lambda x, out_type: Spec(x.dims, out_type),
    takes="string_tensor", dtypes=TEXT, checks_shapes=True, fresh=True,
)  # fmt: skip


def to_number(input: TensorLike, out_type: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """Read each string as a number.

    >>> tf.strings.to_number(["1.5", "2"]).numpy()
    array([1.5, 2. ], dtype=float32)
    """
    return StringToNumber(input, out_type=as_dtype(out_type), name=name)
