"""`tf.math`: arithmetic, comparisons and reductions."""

from tutorlib.ops.elementwise.arithmetic import (
    abs,
    add,
    divide,
    exp,
    floordiv,
    floormod,
    log,
    multiply,
    negative,
    pow,
    sign,
    sqrt,
    square,
    subtract,
    truediv,
)
from tutorlib.ops.elementwise.compare import (
    equal,
    greater,
    greater_equal,
    less,
    less_equal,
    logical_and,
    logical_not,
    logical_or,
    logical_xor,
    not_equal,
)
from tutorlib.ops.elementwise.complex_numbers import conj, imag, real
from tutorlib.ops.elementwise.elementary import (
    add_n,
    divide_no_nan,
    erf,
    expm1,
    log1p,
    multiply_no_nan,
    reciprocal,
    rsqrt,
    scalar_mul,
    squared_difference,
    xlogy,
)
from tutorlib.ops.elementwise.rounding import ceil, floor, is_finite, is_inf, is_nan, rint, round
from tutorlib.ops.elementwise.trigonometry import (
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
from tutorlib.ops.nn.activations import log_sigmoid, sigmoid, softplus, softsign, tanh
from tutorlib.ops.nn.softmax import log_softmax, softmax
from tutorlib.ops.reductions.counting import bincount, confusion_matrix
from tutorlib.ops.reductions.cumulative import cumprod, cumsum
from tutorlib.ops.reductions.extremes import (
    argmax,
    argmin,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
)
from tutorlib.ops.reductions.reduce import (
    reduce_all,
    reduce_any,
    reduce_mean,
    reduce_prod,
    reduce_sum,
)
from tutorlib.ops.reductions.segments import (
    segment_max,
    segment_mean,
    segment_min,
    segment_sum,
    unsorted_segment_max,
    unsorted_segment_mean,
    unsorted_segment_min,
    unsorted_segment_sum,
)
from tutorlib.ops.reductions.sorting import in_top_k, top_k
from tutorlib.ops.reductions.statistics import (
    count_nonzero,
    l2_normalize,
    reduce_logsumexp,
    reduce_std,
    reduce_variance,
    zero_fraction,
)
from tutorlib.tf._namespace import publish

mod = floormod

publish(globals())
