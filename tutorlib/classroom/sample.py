"""`tutorlib sample-class`: made-up submissions, for a dry run before the real ones arrive."""

import copy
import random
from collections.abc import Sequence
from pathlib import Path

import nbformat

from tutorlib.classroom.build import assemble
from tutorlib.classroom.course_data import beside_data
from tutorlib.classroom.scaffold import require_empty
from tutorlib.exercises.course import Course
from tutorlib.exercises.declare import Exercise


def sample_class(folder: Path, course: Course, lessons: Sequence[str], size: int) -> None:
    """Of three or more students, the last hands in nothing and the one before a cut-off file."""
    require_empty(folder)
    chosen = [course.lesson(name) for name in lessons] or list(course.lessons.values())[:1]
    names = [f"Sample Student {number:0{len(str(size))}}" for number in range(1, size + 1)]
    for lesson in chosen:
        with beside_data(lesson):
            blank = assemble(lesson)
            answers = {item.starter_code(): _answers(item) for item in lesson.exercises().values()}
        for name in names[:-1] if size > 2 else names:
            chance = random.Random(name + lesson.name)
            skill = chance.uniform(0.35, 1)
            notebook = copy.deepcopy(blank)
            notebook.cells.insert(0, nbformat.v4.new_code_cell(f"# {name}", id="name"))
            for cell in notebook.cells:
                if cell.source in answers:
                    right, others = answers[cell.source]
                    cell.source = right if chance.random() < skill else chance.choice(others)
            text = nbformat.v4.writes(notebook)
            if size > 2 and name == names[-2]:
                text = text[: len(text) // 2]
            path = folder / "submissions" / name / f"{lesson.name}.ipynb"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    (folder / "roster.csv").write_text("\n".join(["name", *names, ""]), encoding="utf-8")


def _answers(exercise: Exercise) -> tuple[str, list[str]]:
    mistakes = [code for _, code in exercise.mistake_codes()]
    return exercise.solution_code(), [*mistakes, *mistakes, exercise.starter_code()]
