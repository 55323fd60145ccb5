"""`tf.strings`: tensors of text."""

from tutorlib.engine.tensor_print import format_tensors as format
from tutorlib.ops.strings.numbers import as_string, to_number
from tutorlib.ops.strings.splitting import *
from tutorlib.ops.strings.text import *
from tutorlib.tf._namespace import publish

publish(globals())
