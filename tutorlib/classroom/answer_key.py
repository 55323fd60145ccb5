"""What the grader knows about a lesson. It never reaches a student's process."""

import hashlib
import json
from typing import Any

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.course_data import beside_data
from tutorlib.classroom.intake.notebook import normalise
from tutorlib.classroom.solutions import require_own_names
from tutorlib.exercises.course import Course, Lesson
from tutorlib.exercises.trials import grading_trials


class AnswerKey:
    def __init__(self, lesson: Lesson, seed: str, course: Course | None = None) -> None:
        require_own_names(lesson)
        self.lesson, self.seed = lesson, seed
        self.name = lesson.name
        self.title = lesson.title
        with beside_data(lesson):
            self.exercises = exercises = lesson.exercises()
            self.trials = {name: grading_trials(each, seed) for name, each in exercises.items()}
            cells = assemble(lesson).cells
            # A release adds points to each heading, and links at the end.
            in_course = assemble(lesson, course=course).cells if course else []
        self.questions: dict[str, dict[str, Any]] = {
            name: exercise.question() for name, exercise in exercises.items()
        }
        self.written = [name for name, each in exercises.items() if each.kind == "written"]
        self.has_a_quiz = any(each.kind == "quiz" for each in exercises.values())
        self.starters = {
            name: normalise(exercise.starter_code()) for name, exercise in exercises.items()
        }
        released = [normalise(cell.source) for cell in cells if cell.cell_type == "code"]
        self.setup = released[0]
        self.released = set(released)
        self.texts = {normalise(cell.source) for cell in (*cells, *in_course)}  # Markdown too
        tasks = [cell for cell in (*cells, *in_course) if cell.id.startswith("task-")]
        self.headings = {
            name: {task.source.partition("\n")[0] for task in tasks[at :: len(exercises)]}
            for at, name in enumerate(exercises)
        }
        self.engine_only: set[str] = set()  # those that cannot be tried on the engine in use
        everything = json.dumps([self.questions, self.trials, released])
        self.fingerprint = hashlib.sha256(everything.encode("ascii")).hexdigest()

    @property
    def max_score(self) -> float:
        return sum(question["points"] for question in self.questions.values())
