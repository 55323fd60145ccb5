"""Go through everything handed in, once, and say what each file is. Zips count as folders."""

import hashlib
import io
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path, PurePosixPath

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake import files
from tutorlib.classroom.intake.accounts import Parts, receipt_username
from tutorlib.classroom.intake.files import File, Unreadable
from tutorlib.classroom.intake.notebook import (
    language_in_file,
    language_named,
    lessons_in,
    read_notebook,
    texts_in,
)
from tutorlib.classroom.intake.spool import Spool
from tutorlib.classroom.sayable import sayable
from tutorlib.exercises.bundle import MANIFEST
from tutorlib.exercises.course import PRACTICE_SUFFIX, Course, lessons_opened
from tutorlib.exercises.progress import FILE_NAME as PROGRESS_FILE
from tutorlib.language import ENGLISH, phrase
from tutorlib.language.catalogue import languages

# What people hand in by mistake.
NOT_NOTEBOOKS = {
    ".pdf": phrase("it is a PDF, not a notebook"),
    **dict.fromkeys([".html", ".htm"], phrase("it is a web page, not a notebook")),
    **dict.fromkeys(
        [".doc", ".docx", ".odt", ".rtf", ".pages"],
        phrase("it is a word processor's document, not a notebook"),
    ),
    **dict.fromkeys(
        [".rar", ".7z", ".tar", ".gz", ".tgz"],
        phrase("it is an archive other than a zip, not a notebook"),
    ),
}
NOT_A_NOTEBOOK = phrase("it is not a notebook")
NOT_A_LESSON = phrase("it is not a lesson of this course")
OTHER_LETTERS = re.compile(r"[^\W\x00-\x7f]")  # than English has
PACKED_DATA = (".csv.gz", ".txt.gz", ".json.gz")
BOOKKEEPING = ("onlinetext.html", PRACTICE_SUFFIX, PROGRESS_FILE)
ZIP_DEPTH = 2  # a bundle zipped once more still opens
OWN_FILE_LIMIT = 20 * files.MB
ProgressBar = Callable[[Sequence[File]], Iterable[File]]


class Kind(Enum):
    LESSON = auto()  # a notebook of this course
    FAULTY = auto()  # perhaps meant as one
    ASIDE = auto()  # another notebook, which matters only if there is nothing else
    SCRIPT = auto()
    DATA = auto()  # or anything else


@dataclass(frozen=True, slots=True)
class Found:
    kind: Kind
    cause: str = ""  # why it is not graded
    digest: str = ""  # of the file's bytes
    is_spooled: bool = False
    size: int = 0
    lessons: tuple[str, ...] = ()
    content: str = ""  # the spooled record of a notebook's code and verdicts
    language: str = ""
    is_all_english: bool = True


