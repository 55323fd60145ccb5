"""Measures that build up over many batches."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._metrics import accuracy, mean, mean_squared_error

publish(globals())
