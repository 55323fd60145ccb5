"""Arithmetic and reductions, with TensorFlow 1's arguments."""

# mypy: disable-error-code="assignment"
from tutorlib.tf._namespace import publish
from tutorlib.tf.math import *

# isort: split
from tutorlib.tf.compat.v1._math import (
    argmax,
    argmin,
    confusion_matrix,
    count_nonzero,
    reduce_all,
    reduce_any,
    reduce_logsumexp,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_prod,
    reduce_sum,
)
from tutorlib.tf.compat.v1._nn import in_top_k, log_softmax, softmax

publish(globals())
