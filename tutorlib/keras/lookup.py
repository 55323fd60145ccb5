"""Find what a name such as "relu" or "adam" stands for, and say what to write if nothing does."""

import inspect
import warnings
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from tutorlib.core.errors import failure, unsupported
from tutorlib.core.tracebacks import Public
from tutorlib.language import tr


def find(kind: str, identifier: Any, known: Mapping[str, Any], lacking: str = "") -> Any:
    """A name gives what it is known as, and a class an instance. Anything callable is itself.

    `lacking` lists the names that only the real Keras knows.
    """
    if identifier is None:
        return None
    found = known.get(identifier) if isinstance(identifier, str) else identifier
    if isinstance(found, type):
        found = found()
    if callable(found) or (isinstance(identifier, str) and found is not None):
        return found
    choices = tr("Choose from: {names}.", names=", ".join(filter(str.islower, known)))
    if isinstance(identifier, str) and identifier in lacking.split():
        raise unsupported(f"the {kind} {identifier!r}", choices)
    near = get_close_matches(str(identifier).lower(), known, 1)
    advice = tr("Did you mean {name!r}?", name=near[0]) if near else choices
    raise failure(ValueError, f"Could not interpret {kind} identifier: {identifier}", advice)


def refuse(owner: str, **arguments: Any) -> None:
    """Raise if any of these arguments, which we lack, was given a value."""
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise unsupported(f"the `{name}` argument of {owner}")


def warn(words: str, category: type[Warning] = UserWarning) -> None:
    """Give a warning that points at the learner's line."""
    frame: Any = inspect.currentframe()
    level = 1
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith("tutorlib."):
        frame, level = frame.f_back, level + 1
    warnings.warn(words, category, stacklevel=level)


class Configurable(Public):
    """Something that keeps each argument of its constructor under the same name."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        vars(self)["_made_with"] = {"args": args, "kwargs": kwargs}  # for `model.save`
        return self

    def get_config(self) -> dict[str, Any]:
        """The arguments that would make this object again."""
        parameters = inspect.signature(type(self).__init__).parameters
        names = [name for name in parameters if name not in ("self", "kwargs")]
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Make a new object from what `get_config` gave."""
        return cls(**config)
