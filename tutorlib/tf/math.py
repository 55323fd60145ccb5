"""`tf.math`: arithmetic, comparisons and reductions."""

from tutorlib.ops.elementwise.arithmetic import floordiv, floormod, log
from tutorlib.ops.elementwise.compare import logical_xor
from tutorlib.ops.elementwise.complex_numbers import conj, imag, real
from tutorlib.ops.elementwise.elementary import (
    divide_no_nan,
    erf,
    expm1,
    log1p,
    multiply_no_nan,
    reciprocal,
    rsqrt,
    squared_difference,
    xlogy,
)
from tutorlib.ops.elementwise.rounding import ceil, is_finite, is_inf, is_nan, rint
from tutorlib.ops.names.arithmetic import *
from tutorlib.ops.nn.activations import log_sigmoid, softplus, softsign
from tutorlib.ops.nn.softmax import log_softmax, softmax
from tutorlib.ops.reductions import segments
from tutorlib.ops.reductions.counting import bincount, confusion_matrix
from tutorlib.ops.reductions.cumulative import cumprod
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

publish(globals(), [segments])
