"""Arithmetic and reductions, with TensorFlow 1's arguments."""

# mypy: disable-error-code="assignment"
from tutorlib.tf._namespace import publish
from tutorlib.tf.math import *

# isort: split
from tutorlib.tf.compat.v1 import _math
from tutorlib.tf.compat.v1._nn import in_top_k, log_softmax, softmax

publish(globals(), [_math])
