"""Turn a course's source into the notebooks that learners open."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tutorlib.classroom.build_run import execute
from tutorlib.classroom.course_data import beside_data, data_files
from tutorlib.classroom.solutions import require_own_names
from tutorlib.exercises.bundle import write_whole
from tutorlib.exercises.course import EXERCISE_LINE, PRACTICE_SUFFIX, Course, CourseError, Lesson
from tutorlib.exercises.declare import Exercise
from tutorlib.exercises.keeping.assignment import release
from tutorlib.exercises.outputs import ADDRESS
from tutorlib.exercises.trials import PRACTICE_VERSION, practice

ENGINE_TAG = "engine"  # the cell looks inside our engine, so it cannot run on real TensorFlow
VARIES_TAG = "varies"  # the cell prints something different on every run
GUESS_TAG = "guess"  # the learner predicts the cell's output, so a blank notebook holds none
_UNCOMPARED_TAG = "nbval-ignore-output"

_VERBS = {
    "function": "Write",
    "graph": "Build",
    "repair": "Repair",
    "predict": "Predict",
    "choice": "Choose",
    "written": "Explain",
}
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
    "tutorlib": {"version": 1},
}


def _cells_of(text: str) -> list[NotebookNode]:
    cells = jupytext.reads(text, {"extension": ".md", "split_at_heading": True}).cells
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        tags += [_UNCOMPARED_TAG] * (VARIES_TAG in tags)
        if GUESS_TAG in tags:
            cell.source += "\n\n# Guess first, then run this cell."
        cell.metadata = NotebookNode({"tags": tags} if tags else {})
        del cell["id"]
    return cells


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        if not cell.get("id", "").startswith(("task-", "answer-", "check-")):
            cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata=nbformat.from_dict(_METADATA))


def _exercise_cells(
    exercise: Exercise, label: str, solved: bool, is_set: bool
) -> list[NotebookNode]:
    heading = f"#### ✏️ Exercise {label} · {_VERBS[exercise.kind]}: {exercise.title}"
    if is_set:  # as an assignment
        heading += f" ({exercise.points:g} point{'s' * (exercise.points != 1)})"
    cells = {
        "task": new_markdown_cell(f"{heading}\n\n{exercise.task()}".strip()),
        "answer": new_code_cell(exercise.solution_code() if solved else exercise.starter_code()),
        "check": new_code_cell(f'check("{exercise.name}")'),
    }
    for role, cell in cells.items():
        cell.id = f"{role}-{re.sub(r'[^A-Za-z0-9]', '_', ascii(exercise.name)[1:-1])}"[:64]
        if exercise.engine_only:
            cell.metadata.tags = [ENGINE_TAG]
    return list(cells.values())


def _links(lesson: Lesson, course: Course) -> NotebookNode | None:
    names = list(course.lessons)
    at = names.index(lesson.name)
    before, after = names[max(at - 1, 0) : at], names[at + 1 : at + 2]
    links = [f"[← {course.lessons[name].title}]({quote(name)}.ipynb)" for name in before]
    if course.is_builtin and at > 0:
        links.append(f"[Course map]({names[0]}.ipynb#The-course-map)")
        links.append(f"[Save your work]({names[0]}.ipynb#Keep-your-work)")
    for page in _reference_pages(course):
        title = page.stem.replace("_", " ").capitalize()
        links.append(f"[{title}](reference/{quote(page.stem)}.ipynb)")
    links += [f"**[Next: {course.lessons[name].title} →]({quote(name)}.ipynb)**" for name in after]
    return new_markdown_cell("---\n\n" + " · ".join(links)) if links else None


def assemble(lesson: Lesson, solved: bool = False, course: Course | None = None) -> NotebookNode:
    """The lesson's notebook, not yet run. Given its course, it links to its neighbours."""
    exercises = lesson.exercises()
    is_set = course is not None and not course.is_builtin
    cells = []
    for index, piece in enumerate(EXERCISE_LINE.split(lesson.text)):
        if index % 2:
            label = f"{lesson.number.removeprefix('0')}.{index // 2 + 1}"
            cells += _exercise_cells(exercises[piece], label, solved, is_set)
        elif piece.strip():
            cells += _cells_of(piece.strip("\n"))
    first = next((cell for cell in cells if cell.cell_type == "code"), None)
    if first is None or "id" in first:
        raise CourseError(f"{lesson.folder}: lesson.md needs a code cell that imports tf, first")
    first.source += (
        "\nfrom tutorlib.exercises import open_lesson\n\n"
        f"check, hint, solution = open_lesson({json.dumps(lesson.name, ensure_ascii=False)})"
    )
    if course and (links := _links(lesson, course)):
        cells.append(links)
    return _notebook(cells)


def withhold_guesses(notebook: NotebookNode) -> None:
    """Leave each cell that the learner predicts as if it had not been run."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and GUESS_TAG in cell.metadata.get("tags", []):
            cell.outputs, cell.execution_count = [], None
            cell.metadata.tags = list(dict.fromkeys([*cell.metadata.tags, _UNCOMPARED_TAG]))


def _clear_counts(notebook: NotebookNode) -> None:
    """A number beside a cell would tell the learner that they have run it."""
    for cell in notebook.cells:
        for part in [cell, *cell.get("outputs", [])]:
            if "execution_count" in part:
                part.execution_count = None


def _reference_pages(course: Course) -> list[Path]:
    return sorted(course.folder.glob("reference/*.md"))


def reference_notebooks(course: Course) -> dict[str, NotebookNode]:
    """Pages such as the glossary become notebooks too, so that a double click shows them."""
    return {
        f"reference/{page.stem}.ipynb": _notebook(_cells_of(page.read_text(encoding="utf-8-sig")))
        for page in _reference_pages(course)
    }


def _practice_files(lesson: Lesson, notebook: NotebookNode, path: Path) -> dict[str, bytes]:
    exercises = {name: practice(exercise) for name, exercise in lesson.exercises().items()}
    content = {
        "version": PRACTICE_VERSION,
        "exercises": exercises,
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
        with beside_data(lesson):
            require_own_names(lesson)
            notebook, path = assemble(lesson, solved, course), out / f"{lesson.name}.ipynb"
            # Our own solutions are installed with the package. Others stay with their author.
            files = {} if course.is_builtin else _practice_files(lesson, notebook, path)
        execute(notebook, lesson.name, strict=solved, files=files | data)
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
