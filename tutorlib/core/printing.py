"""How the engine's classes print, so that `type(x)` reads as it does in a tutorial."""

from typing import Any


def printed_name(value: object) -> str:
    """The full name under which a value's class prints."""
    return repr(type(value)).split("'")[1]


def _plain_repr(self: object) -> str:
    return f"<{printed_name(self)} object at {id(self):#x}>"


class PrintsAsTensorFlow(type):
    """A class with a `_tensorflow_module` prints under that module's name."""

    def __init__(cls, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if cls.__repr__ is object.__repr__:
            cls.__repr__ = _plain_repr  # type: ignore[method-assign,assignment]

    def __repr__(cls) -> str:
        module = vars(cls).get("_tensorflow_module", cls.__module__)
        return f"<class '{module}.{cls.__qualname__}'>"
