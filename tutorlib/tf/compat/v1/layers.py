"""Layers as functions. TensorFlow 2.21 no longer has them, so these follow TensorFlow 1.15."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._layers import (
    average_pooling2d,
    batch_normalization,
    conv2d,
    dense,
    dropout,
    flatten,
    max_pooling2d,
)

publish(globals())
