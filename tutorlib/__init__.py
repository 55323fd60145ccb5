"""An interactive course in TensorFlow's concepts, on a small NumPy engine.

from tutorlib import tf        # behaves as `import tensorflow as tf`
from tutorlib import show      # a picture of a tensor, a graph or a tape
from tutorlib import explore   # the lessons' widgets
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Pictures load on first use, so that `from tutorlib import tf` needs only NumPy.
    if name in ("show", "explore"):
        return getattr(import_module("tutorlib.views"), name)
    raise AttributeError(f"module 'tutorlib' has no attribute {name!r}")
