"""The ops that Keras is built from, gathered under one name."""
# ruff: noqa: F401

from tutorlib.ops.arrange.joining import concat
from tutorlib.ops.arrange.order import transpose
from tutorlib.ops.arrange.padding import pad
from tutorlib.ops.arrange.tiling import tile
from tutorlib.ops.broadcasting import broadcast_to
from tutorlib.ops.convert import convert_to_tensor, is_tensor
from tutorlib.ops.elementwise.arithmetic import abs, exp, log, pow, sqrt, square
from tutorlib.ops.elementwise.clip import clip_by_global_norm, clip_by_norm, clip_by_value
from tutorlib.ops.elementwise.compare import equal, not_equal, where
from tutorlib.ops.elementwise.elementary import divide_no_nan
from tutorlib.ops.elementwise.rounding import ceil, floor, round
from tutorlib.ops.elementwise.trigonometry import cos
from tutorlib.ops.fill import ones, ones_like, zeros, zeros_like
from tutorlib.ops.identity import cast
from tutorlib.ops.indexing.gather import gather
from tutorlib.ops.linalg.matmul import matmul
from tutorlib.ops.nn.activations import (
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
from tutorlib.ops.nn.convolution import conv1d, conv2d, conv2d_transpose
from tutorlib.ops.nn.cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
)
from tutorlib.ops.nn.pooling import avg_pool, max_pool
from tutorlib.ops.nn.softmax import log_softmax, softmax
from tutorlib.ops.nn.tools import batch_normalization, moments
from tutorlib.ops.reductions.extremes import argmax, maximum, minimum, reduce_max
from tutorlib.ops.reductions.reduce import reduce_all, reduce_mean, reduce_sum
from tutorlib.ops.reductions.sorting import in_top_k
from tutorlib.ops.reductions.statistics import l2_normalize
from tutorlib.ops.sequences import one_hot
from tutorlib.ops.shape import expand_dims, reshape, shape, shape_of, size, size_along, squeeze
