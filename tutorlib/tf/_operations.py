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
from tutorlib.ops.convert import constant, convert_to_tensor, is_tensor
from tutorlib.ops.fill import fill, ones, ones_like, zeros, zeros_like
from tutorlib.ops.gather import boolean_mask
from tutorlib.ops.identity import cast, identity, stop_gradient
from tutorlib.ops.indexed_slices import IndexedSlices
from tutorlib.ops.matmul import matmul
from tutorlib.ops.reduce import reduce_mean, reduce_sum
from tutorlib.ops.shape import broadcast_to, expand_dims, rank, reshape, shape, size, squeeze

newaxis = None
