"""The kinds of decision. Each is about one subject, and a subject has at most one."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any, ClassVar

from tutorlib.classroom.lms.lateness import parse_due

EXCUSED = "excused"
LONGEST_TEXT = 20_000  # characters

Subject = tuple[str, ...]  # a kind, then the values that say what the decision is about


class Invalid(ValueError):
    def __init__(self, message: str, setting: str = "") -> None:
        super().__init__(message)
        self.setting = setting


@dataclass(frozen=True, kw_only=True)
class Decision:
    kind: ClassVar[str]
    about: ClassVar[tuple[str, ...]]

    line: int = field(default=0, compare=False)

    @property
    def subject(self) -> Subject:
        return (self.kind, *(getattr(self, name) for name in self.about))

    def settings(self) -> dict[str, Any]:
        """As they are written in the file, where a default is left out."""
        values = ((each, getattr(self, each.name)) for each in fields(self) if each.compare)
        return {each.name: value for each, value in values if value != each.default}


@dataclass(frozen=True, kw_only=True)
class Owner(Decision):
    kind, about = "owner", ("file",)

    file: str
    students: tuple[str, ...]  # none: the file is passed over
    work: str = ""  # a digest of what was decided on; empty fits anything


@dataclass(frozen=True, kw_only=True)
class Given(Decision):
    """A score or a comment, for an exercise, a lesson, or with neither for the total."""

    kind, about = "mark", ("student", "lesson", "exercise")

    student: str
    lesson: str = ""
    exercise: str = ""
    rubric: tuple[str, ...] | None = None
    score: float | None = None  # it counts in place of the rubric's sum
    comment: str = ""
    with_group: bool = False  # marking the group again may change it
    work: str = ""

    def __post_init__(self) -> None:
        if self.exercise and not self.lesson:
            raise Invalid("an exercise needs its lesson too", "exercise")
        if self.rubric is not None and not self.exercise:
            raise Invalid("only an exercise is marked by rubric", "rubric")
        if self.score is not None and self.score < 0:
            raise Invalid("a score cannot be below 0", "score")
        if self.rubric is None and self.score is None and not self.comment:
            raise Invalid("this mark needs a score, a rubric or a comment")


@dataclass(frozen=True, kw_only=True)
class Extension(Decision):
    kind, about = "extension", ("student", "lesson")

    student: str
    lesson: str = ""
    until: str

    def __post_init__(self) -> None:
        try:
            _ = self.deadline
        except ValueError as error:
            raise Invalid(f'{error}, or "{EXCUSED}"', "until") from error

    @property
    def deadline(self) -> datetime | None:
        return None if self.until == EXCUSED else parse_due(self.until)[1]


@dataclass(frozen=True, kw_only=True)
class RubricItem(Decision):
    """An item added to an exercise's rubric, or new points for one of its own."""

    kind, about = "rubric", ("lesson", "exercise", "text")

    lesson: str
    exercise: str
    text: str
    points: float


KINDS: dict[str, type[Decision]] = {
    each.kind: each for each in (Owner, Given, Extension, RubricItem)
}


def decision(kind: str, settings: Mapping[str, Any], line: int = 0) -> Decision:
    """Check what a person wrote, or what the page sent."""
    if kind not in KINDS:
        raise Invalid(f"there is no kind of decision called {kind}.{advice(kind, KINDS)}")
    known = {each.name: each for each in fields(KINDS[kind]) if each.compare}
    for name in settings:
        if name not in known:
            raise Invalid(f"[[{kind}]] has no setting called {name}.{advice(name, known)}", name)
    values = {name: _checked(name, value) for name, value in settings.items()}
    for name, each in known.items():
        if each.default is MISSING and values.get(name, "") == "":
            raise Invalid(f"this [[{kind}]] needs a line for {name}")
    return KINDS[kind](line=line, **values)


def advice(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word, list(known), 1)
    return f' Did you mean "{close[0]}"?' if close else ""


def _checked(name: str, value: Any) -> Any:
    if name in ("score", "points"):
        if type(value) not in (int, float) or not -math.inf < value < math.inf or abs(value) > 1e6:
            raise Invalid(f"{name} is a number with no quotes, such as 1.5", name)
    elif name == "with_group":
        if not isinstance(value, bool):
            raise Invalid(f"{name} is true or false", name)
    elif name in ("students", "rubric"):
        if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            raise Invalid(f'{name} is a list, such as ["one", "another"]', name)
        return tuple(dict.fromkeys(value))
    elif name == "until" and isinstance(value, date):  # TOML's own dates need no quotes
        return value.isoformat(" ", "minutes") if isinstance(value, datetime) else str(value)
    elif not isinstance(value, str):
        raise Invalid(f"{name} is text, and goes in quotes", name)
    elif len(value) > LONGEST_TEXT:
        raise Invalid(f"{name} is past the limit of {LONGEST_TEXT} characters", name)
    return value
