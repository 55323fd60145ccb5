"""Layers as functions. TensorFlow 2.21 no longer has them, so these follow TensorFlow 1.15."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1 import _layers

publish(globals(), [_layers])
