"""The final: every topic of a route, mixed, and then a score for each part of the course."""

from random import Random
from typing import Any

from markupsafe import Markup

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, words
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.asking import Result, Round
from tutorlib.exercises.drills.replies import lesson_link
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.memory import remember
from tutorlib.language import tr
from tutorlib.views import draw

LENGTH = 25  # about: every topic gets the same number of questions


def exam(route: str, rng: Random) -> Round:
    course = Course.builtin()
    if route not in course.routes:
        raise ValueError(f"The routes are {', '.join(map(repr, course.routes))}, not {route!r}.")
    taught = {lesson.number for lesson in course.routes[route]}
    topics = [topic for topic in TOPICS.values() if topic.lesson in taught]
    turns = range(max(1, round(LENGTH / len(topics))))
    order = [topic for _ in turns for topic in rng.sample(topics, len(topics))]
    sitting: Round = Round(
        tr("The final"),
        (topic.question(rng) for topic in order),
        remember,
        total=len(order),
        closing=lambda: _scores(course, sitting.results),
    )
    return sitting


def _scores(course: Course, results: list[tuple[str, Result]]) -> Card:
    marks = [(TOPICS[topic].lesson, result is Result.RIGHT) for topic, result in results]
    rows: list[list[Any]] = []
    lines = []
    for title, lessons in course.parts().items():
        numbers = {lesson.number for lesson in lessons}
        if part := sorted((is_right for at, is_right in marks if at in numbers), reverse=True):
            cells = [
                draw.cell(
                    "✓" if is_right else "✗",
                    draw.Mark(draw.GOOD if is_right else draw.BAD),
                    height=24,
                )
                for is_right in part
            ]
            score = tr("{right} of {total}", context="a score", right=sum(part), total=len(part))
            rows.append([title, score, draw.row(*cells, gap=3)])
            lines.append(
                tr(
                    "{part}: {score}",
                    context="a part of the course and its score",
                    part=title,
                    score=score,
                )
            )
    text = "\n".join(lines)
    chart = Card(
        Markup(draw.Picture(draw.grid(rows, row_gap=6, align="start"), alt=text).img()), text
    )
    again = words(tr("Run the cell again for a new set of questions."), quiet=True)
    if not (missed := sorted({number for number, is_right in marks if not is_right})):
        return cards.together([chart, words(tr("Every answer was right.")), again])
    links = [lesson_link(course.lesson(number)) for number in missed]
    return cards.together([chart, words(tr("**Lessons to look at again:**")), *links, again])


def final_view(route: str) -> cards.Live:
    sitting = exam(route, Random())
    return sitting.view(
        words(tr("{total} mixed questions, and then a score for each part.", total=sitting.total))
    )
