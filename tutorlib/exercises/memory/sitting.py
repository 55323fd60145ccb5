"""Which questions a review or a warm-up asks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import cycle, islice
from random import Random

from tutorlib.exercises.course import Course, Lesson
from tutorlib.exercises.drills.question import Question
from tutorlib.exercises.drills.topics import TOPICS, Topic
from tutorlib.exercises.memory.schedule import recalls
from tutorlib.exercises.progress import Progress

PLANNED, MOST = 8, 12  # questions in a review, at about half a minute each
WARM_UP = 2
_MOST_PLANNED_ON_A_TOPIC, _MOST_ON_A_TOPIC = 3, 5
_GAP = 2  # other questions between a miss and its return
_DRAWS = 8  # to find numbers that have not been used yet


def review_topics(record: Progress, now: datetime) -> list[Topic]:
    """A topic for each question, mixed. A weak one comes twice, since two in a row mend it."""
    first: list[Topic] = []
    second: list[Topic] = []
    for each in recalls(record, now):
        if each.is_wanted(now.date()) and len(first + second) + 1 + each.is_weak <= PLANNED:
            first.append(each.topic)
            second += [each.topic] * each.is_weak
    spare = [topic for topic in first if topic not in second]
    return (first + second + spare + first * (_MOST_PLANNED_ON_A_TOPIC - 2))[:PLANNED]


def warm_up_topics(lesson: Lesson | None, record: Progress, now: datetime) -> list[Topic]:
    """Earlier topics that are weak or due, with those that the lesson builds on first.

    If there are too few, the rest of what it builds on.
    """
    course, today = Course.builtin(), now.date()
    met = [e for e in recalls(record, now) if not lesson or e.topic.lesson < lesson.number]
    wanted = [each.topic for each in met if each.is_wanted(today)]
    # What some route leaves out, such as sessions, is asked only of those who have met it.
    skippable = {
        each.number
        for route in course.routes.values()
        for each in course.lessons.values()
        if each not in route
    }
    known = {each.topic for each in met}
    basics = [
        topic
        for number in (_foundations(lesson, course) if lesson else ())
        for topic in TOPICS.values()
        if topic.lesson == number and (topic in known or number not in skippable)
    ]
    needed_today = [topic for topic in basics if topic in wanted]
    return list(islice(cycle(dict.fromkeys(needed_today + wanted + basics)), WARM_UP))


def _foundations(lesson: Lesson, course: Course) -> list[str]:
    """The lessons that this one needs, latest first, and then those that they need."""
    numbers = sorted(lesson.needs, reverse=True)
    for number in numbers:  # which grows
        numbers += sorted(set(course.lesson(number).needs) - set(numbers), reverse=True)
    return numbers


class Sitting:
    """Fresh questions on the planned topics, in which a miss comes back in another form."""

    def __init__(self, planned: Sequence[Topic], rng: Random, repeats_misses: bool = True) -> None:
        self._waiting, self._rng, self._repeats_misses = list(planned), rng, repeats_misses
        self.asked: dict[Topic, list[Question]] = defaultdict(list)
        self._last_form: dict[Topic, object] = {}

    def __len__(self) -> int:
        return min(MOST, self._count + len(self._waiting))

    @property
    def _count(self) -> int:
        return sum(map(len, self.asked.values()))

    def __iter__(self) -> Iterator[Question]:
        while self._count < len(self):
            topic = self._waiting.pop(0)
            self.asked[topic].append(self._fresh(topic))
            yield self.asked[topic][-1]

    def missed(self, topic: Topic) -> None:
        times = len(self.asked[topic]) + self._waiting.count(topic)
        if self._repeats_misses and times < _MOST_ON_A_TOPIC:
            # Near the end it comes sooner, since the sitting may stop before the gap has passed.
            self._waiting.insert(min(_GAP, MOST - self._count - 1), topic)

    def _fresh(self, topic: Topic) -> Question:
        others = [form for form in topic.forms if form is not self._last_form.get(topic)]
        form = self._last_form[topic] = self._rng.choice(others or topic.forms)
        draws = (replace(form(self._rng), topic=topic.name) for _ in range(_DRAWS))
        return min(draws, key=lambda question: question in self.asked[topic])
