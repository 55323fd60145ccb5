"""The dtypes and the functions on tensors that stand at the top of `tf`."""

from tutorlib.core.dtypes import (
    DType,
    as_dtype,
    bfloat16,
    bool,
    complex64,
    complex128,
    double,
    float16,
    float32,
    float64,
    half,
    int8,
    int16,
    int32,
    int64,
    qint8,
    qint16,
    qint32,
    quint8,
    quint16,
    resource,
    string,
    uint8,
    uint16,
    uint32,
    uint64,
    variant,
)
from tutorlib.core.shapes import TensorShape
from tutorlib.ops.activations import sigmoid, tanh
from tutorlib.ops.arithmetic import (
    abs,
    add,
    divide,
    exp,
    multiply,
    negative,
    pow,
    sign,
    sqrt,
    square,
    subtract,
    truediv,
)
from tutorlib.ops.arrange.joining import concat, split, stack, unstack
from tutorlib.ops.arrange.order import reverse, roll, transpose
from tutorlib.ops.arrange.padding import pad, slice
from tutorlib.ops.arrange.tiling import tile
from tutorlib.ops.broadcasting import broadcast_dynamic_shape
from tutorlib.ops.checks import (
    Assert,
    assert_equal,
    assert_greater,
    assert_less,
    assert_rank,
    ensure_shape,
)
from tutorlib.ops.clip import clip_by_global_norm, clip_by_norm, clip_by_value
from tutorlib.ops.compare import (
    equal,
    greater,
    greater_equal,
    less,
    less_equal,
    logical_and,
    logical_not,
    logical_or,
    not_equal,
    where,
)
from tutorlib.ops.complex_numbers import complex
from tutorlib.ops.convert import constant, convert_to_tensor, is_tensor
from tutorlib.ops.counting import histogram_fixed_width, repeat
from tutorlib.ops.cumulative import cumsum
from tutorlib.ops.elementary import add_n, scalar_mul
from tutorlib.ops.extremes import argmax, argmin, maximum, minimum, reduce_max, reduce_min
from tutorlib.ops.fill import fill, ones, ones_like, zeros, zeros_like
from tutorlib.ops.gather import gather
from tutorlib.ops.identity import cast, identity, saturate_cast, stop_gradient
from tutorlib.ops.indexed_slices import IndexedSlices
from tutorlib.ops.linalg.factors import eig, eigvals
from tutorlib.ops.linalg.products import einsum, tensordot
from tutorlib.ops.masks import boolean_mask
from tutorlib.ops.matmul import matmul
from tutorlib.ops.reduce import reduce_all, reduce_any, reduce_mean, reduce_prod, reduce_sum
from tutorlib.ops.rounding import floor, round
from tutorlib.ops.scatter import (
    gather_nd,
    scatter_nd,
    tensor_scatter_nd_add,
    tensor_scatter_nd_max,
    tensor_scatter_nd_min,
    tensor_scatter_nd_sub,
    tensor_scatter_nd_update,
)
from tutorlib.ops.sequences import eye, linspace, meshgrid, one_hot, range, sequence_mask
from tutorlib.ops.shape import broadcast_to, expand_dims, rank, reshape, shape, size, squeeze
from tutorlib.ops.slicing import strided_slice
from tutorlib.ops.sorting import argsort, sort, unique, unique_with_counts
from tutorlib.ops.sparse import SparseTensor
from tutorlib.ops.static import broadcast_static_shape, get_static_value
from tutorlib.ops.statistics import norm, reduce_logsumexp
from tutorlib.ops.strings_and_numbers import as_string
from tutorlib.ops.trigonometry import (
    acos,
    acosh,
    asin,
    asinh,
    atan,
    atan2,
    atanh,
    cos,
    cosh,
    sin,
    sinh,
    tan,
)
from tutorlib.ops.truncating import realdiv, truncatediv, truncatemod

newaxis = None
