"""What a notebook adds to the learner's record, and where."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tutorlib.exercises import cards, progress
from tutorlib.exercises.check_mode import mode
from tutorlib.exercises.course import Course, Lesson
from tutorlib.exercises.drills.topics import TOPICS, Topic
from tutorlib.exercises.progress import History, Progress, clock
from tutorlib.language import tr


class Place(NamedTuple):
    folder: Path
    lesson: str


_opened: list[Place] = []


def enter(lesson: str) -> None:
    """From now on, this kernel is in this lesson, even if it changes its working folder."""
    _opened[:] = [Place(Path.cwd(), lesson)]


def here() -> Place:
    return _opened[0] if _opened else Place(Path.cwd(), "")


def recorded() -> Progress:
    return Progress() if mode() else progress.read(here().folder)


def keep(news: Progress, folder: Path | None = None) -> cards.Card | None:
    """Add to the record. The card, if there is one, says why that could not be done."""
    trouble = None if mode() else progress.save(folder or here().folder, news)
    if not trouble:
        return None
    return cards.box(cards.AMBER, tr("Your progress was not saved"), cards.words(trouble))


def remember(topic: str, result: str) -> cards.Card | None:
    """Record the `Result` of a fresh question. Asking to be shown the answer is a miss."""
    from tutorlib.exercises.drills.asking import Result

    record = answering(recorded(), TOPICS[topic], result == Result.RIGHT, clock.now())
    if here().lesson == lesson_of(TOPICS[topic]).name:
        record |= Progress(drilled=frozenset([topic]))
    return keep(record)


def answering(record: Progress, topic: Topic, is_right: bool, now: datetime) -> Progress:
    """The record after an answer, which may help the exercises on its topic to be mastered."""
    *_, last = [None, *record.days(topic.name, now.date()).values()]
    recalled = {
        name: history.recalling(now, follows_a_right_answer=bool(last and last.ended_well))
        for name, history in histories_on(topic, record).items()
        if is_right and history.how
    }
    lessons = {lesson_of(topic).name: recalled} if recalled else {}
    return record.answering(topic.name, is_right, now) | Progress(lessons)


def lesson_of(topic: Topic) -> Lesson:
    return Course.builtin().lesson(topic.lesson)


def histories_on(topic: Topic, record: Progress) -> dict[str, History]:
    histories = record.lessons.get(lesson_of(topic).name, {})
    return {name: histories[name] for name in topic.exercises if name in histories}


def topic_of(lesson: Lesson, exercise: str) -> Topic | None:
    taught = (topic for topic in TOPICS.values() if topic.lesson == lesson.number)
    return next((topic for topic in taught if exercise in topic.exercises), None)
