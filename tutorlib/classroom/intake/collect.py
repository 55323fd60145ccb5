"""From a folder or a download to the class's members, each with what they handed in."""

from collections.abc import Collection
from pathlib import Path

from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.members import HeldFile, Member, Notebook
from tutorlib.classroom.intake.owners import find_owners
from tutorlib.classroom.intake.reading import Found, Kind, ProgressBar, Reader
from tutorlib.classroom.intake.sorting import Sorting
from tutorlib.classroom.intake.spool import Spool
from tutorlib.exercises.course import Course


class Intake:
    """Only a line about each file stays in memory. Contents wait in the spool folder."""

    def __init__(self, course: Course, spool: Path, lists: ClassLists) -> None:
        for lesson in filter(None, lists.options.late.due):
            course.lesson(lesson)  # a due date for no lesson would be passed over in silence
        self.course = course
        self.lists = lists
        self.spool = Spool(spool)
        self.members: list[Member] = []
        self.held: list[HeldFile] = []
        self.strays: list[str] = []  # problems that belong to no student
        self.settled: list[HeldFile] = []  # files whose owners the instructor has named
        self.digests: dict[str, str] = {}  # of every file, by its path
        self.encodings = dict(lists.encodings)

    def collect(
        self, source: Path, skip: Collection[Path] = (), progress: ProgressBar = iter
    ) -> None:
        reader = Reader(self.course, self.spool, self.lists.options.encoding)
        reader.read(source, skip, progress)
        self.encodings |= reader.encodings
        work = {path: _as_work(file) for path, file in reader.found.items()}
        name = source.name if source.is_dir() else source.stem
        owners = find_owners(work, name, self.course, self.lists, reader.receipts)
        sorting = Sorting(reader.found, owners, self.lists, self.spool)
        self.members = sorting.run()
        self.held, self.settled = sorting.held, sorting.settled
        self.digests = {"/".join(path): file.digest for path, file in reader.found.items()}
        self.strays = reader.strays + sorting.strays

    @property
    def notebooks(self) -> list[Notebook]:
        return [book for member in self.members for book in member.hand_in.notebooks]

    @property
    def problems(self) -> list[str]:
        held = [f"{file.path}: {file.cause}" for file in self.held if not file.listed_as]
        return [*(text for member in self.members for text in member.hand_in.problems), *held]

    def cells(self, notebook: Notebook) -> list[tuple[int, str]]:
        """Each code cell's position, counting from 1, and its text."""
        return [tuple(cell) for cell in self._content(notebook)["cells"]]

    def notes(self, notebook: Notebook) -> list[tuple[int, str]]:
        """The same for its other cells, such as Markdown."""
        return [tuple(cell) for cell in self._content(notebook)["notes"]]

    def shown_correct(self, notebook: Notebook) -> set[str]:
        """The exercises that its stored outputs call correct."""
        return set(self._content(notebook)["correct"])

    def files(self, notebook: Notebook) -> dict[str, Path]:
        """The student's own scripts and data, by the names that the notebook opens them by."""
        digests = self.spool.record(notebook.digest)["files"]
        return {name: self.spool.path(digest) for name, digest in digests.items()}

    def as_handed_in(self, notebook: Notebook) -> Path:
        return self.spool.path(notebook.file_digest)

    def _content(self, notebook: Notebook) -> dict:
        return self.spool.record(self.spool.record(notebook.digest)["content"])


def _as_work(file: Found) -> tuple[str, ...] | None:
    return file.lessons if file.kind in (Kind.LESSON, Kind.FAULTY) else None
