"""How a class was last graded, so that decisions can be applied without asking for it all again."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.lms.lateness import LatePolicy, Penalty
from tutorlib.classroom.options import ClassOptions
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.exercises.course import Course

PLAIN = ("lessons", "assignment", "attempts", "seed", "allow_unconfined")


@dataclass
class Recipe:
    """What to grade, and how."""

    submissions: Path
    out: Path
    course: Course = field(default_factory=Course.builtin)
    roster: Path | None = None
    moodle: Path | None = None
    lessons: Sequence[str] = ()
    assignment: str = ""
    attempts: str = "best"
    seed: str = ""
    limits: Limits = field(default_factory=Limits)
    jobs: int | None = None
    allow_unconfined: bool = False
    tensorflow: str = ""  # a Python that has it
    students: Sequence[str] = ()  # run only their notebooks again
    options: ClassOptions = field(default_factory=ClassOptions)


def write_recipe(path: Path, grading: Recipe, python: str) -> None:
    late, course = grading.options.late, grading.course
    paths = {name: getattr(grading, name) for name in ("submissions", "roster", "moodle", "out")}
    paths["course"] = None if course.is_builtin else course.folder
    recipe = {
        "paths": {name: each and str(each.resolve()) for name, each in paths.items()},
        "plain": {name: getattr(grading, name) for name in PLAIN} | {"tensorflow": python},
        "limits": asdict(grading.limits),
        "encoding": grading.options.encoding,
        "replace_grades": grading.options.replace_grades,
        "due": {lesson: when.isoformat() for lesson, when in late.due.items()},
        "penalty": late.penalty and [late.penalty.share, _seconds(late.penalty.period)],
        "grace": _seconds(late.grace),
    }
    path.write_text(json.dumps(recipe, indent=1), encoding="ascii")


def read_recipe(path: Path, out: Path) -> dict[str, Any]:
    """The arguments of a `Recipe`."""
    recipe = json.loads(path.read_bytes())
    was_at = Path(recipe["paths"].pop("out"))
    paths = {name: it and _found(Path(it), was_at, out) for name, it in recipe["paths"].items()}
    course = paths.pop("course")
    due = {lesson: datetime.fromisoformat(when) for lesson, when in recipe["due"].items()}
    share, period = recipe["penalty"] or (None, None)
    penalty = None if share is None else Penalty(share, period and timedelta(seconds=period))
    late = LatePolicy(due, penalty, timedelta(seconds=recipe["grace"]))
    return {
        **paths,
        **recipe["plain"],
        "course": Course(course) if course else Course.builtin(),
        "limits": Limits(**recipe["limits"]),
        "options": ClassOptions(recipe["encoding"], late, recipe["replace_grades"]),
    }


def class_wide(grading: Recipe) -> dict[str, Any]:
    """The options that bear on everyone's results, as the command calls them."""
    late = grading.options.late
    return {
        "SUBMISSIONS": grading.submissions,
        "--course": grading.course.folder,
        "--roster": grading.roster and grading.roster.resolve(),
        "--moodle": grading.moodle and grading.moodle.resolve(),
        "--lessons": sorted(word.partition("_")[0] for word in grading.lessons),
        "--assignment": grading.assignment,
        "--attempts": grading.attempts,
        "--seed": grading.seed,
        "--due": late.due,
        "--late": late.penalty,
        "--grace": late.grace,
        "--encoding": grading.options.encoding,
        "--replace-grades": grading.options.replace_grades,
    }


def _seconds(span: timedelta | None) -> float | None:
    return None if span is None else span.total_seconds()


def _found(path: Path, was_at: Path, out: Path) -> Path:
    """A term's folder may have been moved or copied whole, with the results inside it."""
    if path.drive == was_at.drive and (moved := out / os.path.relpath(path, was_at)).exists():
        return moved.resolve()
    if not path.exists():
        raise GradingError(
            f"The class was graded from {path}, which has gone. Put it back, or run "
            "`tutorlib grade` again with the same --out."
        )
    return path
