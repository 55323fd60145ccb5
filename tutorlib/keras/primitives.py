"""The ops that Keras is built from, gathered under one name."""
# ruff: noqa: F401

from tutorlib.ops.activations import (
    elu,
    gelu,
    leaky_relu,
    relu,
    relu6,
    selu,
    sigmoid,
    silu,
    softplus,
    softsign,
    tanh,
)
from tutorlib.ops.arithmetic import abs, exp, log, pow, sqrt, square
from tutorlib.ops.arrange.joining import concat, stack
from tutorlib.ops.arrange.order import transpose
from tutorlib.ops.arrange.padding import pad
from tutorlib.ops.arrange.tiling import tile
from tutorlib.ops.clip import clip_by_global_norm, clip_by_norm, clip_by_value
from tutorlib.ops.compare import equal, not_equal, where
from tutorlib.ops.convert import convert_to_tensor, is_tensor
from tutorlib.ops.convolution import conv1d, conv2d, conv2d_transpose
from tutorlib.ops.cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
)
from tutorlib.ops.elementary import divide_no_nan
from tutorlib.ops.extremes import argmax, maximum, minimum, reduce_max
from tutorlib.ops.fill import ones, ones_like, zeros, zeros_like
from tutorlib.ops.gather import gather
from tutorlib.ops.identity import cast
from tutorlib.ops.matmul import matmul
from tutorlib.ops.nn import batch_normalization, moments
from tutorlib.ops.pooling import avg_pool, max_pool
from tutorlib.ops.reduce import reduce_all, reduce_mean, reduce_sum
from tutorlib.ops.rounding import ceil, floor, round
from tutorlib.ops.sequences import one_hot
from tutorlib.ops.shape import broadcast_to, expand_dims, reshape, shape, shape_of, size, squeeze
from tutorlib.ops.softmax import log_softmax, softmax
from tutorlib.ops.sorting import in_top_k
from tutorlib.ops.statistics import l2_normalize
from tutorlib.ops.trigonometry import cos
