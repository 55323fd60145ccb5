"""Tensors of text, with TensorFlow 1's arguments."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._arguments import adapted as _adapted
from tutorlib.tf.strings import *

length = _adapted(length, "input, name=None, unit='BYTE'")
substr = _adapted(substr, "input, pos, len, name=None, unit='BYTE'")
to_number = _adapted(to_number, "string_tensor=None, out_type=tf.float32, name=None, input=None")
reduce_join = _adapted(
    reduce_join,
    "inputs, axis=None, keep_dims=None, separator='', name=None, reduction_indices=None, "
    "keepdims=None",
)

del split  # noqa: F821 (the old one gave a SparseTensor, which today's does not)

publish(globals())
