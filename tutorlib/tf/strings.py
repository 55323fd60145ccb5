"""`tf.strings`: tensors of text."""

from tutorlib.ops.strings import (
    join,
    length,
    lower,
    reduce_join,
    regex_full_match,
    regex_replace,
    split,
    strip,
    substr,
    upper,
)
from tutorlib.ops.strings_and_numbers import as_string, to_number
from tutorlib.tf._namespace import publish

publish(globals())
