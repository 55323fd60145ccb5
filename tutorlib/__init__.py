"""An interactive course in TensorFlow's concepts, on a small NumPy engine.

from tutorlib import tf        # behaves as `import tensorflow as tf`
from tutorlib import show      # a picture of a tensor, a graph or a tape
from tutorlib import explore   # the lessons' widgets
from tutorlib import why_none  # the reason that a gradient is None
"""

from importlib import import_module
from typing import Any

__version__ = "0.5.0"

_HOMES = {"show": "views", "explore": "views", "why_none": "engine.why_none"}


def load_ipython_extension(shell: Any) -> None:
    """After `%load_ext tutorlib`, `import tensorflow` in a notebook gives tutorlib's engine."""
    import_module("tutorlib.tf._importing").stand_in()


def __getattr__(name: str) -> Any:
    # Pictures load on first use, so that `from tutorlib import tf` needs only NumPy.
    if name in _HOMES:
        return getattr(import_module(f"tutorlib.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'tutorlib' has no attribute {name!r}")
