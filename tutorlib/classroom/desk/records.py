"""The class as plain data, for the snapshot."""

import ast
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.decisions.applying import answer_digest, work_digest
from tutorlib.classroom.gradebook import Grades, LessonGrade
from tutorlib.classroom.intake.collect import Intake
from tutorlib.classroom.intake.members import HeldFile
from tutorlib.classroom.intake.notebook import texts_in
from tutorlib.classroom.marks import Mark
from tutorlib.classroom.reports.summary import Summary
from tutorlib.exercises.declare import CodeExercise, Exercise
from tutorlib.language.unspaced import with_emphasis_mended

SHOWN_TEXT = 3_000  # characters of a cell, or of a held file's opening
SHOWN_NOTES = 20


def as_line(record: dict[str, Any]) -> str:
    return json.dumps(record, default=vars) + "\n"


def student_record(grades: Grades, page: str, intake: Intake) -> dict[str, Any]:
    member = grades.member
    files = {book.path: book.file_digest for book in member.hand_in.notebooks}
    return {
        "key": member.key,
        "name": member.name,
        "formerKey": member.former_key,
        "total": grades.total,
        "page": page,
        "work": work_digest(member),
        "doubts": grades.doubts,
        "files": [{"file": path, "work": digest} for path, digest in files.items()],
        "lessons": [
            _lesson(grade, intake) | {"work": work_digest(member, grade.key.name)}
            for grade in grades.lessons
        ],
    }


def class_record(summary: Summary, revision: str) -> dict[str, Any]:
    keys, intake = summary.book.keys, summary.intake
    questions = [_question(key, name) for key in keys.values() for name in key.exercises]
    return {
        "revision": revision,
        "title": summary.title,
        "points": summary.book.max_total,
        "lessons": len(keys),
        "questions": sorted(questions, key=lambda question: not question["isWritten"]),
        "files": [_held(file, summary) for file in [*intake.held, *intake.settled]],
        "outdated": [
            {
                "about": dict(zip(("kind", *it.decision.about), it.decision.subject, strict=True)),
                "words": str(it),
                "work": it.work,
            }
            for it in summary.outdated
        ],
        "pairs": summary.pairs,
    }


def _lesson(grade: LessonGrade, intake: Intake) -> dict[str, Any]:
    notebook, key = grade.notebook, grade.key
    texts = _own_texts(intake.as_handed_in(notebook), key.provided.texts) if notebook else ()
    notes = [{"position": at, "note": text} for at, kind, text in texts if kind != "code"]
    return {
        "lesson": key.name,
        "title": key.title,
        "points": key.max_score,
        "score": grade.score,
        "status": grade.status,
        "reason": grade.reason,
        "waits": grade.needs_a_score,
        "path": grade.path,
        "digest": notebook.digest if notebook else "",
        "notes": notes[:SHOWN_NOTES],
        "answers": {mark.exercise: _answer(mark) for mark in grade.marks},
    }


def _answer(mark: Mark) -> dict[str, Any]:
    return {
        "outcome": mark.outcome,
        "score": mark.automatic,
        "waits": mark.needs_a_person,
        "reason": mark.mistake or mark.reason,
        "code": mark.code,
        "text": mark.text,
        "work": answer_digest(mark),
    }


def _question(key: AnswerKey, name: str) -> dict[str, Any]:
    exercise = key.exercises[name]
    is_written = exercise.kind == "written"
    return {
        "lesson": key.name,
        "exercise": name,
        "title": exercise.title,
        "points": exercise.points,
        "isWritten": is_written,
        "task": _markdown().render(with_emphasis_mended(_task(exercise))),
        "rubric": list(getattr(exercise, "rubric", {}).items()),
        "model": getattr(exercise, "model_answer", "") if is_written else exercise.solution_code(),
    }


def _task(exercise: Exercise) -> str:
    """A function's task is its docstring, which a student may have deleted."""
    is_code = isinstance(exercise, CodeExercise)
    docstring = ast.get_docstring(exercise.place.definition) if is_code else None
    return f"{docstring or ''}\n\n{exercise.task()}"


def _held(file: HeldFile, summary: Summary) -> dict[str, Any]:
    """People often put their name in a cell of their own."""
    keys = summary.book.keys
    provided = {text for name in file.lessons if name in keys for text in keys[name].provided.texts}
    texts = _own_texts(summary.intake.spool.path(file.digest), provided) if file.lessons else ()
    return {
        "file": file.path,
        "work": file.digest,
        "cause": f"{file.cause[:1].upper()}{file.cause[1:]}.",
        "likely": file.likely,
        "listedAs": file.listed_as,
        "opening": "\n\n".join(text for _, _, text in texts)[:SHOWN_TEXT],
    }


def _own_texts(notebook: Path, provided: set[str]) -> Iterator[tuple[int, str, str]]:
    """The cells that the student wrote or changed: each one's position, kind and text."""
    for position, kind, text in texts_in(notebook.read_bytes()):
        if text and text not in provided:
            yield position, kind, text[:SHOWN_TEXT]


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("js-default").disable(["link", "image", "autolink"])
