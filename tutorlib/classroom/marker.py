"""Mark a class's notebooks side by side, running only those whose saved marks no longer stand."""

import hashlib
import os
import queue
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from pathlib import Path

from tqdm import tqdm

import tutorlib
from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.collect import Intake, Notebook
from tutorlib.classroom.marking import Marking
from tutorlib.classroom.marks import HELD, Mark, Marked
from tutorlib.classroom.real_tensorflow import move_to_tensorflow
from tutorlib.classroom.results import Grounds, Results
from tutorlib.classroom.sandbox.runner import Sandbox

NOT_RUN = "This notebook is new, and has not been run. Grade again without --student."


class Marker:
    def __init__(
        self,
        intake: Intake,
        keys: Mapping[str, AnswerKey],
        results: Results,
        sandboxes: Sequence[Sandbox],
    ) -> None:
        self.intake = intake
        self.keys = keys
        self.results = results
        self.sandboxes = sandboxes
        box = sandboxes[0]
        common = f"{_own_code()} {_fingerprint(box.scratch.data)}"
        setting = _digest(f"{box.limits} {box.confined} {box.python}")
        self.grounds = {
            name: Grounds(_digest(f"{common} {key.fingerprint}"), setting)
            for name, key in keys.items()
        }

    def mark_class(self) -> int:
        """Mark whatever an earlier run has not. Return how many notebooks it had."""
        notebooks = _distinct(self.intake.notebooks)
        waiting = [book for book in notebooks if not self._still_stands(book)]
        self._mark_all(waiting)
        return len(notebooks) - len(waiting)

    def mark_new(self) -> int:
        """Keep every saved mark that fits the course, even one that is held or had other limits."""
        notebooks = _distinct(self.intake.notebooks)
        saved = ((book, self.results.load(book)) for book in notebooks)
        new = [b for b, it in saved if not it or it.grounds.course != self.grounds[b.lesson].course]
        self._mark_all(new)
        return len(notebooks) - len(new)

    def mark_again(self, chosen: Collection[Notebook]) -> int:
        """Run these alone. The others keep their marks, whatever limits and engine gave them."""
        again = {(book.lesson, book.digest) for book in chosen}
        others = _distinct(b for b in self.intake.notebooks if (b.lesson, b.digest) not in again)
        new = []
        for book in others:
            if not (saved := self.results.load(book)):
                new.append(book)
            elif saved.grounds.course != self.grounds[book.lesson].course:
                raise GradingError(
                    "The course, the seed or tutorlib has changed since the others were marked, "
                    "so their marks no longer stand. Grade the whole class, without --student."
                )
        for book in new:
            self.results.save(book, self.grounds[book.lesson], self._not_run(book))
        self._mark_all(_distinct(chosen))
        return len(others) - len(new)

    def marked(self, notebook: Notebook) -> Marked:
        if saved := self.results.load(notebook):
            return saved.marked
        raise GradingError(f"The marks for {notebook.path} vanished. Run the command again.")

    def _still_stands(self, notebook: Notebook) -> bool:
        if not (saved := self.results.load(notebook)):
            return False
        return saved.grounds == self.grounds[notebook.lesson] and not saved.marked.held

    def _not_run(self, notebook: Notebook) -> Marked:
        return Marked(
            [
                Mark(name, question["title"], question["points"], HELD, NOT_RUN, held=NOT_RUN)
                for name, question in self.keys[notebook.lesson].questions.items()
            ]
        )

    def _mark_all(self, notebooks: Sequence[Notebook]) -> None:
        if notebooks and self.sandboxes[0].python.has_tensorflow:
            lessons = sorted({notebook.lesson for notebook in notebooks})
            move_to_tensorflow([self.keys[name] for name in lessons], self.sandboxes[0])
        idle: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()
        for sandbox in self.sandboxes:
            idle.put(sandbox)

        def mark(notebook: Notebook) -> None:
            sandbox = idle.get()
            try:
                self._mark(notebook, sandbox)
            finally:
                idle.put(sandbox)

        pool = ThreadPoolExecutor(len(self.sandboxes))
        try:
            futures = [pool.submit(mark, notebook) for notebook in notebooks]
            for future in progress("Grading", "notebook", as_completed(futures), len(futures)):
                future.result()
        finally:
            for sandbox in self.sandboxes:
                sandbox.cancelled.set()
            pool.shutdown(cancel_futures=True)

    def _mark(self, notebook: Notebook, sandbox: Sandbox) -> None:
        intake, key = self.intake, self.keys[notebook.lesson]
        files, shown_correct = intake.files(notebook), intake.shown_correct(notebook)
        cells, notes = intake.cells(notebook), intake.notes(notebook) if key.written else []
        marked = Marking(cells, key, sandbox, files, shown_correct, notes).run()
        self.results.save(notebook, self.grounds[notebook.lesson], marked)


def progress(doing: str, unit: str, items: Iterable, total: int | None = None) -> Iterable:
    return tqdm(items, doing, total, unit=f" {unit}s", delay=0 if total else 1)


def _distinct(notebooks: Iterable[Notebook]) -> list[Notebook]:
    return list({(book.lesson, book.digest): book for book in notebooks}.values())


@cache
def _own_code() -> str:
    """Not the version's number, which stays the same from one commit to the next."""
    package = Path(tutorlib.__file__).parent
    paths = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".json"))
    return _fingerprint({path.relative_to(package).as_posix(): path for path in paths})


def _fingerprint(files: Mapping[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, path in files.items():
        with path.open("rb") as content:
            digest.update(os.fsencode(name) + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()
