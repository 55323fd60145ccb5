"""The functions that bend a layer's output."""

from tutorlib.keras.activations import (
    elu,
    exponential,
    gelu,
    get,
    hard_sigmoid,
    leaky_relu,
    linear,
    log_softmax,
    relu,
    relu6,
    selu,
    serialize,
    sigmoid,
    silu,
    softmax,
    softplus,
    softsign,
    tanh,
)
from tutorlib.keras.activations import get as deserialize
from tutorlib.keras.activations import silu as swish
from tutorlib.tf._namespace import publish

publish(globals())
