"""Words that a diagnosis compares or sorts, which must come out the same in every language."""

from dataclasses import dataclass, field
from typing import Any

from tutorlib.language import tr


@dataclass(frozen=True, order=True)
class Saying:
    """It is known by its English, and shown as it is `said`."""

    english: str
    said: str = field(compare=False)


def saying(message: str, /, **values: Any) -> Saying:
    """`message` is marked with `phrase`. A value may itself be a Saying."""
    english = {key: getattr(value, "english", value) for key, value in values.items()}
    said = {key: getattr(value, "said", value) for key, value in values.items()}
    return Saying(message.format(**english), tr(message, **said))
