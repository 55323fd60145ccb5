"""TensorFlow's names for tutorlib's engine. Import it with `from tutorlib import tf`."""

from tutorlib.ops.names.top import *
from tutorlib.tf._machinery import *
from tutorlib.tf._namespace import publish
from tutorlib.tf.dtypes import *

__version__ = "2.21.0"  # the TensorFlow whose behaviour this follows

__getattr__ = publish(
    globals(),
    submodules="""
        autograph bitwise compat config data debugging dtypes errors keras linalg math nest nn
        random sparse strings summary test train version
    """.split(),
    borrowed={"tutorlib.tf.keras": "initializers losses metrics optimizers"},
)
