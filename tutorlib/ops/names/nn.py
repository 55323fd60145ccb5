"""The functions of `tf.nn`."""

from tutorlib.ops.nn.activations import *
from tutorlib.ops.nn.activations import silu as swish
from tutorlib.ops.nn.convolution import conv1d, conv2d, conv2d_transpose
from tutorlib.ops.nn.cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
    weighted_cross_entropy_with_logits,
)
from tutorlib.ops.nn.pooling import avg_pool, max_pool
from tutorlib.ops.nn.pooling import avg_pool as avg_pool2d
from tutorlib.ops.nn.pooling import max_pool as max_pool2d
from tutorlib.ops.nn.softmax import log_softmax, softmax
from tutorlib.ops.nn.tools import *
from tutorlib.ops.nn.tools import local_response_normalization as lrn
from tutorlib.ops.reductions.sorting import in_top_k, top_k
from tutorlib.ops.reductions.statistics import l2_normalize, zero_fraction

del log_sigmoid  # noqa: F821 (it is only in tf.math)