class Reader:
    def __init__(self, course: Course, spool: Spool, encoding: str = "") -> None:
        self.course = course
        self.spool = spool
        self.encoding = encoding
        self.found: dict[Parts, Found] = {}
        self.strays: list[str] = []
        self.encodings: dict[str, str] = {}  # of the names in each zip that does not say
        self.receipts: dict[str, str] = {}  # Blackboard's usernames, by the start of a file's name

    def read(self, source: Path, skip: Collection[Path], progress: ProgressBar) -> None:
        if source.is_dir():
            self._read_all(progress(list(files.folder_files(source, skip))), (), 0)
        elif not source.is_file():
            raise GradingError(f"There is no folder or zip at {source}.")
        elif source.suffix.lower() == ".ipynb":
            self._read_all([files.disk_file(source, (source.name,))], (), 0)
        else:
            with source.open("rb") as stream:
                try:
                    inside, encoding = files.zip_files(stream, files.CLASS_ZIP, self.encoding)
                except Unreadable as cause:
                    raise GradingError(f"{source} cannot be graded: {cause}.") from cause
                if encoding:
                    self.encodings[source.name] = encoding
                self.strays += [f"{each.path}: {files.ESCAPES}" for each in inside if each.escapes]
                self._read_all(progress([each for each in inside if not each.escapes]), (), 0)

    def _read_all(self, inside: Iterable[File], within: Parts, depth: int) -> None:
        for file in inside:
            path, copies = (*within, *file.parts), 1
            while path in self.found:  # a zip may hold a name twice
                copies += 1
                path = (*within, *file.parts[:-1], f"{file.parts[-1]} ({copies})")
            try:
                if file.parts[-1].lower().endswith(".zip"):
                    self._open_zip(file, path, depth)
                else:
                    self.found[path] = self._identify(file, path)
            except Unreadable as refusal:
                self.found[path] = _faulty(file, refusal)

    def _open_zip(self, file: File, path: Parts, depth: int) -> None:
        if depth == ZIP_DEPTH:
            raise Unreadable(
                phrase("zips inside zips are opened only {depth} deep"), depth=ZIP_DEPTH
            )
        inside, encoding = files.zip_files(
            io.BytesIO(file.read()), files.STUDENT_ZIP, self.encoding
        )
        if not inside:
            raise Unreadable(phrase("the zip is empty"))
        if depth and sum(each.size for each in inside) > 100 * file.size + files.MB:
            raise Unreadable(
                phrase("this zip inside a zip expands past the limit of 100 times its size")
            )
        if encoding:
            self.encodings["/".join(path)] = encoding
        self._read_all(inside, path, depth + 1)

    def _identify(self, file: File, path: Parts) -> Found:
        """Go by what a file holds: browsers and mail programs rename notebooks."""
        name, head = file.parts[-1].lower(), file.head(4096)
        suffix = PurePosixPath(name).suffix
        if receipt := receipt_username(file.parts[-1], head):
            self.receipts.update([receipt])
        # The LMS's and tutorlib's own files, and what a student typed into Moodle.
        if receipt or name in (MANIFEST, "index.html") or name.endswith(BOOKKEEPING):
            return Found(Kind.DATA, sayable(NOT_A_NOTEBOOK))
        looks_like_one = head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" and b'"cell_type"' in head
        if suffix in NOT_NOTEBOOKS and not looks_like_one and not name.endswith(PACKED_DATA):
            raise Unreadable(NOT_NOTEBOOKS[suffix])
        if looks_like_one or (".ipynb" in name and suffix != ".py"):
            data = file.read()
            try:
                return self._notebook(data, path)
            except Unreadable as refusal:
                return _faulty(file, refusal, self._known(language_in_file(data)))
        kind = Kind.SCRIPT if suffix == ".py" else Kind.DATA
        script = phrase("it is a Python script, not a notebook")
        cause = sayable(script if suffix == ".py" else NOT_A_NOTEBOOK)
        if file.size > OWN_FILE_LIMIT:
            return Found(kind, cause, size=file.size)
        return Found(kind, cause, self.spool.put(file.read()), True, file.size)

    def _notebook(self, data: bytes, path: Parts) -> Found:
        cells, correct = read_notebook(data)
        code = "\n".join(source for _, source in cells)
        if lessons := lessons_in(code, self.course):
            notes = [(at, text) for at, kind, text in texts_in(data) if kind != "code"]
            record: dict[str, object] = {"cells": cells, "notes": notes, "correct": sorted(correct)}
            language = self._known(language_named(code, data))
            if language != ENGLISH:  # decisions name work by this record's digest, which must last
                record["language"] = language
            return Found(
                Kind.LESSON,
                digest=self.spool.put(data),
                is_spooled=True,
                size=len(data),
                lessons=(*lessons,),
                content=self.spool.put_record(record),
                language=language,
                is_all_english=language == ENGLISH and self._is_all_english([*cells, *notes]),
            )
        cause = sayable(NOT_A_LESSON)
        # People also hand in the glossary, and often an empty Untitled.ipynb.
        kind = Kind.FAULTY if cells and "reference" not in path else Kind.ASIDE
        if opened := lessons_opened(code):
            other = phrase("it is not a lesson of this course (it opens {lesson})")
            kind, cause = Kind.ASIDE, sayable(other, lesson=opened[0][:60])
        if len(data) > OWN_FILE_LIMIT:
            return Found(kind, cause, hashlib.sha256(data).hexdigest())
        return Found(kind, cause, self.spool.put(data), True, len(data))  # a lesson may %run it

    def _known(self, language: str) -> str:
        return language if language in self._languages else self.course.language

    @cached_property
    def _languages(self) -> list[str]:
        return languages()

    def _is_all_english(self, cells: Iterable[tuple[int, str]]) -> bool:
        """If not, it may have cells that are left from another language."""
        letters = OTHER_LETTERS.findall("".join(text for _, text in cells if not text.isascii()))
        return self.course.language == ENGLISH and self._own_letters.issuperset(letters)

    @cached_property
    def _own_letters(self) -> set[str]:
        lessons = self.course.lessons.values()
        return set().union(*(lesson.text + lesson.source_said_by(None) for lesson in lessons))


def _faulty(file: File, refusal: Unreadable, language: str = "") -> Found:
    digest = hashlib.sha256(f"{file.size} {refusal}".encode()).hexdigest()
    return Found(Kind.FAULTY, refusal.cause, digest, language=language)
