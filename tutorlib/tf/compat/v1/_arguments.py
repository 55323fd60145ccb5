"""TensorFlow 1 often took one argument under two names."""

from typing import Any


def either(new_name: str, new: Any, old_name: str, old: Any) -> Any:
    """Whichever of the two was given."""
    if old is None:
        return new
    if new is not None:
        raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'.")
    return old
