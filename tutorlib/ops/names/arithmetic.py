"""The functions that stand both at the top of `tf` and in `tf.math`."""

from tutorlib.ops.elementwise.arithmetic import (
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
from tutorlib.ops.elementwise.compare import (
    equal,
    greater,
    greater_equal,
    less,
    less_equal,
    logical_and,
    logical_not,
    logical_or,
    not_equal,
)
from tutorlib.ops.elementwise.elementary import add_n, scalar_mul
from tutorlib.ops.elementwise.rounding import floor, round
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
from tutorlib.ops.nn.activations import sigmoid, tanh
from tutorlib.ops.reductions.cumulative import cumsum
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
