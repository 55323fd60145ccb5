"""Tell an instructor which wrong answers their exercises would pass."""

import textwrap
from collections.abc import Iterator, Sequence

from tutorlib.classroom.course_data import beside_data
from tutorlib.exercises.course import Course
from tutorlib.exercises.mutation import survivors

ADVICE = (
    "To catch these, vary `given` further, with rng.length, rng.shape and rng.numbers. If the task "
    "rules such inputs out, say so in `assumes`."
)


def audit(course: Course, only: Sequence[str] = ()) -> Iterator[str]:
    """A paragraph for each wrong answer that would pass, and then what to do about them."""
    found = 0
    for lesson in [course.lesson(name) for name in only] or course.lessons.values():
        with beside_data(lesson):
            misses = [
                (n, miss) for n, each in lesson.exercises().items() for miss in survivors(each)
            ]
        for name, miss in misses:
            shown = textwrap.indent(str(miss), "    ")
            yield f"{lesson.name}, {name}: this wrong answer would pass.\n\n{shown}"
        found += len(misses)
    yield f"Wrong answers that would pass: {found}. {ADVICE}" if found else "No near miss passes."
