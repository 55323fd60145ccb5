"""Tensors of text, with TensorFlow 1's arguments."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._strings import length, reduce_join, substr
from tutorlib.tf.strings import (
    as_string,
    join,
    lower,
    regex_full_match,
    regex_replace,
    strip,
    to_number,
    upper,
)

publish(globals())
