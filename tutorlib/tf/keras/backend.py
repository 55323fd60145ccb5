"""Keras's settings, its session, and the older names of a few ops."""

from tutorlib.keras.backend import (
    backend,
    epsilon,
    get_value,
    image_data_format,
    int_shape,
    set_value,
)
from tutorlib.keras.state import clear_session, floatx, set_floatx
from tutorlib.ops.names.primitives import (
    abs,
    cast,
    equal,
    exp,
    log,
    maximum,
    minimum,
    not_equal,
    ones_like,
    pow,
    reshape,
    round,
    shape,
    sigmoid,
    sqrt,
    square,
    tanh,
    transpose,
    zeros_like,
)
from tutorlib.ops.names.primitives import clip_by_value as clip
from tutorlib.ops.names.primitives import reduce_max as max
from tutorlib.ops.names.primitives import reduce_mean as mean
from tutorlib.ops.names.primitives import reduce_sum as sum
from tutorlib.tf._namespace import publish

publish(globals())
