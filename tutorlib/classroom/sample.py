"""`tutorlib sample-class`: made-up submissions, for a dry run before the real ones arrive."""

import copy
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import zip_longest
from pathlib import Path

import nbformat

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.course_data import beside_data
from tutorlib.classroom.reports.sheets import sheet
from tutorlib.classroom.scaffold import require_empty
from tutorlib.exercises.course import Course, Lesson
from tutorlib.exercises.declare import CodeExercise, Exercise, Written
from tutorlib.exercises.declare_quiz import Quiz
from tutorlib.language import speaking, tr


class Mishap(Enum):
    ABSENT = auto()
    CUT_OFF = auto()
    UNNAMED = auto()  # the file came by email, and is not in the download
    LEFT_OUT_A_FILE = auto()
    LATE = auto()
    SHARED_CODE = auto()


USUAL = [Mishap.ABSENT, Mishap.CUT_OFF]
MESSY = [*USUAL, Mishap.UNNAMED, Mishap.LEFT_OUT_A_FILE, *[Mishap.LATE, Mishap.SHARED_CODE] * 2]
SHARED_CODE = """\
def peek(table, width=7):
    for count, row in enumerate(table, start=1):
        cells = [str(round(float(each), 2)).rjust(width) for each in row]
        print(count, "|", " ".join(cells), "|", "*" * (count % 3))"""


@dataclass
class Student:
    name: str
    canvas_id: int
    mishap: Mishap | None

    def canvas_file(self, lesson: str, upload: int) -> str:
        if self.mishap == Mishap.UNNAMED:
            return f"Untitled{upload or ''}.ipynb"
        account = self.name.replace(" ", "").lower() + "_LATE" * (self.mishap == Mishap.LATE)
        return f"{account}_{self.canvas_id}_{self.canvas_id}{upload:02}_{lesson}.ipynb"


def sample_class(
    folder: Path, course: Course, lessons: Sequence[str], size: int, is_messy: bool = False
) -> None:
    """Of three or more students, the last few have a mishap each. The first never has."""
    require_empty(folder)
    chosen = [course.lesson(name) for name in lessons] or list(course.lessons.values())[:1]
    mishaps = (MESSY if is_messy else USUAL)[: size - 1] if size > 2 else []
    students = [
        Student(f"Sample Student {number:0{len(str(size))}}", 1000 + number, mishap)
        for number, mishap in zip_longest(range(size, 0, -1), mishaps)
    ][::-1]
    for upload, lesson in enumerate(chosen):
        assignment = Assignment(lesson)
        for student in students:
            if student.mishap == Mishap.ABSENT:
                continue
            in_a_folder = f"{student.name}/{lesson.name}.ipynb"
            name = student.canvas_file(lesson.name, upload) if is_messy else in_a_folder
            path = folder / "submissions" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with speaking(lesson.language):
                path.write_text(assignment.done_by(student), encoding="utf-8")
    with sheet(folder / "roster.csv") as write:
        write(["Student", "ID", "SIS User ID", "SIS Login ID", "Section"] if is_messy else ["name"])
        for each in students:
            write([each.name, each.canvas_id, "", "", "A"] if is_messy else [each.name])


class Assignment:
    def __init__(self, lesson: Lesson) -> None:
        self.name = lesson.name
        with beside_data(lesson), speaking(lesson.language):
            self.blank = assemble(lesson)
            self.exercises = list(lesson.exercises().values())
            self._choices = {it.starter_code(): _right_and_others(it) for it in self.exercises}

    def done_by(self, student: Student) -> str:
        """The text of their notebook."""
        answers = self._answers(student)
        notebook = copy.deepcopy(self.blank)
        for cell in notebook.cells:
            cell.source = answers.get(cell.source, cell.source)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(f"# {student.name}", id="name"))
        if student.mishap == Mishap.SHARED_CODE:
            notebook.cells.insert(1, nbformat.v4.new_code_cell(SHARED_CODE, id="shared"))
        text = nbformat.v4.writes(notebook)
        return text[: len(text) // 2] if student.mishap == Mishap.CUT_OFF else text

    def _answers(self, student: Student) -> dict[str, str]:
        """What takes each starter's place."""
        chance = random.Random(student.name + self.name)
        skill = chance.uniform(0.35, 1)
        answers = {}
        for starter, (right, others) in self._choices.items():
            answers[starter] = right if chance.random() < skill else chance.choice(others)
        for each in self.exercises:
            if isinstance(each, Written):
                wordings = _wordings(each)
                answers[each.starter_code()] = wordings[student.canvas_id % len(wordings)]
            elif isinstance(each, Quiz):
                given = each.right_answers(student.name)
                given = [text if chance.random() < skill else "0" for text in given]
                answers[each.starter_code()] = each.cell(student.name, given)
        coded = next((each for each in self.exercises if isinstance(each, CodeExercise)), None)
        if coded and student.mishap == Mishap.LEFT_OUT_A_FILE:
            name = coded.name
            answers[coded.starter_code()] = f"import my_helpers\n\n{name} = my_helpers.{name}"
        return answers


def _right_and_others(exercise: Exercise) -> tuple[str, list[str]]:
    mistakes = [code for _, code in exercise.mistake_codes()]
    return exercise.solution_code(), [*mistakes, *mistakes, exercise.starter_code()]


def _wordings(exercise: Written) -> list[str]:
    """Whole, half, hesitant and blank answers, so that there are groups to mark."""
    whole = exercise.model_answer or tr("Answers will vary.")
    half = re.split(r"(?<=[.!?])\s|(?<=[。！？])", whole)[0]
    hesitant = tr("I think {answer}", answer=whole[0].lower() + whole[1:])
    texts = [whole, half, whole, tr("I am not sure."), hesitant]
    cells = [replace(exercise, model_answer=text).solution_code() for text in texts]
    return [*cells, exercise.starter_code()]
