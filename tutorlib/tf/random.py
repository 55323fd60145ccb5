"""Random numbers."""

from tutorlib.ops.random import generators
from tutorlib.ops.random.draws import categorical, normal, shuffle, truncated_normal, uniform
from tutorlib.ops.random.seeds import set_seed
from tutorlib.tf._namespace import publish

__getattr__ = publish(globals(), [generators])
