"""TensorFlow 1's names, in `compat.v1`, and two helpers for text."""

from tutorlib import tf as v2
from tutorlib.tf._namespace import publish


def as_bytes(bytes_or_text: bytes | str, encoding: str = "utf-8") -> bytes:
    """Text as bytes. Bytes stay as they are."""
    return bytes_or_text.encode(encoding) if isinstance(bytes_or_text, str) else bytes_or_text


def as_text(bytes_or_text: bytes | str, encoding: str = "utf-8") -> str:
    """Bytes, such as the value of a string tensor, as text. Text stays as it is.

    >>> tf.compat.as_text(tf.constant("hello").numpy())
    'hello'
    """
    return bytes_or_text if isinstance(bytes_or_text, str) else bytes_or_text.decode(encoding)


as_str = as_text

publish(globals(), submodules=["v1"], borrowed={"tutorlib.tf.compat.v1": "dimension_value"})
