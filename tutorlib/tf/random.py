"""Random numbers."""

from tutorlib.ops.random import categorical, normal, set_seed, shuffle, truncated_normal, uniform
from tutorlib.ops.random_sequences import (
    Generator,
    stateless_normal,
    stateless_truncated_normal,
    stateless_uniform,
)
from tutorlib.tf._namespace import publish

publish(globals())
