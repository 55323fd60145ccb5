"""The functions on tensors that stand at the top of `tf`."""

from tutorlib.core.shapes import TensorShape
from tutorlib.ops.arrange.joining import concat, split, stack, tile, unstack
from tutorlib.ops.arrange.order import reverse, roll, transpose
from tutorlib.ops.arrange.padding import pad, slice
from tutorlib.ops.broadcast_shapes import broadcast_dynamic_shape, broadcast_static_shape
from tutorlib.ops.broadcasting import broadcast_to
from tutorlib.ops.checks import Assert, assert_equal, assert_greater, assert_less, assert_rank
from tutorlib.ops.convert import constant, convert_to_tensor, get_static_value, is_tensor
from tutorlib.ops.elementwise.arithmetic import *
from tutorlib.ops.elementwise.clip import clip_by_global_norm, clip_by_norm, clip_by_value
from tutorlib.ops.elementwise.compare import *
from tutorlib.ops.elementwise.elementary import add_n, scalar_mul
from tutorlib.ops.elementwise.rounding import floor, realdiv, round, truncatediv, truncatemod
from tutorlib.ops.elementwise.trigonometry import *
from tutorlib.ops.fill import fill, ones, ones_like, zeros, zeros_like
from tutorlib.ops.identity import ensure_shape, identity, stop_gradient
from tutorlib.ops.indexing.gather import boolean_mask, gather
from tutorlib.ops.indexing.indexed_slices import IndexedSlices
from tutorlib.ops.indexing.scatter import *
from tutorlib.ops.indexing.slicing import strided_slice
from tutorlib.ops.linalg.factors import eig, eigvals
from tutorlib.ops.linalg.matmul import matmul
from tutorlib.ops.linalg.products import einsum, tensordot
from tutorlib.ops.nn.activations import sigmoid, tanh
from tutorlib.ops.reductions.counting import (
    histogram_fixed_width,
    repeat,
    unique,
    unique_with_counts,
)
from tutorlib.ops.reductions.cumulative import cumsum
from tutorlib.ops.reductions.extremes import *
from tutorlib.ops.reductions.reduce import *
from tutorlib.ops.reductions.sorting import argsort, sort
from tutorlib.ops.reductions.statistics import norm, reduce_logsumexp
from tutorlib.ops.sequences import eye, linspace, meshgrid, one_hot, range, sequence_mask
from tutorlib.ops.shape import expand_dims, rank, reshape, shape, size, squeeze
from tutorlib.ops.sparse.tensor import SparseTensor
from tutorlib.ops.strings.numbers import as_string

del floordiv, floormod, log, logical_xor  # noqa: F821 (these are only in tf.math)
newaxis = None
