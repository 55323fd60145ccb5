"""Take the code out of a notebook file, and the verdicts that its student last saw."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from tutorlib.classroom.intake.files import Unreadable
from tutorlib.exercises.course import Course, language_opened, lessons_opened
from tutorlib.language import ENGLISH, phrase

CODE_LIMIT = 1_000_000  # characters
CELL_LIMIT = 5_000
CHECK = re.compile(r"""^[ \t]*check\(\s*["']?(\w+)""", re.MULTILINE)
VERDICT = re.compile("[✓✗⚠○◐] ")  # a card starts with its sign in every language


def read_notebook(data: bytes) -> tuple[list[tuple[int, str]], set[str]]:
    """Each code cell's position (from 1) and text, and the exercises shown as correct."""
    notebook = _parse(data)
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unreadable(phrase("it has no cells, so it is not a Jupyter notebook"))
    found = [
        (position, _text(cell))
        for position, cell in enumerate(cells, 1)
        if isinstance(cell, dict) and cell.get("cell_type") == "code"
    ]
    if len(found) > CELL_LIMIT or sum(len(code) for _, code in found) > CODE_LIMIT:
        raise Unreadable(
            phrase("it is past the limit of {cells} code cells or {characters} characters of code"),
            cells=CELL_LIMIT,
            characters=CODE_LIMIT,
        )
    verdicts = dict(pair for at, code in found for pair in _verdicts(cells[at - 1], code))
    correct = {name for name, sign in verdicts.items() if sign == "✓"}
    return [(position, code) for position, code in found if code], correct


def texts_in(data: bytes) -> Iterator[tuple[int, str, str]]:
    """Each cell's position, kind and text, in a notebook that `read_notebook` has accepted."""
    for position, cell in enumerate(json.loads(data)["cells"], 1):
        if isinstance(cell, dict):
            with suppress(Unreadable):
                yield position, str(cell.get("cell_type")), _text(cell)


def language_named(code: str, data: bytes) -> str:
    """By the cell that opens the lesson, or else by the metadata. "" if neither is there."""
    if lessons_opened(code):
        return language_opened(code)
    match json.loads(data):
        case {"metadata": {"tutorlib": dict(ours)}}:
            return str(ours.get("language", ENGLISH))
    return ""


def language_in_file(data: bytes) -> str:
    """By the cell alone, even in a notebook that was cut short or is damaged."""
    call = re.search(rb"= open_lesson\([^)\n]{0,500}\)", data)
    return language_opened(call[0].decode(errors="replace").replace("\\", "")) if call else ""


def lessons_in(code: str, course: Course) -> list[str]:
    """Usually one. But people join notebooks together, and copy the first cell of another."""
    opened = set(lessons_opened(code))
    if opened and not opened & course.lessons.keys():
        return []  # another course's lesson, though this one may have borrowed from it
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
        raise Unreadable(phrase("the file is empty"))
    if start.startswith(b"%PDF"):
        raise Unreadable(phrase("it is a PDF, not a notebook"))
    if start.startswith(b"<"):
        raise Unreadable(phrase("it is a web page, not a notebook"))
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        if not start.startswith(b"{"):
            raise Unreadable(phrase("it is not a Jupyter notebook")) from error
        raise Unreadable(
            phrase("the notebook is truncated or damaged at line {number}"), number=error.lineno
        ) from error
    except UnicodeDecodeError as error:
        raise Unreadable(phrase("it is not UTF-8 text: truncated, or not a notebook")) from error
    except (RecursionError, ValueError) as error:
        raise Unreadable(phrase("it is not a Jupyter notebook")) from error


def _text(cell: dict) -> str:
    source = cell.get("source") or ""
    if not isinstance(source, str | list) or not all(isinstance(line, str) for line in source):
        raise Unreadable(phrase("the notebook is damaged: a cell holds something other than text"))
    return normalise("".join(source))


def _verdicts(cell: dict, code: str) -> list[tuple[str, str]]:
    """The sign on the card that each check in the cell left behind."""
    names, outputs, signs = CHECK.findall(code), cell.get("outputs"), []
    for output in outputs if names and isinstance(outputs, list) else ():
        match output:
            case {"data": {"text/plain": str(text) | [str(text), *_]}} if VERDICT.match(text):
                signs.append(text[0])
    return list(zip(names, signs, strict=True)) if len(names) == len(signs) else []
