"""Every lesson in course/, and every exercise in it. Select one with `-k 06_`."""

import symtable

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from tests.course.proof import prove
from tutorlib.classroom.build import ENGINE_TAG, VARIES_TAG, assemble
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.course import Course, shipped_lessons
from tutorlib.exercises.library import on_tensorflow
from tutorlib.exercises.notebook import NO_ERROR
from tutorlib.exercises.outputs import alike

COURSE = Course.builtin()
EXERCISES = [
    (name, each) for name in COURSE.lessons for each in COURSE.lessons[name].exercise_names
]

every_lesson = pytest.mark.parametrize("name", COURSE.lessons)


def tags(cell):
    return cell.metadata.get("tags", [])


def shown(cell):
    """A cell's outputs as text, leaving out bitmaps."""
    parts = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        parts += [output.get("text", ""), *(data[kind] for kind in sorted(data) if "text" in kind)]
    return "\n".join(parts)


def run_solved(notebook, name):
    execute(notebook, name, strict=True)
    for cell in notebook.cells:
        assert NO_ERROR not in shown(cell), f"this was meant to fail:\n{cell.source}"
        if cell.id.startswith("check-"):
            assert "✓ Correct" in shown(cell)


@pytest.mark.parametrize(("name", "exercise"), EXERCISES)
def test_exercise(name, exercise):
    prove(COURSE.lessons[name].exercises()[exercise])


@every_lesson
def test_exercise_names_are_left_to_the_learner(name):
    lesson = COURSE.lessons[name]
    taken = {"check", "hint", "solution", *lesson.exercise_names}
    cells = [cell for cell in assemble(lesson).cells if cell.cell_type == "code"]
    for cell in cells[1:]:
        if cell.id.startswith("cell-"):
            table = symtable.symtable(
                TransformerManager().transform_cell(cell.source), name, "exec"
            )
            defined = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()}
            assert not defined & taken, cell.source


@every_lesson
def test_blank_lesson_runs_and_is_what_lessons_holds(name):
    fresh = assemble(COURSE.lessons[name], course=COURSE)
    execute(fresh, name, strict=False)
    stored = nbformat.read(shipped_lessons() / f"{name}.ipynb", as_version=4)
    stale = f"lessons/{name}.ipynb is stale: run `tutorlib build {name}`"
    assert [(c.source, tags(c)) for c in stored.cells] == [
        (c.source, tags(c)) for c in fresh.cells
    ], stale
    for old, new in zip(stored.cells, fresh.cells, strict=True):
        if VARIES_TAG not in tags(new) and not alike(shown(old), shown(new)):
            assert shown(old) == shown(new), f"{stale}, or tag this cell `varies`:\n{new.source}"
        if new.id.startswith("check-"):
            assert "○ Not attempted" in shown(new)


@every_lesson
def test_solved_lesson_passes_every_check(name):
    run_solved(assemble(COURSE.lessons[name], solved=True), name)


@pytest.mark.tensorflow
@every_lesson
def test_solved_lesson_runs_on_real_tensorflow(name):
    notebook = assemble(COURSE.lessons[name], solved=True)
    notebook.cells = [cell for cell in notebook.cells if ENGINE_TAG not in tags(cell)]
    for cell in notebook.cells:
        cell.source = on_tensorflow(cell.source)
    notebook.cells.append(nbformat.v4.new_code_cell('assert tf.__name__.startswith("tensorflow")'))
    run_solved(notebook, name)
