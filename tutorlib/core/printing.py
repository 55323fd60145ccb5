"""How the engine's classes print, so that `type(x)` reads as it does in a tutorial."""

from typing import Any


def printed_name(value: object) -> str:
    """The full name under which a value's class prints."""
    return repr(type(value)).split("'")[1]


def _plain_repr(self: object) -> str:
    return f"<{printed_name(self)} object at {id(self):#x}>"


class PrintsAsTensorFlow(type):
    """A class that names its `home` in TensorFlow prints as if it were defined in that module."""

    _home: str

    def __new__(cls, name: str, bases: Any, members: Any, home: str = "", **others: Any) -> Any:
        members["_home"] = home
        made: Any = super().__new__(cls, name, bases, members, **others)
        if made.__repr__ is object.__repr__:
            made.__repr__ = _plain_repr
        return made

    def __repr__(cls) -> str:
        return f"<class '{cls._home or cls.__module__}.{cls.__qualname__}'>"


class Unquoted(str):
    """Text that shows as it is, without quotes."""

    __repr__ = str.__str__
