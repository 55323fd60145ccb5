"""Mark a class's notebooks side by side, running only those whose saved marks no longer stand.

Every mark comes from a run in English, so that no translation can change one. A notebook in another
language is then run again in that, only for the words of its feedback.
"""

import hashlib
import os
import queue
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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
from tutorlib.language import ENGLISH, phrase, speaking, tr
from tutorlib.language.catalogue import languages, library_file

NOT_RUN = phrase("This notebook is new, and has not been run. Grade again without --student.")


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
        english = {name: key.fingerprint for name, key in keys.items()}
        self._grounds = {}
        for kind in set(map(_kind, intake.notebooks)):
            lesson, language, is_all_english = kind
            others = "" if is_all_english else _translations(keys[lesson], language)
            self._grounds[kind] = Grounds(_digest(f"{common} {english[lesson]} {others}"), setting)

    def grounds(self, notebook: Notebook) -> Grounds:
        return self._grounds[_kind(notebook)]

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
        new = [b for b, it in saved if not it or it.grounds.course != self.grounds(b).course]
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
            elif saved.grounds.course != self.grounds(book).course:
                raise GradingError(
                    "The course, the seed or tutorlib has changed since the others were marked, "
                    "so their marks no longer stand. Grade the whole class, without --student."
                )
        for book in new:
            self.results.save(book, self.grounds(book), self._not_run(book))
        self._mark_all(_distinct(chosen))
        return len(others) - len(new)

    def marked(self, notebook: Notebook) -> Marked:
        if saved := self.results.load(notebook):
            return saved.marked
        raise GradingError(f"The marks for {notebook.path} vanished. Run the command again.")

    def _still_stands(self, notebook: Notebook) -> bool:
        if not (saved := self.results.load(notebook)):
            return False
        return saved.grounds == self.grounds(notebook) and not saved.marked.held

    def _not_run(self, notebook: Notebook) -> Marked:
        def held(cause: str) -> Marked:
            questions = self.keys[notebook.lesson].questions.items()
            return Marked(
                [
                    Mark(name, question["title"], question["points"], HELD, cause, held=cause)
                    for name, question in questions
                ]
            )

        marked = held(NOT_RUN)
        with speaking(notebook.language):
            marked.take_words_from(held(tr(NOT_RUN)))
        return marked

    def _mark_all(self, notebooks: Sequence[Notebook]) -> None:
        self._run_all(notebooks, ENGLISH, "Grading", lambda notebook, marked: marked)
        everyone = _distinct(self.intake.notebooks)
        for language in sorted({book.language for book in everyone} - {ENGLISH}):
            wordless = [it for it in everyone if it.language == language and self._lacks_words(it)]
            with speaking(language):  # as every thread does, so languages take turns
                self._run_all(wordless, language, f"Feedback in {language}", self._with_words)

    def _lacks_words(self, notebook: Notebook) -> bool:
        marked = self.marked(notebook)
        return marked.has_words and marked.translated_errors is None

    def _with_words(self, notebook: Notebook, again: Marked) -> Marked:
        marked = self.marked(notebook)
        marked.take_words_from(again)
        return marked

    def _run_all(
        self,
        notebooks: Sequence[Notebook],
        language: str,
        doing: str,
        to_save: Callable[[Notebook, Marked], Marked],
    ) -> None:
        lessons = sorted({notebook.lesson for notebook in notebooks})
        keys = {name: self.keys[name].in_language(language) for name in lessons}
        if notebooks and self.sandboxes[0].python.has_tensorflow:
            move_to_tensorflow(list(keys.values()), self.sandboxes[0])
        idle: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()
        for sandbox in self.sandboxes:
            idle.put(sandbox)

        def mark(notebook: Notebook) -> None:
            sandbox = idle.get()
            try:
                marked = to_save(notebook, self._mark(notebook, keys[notebook.lesson], sandbox))
                self.results.save(notebook, self.grounds(notebook), marked)
            finally:
                idle.put(sandbox)

        pool = ThreadPoolExecutor(len(self.sandboxes))
        try:
            futures = [pool.submit(mark, notebook) for notebook in notebooks]
            for future in progress(doing, "notebook", as_completed(futures), len(futures)):
                future.result()
        except BaseException:
            for sandbox in self.sandboxes:
                sandbox.cancelled.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def _mark(self, notebook: Notebook, key: AnswerKey, sandbox: Sandbox) -> Marked:
        intake = self.intake
        files, shown_correct = intake.files(notebook), intake.shown_correct(notebook)
        cells, notes = intake.cells(notebook), intake.notes(notebook) if key.written else []
        return Marking(cells, key, sandbox, files, shown_correct, notes).run()


def progress(doing: str, unit: str, items: Iterable, total: int | None = None) -> Iterable:
    return tqdm(items, doing, total, unit=f" {unit}s", delay=0 if total else 1)


def _distinct(notebooks: Iterable[Notebook]) -> list[Notebook]:
    return list({(book.lesson, book.digest): book for book in notebooks}.values())


def _kind(notebook: Notebook) -> tuple[str, str, bool]:
    return notebook.lesson, notebook.language, notebook.is_all_english


def _translations(key: AnswerKey, language: str) -> str:
    """Teach the key its lesson's cells in every language. Return what more the marks rest on."""
    cells = [key.in_language(each).code for each in languages()]
    if language == ENGLISH:
        return ascii(cells)
    library = _fingerprint({language: library_file(language)})
    return ascii([cells, key.in_language(language).fingerprint, library])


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
