"""What the grader knows about a lesson. It never reaches a student's process."""

import hashlib
import json
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from tutorlib.classroom.build import assemble
from tutorlib.classroom.course_data import beside_data
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.notebook import normalise
from tutorlib.classroom.sandbox.python import Python
from tutorlib.classroom.solutions import require_own_names
from tutorlib.exercises.course import CourseError, Lesson
from tutorlib.exercises.trials import grading_trials


class AnswerKey:
    def __init__(self, lesson: Lesson, seed: str) -> None:
        require_own_names(lesson)
        self.lesson, self.seed = lesson, seed
        self.name = lesson.name
        self.title = lesson.title
        with beside_data(lesson):
            self.exercises = exercises = lesson.exercises()
            self.trials = {name: grading_trials(each, seed) for name, each in exercises.items()}
            cells = assemble(lesson).cells
        self.questions: dict[str, dict[str, Any]] = {
            name: exercise.question() for name, exercise in exercises.items()
        }
        self.starters = {
            name: normalise(exercise.starter_code()) for name, exercise in exercises.items()
        }
        released = [normalise(cell.source) for cell in cells if cell.cell_type == "code"]
        self.setup = released[0]
        self.released = set(released)
        self.engine_only: set[str] = set()  # those that cannot be tried on the engine in use
        everything = json.dumps([self.questions, self.trials, released])
        self.fingerprint = hashlib.sha256(everything.encode("ascii")).hexdigest()

    @property
    def max_score(self) -> float:
        return sum(question["points"] for question in self.questions.values())

    def move_to_tensorflow(self, python: Python) -> None:
        """Expect what the solutions give there, in a process that runs no student's code."""
        command = python.command("tutorlib.classroom.answer_key", self.lesson.folder, self.seed)
        done = subprocess.run(command, input=b"", capture_output=True)
        if done.returncode:
            cause = done.stderr.decode("utf-8", "replace").strip().splitlines()[-8:]
            heading = f"The solutions of {self.name} do not run on {python.executable}:"
            raise GradingError("\n  ".join([heading, *cause]))
        trials = json.loads(done.stdout.splitlines()[-1])
        self.engine_only = self.trials.keys() - trials.keys()
        self.trials |= trials


def _print_tensorflow_trials(lesson: Lesson, seed: str) -> None:
    with beside_data(lesson), redirect_stdout(sys.stderr):
        exercises = lesson.exercises(real=True).items()
        trials = {name: grading_trials(it, seed) for name, it in exercises if not it.engine_only}
    print(f"\n{json.dumps(trials)}")


if __name__ == "__main__":
    try:
        _print_tensorflow_trials(Lesson(Path(sys.argv[1])), sys.argv[2])
    except CourseError as error:
        sys.exit(str(error))
