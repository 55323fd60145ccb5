"""The building blocks of neural networks, with TensorFlow 1's arguments."""

# mypy: disable-error-code="assignment"
from tutorlib.tf._namespace import publish
from tutorlib.tf.nn import *

# isort: split
from tutorlib.tf.compat.v1._nn import (
    avg_pool,
    conv1d,
    conv2d,
    conv2d_transpose,
    dropout,
    embedding_lookup,
    in_top_k,
    log_softmax,
    max_pool,
    moments,
    softmax,
    softmax_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v2,
    sparse_softmax_cross_entropy_with_logits,
    xw_plus_b,
)
from tutorlib.tf.compat.v1._nn import avg_pool as avg_pool2d
from tutorlib.tf.nn import avg_pool as avg_pool_v2
from tutorlib.tf.nn import max_pool as max_pool_v2

publish(globals())
