"""`tf.strings`: tensors of text."""

from tutorlib.engine.tensor_print import format_tensors as format
from tutorlib.ops.strings.numbers import as_string, to_number
from tutorlib.ops.strings.splitting import (
    bytes_split,
    split,
    unicode_decode,
    unicode_encode,
    unicode_split,
)
from tutorlib.ops.strings.text import (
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
from tutorlib.tf._namespace import publish

publish(globals())
