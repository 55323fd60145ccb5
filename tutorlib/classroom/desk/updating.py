"""Keeping the sheets and pages in step with the decisions, while the instructor goes on marking."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tutorlib.classroom.errors import GradingError

PAUSE = 1.5  # seconds with no new decision, before an update begins
RETRY = 15  # seconds after a failure, whose cause may be put right meanwhile


class Updater:
    """It grades in a process of its own, so that the page never waits."""

    def __init__(self, results: Path, decided: Callable[[], str], shown: Callable[[], str]) -> None:
        self.results = results
        self.decided, self.shown = decided, shown  # the revisions in the file and in the results
        self.process: subprocess.Popen[bytes] | None = None
        self.problem = ""
        self.seen, self.due = "", 0.0

    def look(self) -> None:
        if self.process and self.process.poll() is not None:
            self._collect()
        try:
            decided, shown = self.decided(), self.shown()
        except (GradingError, OSError):  # the page asks for the same, and shows the error
            return
        if decided != self.seen:
            self.seen, self.due = decided, time.monotonic() + PAUSE
        if not self.process and decided != shown and time.monotonic() > self.due:
            self._start()

    def finish(self) -> None:
        if self.process or self.decided() != self.shown():
            print("\nUpdating the sheets and feedback…", flush=True)
        if self.process:
            self._collect()
        if self.decided() != self.shown():
            self._start()
            self._collect()
            if self.problem:
                raise GradingError(self.problem)
        print("The sheets and feedback are up to date.")

    def _start(self) -> None:
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self.results],
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C is for the server
        )

    def _collect(self) -> None:
        assert self.process
        failed, self.process, self.problem = self.process.wait(), None, ""
        with self.log:
            self.log.seek(0)
            if failed:
                cause = self.log.read().decode("utf-8", "replace").strip()
                cause = cause or f"To see why, run `tutorlib mark {self.results} --update`."
                self.problem = f"Your decisions are saved, but the sheets are behind. {cause}"
                self.due = time.monotonic() + RETRY


if __name__ == "__main__":
    from tutorlib.classroom.grade import update
    from tutorlib.exercises.course import CourseError

    try:
        update(Path(sys.argv[1]))
    except (GradingError, CourseError, OSError) as error:
        sys.stdout.buffer.write(str(error).encode("utf-8", "replace"))
        sys.exit(1)
