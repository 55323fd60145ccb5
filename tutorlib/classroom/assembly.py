"""Lay a lesson's source out as a notebook's cells."""

import hashlib
import json
import re
from collections.abc import Iterator
from itertools import count

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tutorlib.classroom import signposts
from tutorlib.exercises.course import SECTION, Course, CourseError, Lesson
from tutorlib.exercises.declare import Exercise
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.script import ExerciseSlot, Guess, Needs, Note, Stop
from tutorlib.language import ENGLISH, phrase, speaking, spoken, tr, trn
from tutorlib.language.anchors import anchor, with_links_mended
from tutorlib.language.unspaced import mended

ENGINE_TAG = "engine"  # the cell looks inside our engine, so it cannot run on real TensorFlow
VARIES_TAG = "varies"  # the cell prints something different on every run
GUESS_TAG = "guess"  # a guess with no question: a blank notebook holds none of its output
_UNCOMPARED_TAG = "nbval-ignore-output"

_VERBS = {
    "function": phrase("Write"),
    "graph": phrase("Build"),
    "repair": phrase("Repair"),
    "predict": phrase("Predict"),
    "choice": phrase("Choose"),
    "written": phrase("Explain"),
    "quiz": phrase("Answer"),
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
            cell.source += "\n\n# " + tr("Guess first, then run this cell.")
        cell.metadata = NotebookNode({"tags": tags} if tags else {})
        del cell["id"]
    return cells


def _section_id(cell: NotebookNode) -> str:
    """Another notebook links to a section by this, which is the same in every language."""
    if cell.cell_type != "markdown" or not (heading := SECTION.match(cell.source)):
        return ""
    return "section-" + re.sub(r"[^A-Za-z0-9-]", "", anchor(heading[1]))[:56]


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    for cell, text in zip(prose, with_links_mended([cell.source for cell in prose]), strict=True):
        cell.source = mended(text)
    for number, cell in enumerate(cells):
        if not cell.get("id", "").startswith(("task-", "answer-", "check-")):
            name = _section_id(cell)
            is_free = name and all(other.id != name for other in cells[:number])
            cell.id = name if is_free else f"cell-{number}"
    metadata = nbformat.from_dict(_METADATA)
    if spoken() != ENGLISH:
        metadata.tutorlib.language = spoken()
    return new_notebook(cells=cells, metadata=metadata)


def _exercise_id(role: str, name: str) -> str:
    """Jupyter allows 64 ASCII characters, which ten Chinese ones fill."""
    spelt = re.sub(r"[^A-Za-z0-9]", "_", ascii(name)[1:-1])
    if len(spelt) > 57:
        spelt = f"{spelt[:48]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return f"{role}-{spelt}"


def _exercise_cells(
    exercise: Exercise, label: str, solved: bool, is_set: bool
) -> list[NotebookNode]:
    verb = tr(_VERBS[exercise.kind])
    heading = tr("Exercise {label} · {verb}: {title}", label=label, verb=verb, title=exercise.title)
    if is_set:  # as an assignment
        heading += trn(" ({count:g} point)", " ({count:g} points)", exercise.points)
    cells = {
        "task": new_markdown_cell(f"#### ✏️ {heading}\n\n{exercise.task()}".strip()),
        "answer": new_code_cell(exercise.solution_code() if solved else exercise.starter_code()),
        "check": new_code_cell(f'check("{exercise.name}")'),
    }
    for role, cell in cells.items():
        cell.id = _exercise_id(role, exercise.name)
        if exercise.engine_only:
            cell.metadata.tags = [ENGINE_TAG]
    return list(cells.values())


def _body(lesson: Lesson, solved: bool, course: Course | None) -> Iterator[NotebookNode]:
    exercises, numbers = lesson.exercises(), count(1)
    is_set = course is not None and not course.is_builtin
    pieces = lesson.script.pieces
    for at, piece in enumerate(pieces):
        match piece:
            case str():
                yield from _cells_of(piece.strip("\n"))
            case ExerciseSlot(name):
                label = f"{lesson.number.removeprefix('0')}.{next(numbers)}"
                yield from _exercise_cells(exercises[name], label, solved, is_set)
            case Guess():
                (cell,) = _cells_of(piece.cell)
                cell.source = f"{guess_line(piece)}\n\n{cell.source}"
                yield cell
            case Note():
                yield _text_cell(signposts.folded(piece))
            case Stop():
                yield _text_cell(signposts.stop())
            case Needs(lessons) if course:
                yield _text_cell(signposts.detour(lessons, pieces[at:], course))


def guess_line(guess: Guess) -> str:
    return f'guess_first("{guess.name}")'


def _text_cell(text: str) -> NotebookNode:
    cell = new_markdown_cell(text)
    del cell["id"]
    return cell


def assemble(lesson: Lesson, solved: bool = False, course: Course | None = None) -> NotebookNode:
    """The lesson's notebook, not yet run. Given its course, it links to other lessons."""
    with speaking(lesson.language):
        return _notebook(_lesson_cells(lesson, solved, course))


def _lesson_cells(lesson: Lesson, solved: bool, course: Course | None) -> list[NotebookNode]:
    cells = list(_body(lesson, solved, course))
    first = next((cell for cell in cells if cell.cell_type == "code"), None)
    if first is None or "id" in first or first.source.startswith("guess_first("):
        raise CourseError(f"{lesson.folder}: lesson.md needs a code cell that imports tf, first")
    is_ours = lesson.folder.parent == Course.builtin().folder
    looks_back = is_ours and any(topic.lesson < lesson.number for topic in TOPICS.values())
    used = ["guess_first"] * bool(lesson.guesses) + ["look_back"] * looks_back
    used += ["open_lesson"] + ["review"] * is_ours
    arguments = json.dumps(lesson.name, ensure_ascii=False)
    arguments += f', language="{lesson.language}"' * (lesson.language != ENGLISH)
    first.source += (
        f"\nfrom tutorlib.exercises import {', '.join(used)}\n\n"
        f"check, hint, solution = open_lesson({arguments})"
    )
    if looks_back:
        cells.insert(cells.index(first) + 1, new_code_cell("look_back()"))
    if course and (outlook := signposts.outlook(lesson, course)):
        cells[0].source = re.sub(
            r"(?m)^# .+", lambda title: f"{title[0]}\n\n{outlook}", cells[0].source, count=1
        )
    if course and (links := signposts.links(lesson, course)):
        cells.append(_text_cell(links))
    return cells


def withhold_guesses(notebook: NotebookNode) -> None:
    """Leave each cell that the learner predicts as if it had not been run."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and GUESS_TAG in cell.metadata.get("tags", []):
            cell.outputs, cell.execution_count = [], None
            cell.metadata.tags = list(dict.fromkeys([*cell.metadata.tags, _UNCOMPARED_TAG]))


def reference_notebooks(course: Course) -> dict[str, NotebookNode]:
    """Pages such as the glossary become notebooks too, so that a double click shows them."""
    with speaking(course.language):
        pages = course.reference_pages.items()
        return {f"reference/{name}.ipynb": _notebook(_cells_of(text)) for name, text in pages}
