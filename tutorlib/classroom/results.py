"""The results folder. Each notebook's marks are saved as they come, so a run can resume."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.marking import Mark, Marked

VERSION = 1
OUTPUTS = ("grades.csv", "exercises.csv", "canvas.csv", "moodle.csv", "report.html", "feedback")


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.private = folder / ".tutorlib"
        self.draft = self.private / "draft"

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
            lock = FileLock(self.private / "lock").acquire(blocking=False)
        except Timeout as error:
            raise GradingError(f"Another run is writing to {self.folder}.") from error
        with lock:
            shutil.rmtree(self.draft, ignore_errors=True)
            self.draft.mkdir()
            try:
                yield
            finally:
                shutil.rmtree(self.draft, ignore_errors=True)

    def save(self, identity: str, marked: Marked) -> None:
        path = self._path(identity)
        draft = self.draft / path.name
        draft.write_text(json.dumps({"version": VERSION, **asdict(marked)}), encoding="ascii")
        draft.replace(path)

    def load(self, identity: str) -> Marked | None:
        """The saved marks, or None if the notebook has to be run."""
        try:
            saved = json.loads(self._path(identity).read_bytes())
            if saved.pop("version") != VERSION:
                return None
            return Marked([Mark(**mark) for mark in saved.pop("marks")], **saved)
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

    def _path(self, identity: str) -> Path:
        return self.private / "marked" / f"{hashlib.sha256(identity.encode()).hexdigest()}.json"
