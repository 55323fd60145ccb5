"""Take the code out of a notebook file. Outputs, ids and metadata are never looked at."""

import json
import re

from tutorlib.classroom.intake.files import Unreadable
from tutorlib.exercises.course import Course

CODE_LIMIT = 1_000_000  # characters
CELL_LIMIT = 5_000


def code_cells(data: bytes) -> list[tuple[int, str]]:
    """Each code cell's position in the notebook, counting from 1, and its text."""
    notebook = _parse(data)
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unreadable("it has no cells, so it is not a Jupyter notebook")
    found = [
        (position, _text(cell))
        for position, cell in enumerate(cells, 1)
        if isinstance(cell, dict) and cell.get("cell_type") == "code"
    ]
    if len(found) > CELL_LIMIT or sum(len(code) for _, code in found) > CODE_LIMIT:
        raise Unreadable(
            f"it is past the limit of {CELL_LIMIT} code cells or {CODE_LIMIT} characters of code"
        )
    return [(position, code) for position, code in found if code]


def lessons_in(code: str, course: Course) -> list[str]:
    """Usually one. But people join notebooks together, and copy the first cell of another."""
    opened = set(re.findall(r"""open_lesson\(\s*["']([^"'\n]+)""", code))
    checked = set(re.findall(r"""^check\(["'](\w+)""", code, re.MULTILINE))
    defined = set(re.findall(r"^(?:def +|class +|(?=\w+ *=))(\w+)", code, re.MULTILINE))
    likeliest = course.recognise(code)
    explained = likeliest.exercise_names if likeliest else []
    found = []
    for name, lesson in course.lessons.items():
        names = set(lesson.exercise_names)
        if name in opened or lesson is likeliest:
            is_here = bool(names & (checked | defined))
        else:
            is_here = len((names & checked).difference(explained)) >= 2
        if is_here:
            found.append(name)
    return found or ([likeliest.name] if likeliest else [])


def normalise(code: str) -> str:
    return code.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff\n").rstrip()


def _parse(data: bytes) -> object:
    start = data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        raise Unreadable("the file is empty")
    if start.startswith(b"%PDF"):
        raise Unreadable("it is a PDF, not a notebook")
    if start.startswith(b"<"):
        raise Unreadable("it is a web page, not a notebook")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        if not start.startswith(b"{"):
            raise Unreadable("it is not a Jupyter notebook") from error
        raise Unreadable(f"the notebook is truncated or damaged at line {error.lineno}") from error
    except UnicodeDecodeError as error:
        raise Unreadable("it is not UTF-8 text: truncated, or not a notebook") from error
    except (RecursionError, ValueError) as error:
        raise Unreadable("it is not a Jupyter notebook") from error


def _text(cell: dict) -> str:
    source = cell.get("source") or ""
    if not isinstance(source, str | list) or not all(isinstance(line, str) for line in source):
        raise Unreadable("the notebook is damaged: a cell holds something other than text")
    return normalise("".join(source))
