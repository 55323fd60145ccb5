"""`tutorlib grade`: from what was handed in to grades and feedback."""

import hashlib
import os
import queue
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tqdm import tqdm

import tutorlib
from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.course_data import beside_data, data_files
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.gradebook import Gradebook, members
from tutorlib.classroom.intake.collect import Intake, Notebook
from tutorlib.classroom.intake.roster import read_roster
from tutorlib.classroom.intake.worksheet import Worksheet
from tutorlib.classroom.marking import Marked, Marking
from tutorlib.classroom.reports.summary import Summary
from tutorlib.classroom.reports.write import write_reports
from tutorlib.classroom.results import OUTPUTS, Results
from tutorlib.classroom.sandbox import confine
from tutorlib.classroom.sandbox.limits import Limits
from tutorlib.classroom.sandbox.runner import Sandbox
from tutorlib.exercises.course import Course


@dataclass
class Grading:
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

    def run(self) -> Summary:
        self.submissions, self.out = self.submissions.resolve(), self.out.resolve()
        self.confined = self._can_confine()
        self._protect_inputs()
        worksheet = Worksheet(self.moodle) if self.moodle else None
        roster = read_roster(self.roster) if self.roster else []
        assigned = sorted({self.course.lesson(word).name for word in self.lessons})
        self.data = data_files(self.course.folder)
        self.data_fingerprint = _fingerprint(self.data)
        self.results = Results(self.out)
        with (
            self.results.opened(),
            tempfile.TemporaryDirectory(prefix="tutorlib-", ignore_cleanup_errors=True) as work,
            self._sandboxes(Path(work).resolve()) as sandboxes,  # they warm up while we read
        ):
            intake = self._collect(Path(work))
            notebooks = [book for each in intake.hand_ins.values() for book in each.notebooks]
            wanted = {*assigned, *(notebook.lesson for notebook in notebooks)}
            self.keys = {name: self._key(name) for name in self.course.lessons if name in wanted}
            resumed = self._mark_all(notebooks, intake, sandboxes)
            people = members(intake.hand_ins, roster or (worksheet.people() if worksheet else []))
            book = Gradebook(people, self.keys, self._saved, self.attempts, assigned)
            summary = Summary(book, self.assignment, intake.strays, self.confined, resumed)
            write_reports(self.results.draft, summary, worksheet)
            self.results.publish()
        return summary

    def _can_confine(self) -> bool:
        obstacle = confine.obstacle()
        if obstacle and not self.allow_unconfined:
            raise GradingError(
                f"Students' code cannot be confined here: {obstacle}. It could read and change "
                "your files, the solutions among them, and use the network. Grade on a recent "
                "Linux, or pass --allow-unconfined if you accept that."
            )
        return not obstacle

    @property
    def _lists(self) -> list[Path]:
        return [path.resolve() for path in (self.roster, self.moodle) if path]

    def _protect_inputs(self) -> None:
        if not self.submissions.exists():
            raise GradingError(f"There is no folder or zip at {self.submissions}.")
        for path in (self.submissions, self.course.folder, *self._lists):
            replaced = any(path.is_relative_to(self.out / name) for name in OUTPUTS)
            if replaced or self.submissions == self.out:
                raise GradingError(f"The results would overwrite {path}. Choose another --out.")

    @contextmanager
    def _sandboxes(self, work: Path) -> Iterator[list[Sandbox]]:
        hidden = [self.submissions, self.out, self.course.folder, work, *self._lists]
        with ExitStack() as stack:
            sandboxes = []
            for number in range(self.jobs or _cores()):
                folder = work / f"worker {number}"
                sandbox = Sandbox(folder, self.limits, self.confined, hidden, self.data)
                stack.callback(sandbox.process.close)
                sandboxes.append(sandbox)
            yield sandboxes

    def _collect(self, spool: Path) -> Intake:
        intake = Intake(self.course, spool)
        skip = {self.out, self.course.folder, *self._lists} - {self.submissions}
        intake.collect(self.submissions, skip, partial(_progress, "Reading", "file"))
        if not any(hand_in.notebooks for hand_in in intake.hand_ins.values()):
            problems = [text for each in intake.hand_ins.values() for text in each.problems]
            if not (self.lessons and problems):
                causes = "".join(f"\n  {text}" for text in (problems + intake.strays)[:20])
                raise GradingError(
                    f"{self.submissions} holds no readable notebook of this course. "
                    f"For an assignment of your own, pass --course.{causes}"
                )
        return intake

    def _key(self, name: str) -> AnswerKey:
        with beside_data(self.course.lessons[name]):
            return AnswerKey(self.course.lessons[name], self.seed)

    def _mark_all(self, notebooks: list[Notebook], intake: Intake, sandboxes: list[Sandbox]) -> int:
        """Mark whatever an earlier run has not. Return how many notebooks it had."""
        distinct = {(book.lesson, book.digest): book for book in notebooks}.values()
        waiting = [book for book in distinct if not self.results.load(self._identity(book))]
        idle: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()
        for sandbox in sandboxes:
            idle.put(sandbox)

        def mark(notebook: Notebook) -> None:
            sandbox = idle.get()
            try:
                marked = Marking(intake.cells(notebook), self.keys[notebook.lesson], sandbox).run()
                self.results.save(self._identity(notebook), marked)
            finally:
                idle.put(sandbox)

        pool = ThreadPoolExecutor(len(sandboxes))
        try:
            futures = [pool.submit(mark, notebook) for notebook in waiting]
            for future in _progress("Grading", "notebook", as_completed(futures), len(futures)):
                future.result()
        finally:
            for sandbox in sandboxes:
                sandbox.cancelled.set()
            pool.shutdown(cancel_futures=True)
        return len(distinct) - len(waiting)

    def _identity(self, notebook: Notebook) -> str:
        """Everything that a notebook's marks depend on."""
        lesson = self.keys[notebook.lesson].fingerprint + self.data_fingerprint
        return f"{tutorlib.__version__} {lesson} {self.limits} {self.confined} {notebook.digest}"

    def _saved(self, notebook: Notebook) -> Marked:
        if marked := self.results.load(self._identity(notebook)):
            return marked
        raise GradingError(f"The marks for {notebook.path} vanished. Run the command again.")


def _fingerprint(files: dict[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, path in files.items():
        digest.update(os.fsencode(name) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _progress(doing: str, unit: str, items: Iterable, total: int | None = None) -> Iterable:
    return tqdm(items, doing, total, unit=f" {unit}s", delay=0 if total else 1)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
