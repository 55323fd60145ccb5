"""Tensors of text, with TensorFlow 1's arguments."""

# mypy: disable-error-code="assignment"
from tutorlib.tf._namespace import publish
from tutorlib.tf.strings import *

# isort: split
from tutorlib.tf.compat.v1._strings import length, reduce_join, substr, to_number

del split  # noqa: F821 (the old one gave a SparseTensor, which today's does not)

publish(globals())
