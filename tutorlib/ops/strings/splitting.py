"""Take one string apart. Several would give rows of different lengths: a ragged tensor."""

from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.dtypes import DType
from tutorlib.core.errors import unsupported
from tutorlib.core.op import Op, Rule
from tutorlib.core.values import Array, Spec, Tensor, TensorLike
from tutorlib.ops.convert import convert_to_tensor
from tutorlib.ops.strings.text import TEXT, plain_text

__all__ = ["bytes_split", "split", "unicode_decode", "unicode_encode", "unicode_split"]


def _splitting(type: str, pieces: Rule, dtype: DType = dtypes.string) -> Op:
    return Op(
        type, lambda x, **attrs: np.array(pieces(x.item(), **attrs), dtype.numpy),
        infer=lambda x, **attrs: Spec((None,), dtype), takes="input", dtypes=TEXT,
        checks_shapes=True, fresh=True,
    )  # fmt: skip


StringSplitV2 = _splitting("StringSplitV2", lambda text, sep, limit: text.split(sep or None, limit))
StringSplit = _splitting("StringSplit", lambda text: [bytes([byte]) for byte in text])
UnicodeSplit = _splitting(
    "UnicodeSplit",
    lambda text, encoding: [x.encode(encoding) for x in text.decode(encoding, "replace")],
)
UnicodeDecode = _splitting(
    "UnicodeDecode",
    lambda text, encoding: [*map(ord, text.decode(encoding, "replace"))],
    dtypes.int32,
)


def _one_string(input: TensorLike) -> Tensor:
    x = convert_to_tensor(input)
    if x.dims != ():
        advice = "Splitting several strings gives rows of different lengths. Split one at a time."
        raise unsupported("ragged tensors", advice)
    return x


def split(input: TensorLike, sep: Any = None, maxsplit: int = -1, name: Any = None) -> Tensor:
    """Cut one string into a vector of strings: at each `sep`, or else at white space.

    >>> tf.strings.split("green tea").numpy()
    array([b'green', b'tea'], dtype=object)
    """
    sep = b"" if sep is None else plain_text(sep, "sep")
    return StringSplitV2(_one_string(input), sep=sep, limit=maxsplit, name=name)


def bytes_split(input: TensorLike, name: str | None = None) -> Tensor:
    """Cut one string into its bytes.

    >>> tf.strings.bytes_split("tea").numpy()
    array([b't', b'e', b'a'], dtype=object)
    """
    return StringSplit(_one_string(input), name=name)


def unicode_split(input: TensorLike, input_encoding: str, *, name: str | None = None) -> Tensor:
    """Cut one string into its characters, each of which may be several bytes.

    >>> tf.strings.unicode_split("café", "UTF-8").shape
    TensorShape([4])
    """
    return UnicodeSplit(_one_string(input), encoding=input_encoding, name=name)


def unicode_decode(input: TensorLike, input_encoding: str, *, name: str | None = None) -> Tensor:
    """The Unicode number of each character of one string.

    >>> tf.strings.unicode_decode("aé", "UTF-8").numpy()
    array([ 97, 233], dtype=int32)
    """
    return UnicodeDecode(_one_string(input), encoding=input_encoding, name=name)


def _encode(codes: Array, *, encoding: str) -> Array:
    texts = np.empty(codes.shape[:-1], object)
    for place in np.ndindex(texts.shape):
        known = [x if 0 <= x < 0xD800 or 0xE000 <= x < 0x110000 else 0xFFFD for x in codes[place]]
        texts[place] = "".join(map(chr, known)).encode(encoding)
    return texts


UnicodeEncode = Op(
    "UnicodeEncode", _encode, infer=lambda x, **attrs: Spec(x.dims and x.dims[:-1], dtypes.string),
    takes="input", dtypes=frozenset({dtypes.int32}), fresh=True,
)  # fmt: skip


def unicode_encode(input: TensorLike, output_encoding: str, *, name: str | None = None) -> Tensor:
    """The string that each row of Unicode numbers spells.

    >>> tf.strings.unicode_encode([97, 233], "UTF-8").numpy().decode()
    'aé'
    """
    codes = convert_to_tensor(input, dtypes.int32)
    if codes.dims == ():
        raise ValueError("input_tensor's rank must be at least 1.")
    return UnicodeEncode(codes, encoding=output_encoding, name=name)
