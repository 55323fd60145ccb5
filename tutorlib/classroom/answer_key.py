"""What the grader knows about a lesson. It never leaves the grader's process."""

import hashlib
import json
from typing import Any

from tutorlib.classroom.build import assemble
from tutorlib.classroom.intake.notebook import normalise
from tutorlib.exercises.course import Lesson
from tutorlib.exercises.trials import grading_trials


class AnswerKey:
    def __init__(self, lesson: Lesson, seed: str) -> None:
        exercises = lesson.exercises()
        self.name = lesson.name
        self.title = lesson.title
        self.questions: dict[str, dict[str, Any]] = {
            name: exercise.question() for name, exercise in exercises.items()
        }
        self.trials = {name: grading_trials(exercise, seed) for name, exercise in exercises.items()}
        self.starters = {
            name: normalise(exercise.starter_code()) for name, exercise in exercises.items()
        }
        released = [
            normalise(cell.source) for cell in assemble(lesson).cells if cell.cell_type == "code"
        ]
        self.setup = released[0]
        self.released = set(released)
        everything = json.dumps([self.questions, self.trials, released])
        self.fingerprint = hashlib.sha256(everything.encode("ascii")).hexdigest()

    @property
    def max_score(self) -> float:
        return sum(question["points"] for question in self.questions.values())
