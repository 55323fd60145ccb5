"""A small private course, and students' notebooks for it."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import pytest

from tutorlib.classroom.assembly import assemble
from tutorlib.classroom.grade import Grading
from tutorlib.classroom.sandbox import confine
from tutorlib.exercises.course import Course

COURSE = Course(Path(__file__).parent / "course")
NAMES = COURSE.lesson("01").exercise_names
EXERCISES = COURSE.lesson("01").exercises()
RIGHT = {name: exercise.solution_code() for name, exercise in EXERCISES.items()}
MISTAKEN = {name: exercise.mistake_codes()[0][1] for name, exercise in EXERCISES.items()}
BLANK = {name: exercise.starter_code() for name, exercise in EXERCISES.items()}
FULL_MARKS = 8

needs_confinement = pytest.mark.skipif(bool(confine.obstacle()), reason=confine.obstacle())


@cache
def _solved(lesson):
    return json.dumps(assemble(COURSE.lesson(lesson), solved=True))


class Work:
    """A solved notebook, to be spoiled."""

    def __init__(self, lesson="01", **answers):
        self.notebook = json.loads(_solved(lesson))
        self.cells = self.notebook["cells"]
        for name, code in answers.items():
            self.set(f"answer-{name}", code)

    def _index(self, cell_id):
        return [cell.get("id") for cell in self.cells].index(cell_id)

    def set(self, cell_id, code):
        self.cells[self._index(cell_id)]["source"] = code
        return self

    def insert(self, code, before=None):
        cell = {"cell_type": "code", "source": code, "metadata": {}, "outputs": []}
        self.cells.insert(self._index(before) if before else len(self.cells), cell)
        return self

    def remove(self, cell_id):
        del self.cells[self._index(cell_id)]
        return self

    def edit(self, change):
        change(self.notebook)
        return self

    def __bytes__(self):
        return json.dumps(self.notebook, indent=1).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, bytes(data))
    return content.getvalue()


def write(folder, files):
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else bytes(data))
    return folder


def grade(folder, files, **options):
    """Grade the files as a class, and return the results folder."""
    write(folder / "in", files)
    options = {"course": COURSE, "jobs": 1, "allow_unconfined": True} | options
    Grading(folder / "in", folder / "out", **options).run()
    return folder / "out"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def by_student(path):
    return {row["student"]: row for row in rows(path)}


def outcomes(out, student):
    found = rows(out / "exercises.csv")
    return {row["exercise"]: row["status"] for row in found if row["student"] == student}


def command(*arguments, first=""):
    """The `tutorlib` command in a new process, after running the Python in `first`."""
    program = f"{first}\nimport sys\nfrom tutorlib.cli import main\nsys.exit(main())"
    return [sys.executable, "-c", program, *map(str, arguments)]


def run(arguments, **options):
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", timeout=300, **options)


def error_of(sandbox, code):
    result = sandbox.run([{"code": f"import os, socket, sys\n{code}", "stop": None}], 60)
    return result.stopped or result.done[0]
