"""When each topic should come back. FSRS works it out afresh from the days in the record."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any

from tutorlib.exercises.drills.topics import TOPICS, Topic
from tutorlib.exercises.memory.noting import histories_on
from tutorlib.exercises.progress import Progress, Standing
from tutorlib.exercises.progress.clock import day_of
from tutorlib.exercises.progress.contents import Day

_LONGEST_GAP = 180  # days. It also limits the harm done by answers under a wrong clock.


@dataclass(frozen=True)
class Recall:
    """Where a learner stands with a topic that they have met."""

    topic: Topic
    due: date
    last_asked: date | None
    is_weak: bool  # its last question was missed, or one of its exercises is shaky
    chance: float  # of remembering it today

    def is_wanted(self, today: date) -> bool:
        return self.is_weak or self.due <= today


def recalls(record: Progress, now: datetime) -> list[Recall]:
    """Every topic that the learner has met, with the one in most need first."""
    met = [topic for topic in TOPICS.values() if _is_met(topic, record)]
    return sorted(
        (_recall(topic, record, now) for topic in met),
        key=lambda each: (not each.is_weak, each.due > now.date(), each.chance),
    )


def _is_met(topic: Topic, record: Progress) -> bool:
    """Answers elsewhere do not count: the final and a warm-up can ask about a skipped lesson."""
    is_solved = any(history.how for history in histories_on(topic, record).values())
    return is_solved or topic.name in record.drilled


@cache
def _scheduler() -> Any:
    from fsrs import Scheduler

    # A sitting does its own repeating, so the scheduler deals only in days.
    return Scheduler(
        learning_steps=(), relearning_steps=(), maximum_interval=_LONGEST_GAP, enable_fuzzing=False
    )


def _noon(day: date) -> datetime:
    """FSRS counts whole days of 24 hours, but to a learner the next morning is another day."""
    return datetime.combine(day, time(12), UTC)


def _card(learned: date | None, days: dict[date, Day]) -> Any:
    from fsrs import Card, Rating

    ratings = [(learned, Rating.Hard)] if learned and all(learned < day for day in days) else []
    for day, answers in days.items():
        ratings += [(day, Rating.Again)] * bool(answers.miss)
        ratings += [(day, Rating.Good)] * answers.ended_well
    card = Card(card_id=0, due=_noon(date.min))
    for day, rating in ratings:
        card, _ = _scheduler().review_card(card, rating, _noon(day))
    return card


def _recall(topic: Topic, record: Progress, now: datetime) -> Recall:
    today = now.date()
    histories, days = histories_on(topic, record).values(), record.days(topic.name, today)
    solved_on = [day for each in histories if (day := day_of(each.solved_at, now))]
    card = _card(min(solved_on, default=None), days)
    last_asked = max(days, default=None)
    is_missed = last_asked is not None and not days[last_asked].ended_well
    is_weak = is_missed or any(each.standing is Standing.SHAKY for each in histories)
    due = card.due.date()
    if is_weak and (dates := [*solved_on, *days]):
        due = min(due, max(dates) + timedelta(days=1))
    chance = _scheduler().get_card_retrievability(card, _noon(today))
    return Recall(topic, max(due, today), last_asked, is_weak, chance)
