"""Every lesson in course/, and every exercise in it. Select one with `-k 06_`."""

import re
import symtable

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from tests.course.proof import prove, prove_by_mutation
from tutorlib.classroom.assembly import ENGINE_TAG, VARIES_TAG, assemble
from tutorlib.classroom.build import require_true_guesses
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.course import Course, shipped_lessons
from tutorlib.exercises.library import on_tensorflow
from tutorlib.exercises.notebook import NO_ERROR
from tutorlib.exercises.outputs import alike
from tutorlib.exercises.script import Stop

COURSE = Course.builtin()
EXERCISES = [
    (name, each) for name in COURSE.lessons for each in COURSE.lessons[name].exercise_names
]

# Numbers that the text discusses.
FIGURES = {
    "07_matrix_product": ["[[19. 22.]", "125.0"],
    "09_dataflow_graphs": ['"cost:0"', "width:0 width_1:0"],
    "10_sessions": ["23 <class", "15 8"],
    "12_variables": ["on the card: 3", "3 1\n"],
    "15_gradient_tape": ["numpy=6.0", "(125.0,", "[[ 70.]\n [100.]]", "(30.0,", "speed 20.0"],
    "16_gradient_descent": ["5.2\n", "slope 8.00, new guess 5.20"],
    "17_one_hot_and_softmax": ["[0.032058", " 0.087144", " 0.236882", " 0.643914", "[inf]"],
    "18_datasets": ["held-out accuracy 0.9"],
    "19_network_tools": ["[0.5 0.5 0.5 0.5]", "[0.99 0.01 0.01 1.  ]"],
}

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
    require_true_guesses(notebook, COURSE.lessons[name])
    for cell in notebook.cells:
        assert NO_ERROR not in shown(cell), f"this was meant to fail:\n{cell.source}"
        if cell.id.startswith("check-"):
            assert re.search("✓ Correct|✎ Now mark it yourself", shown(cell))
    printed = "\n".join(map(shown, notebook.cells))
    assert [figure for figure in FIGURES.get(name, []) if figure not in printed] == []


@pytest.mark.parametrize(("name", "exercise"), EXERCISES)
def test_exercise(name, exercise):
    prove(COURSE.lessons[name].exercises()[exercise])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "exercise"), EXERCISES)
def test_near_misses_are_caught(name, exercise):
    declared = COURSE.lessons[name].exercises()[exercise]
    if declared.kind == "written":
        pytest.skip("a person marks it")
    prove_by_mutation(declared)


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
def test_a_lesson_asks_for_guesses_but_keeps_its_widgets_stills(name):
    lesson = COURSE.lessons[name]
    assert lesson.guesses or name[:2] in {"27", "28", "29"}  # the projects and the final
    assert [guess.name for guess in lesson.guesses.values() if "explore." in guess.code] == []
    assert [cell.source for cell in assemble(lesson).cells if "guess" in tags(cell)] == []


@every_lesson
def test_a_lesson_gives_its_time_its_prerequisites_and_places_to_stop(name):
    lesson = COURSE.lessons[name]
    stops = sum(isinstance(piece, Stop) for piece in lesson.script.pieces)
    assert lesson.minutes and lesson.minutes / (stops + 1) <= 45
    assert lesson.needs or name.startswith("00")
    assert all(COURSE.lesson(number).name < name for number in lesson.needs)


@pytest.mark.parametrize("route", COURSE.routes)
def test_a_route_holds_all_that_its_lessons_build_on(route):
    numbers = {lesson.number for lesson in COURSE.routes[route]}
    assert [each.name for each in COURSE.routes[route] if not numbers >= set(each.needs)] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", [lesson.name for lesson in COURSE.routes["short"]])
def test_the_short_route_runs_without_the_sections_that_it_skips(name):
    notebook, kept, is_skipping = assemble(COURSE.lessons[name], True, COURSE), [], False
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith(("## ", "> ↪")):
            is_skipping = cell.source.startswith("> ↪")
        if not is_skipping:
            kept.append(cell)
    notebook.cells = kept
    assert [c.source for c in kept if c.cell_type == "code" and "Session(" in c.source] == []
    execute(notebook, name, strict=True)


@every_lesson
def test_a_review_comes_after_the_recap(name):
    closing = re.findall(r"^## (Recap|Review(?=:))", COURSE.lessons[name].text, re.MULTILINE)
    ends_a_part = name[:2] in {"04", "08", "13", "16", "20", "22"}
    assert closing == ["Recap"] + ["Review"] * ends_a_part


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
