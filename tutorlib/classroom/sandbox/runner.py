"""The grader's side: hand steps to a student's process, watch it, and read back plain data."""

import json
import os
import shutil
import signal
import stat
import sys
import tempfile
import threading
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from tutorlib.classroom.sandbox.clock import Clock
from tutorlib.classroom.sandbox.limits import (
    BLOCK,
    MB,
    REPLY_LIMIT,
    THREAD_LIMIT,
    Limits,
    holds_more_than,
)
from tutorlib.classroom.sandbox.process import NewProcesses, WarmForks

GLANCE = 0.05  # seconds between looks at a running process
CAN_FORK = sys.platform == "linux"


class Cancelled(Exception):
    """The whole run is stopping, so this notebook has no result."""


@dataclass
class Run:
    """How far a process got. Nothing in it is trusted beyond being JSON."""

    done: list[Any] = field(default_factory=list)  # one entry for each finished step
    stopped: str = ""  # what the next step did, if the process did not survive it
    statement: int = 0  # which of that step's statements was running
    seconds: float = 0
    ready: bool = False

    def read(self, replies: IO[bytes], steps: int) -> None:
        while len(self.done) < steps and not self.stopped:
            start = replies.tell()
            line = replies.readline(REPLY_LIMIT + 1 - start)
            if replies.tell() > REPLY_LIMIT:
                self.stopped = f"returned more than {REPLY_LIMIT // MB} MB"
            elif line.endswith(b"\n"):
                self._take(line)
            else:
                replies.seek(start)  # the rest is still being written
                return

    def _take(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        match message:
            case {"ready": True}:
                self.ready = True
            case {"statement": int(number)}:
                self.statement = number
            case {"done": outcome}:
                self.done.append(outcome)
                self.statement = 0
            case {"stopped": str(cause)} if cause:
                self.stopped = cause[:200]
            case _:
                self.stopped = "wrote over its own results"


class Sandbox:
    """Runs one job at a time, each in a new process whose scratch folder holds only `data`."""

    def __init__(
        self,
        folder: Path,
        limits: Limits,
        confined: bool,
        hidden: Collection[Path],
        data: Mapping[str, Path] | None = None,
    ) -> None:
        self.folder = folder
        self.limits = limits
        self.scratch = folder / "scratch"
        self.scratch.mkdir(parents=True)
        self.data = data or {}
        # The course's files, and the folders they are in, are not counted against a student.
        given = sum(
            path.stat().st_size + BLOCK * len(Path(name).parts) for name, path in self.data.items()
        )
        self.room = limits.disk_mb * MB + given
        self.cancelled = threading.Event()
        settings = {
            "limits": asdict(limits),
            "room": self.room,
            "confined": confined,
            "hidden": [*map(str, hidden)],
        }
        (folder / "settings.json").write_text(json.dumps(settings), encoding="ascii")
        self.process = WarmForks(folder) if CAN_FORK else NewProcesses(folder)

    def run(self, steps: Sequence[dict[str, Any]], seconds_left: float) -> Run:
        (self.folder / "job.json").write_text(json.dumps(steps), encoding="ascii")
        self._fill_scratch()
        with (self.folder / "replies.jsonl").open("w+b") as replies:
            self.process.start()
            run, code = self._watch(steps, replies, seconds_left)
        self._empty_scratch()
        if not run.ready:
            raise self.process.failure()
        if len(run.done) < len(steps) and not run.stopped:
            how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            run.stopped = f"ended the Python process ({how})"
        return run

    def _watch(
        self, steps: Sequence[dict[str, Any]], replies: IO[bytes], seconds_left: float
    ) -> tuple[Run, int]:
        run, clock = Run(), Clock(sees_waiting=CAN_FORK)
        step, step_began = 0, 0.0
        while (code := self.process.wait(GLANCE)) is None:
            if self.cancelled.is_set():
                raise Cancelled
            # Measure before reading, so that an earlier step is never blamed for a later one.
            excess = self._measure(clock)
            run.read(replies, len(steps))
            if not run.ready:
                clock.restart()
            elif len(run.done) == len(steps) or run.stopped:
                self.process.kill()
            else:
                if len(run.done) > step:
                    step, step_began, excess = len(run.done), clock.seconds, ""
                limits = self.limits
                allowed = limits.cell_seconds if "code" in steps[step] else limits.exercise_seconds
                if clock.seconds - step_began > allowed:
                    excess = f"ran for more than {allowed:g} seconds"
                elif clock.seconds > seconds_left:
                    excess = "used up the notebook's time"
                if excess:
                    run.stopped = excess
                    self.process.kill()
        run.read(replies, len(steps))
        run.seconds = clock.seconds + GLANCE
        return run, code

    def _measure(self, clock: Clock) -> str:
        """Advance the clock, and say which limit the process is past, if any."""
        student = self.process.student
        with suppress(psutil.Error):
            if student is None:
                return ""
            with student.oneshot():
                clock.advance(student)
                if student.num_threads() > THREAD_LIMIT:
                    return f"started more than {THREAD_LIMIT} threads"
                # Linux refuses the allocation itself; elsewhere all we can do is look.
                if not CAN_FORK and _resident_bytes(student) > self.limits.memory_mb * MB:
                    return self.limits.out_of_memory
            if holds_more_than(self.scratch, self.room - _nameless_bytes(student)):
                return self.limits.out_of_disk
        return ""

    def _fill_scratch(self) -> None:
        home = self.scratch / "home"
        home.mkdir(exist_ok=True)
        for name, path in self.data.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, home / name)

    def _empty_scratch(self) -> None:
        """The folder itself stays, since the confinement rules are tied to it."""
        with suppress(OSError):
            (self.scratch / "home").rmdir()  # usually all there is
        if leftovers := list(self.scratch.iterdir()):
            # Moved first, so that even what resists deletion is out of the next student's reach.
            with (
                suppress(RecursionError),
                tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as bin,
            ):
                for path in leftovers:
                    if not path.is_symlink():
                        path.chmod(stat.S_IRWXU)
                    path.rename(Path(bin, path.name))


def _resident_bytes(process: psutil.Process) -> int:
    """With its children: in a virtual environment on Windows, the real Python is one of them."""
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))


def _nameless_bytes(process: psutil.Process) -> int:
    """A file that was deleted while open still takes up the disk."""
    total = 0
    with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as descriptors:
        for descriptor in descriptors:
            with suppress(OSError):
                details = descriptor.stat()
                total += details.st_size if details.st_nlink == 0 else 0
    return total
