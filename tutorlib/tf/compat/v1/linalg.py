"""Linear algebra, with TensorFlow 1's arguments."""

# mypy: disable-error-code="assignment"
from tutorlib.tf._namespace import publish
from tutorlib.tf.linalg import *

# isort: split
from tutorlib.tf.compat.v1._arrays import norm
from tutorlib.tf.linalg import matrix_transpose as transpose

publish(globals())
