"""See or steer how tf.function rewrites Python's `if`, `for` and `while`."""

from tutorlib.engine.autograph.rewriting import to_code
from tutorlib.tf._logging import set_verbosity
from tutorlib.tf._namespace import publish

publish(globals(), submodules=["experimental"])
