"""`tf.strings`: tensors of text."""

from tutorlib.ops.strings import (
    join,
    length,
    lower,
    reduce_join,
    regex_full_match,
    regex_replace,
    strip,
    substr,
    upper,
)
from tutorlib.ops.strings_and_numbers import as_string, to_number
from tutorlib.ops.strings_split import bytes_split, split, unicode_decode, unicode_split
from tutorlib.tf._namespace import publish

publish(globals())
