"""What the grader knows about a lesson. It never reaches a student's process."""

import hashlib
import json
from functools import cached_property
from typing import Any

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.course_data import beside_data
from tutorlib.classroom.intake.notebook import normalise
from tutorlib.classroom.provided import Provided
from tutorlib.classroom.solutions import require_own_names
from tutorlib.exercises.course import Course, Lesson
from tutorlib.exercises.trials import Trial, grading_trials
from tutorlib.language import speaking


class AnswerKey:
    """Making one, or its trials, changes the process's folder and language: use one thread."""

    def __init__(
        self,
        lesson: Lesson,
        seed: str,
        course: Course | None = None,
        provided: Provided | None = None,
    ) -> None:
        self.lesson, self.seed, self.course = lesson, seed, course
        self.name = lesson.name
        self.title = lesson.title
        self.provided = provided or Provided()
        with beside_data(lesson), speaking(lesson.language):
            require_own_names(lesson)
            self.exercises = exercises = lesson.exercises()
            self.questions: dict[str, dict[str, Any]] = {
                name: exercise.question() for name, exercise in exercises.items()
            }
            cells = assemble(lesson).cells
            starters = {name: question["starter"] for name, question in self.questions.items()}
            self.provided.add(cells, starters)
            if course:  # a release adds points to each heading, and links at the end
                self.provided.add(assemble(lesson, course=course).cells, starters)
        self.written = [name for name, each in exercises.items() if each.kind == "written"]
        self.has_a_quiz = any(each.kind == "quiz" for each in exercises.values())
        self.code = [normalise(cell.source) for cell in cells if cell.cell_type == "code"]
        self.engine_only: set[str] = set()  # those that cannot be tried on the engine in use
        self._by_language = {lesson.language: self}

    @cached_property
    def trials(self) -> dict[str, list[Trial]]:
        with beside_data(self.lesson), speaking(self.lesson.language):
            return {name: grading_trials(it, self.seed) for name, it in self.exercises.items()}

    @cached_property
    def fingerprint(self) -> str:
        everything = json.dumps([self.questions, self.trials, self.code])
        return hashlib.sha256(everything.encode("ascii")).hexdigest()

    @property
    def max_score(self) -> float:
        return sum(question["points"] for question in self.questions.values())

    def in_language(self, language: str) -> "AnswerKey":
        """From now on, both keys know the lesson's cells in both languages."""
        if language not in self._by_language:
            course = course_in(self.course or Course(self.lesson.folder.parent), language)
            lesson = course.lessons[self.name]
            self._by_language[language] = AnswerKey(lesson, self.seed, course, self.provided)
        return self._by_language[language]


def course_in(course: Course, language: str) -> Course:
    if course.language == language:
        return course
    return Course.builtin(language) if course.is_builtin else Course(course.folder, language)
