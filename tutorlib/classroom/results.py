"""The results folder. Each notebook's marks are saved as they come, so a run can resume."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.collect import Notebook
from tutorlib.classroom.marks import Mark, Marked

VERSION = 2
SNAPSHOT, RECIPE = "snapshot.jsonl", "recipe.json"  # kept for `tutorlib mark`
OUTPUTS = (
    *("grades.csv", "exercises.csv", "totals.csv", "canvas.csv", "moodle.csv", "brightspace.csv"),
    *("canvas-feedback.zip", "moodle-feedback.zip", "report.html", "feedback"),
)


class Grounds(NamedTuple):
    """Digests of everything but the notebook that its marks depend on."""

    course: str  # the exercises, their inputs and data, and tutorlib's own code
    setting: str  # the limits, the confinement, and the Python with its packages


class Saved(NamedTuple):
    grounds: Grounds
    marked: Marked


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.private = folder / ".tutorlib"
        self.draft = self.private / "draft"
        # An update of decisions holds this throughout, and a run of `grade` only while it starts.
        self.turn = FileLock(self.private / "turn")
        self.writing = FileLock(self.private / "lock")

    @contextmanager
    def opened(self) -> Iterator[None]:
        taken = [name for name in OUTPUTS if (self.folder / name).exists()]
        if taken and not self.private.is_dir():
            raise GradingError(
                f"{self.folder / taken[0]} was not written by tutorlib, and would be replaced. "
                "Choose another folder for --out."
            )
        (self.private / "marked").mkdir(parents=True, exist_ok=True)
        try:
            with self.turn:
                lock = self.writing.acquire(blocking=False)
        except Timeout as error:
            raise GradingError(f"Another run is writing to {self.folder}.") from error
        with lock:
            shutil.rmtree(self.draft, ignore_errors=True)
            self.draft.mkdir()
            try:
                yield
            finally:
                shutil.rmtree(self.draft, ignore_errors=True)

    def save(self, notebook: Notebook, grounds: Grounds, marked: Marked) -> None:
        path = self._path(notebook)
        draft = self.draft / path.name
        content = {"version": VERSION, "grounds": grounds, "marked": vars(marked)}
        draft.write_text(json.dumps(content, default=asdict), encoding="ascii")
        draft.replace(path)

    def load(self, notebook: Notebook) -> Saved | None:
        """What came of the notebook's latest run, if that can be read."""
        try:
            saved = json.loads(self._path(notebook).read_bytes())
            if saved["version"] != VERSION:
                return None
            marks = [Mark(**mark) for mark in saved["marked"].pop("marks")]
            return Saved(Grounds(*saved["grounds"]), Marked(marks, **saved["marked"]))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def publish(self) -> None:
        """Move the finished files into place. An earlier run's stay whole until now."""
        for name in reversed(OUTPUTS):
            old, new = self.folder / name, self.draft / name
            if old.is_dir() or (old.exists() and not new.exists()):
                old.replace(self.draft / f"old {name}")
            if new.exists():
                try:
                    new.replace(old)
                except PermissionError as error:
                    raise GradingError(
                        f"{old} cannot be replaced. If a spreadsheet has it open, close it and "
                        "run the command again: the marks are saved."
                    ) from error
        for name in (RECIPE, SNAPSHOT):  # last, since it says that the rest is up to date
            (self.draft / name).replace(self.private / name)

    def _path(self, notebook: Notebook) -> Path:
        name = hashlib.sha256(os.fsencode(f"{notebook.lesson} {notebook.digest}")).hexdigest()
        return self.private / "marked" / f"{name}.json"
