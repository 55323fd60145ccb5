"""What the adapters from TensorFlow 1's arguments to today's have in common."""

from collections.abc import Callable
from typing import Any


def either(new_name: str, new: Any, old_name: str, old: Any) -> Any:
    """Whichever was given, of an argument's two names."""
    if old is None:
        return new
    if new is not None:
        raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'.")
    return old


def named_after(today: Callable[..., Any], adapter: Callable[..., Any]) -> Callable[..., Any]:
    """Give an adapter the name and the help of the function that it calls."""
    adapter.__name__ = adapter.__qualname__ = today.__name__
    adapter.__doc__ = today.__doc__
    return adapter
