"""A label is English wherever it is state, and is translated only as it goes on the page."""

from typing import Any, Self

from tutorlib.language import tr


class Label(str):
    """A label with values in it, as in `Label(phrase("Open {scope}"), scope=name)`."""

    message: str
    values: dict[str, Any]

    def __new__(cls, message: str, /, **values: Any) -> Self:
        label = super().__new__(cls, message.format(**values) if values else message)
        label.message, label.values = message, values
        return label


def as_is(text: str) -> Label:
    """A label that is code or the learner's own: a node called `loss` keeps its name."""
    return Label("{text}", text=text)


def shown(label: str) -> str:
    """The label as the learner reads it."""
    return tr(label.message, **label.values) if isinstance(label, Label) else tr(label)
