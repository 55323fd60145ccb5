"""Trace a learner's function without disturbing it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from tutorlib import tf


def fresh_copy(function: Any, input_signature: Any = None) -> Any:
    """A tf.function with no traces yet, so that the learner's own keeps its count."""
    python = getattr(function, "python_function", function)
    return tf.function(python, input_signature=input_signature)


@contextmanager
def unheard() -> Iterator[None]:
    """Tracing runs the function's `print` calls, which would litter the notebook."""
    with redirect_stdout(io.StringIO()):
        yield
