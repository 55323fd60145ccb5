"""The grader's side: hand steps to a student's process, watch it, and read back plain data."""

import json
import os
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from tutorlib.classroom.errors import GradingError, is_disk_full
from tutorlib.classroom.sandbox.clock import Clock
from tutorlib.classroom.sandbox.limits import (
    CANNOT_REPLY,
    MB,
    REPLY_LIMIT,
    THREAD_LIMIT,
    Limits,
    holds_more_than,
)
from tutorlib.classroom.sandbox.process import NewProcesses, WarmForks
from tutorlib.classroom.sandbox.python import Python
from tutorlib.classroom.sandbox.scratch import Scratch
from tutorlib.exercises.running import MAX_TEXT
from tutorlib.language import phrase, spoken, tr

GLANCE = 0.05  # seconds between looks at a running process
KILLED = -9  # as the system does to some process when the machine is out of memory
CAN_FORK = sys.platform == "linux"
WROTE_OVER = phrase("wrote over its own results")


class Cancelled(Exception):
    """The whole run is stopping, so this notebook has no result."""


@dataclass(frozen=True)
class Job:
    """What a process needs besides its steps."""

    lesson: str = ""  # whose checks to listen to
    exercises: Mapping[str, Any] = field(default_factory=dict)  # each one's question and inputs
    files: Mapping[str, Path] = field(default_factory=dict)  # the student's own
    forgiving: bool = False  # carry on past a statement that may work on another computer


@dataclass
class Run:
    """How far a process got. Nothing in it is trusted beyond being JSON."""

    done: list[str] = field(default_factory=list)  # each finished step's error, or ""
    outputs: list[str] = field(default_factory=list)
    checks: dict[str, tuple[int, dict]] = field(default_factory=dict)  # the last: step and report
    stopped: str = ""  # what the next step did, if the process did not survive it
    statement: int = 0  # which of that step's statements was running
    checking: str = ""  # and which answer it was trying, if any
    seconds: float = 0
    ready: bool = False
    met_a_lack: bool = False
    disk_was_full: bool = False
    was_killed: bool = False  # and not by us
    ended_itself: bool = False  # it was not stopped at a limit

    def read(self, replies: IO[bytes], steps: int) -> None:
        while len(self.done) < steps and not self.stopped:
            start = replies.tell()
            line = replies.readline(REPLY_LIMIT + 1 - start)
            if replies.tell() > REPLY_LIMIT:
                self.stopped = tr("returned more than {size} MB", size=REPLY_LIMIT // MB)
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
            case {"checking": str(name)}:
                self.checking = name
            case {"checked": dict(report)}:
                self.checks[self.checking] = len(self.done), report
                self.checking = ""
            case {"done": str(error), "output": str(output), "lacking": bool(lacking)}:
                self.done.append(error[:400])
                self.outputs.append(output[:MAX_TEXT])
                self.statement, self.met_a_lack = 0, lacking
            case {"stopped": str(cause)} if cause:
                self.stopped = cause[:200]
            case _:
                self.stopped, self.ended_itself = tr(WROTE_OVER), True


class Sandbox:
    """Runs one job at a time, each in a new process with a fresh scratch folder."""

    def __init__(
        self,
        folder: Path,
        limits: Limits,
        confined: bool,
        hidden: Collection[Path],
        data: Mapping[str, Path] | None = None,
        python: Python | None = None,
    ) -> None:
        self.folder = folder
        self.limits = limits
        self.confined = confined
        self.python = python = python or Python.ours()
        self.scratch = Scratch(folder / "scratch", data or {}, python.has_tensorflow)
        self.cancelled = threading.Event()
        settings = {
            "limits": asdict(limits),
            "confined": confined,
            "hidden": [*map(str, hidden)],
            "tensorflow": python.has_tensorflow,
            "lent": python.lent,
        }
        (folder / "settings.json").write_text(json.dumps(settings), encoding="ascii")
        self.process = (WarmForks if CAN_FORK else NewProcesses)(folder, python)

    def run(
        self, steps: Sequence[dict[str, Any]], seconds_left: float, job: Job | None = None
    ) -> Run:
        try:
            run = self._run(steps, seconds_left, job or Job())
            run.disk_was_full |= self.scratch.is_on_a_full_disk()
        except (OSError, GradingError) as error:
            if not (is_disk_full(error) or self.scratch.is_on_a_full_disk()):
                raise
            run = Run(stopped=tr("found the disk full"), disk_was_full=True)
        self.scratch.empty()
        return run

    def _run(self, steps: Sequence[dict[str, Any]], seconds_left: float, job: Job) -> Run:
        # What a student is given is not counted against them.
        self.room = self.limits.disk_mb * MB + self.scratch.fill(job.files)
        message = vars(job) | {"files": None, "steps": steps, "room": self.room}
        (self.folder / "job.json").write_text(json.dumps(message), encoding="ascii")
        (self.folder / "language").write_text(spoken(), encoding="ascii")
        with (self.folder / "replies.jsonl").open("w+b") as replies:
            self.process.start()
            run, code = self._watch(steps, replies, seconds_left)
        run.disk_was_full = code == CANNOT_REPLY and not run.stopped
        if not (run.ready or run.disk_was_full):
            raise self.process.failure()
        if len(run.done) < len(steps) and not run.stopped:
            how = signal.strsignal(-code) if code < 0 else tr("exit code {code}", code=code)
            run.stopped = tr("ended the Python process ({how})", how=how)
            run.ended_itself, run.was_killed = True, code == KILLED
        return run

    def _watch(
        self, steps: Sequence[dict[str, Any]], replies: IO[bytes], seconds_left: float
    ) -> tuple[Run, int]:
        run, clock = Run(), Clock(sees_waiting=CAN_FORK)
        # A cell's time is counted apart from that of each answer that it checks.
        spent: dict[tuple[int, str], float] = defaultdict(float)
        task, looked = (0, ""), 0.0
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
                if task == (len(run.done), run.checking):
                    spent[task] += clock.seconds - looked
                else:
                    task, excess = (len(run.done), run.checking), ""
                looked, limits = clock.seconds, self.limits
                allowed = limits.exercise_seconds if run.checking else limits.cell_seconds
                if spent[task] > allowed:
                    excess = tr("ran for more than {seconds:g} seconds", seconds=allowed)
                elif clock.seconds > seconds_left:
                    excess = tr("used up the notebook's time")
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
                    return tr("started more than {count} threads", count=THREAD_LIMIT)
                # Linux refuses the allocation itself; elsewhere all we can do is look.
                if not CAN_FORK and _resident_bytes(student) > self.limits.memory_mb * MB:
                    return self.limits.out_of_memory
            if holds_more_than(self.scratch.folder, self.room - _nameless_bytes(student)):
                return self.limits.out_of_disk
        return ""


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
