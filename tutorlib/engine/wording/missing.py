"""Let a class say which of TensorFlow's methods it lacks."""

from typing import TYPE_CHECKING, Any

from tutorlib.core.tracebacks import public


class ExplainsMissing:
    """A missing attribute's error leaves through `public`, which adds advice.

    It makes every attribute a little slower, so tensors and nodes do without it.
    """

    if not TYPE_CHECKING:  # or a type checker would accept any name

        @public
        def __getattr__(self, name: str) -> Any:
            return object.__getattribute__(self, name)
