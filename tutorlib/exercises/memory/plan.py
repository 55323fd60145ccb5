"""The course map as plain data: how far the learner has come, and the one thing to do next."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote

from tutorlib.exercises.course import Course, CourseError, Lesson
from tutorlib.exercises.memory.noting import topic_of
from tutorlib.exercises.memory.schedule import recalls
from tutorlib.exercises.progress import How, Progress, Standing
from tutorlib.exercises.progress.clock import day_of

FULL = "full"
_ENOUGH_TOPICS_IN_A_DAY = 4  # after a review, the rest of a backlog can wait for tomorrow


class Action(StrEnum):
    REVIEW = "review"
    EXERCISE = "exercise"
    LESSON = "lesson"
    REDO = "redo"  # a shaky exercise
    REST = "rest"


@dataclass(frozen=True)
class ExerciseRow:
    name: str
    label: str  # its number in the course, such as 6.3
    link: str
    standing: Standing
    how: How | None
    topic: str | None  # the title of the topic whose questions can make it mastered
    is_on_route: bool


@dataclass(frozen=True)
class LessonRow:
    name: str
    number: str
    title: str
    part: str
    link: str
    minutes: int | None
    is_on_route: bool
    exercises: list[ExerciseRow]

    @property
    def counted(self) -> list[ExerciseRow]:
        """Its exercises, without those in a section that the route skips."""
        return [each for each in self.exercises if each.is_on_route or not self.is_on_route]

    @property
    def to_do(self) -> list[ExerciseRow]:
        return [each for each in self.counted if not each.how]

    @property
    def is_begun(self) -> bool:
        return any(each.standing is not Standing.NEW for each in self.exercises)


class RouteRow(NamedTuple):
    name: str
    lessons: int
    minutes: int
    minutes_left: int


class Step(NamedTuple):
    action: Action
    lesson: LessonRow | None = None
    exercise: ExerciseRow | None = None


@dataclass(frozen=True)
class Plan:
    lessons: list[LessonRow]
    routes: list[RouteRow]
    route: str
    next_step: Step  # a review if one is due, or else `onward`
    onward: Step
    due: list[str]  # the titles of the topics that are due for review
    next_review: date | None
    review_link: str
    elsewhere: dict[str, int]  # how many are solved in each lesson of an instructor's


def choose_route(record: Progress, route: str, now: datetime) -> Progress:
    if route not in (routes := Course.builtin().routes):
        raise CourseError(f"there is no route {route!r}; there are {', '.join(routes)}")
    return record.choosing(route, now)


def make_plan(record: Progress, now: datetime) -> Plan:
    course, today = Course.builtin(), now.date()
    routes = course.routes
    route = record.route[1] if record.route[1] in routes else _route_taken(routes, record)
    rows = {name: _rows(course, lessons, record) for name, lessons in routes.items()}
    topics = recalls(record, now)
    due = [each.topic.title for each in topics if each.due <= today]
    has_reviewed = sum(each.last_asked == today for each in topics) >= _ENOUGH_TOPICS_IN_A_DAY
    onward = _onward(rows[route], record, now)
    return Plan(
        lessons=rows[route],
        routes=[_route_row(name, lessons) for name, lessons in rows.items()],
        route=route,
        next_step=Step(Action.REVIEW) if due and not has_reviewed else onward,
        onward=onward,
        due=due,
        next_review=min((each.due for each in topics), default=None),
        review_link=f"{rows[route][0].link}#cell-id=section-Review",
        elsewhere={
            name: len(record.solved(name))
            for name in sorted(record.lessons.keys() - course.lessons)
        },
    )


def _route_taken(routes: dict[str, list[Lesson]], record: Progress) -> str:
    """A learner who has passed over the last lesson that a route leaves out is on that route."""
    everything = routes[FULL]
    begun = [lesson for lesson in everything if record.solved(lesson.name)]
    for name, lessons in routes.items():
        furthest = max((everything.index(each) for each in begun if each in lessons), default=0)
        left_out = [each for each in everything[:furthest] if each not in lessons]
        if left_out and left_out[-1] not in begun:
            return name
    return FULL


def _rows(course: Course, route: list[Lesson], record: Progress) -> list[LessonRow]:
    numbers = {lesson.number for lesson in route}
    return [
        LessonRow(
            name=lesson.name,
            number=lesson.number,
            title=lesson.title.replace("`", ""),
            part=part,
            link=_link(lesson),
            minutes=lesson.minutes,
            is_on_route=lesson in route,
            exercises=_exercise_rows(lesson, numbers, record),
        )
        for part, lessons in course.parts().items()
        for lesson in lessons
    ]


def _link(lesson: Lesson) -> str:
    return f"{quote(lesson.name)}.ipynb"


def _exercise_rows(lesson: Lesson, route: set[str], record: Progress) -> list[ExerciseRow]:
    rows = []
    for number, name in enumerate(lesson.exercise_names, start=1):
        history, topic = record.history(lesson.name, name), topic_of(lesson, name)
        row = ExerciseRow(
            name=name,
            label=f"{lesson.number.removeprefix('0')}.{number}",
            link=f"{_link(lesson)}#cell-id=task-{name}",
            standing=history.standing,
            how=history.how,
            topic=topic.title if topic else None,
            is_on_route=route >= {lesson.number, *lesson.needs_of(name)},
        )
        rows.append(row)
    return rows


def _route_row(name: str, lessons: list[LessonRow]) -> RouteRow:
    taken = [lesson for lesson in lessons if lesson.is_on_route]
    minutes = [lesson.minutes or 0 for lesson in taken]
    # A lesson with no exercises, such as the final, lies ahead until all the others are done.
    ahead = any(each.to_do for each in taken)
    left = [len(each.to_do) / len(each.counted) if each.counted else ahead for each in taken]
    minutes_left = sum(whole * share for whole, share in zip(minutes, left, strict=True))
    return RouteRow(name, len(taken), sum(minutes), round(minutes_left))


def _place(lessons: list[LessonRow], record: Progress, now: datetime) -> int:
    """Which lesson was worked on last. Where the record has no dates, it is the furthest."""

    def worked_at(lesson: LessonRow) -> int:
        seconds = (history.worked_at for history in record.lessons[lesson.name].values())
        return max((second for second in seconds if day_of(second, now)), default=0)

    begun = [(worked_at(lesson), at) for at, lesson in enumerate(lessons) if lesson.is_begun]
    return max(begun, default=(0, 0))[1]


def _onward(lessons: list[LessonRow], record: Progress, now: datetime) -> Step:
    """Go on from where the learner is, before going back for what they passed over."""
    at = _place(lessons, record, now)
    ahead = [lesson for lesson in lessons[at:] if lesson.to_do]
    behind = [lesson for lesson in lessons[:at] if lesson.to_do]
    choices = [
        *(lesson for lesson in ahead if lesson.is_on_route),
        *(lesson for lesson in ahead if _is_prepared_for(lesson, lessons)),
        *(lesson for lesson in behind if lesson.is_on_route),
        *behind,
        *ahead,
    ]
    if choices and choices[0].is_begun:
        return Step(Action.EXERCISE, choices[0], choices[0].to_do[0])
    if choices:
        return Step(Action.LESSON, choices[0])
    for lesson in lessons:
        for exercise in lesson.exercises:
            if not exercise.how:  # in a section that the route skipped
                return Step(Action.EXERCISE, lesson, exercise)
            if exercise.standing is Standing.SHAKY and not exercise.topic:
                return Step(Action.REDO, lesson, exercise)
    last = lessons[-1]  # such as the final, which has no exercises to say that it was taken
    return Step(Action.REST, None if last.exercises else last)


def _is_prepared_for(lesson: LessonRow, lessons: list[LessonRow]) -> bool:
    begun = {each.number for each in lessons if each.is_begun}
    return lesson.is_begun or begun >= set(Course.builtin().lesson(lesson.name).needs)
