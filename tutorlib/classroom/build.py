"""Turn a course's source into the notebooks that learners open."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tutorlib.classroom.assembly import (
    VARIES_TAG,
    assemble,
    guess_line,
    reference_notebooks,
    withhold_guesses,
)
from tutorlib.classroom.build_run import execute
from tutorlib.classroom.course_data import beside_data, data_files
from tutorlib.classroom.solutions import require_own_names
from tutorlib.exercises.bundle import write_whole
from tutorlib.exercises.course import PRACTICE_SUFFIX, Course, CourseError, Lesson
from tutorlib.exercises.declare_quiz import Quiz
from tutorlib.exercises.guessing.cards import DIFFERS
from tutorlib.exercises.keeping.assignment import release
from tutorlib.exercises.outputs import ADDRESS
from tutorlib.exercises.trials import BEFORE_QUIZZES, PRACTICE_VERSION, practice
from tutorlib.language import speaking, tr


def _clear_counts(notebook: NotebookNode) -> None:
    """A number beside a cell would tell the learner that they have run it."""
    for cell in notebook.cells:
        for part in [cell, *cell.get("outputs", [])]:
            if "execution_count" in part:
                part.execution_count = None


def require_true_guesses(notebook: NotebookNode, lesson: Lesson) -> None:
    """Refuse a notebook that has run, if a guess's cell did not show what its text is about."""
    with speaking(lesson.language):
        differs = json.dumps(tr(DIFFERS))[1:-1]
    for guess in lesson.guesses.values():
        for cell in notebook.cells:
            if cell.source.startswith(guess_line(guess)) and differs in json.dumps(cell.outputs):
                raise CourseError(
                    f"{lesson.folder / 'lesson.md'}: the cell of the guess {guess.name} does not "
                    f"show {guess.shows!r}"
                    + f", or its last line has no {guess.asks} to type"
                    * bool(guess.asks)
                )


def _practice_files(lesson: Lesson, notebook: NotebookNode, path: Path) -> dict[str, bytes]:
    quizzes = [each for each in lesson.exercises().values() if isinstance(each, Quiz)]
    for quiz in quizzes:
        quiz.keep()
    exercises = {name: practice(exercise) for name, exercise in lesson.exercises().items()}
    content = {
        "version": PRACTICE_VERSION if quizzes else BEFORE_QUIZZES,
        "exercises": exercises,
        "guesses": [asdict(guess) for guess in lesson.guesses.values()],
        "notebook": release(path, notebook),
    }
    return {lesson.name + PRACTICE_SUFFIX: json.dumps(content).encode("utf-8")}


def _steady(notebook: NotebookNode) -> str:
    """The notebook's text, without what changes from one run to the next."""
    cells = [
        cell | {"outputs": []} if VARIES_TAG in cell.metadata.get("tags", []) else cell
        for cell in notebook.cells
    ]
    return ADDRESS.sub("", json.dumps([notebook.metadata, cells], sort_keys=True))


def _save(notebook: NotebookNode, path: Path, on_one_line: bool = False) -> Path:
    """keeping/assignment.py says why a release's notebook is on one line."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        unchanged = _steady(nbformat.read(path, as_version=4)) == _steady(notebook)
    except (OSError, ValueError, nbformat.ValidationError):
        unchanged = False
    if not unchanged:
        text = nbformat.writes(notebook)
        text = json.dumps(json.loads(text), ensure_ascii=False) if on_one_line else text
        write_whole(path, f"{text}\n".encode())
    return path


def build(course: Course, out: Path, solved: bool = False, only: Sequence[str] = ()) -> list[Path]:
    """Write the lessons named in `only`, or all of them, to `out`."""
    return list(build_each(course, out, solved, only))


def build_each(course: Course, out: Path, solved: bool, only: Sequence[str]) -> Iterator[Path]:
    data = {name: path.read_bytes() for name, path in data_files(course.folder).items()}
    for lesson in [course.lesson(name) for name in only] or course.lessons.values():
        with beside_data(lesson), speaking(course.language):
            require_own_names(lesson)
            notebook, path = assemble(lesson, solved, course), out / f"{lesson.name}.ipynb"
            # Our own solutions are installed with the package. Others stay with their author.
            files = {} if course.is_builtin else _practice_files(lesson, notebook, path)
        execute(notebook, lesson.name, strict=solved, files=files | data)
        require_true_guesses(notebook, lesson)
        if not solved:
            withhold_guesses(notebook)
            _clear_counts(notebook)
        yield _save(notebook, path, on_one_line=not course.is_builtin)
        for name, content in files.items():
            write_whole(out / name, content)
    for name, content in data.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(out / name, content)
    for name, page in reference_notebooks(course).items():
        _save(page, out / name)
