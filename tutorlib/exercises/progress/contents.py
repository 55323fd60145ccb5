"""A learner's whole record. `one | other` loses nothing, in any order and any number of times."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from operator import or_
from typing import Any, NamedTuple, TypeVar

from tutorlib.exercises.keeping.saved import load_json
from tutorlib.exercises.progress.clock import is_believable
from tutorlib.exercises.progress.facts import Fact, History

VERSION = 2
_LAST_SECOND = 10**11  # thousands of years away, and yet a date that Python can hold

Key = TypeVar("Key")
Value = TypeVar("Value")


class NewerFormatError(Exception):
    """A later release wrote the file, so this one must leave it alone."""


class Day(NamedTuple):
    """The second of a day's last right answer on a topic, and of its last miss. 0 is never."""

    right: int = 0
    miss: int = 0

    def __or__(self, other: "Day") -> "Day":
        return Day(*map(max, self, other))

    @property
    def ended_well(self) -> bool:
        return self.right > self.miss


def _joined(
    one: Mapping[Key, Value],
    other: Mapping[Key, Value],
    join: Callable[[Value, Value], Value] = or_,
) -> dict[Key, Value]:
    return {**one, **other, **{key: join(one[key], other[key]) for key in one.keys() & other}}


@dataclass(frozen=True)
class Progress:
    lessons: Mapping[str, Mapping[str, History]] = field(default_factory=dict)
    topics: Mapping[str, Mapping[date, Day]] = field(default_factory=dict)
    drilled: frozenset[str] = frozenset()  # the topics that were practised in their own lessons
    route: tuple[int, str] = (0, "")  # when a route was last chosen, and which

    def __or__(self, other: "Progress") -> "Progress":
        return Progress(
            _joined(self.lessons, other.lessons, _joined),
            _joined(self.topics, other.topics, _joined),
            self.drilled | other.drilled,
            max(self.route, other.route),
        )

    def __bool__(self) -> bool:
        return self != Progress()

    def history(self, lesson: str, exercise: str) -> History:
        return self.lessons.get(lesson, {}).get(exercise, History())

    def solved(self, lesson: str) -> set[str]:
        return {name for name, history in self.lessons.get(lesson, {}).items() if history.how}

    def days(self, topic: str, today: date) -> dict[date, Day]:
        """A topic's answers, oldest first, without those that a wrong clock put in the future."""
        days = sorted(self.topics.get(topic, {}).items())
        return {day: answers for day, answers in days if is_believable(day, today)}

    def answering(self, topic: str, is_right: bool, now: datetime) -> "Progress":
        """With one more answer. It follows the others, even if the clock has gone back a little."""
        days = self.days(topic, now.date())
        day = max([now.date(), *days])
        second = max(3600 * now.hour + 60 * now.minute + now.second, *days.get(day, Day())) + 1
        answer = Day(right=second) if is_right else Day(miss=second)
        return self | Progress(topics={topic: {day: answer}})

    def choosing(self, route: str, now: datetime) -> "Progress":
        chosen_at, chosen = self.route
        second = max(int(now.timestamp()), chosen_at + 1)
        return self if route == chosen else self | Progress(route=(second, route))


def encode(progress: Progress) -> bytes:
    content = {
        "version": VERSION,
        "lessons": {
            lesson: {name: history.goes for name, history in histories.items()}
            for lesson, histories in progress.lessons.items()
        },
        "topics": {
            topic: {day.isoformat(): answers for day, answers in days.items()}
            for topic, days in progress.topics.items()
        },
        "drilled": sorted(progress.drilled),
        "route": progress.route,
    }
    return f"{json.dumps(content, separators=(',', ':'), sort_keys=True)}\n".encode()


def parse(content: bytes) -> Progress:
    """A file of any version so far. Raises ValueError if the content is damaged."""
    with suppress(AttributeError, TypeError, LookupError):
        match load_json(content):
            case {"version": int(version)} if version > VERSION:
                raise NewerFormatError
            case {"version": 1, "lessons": lessons}:
                return Progress(_each(lessons, _from_version_1))
            case {"version": 2, "route": [chosen_at, str(route)]} as stored:
                topics = {
                    topic: {date.fromisoformat(d): Day(*map(_second, days[d])) for d in days}
                    for topic, days in stored["topics"].items()
                }
                lessons, drilled = _each(stored["lessons"], _history), map(str, stored["drilled"])
                return Progress(lessons, topics, frozenset(drilled), (_second(chosen_at), route))
    raise ValueError("not a progress file")


def parse_or_empty(content: bytes) -> Progress:
    with suppress(ValueError, NewerFormatError):
        return parse(content)
    return Progress()


def _each(lessons: Any, read: Callable[[Any], History]) -> dict[str, dict[str, History]]:
    return {
        lesson: {name: read(stored) for name, stored in exercises.items()}
        for lesson, exercises in lessons.items()
    }


def _from_version_1(state: object) -> History:
    facts = [Fact.UNRECORDED, Fact.SOLVED] if state == "solved" else [Fact.UNRECORDED]
    return History((dict.fromkeys(facts, 0),))


def _history(goes: Any) -> History:
    return History() | History(tuple({f: _second(at) for f, at in go.items()} for go in goes))


def _second(value: object) -> int:
    if not (isinstance(value, int) and 0 <= value < _LAST_SECOND):
        raise ValueError("not a progress file")
    return value
