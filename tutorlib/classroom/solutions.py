"""A solution runs apart from its lesson's notebook, so it cannot see what the cells define."""

import ast
import builtins

from tutorlib.exercises.cell_names import names_defined, names_used
from tutorlib.exercises.course import CourseError, Lesson
from tutorlib.exercises.declare import MultipleChoice, Written
from tutorlib.exercises.declare_quiz import Quiz
from tutorlib.exercises.script import CODE_CELL


def require_own_names(lesson: Lesson) -> None:
    """Refuse a solution that leans on a name which only a cell of the lesson sets."""
    in_cells = {name for cell in CODE_CELL.findall(lesson.text) for name in names_defined(cell)}
    for exercise in lesson.exercises().values():
        if isinstance(exercise, MultipleChoice | Written | Quiz):
            continue
        used = names_used(ast.unparse(exercise.place.definition))
        if borrowed := (used & in_cells) - {*exercise.place.namespace, *vars(builtins)}:
            raise CourseError(
                f"{lesson.folder / 'exercises.py'}: the solution to {exercise.name} uses "
                f"`{min(borrowed)}`, which only a cell of lesson.md defines. Solutions run apart "
                "from the notebook: define it in exercises.py too, or pass it in through `given`."
            )
