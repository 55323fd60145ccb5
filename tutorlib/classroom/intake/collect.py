"""Go through everything handed in, once, keeping only a line about each notebook in memory."""

import hashlib
import io
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake import files
from tutorlib.classroom.intake.files import File, Unreadable
from tutorlib.classroom.intake.notebook import code_cells, lessons_in
from tutorlib.classroom.intake.owners import Owned, Student, find_owners, is_lms_download
from tutorlib.exercises.course import Course

# What people hand in by mistake. Other files (data, pictures, progress) are passed over.
NOT_NOTEBOOKS = {
    ".pdf": "a PDF",
    ".py": "a Python script",
    **dict.fromkeys([".html", ".htm"], "a web page"),
    **dict.fromkeys([".doc", ".docx", ".odt", ".rtf", ".pages"], "a word processor's document"),
    **dict.fromkeys([".rar", ".7z", ".tar", ".gz", ".tgz"], "an archive other than a zip"),
}
ZIP_DEPTH = 2  # a bundle zipped once more still opens


@dataclass(frozen=True, slots=True)
class Notebook:
    path: str
    lesson: str
    order: int
    digest: str  # of its code: notebooks that share it are run once


@dataclass
class HandIn:
    notebooks: list[Notebook] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # "file name: cause"
    others: list[str] = field(default_factory=list)  # problems only if there is nothing else
    misspelt: bool = False  # the student's name may have been misread


class Intake:
    """The class's hand-ins. Each notebook's code waits in the spool folder until it is run."""

    def __init__(self, course: Course, spool: Path, lists=None) -> None:
        self.lists = lists
        self.course = course
        self.spool = spool
        self.hand_ins: dict[Student, HandIn] = defaultdict(HandIn)
        self.strays: list[str] = []  # problems that belong to no student

    def collect(
        self,
        source: Path,
        skip: Collection[Path] = (),
        progress: Callable[[Sequence[Owned]], Iterable[Owned]] = iter,
    ) -> None:
        if source.is_dir():
            self._sort(list(files.folder_files(source, skip)), source.name, False, progress)
        elif not source.is_file():
            raise GradingError(f"There is no folder or zip at {source}.")
        elif source.suffix.lower() == ".ipynb":
            self._take(Owned(files.disk_file(source, (source.name,)), Student(source.stem)))
        else:
            with source.open("rb") as stream:
                try:
                    found = files.zip_files(stream, files.CLASS_ZIP)
                except Unreadable as cause:
                    raise GradingError(f"{source} cannot be graded: {cause}.") from cause
                self._sort(found, source.stem, True, progress)
        for hand_in in self.hand_ins.values():
            if not hand_in.notebooks and not hand_in.problems:
                hand_in.problems += hand_in.others[:5]
            hand_in.others.clear()

        from tutorlib.classroom.gradebook import members

        self.members = members(self.hand_ins, self.lists.people if self.lists else [])
        self.notebooks = [book for each in self.hand_ins.values() for book in each.notebooks]
        self.problems = [text for each in self.hand_ins.values() for text in each.problems]

    def files(self, notebook: Notebook) -> dict[str, Path]:
        return {}

    def shown_correct(self, notebook: Notebook) -> set[str]:
        return set()

    def cells(self, notebook: Notebook) -> list[tuple[int, str]]:
        return [tuple(cell) for cell in json.loads((self.spool / notebook.digest).read_bytes())]

    def _sort(
        self,
        found: list[File],
        source: str,
        zipped: bool,
        progress: Callable[[Sequence[Owned]], Iterable[Owned]] = iter,
        within: tuple[str, ...] = (),
    ) -> None:
        self.strays += [
            f"{file.path}: this zip entry points outside the folder"
            for file in found
            if file.escapes
        ]
        owners = self._owners(found, source, zipped)
        for owned in progress(owners):
            if owned.file.garbled and not owned.student.name.isascii():
                self.hand_ins[owned.student].misspelt = True
            self._take(owned, within, alone=len(owners) == 1)

    def _owners(self, found: list[File], source: str, zipped: bool) -> list[Owned]:
        inside = [file for file in found if not file.escapes]
        return list(find_owners(inside, source, self.course.lessons, zipped))

    def _take(self, owned: Owned, within: tuple[str, ...] = (), alone: bool = False) -> None:
        file = owned.file
        path = "/".join((*within, file.path))
        try:
            kind = _kind(file)
            if kind == "notebook":
                self._read_notebook(path, owned)
            elif kind == "zip":
                self._open_zip(owned, within, alone)
            elif owned.loose:
                self.strays.append(f"{path}: it is not a notebook, and was passed over")
            else:
                self.hand_ins[owned.student].others.append(f"{path}: it is not a notebook")
        except Unreadable as cause:
            self.hand_ins[owned.student].problems.append(f"{path}: {cause}")

    def _open_zip(self, owned: Owned, within: tuple[str, ...], alone: bool) -> None:
        if len(within) == ZIP_DEPTH:
            raise Unreadable(f"zips inside zips are opened only {ZIP_DEPTH} deep")
        inside = files.zip_files(io.BytesIO(owned.file.read()), files.STUDENT_ZIP)
        if not inside:
            raise Unreadable("the zip is empty")
        if within and sum(file.size for file in inside) > 100 * owned.file.size + files.MB:
            raise Unreadable("this zip inside a zip expands past the limit of 100 times its size")
        if not within and not owned.student.lms:
            # It may be the class's download, zipped once more or left in a folder.
            owners = self._owners(inside, owned.student.name, True)
            crowd = len({each.student for each in owners if each.file.looks_like_work}) > 2
            if is_lms_download(owners) or (alone and owned.loose and crowd):
                self._sort(inside, owned.student.name, True, within=(owned.file.path,))
                return
        for file in inside:
            self._take(Owned(file, owned.student, owned.order), (*within, owned.file.path))

    def _read_notebook(self, path: str, owned: Owned) -> None:
        cells, hand_in = code_cells(owned.file.read()), self.hand_ins[owned.student]
        lessons = lessons_in("\n".join(code for _, code in cells), self.course)
        if not lessons:
            # A bundle also holds the glossary, and often an empty Untitled.ipynb.
            might_be_work = cells and "reference" not in owned.file.parts
            notes = hand_in.problems if might_be_work else hand_in.others
            notes.append(f"{path}: it is not a lesson of this course")
            return
        packed = json.dumps(cells).encode("ascii")
        digest = hashlib.sha256(packed).hexdigest()
        (self.spool / digest).write_bytes(packed)
        hand_in.notebooks += [Notebook(path, lesson, owned.order, digest) for lesson in lessons]


def _kind(file: File) -> str:
    """Go by what a file holds: browsers and mail programs rename notebooks."""
    name = file.parts[-1].lower()
    suffix = PurePosixPath(name).suffix
    head = file.head(4096)
    if name.endswith("onlinetext.html"):  # what the student typed into Moodle beside the upload
        return "other"
    if suffix in NOT_NOTEBOOKS and b'"cell_type"' not in head:
        raise Unreadable(f"it is {NOT_NOTEBOOKS[suffix]}, not a notebook")
    if suffix == ".zip":
        return "zip"
    return "notebook" if ".ipynb" in name or b'"cell_type"' in head else "other"
