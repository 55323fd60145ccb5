"""Go through everything handed in, once, and say what each file is. Zips count as folders."""

import hashlib
import io
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path, PurePosixPath

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake import files
from tutorlib.classroom.intake.accounts import Parts, receipt_username
from tutorlib.classroom.intake.files import File, Unreadable
from tutorlib.classroom.intake.notebook import lessons_in, read_notebook, texts_in
from tutorlib.classroom.intake.spool import Spool
from tutorlib.exercises.bundle import MANIFEST
from tutorlib.exercises.course import PRACTICE_SUFFIX, Course, lessons_opened
from tutorlib.exercises.progress import FILE_NAME as PROGRESS_FILE

# What people hand in by mistake.
NOT_NOTEBOOKS = {
    ".pdf": "a PDF",
    **dict.fromkeys([".html", ".htm"], "a web page"),
    **dict.fromkeys([".doc", ".docx", ".odt", ".rtf", ".pages"], "a word processor's document"),
    **dict.fromkeys([".rar", ".7z", ".tar", ".gz", ".tgz"], "an archive other than a zip"),
}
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
            except Unreadable as cause:
                digest = hashlib.sha256(f"{file.size} {cause}".encode()).hexdigest()
                self.found[path] = Found(Kind.FAULTY, str(cause), digest)

    def _open_zip(self, file: File, path: Parts, depth: int) -> None:
        if depth == ZIP_DEPTH:
            raise Unreadable(f"zips inside zips are opened only {ZIP_DEPTH} deep")
        inside, encoding = files.zip_files(
            io.BytesIO(file.read()), files.STUDENT_ZIP, self.encoding
        )
        if not inside:
            raise Unreadable("the zip is empty")
        if depth and sum(each.size for each in inside) > 100 * file.size + files.MB:
            raise Unreadable("this zip inside a zip expands past the limit of 100 times its size")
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
            return Found(Kind.DATA, "it is not a notebook")
        looks_like_one = head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" and b'"cell_type"' in head
        if suffix in NOT_NOTEBOOKS and not looks_like_one and not name.endswith(PACKED_DATA):
            raise Unreadable(f"it is {NOT_NOTEBOOKS[suffix]}, not a notebook")
        if looks_like_one or (".ipynb" in name and suffix != ".py"):
            return self._notebook(file.read(), path)
        kind = Kind.SCRIPT if suffix == ".py" else Kind.DATA
        cause = (
            "it is a Python script, not a notebook" if suffix == ".py" else "it is not a notebook"
        )
        if file.size > OWN_FILE_LIMIT:
            return Found(kind, cause, size=file.size)
        return Found(kind, cause, self.spool.put(file.read()), True, file.size)

    def _notebook(self, data: bytes, path: Parts) -> Found:
        cells, correct = read_notebook(data)
        code = "\n".join(source for _, source in cells)
        if lessons := lessons_in(code, self.course):
            notes = [(at, text) for at, kind, text in texts_in(data) if kind != "code"]
            record = {"cells": cells, "notes": notes, "correct": sorted(correct)}
            content = self.spool.put_record(record)
            return Found(
                Kind.LESSON, "", self.spool.put(data), True, len(data), (*lessons,), content
            )
        cause = "it is not a lesson of this course"
        # People also hand in the glossary, and often an empty Untitled.ipynb.
        kind = Kind.FAULTY if cells and "reference" not in path else Kind.ASIDE
        if opened := lessons_opened(code):
            kind, cause = Kind.ASIDE, f"{cause} (it opens {opened[0][:60]})"
        if len(data) > OWN_FILE_LIMIT:
            return Found(kind, cause, hashlib.sha256(data).hexdigest())
        return Found(kind, cause, self.spool.put(data), True, len(data))  # a lesson may %run it
