"""What the map, a review and a warm-up show in a notebook."""

from collections.abc import Callable
from datetime import date
from random import Random

from tutorlib.exercises import cards, overview, progress
from tutorlib.exercises.cards import BLUE, GREEN, Card, Live, box, words
from tutorlib.exercises.check_mode import mode
from tutorlib.exercises.checker import has_a_page, present
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.asking import Result, Round
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.memory.noting import here, keep, recorded, remember
from tutorlib.exercises.memory.plan import Plan, choose_route, make_plan
from tutorlib.exercises.memory.schedule import recalls
from tutorlib.exercises.memory.sitting import Sitting, review_topics, warm_up_topics
from tutorlib.exercises.progress import Progress, Standing, clock
from tutorlib.language import listed, phrase, tr

_ABOUT_REVIEW = phrase("Five minutes of fresh questions on what you missed, or may soon forget.")
_ABOUT_WARM_UP = phrase("Two quick questions from earlier lessons.")


def show_map(route: str | None) -> None:
    if route is not None:
        present(keep(choose_route(recorded(), route, clock.now())))
    plan = make_plan(recorded(), clock.now())
    if has_a_page():
        from tutorlib.exercises.memory.route_buttons import MapWithButtons

        MapWithButtons(plan)
    else:
        present(overview.course_map(plan))
    if not mode() and (trouble := progress.trouble(here().folder)):
        present(box(cards.AMBER, tr("Some progress may be missing"), cards.code(trouble)))


def _round(title: str, sitting: Sitting, closing: Callable[[Round], Card | None]) -> Round:
    def report(topic: str, result: Result) -> Card | None:
        if result is not Result.RIGHT:
            sitting.missed(TOPICS[topic])
            asking.total = len(sitting)
        return remember(topic, result)

    asking: Round = Round(
        title, sitting, report, total=len(sitting), closing=lambda: closing(asking)
    )
    return asking


def review_round(rng: Random) -> Round:
    before = recorded()
    sitting = Sitting(review_topics(before, clock.now()), rng)
    return _round(tr("Review"), sitting, lambda asking: _review_ending(asking, before))


def warm_up_round(rng: Random) -> Round:
    before, lesson = recorded(), Course.builtin().lessons.get(here().lesson)
    sitting = Sitting(warm_up_topics(lesson, before, clock.now()), rng, repeats_misses=False)
    return _round(tr("Warm-up"), sitting, lambda asking: _warm_up_ending(asking, before))


def review_view() -> Card | Live:
    asking = review_round(Random())
    return asking.view(words(tr(_ABOUT_REVIEW))) if asking.question or mode() else _nothing_due()


def warm_up_view() -> Live | None:
    asking = warm_up_round(Random())
    return asking.view(words(tr(_ABOUT_WARM_UP))) if asking.question else None


def _nothing_due() -> Card:
    record, now = recorded(), clock.now()
    plan, topics = make_plan(record, now), recalls(record, now)
    onward = overview.step_line(plan.onward, plan)
    if not topics:
        about = tr(
            "A review brings back the ideas of the exercises that you have solved, from lesson 01 "
            "on. If your work is on another computer, bring it back first: lesson 00 shows how."
        )
        return box(BLUE, tr("There is nothing to review yet"), words(about), onward)
    weakest = min(topics, key=lambda each: each.due).topic.name
    anyway = words(
        tr('To practise anyway, run `drill("{topic}")` in its lesson.', topic=weakest), quiet=True
    )
    return box(GREEN, tr("✓ Nothing is due"), _when_to_return(plan, now.date()), onward, anyway)


def _when_to_return(plan: Plan, today: date) -> Card | None:
    if plan.due:
        return words(tr("More topics are due. Run this cell again for them, now or tomorrow."))
    if not plan.next_review:
        return None
    days = (plan.next_review - today).days
    if days == 1:
        return words(
            tr("**Come back tomorrow**, {date}, for your next review.", date=plan.next_review)
        )
    return words(
        tr(
            "**Come back in {days} days**, on {date}, for your next review.",
            days=days,
            date=plan.next_review,
        )
    )


def _newly_mastered(before: Progress, plan: Plan) -> Card | None:
    labels = [
        exercise.label
        for lesson in plan.lessons
        for exercise in lesson.exercises
        if exercise.standing is Standing.MASTERED
        and before.history(lesson.name, exercise.name).standing in (Standing.SHAKY, Standing.SOLVED)
    ]
    mastered = tr("● Exercises that you have now mastered: {labels}", labels=listed(labels))
    return words(mastered if labels else None)


def _to_read_again(asking: Round) -> list[Card | None]:
    missed = [TOPICS[name] for name, last in dict(asking.results).items() if last != Result.RIGHT]
    advice = phrase("◐ *{topic}* needs more practice. Lesson {lesson} explains it.")
    return [words(tr(advice, topic=topic.title, lesson=topic.lesson)) for topic in missed]


def _review_ending(asking: Round, before: Progress) -> Card:
    now = clock.now()
    plan = make_plan(recorded(), now)
    missed = {name for name, result in asking.results if result is not Result.RIGHT}
    right = [name for name, last in dict(asking.results).items() if last is Result.RIGHT]
    kept = " · ".join(TOPICS[name].title for name in right if name not in missed)
    regained = " · ".join(TOPICS[name].title for name in right if name in missed)
    return cards.together(
        [
            words(tr("✓ Right every time: {topics}", topics=kept) if kept else None),
            words(
                tr("✓ Missed, and then put right: {topics}", topics=regained) if regained else None
            ),
            _newly_mastered(before, plan),
            *_to_read_again(asking),
            _when_to_return(plan, now.date()),
            words(overview.step_line(plan.onward, plan).text),  # a widget's links open no lesson
        ]
    )


def _warm_up_ending(asking: Round, before: Progress) -> Card:
    plan = make_plan(recorded(), clock.now())
    onward = words(tr("That was the warm-up. The lesson begins below."))
    return cards.together([_newly_mastered(before, plan), *_to_read_again(asking), onward])
