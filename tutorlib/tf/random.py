"""Random numbers."""

from tutorlib.ops.random.draws import categorical, normal, shuffle, truncated_normal, uniform
from tutorlib.ops.random.generators import (
    Generator,
    stateless_normal,
    stateless_truncated_normal,
    stateless_uniform,
)
from tutorlib.ops.random.seeds import set_seed
from tutorlib.tf._namespace import publish

publish(globals())
