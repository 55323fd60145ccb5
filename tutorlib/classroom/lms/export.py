"""What the files for every LMS have in common."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tutorlib.classroom.gradebook import Grades
from tutorlib.classroom.reports.sheets import number

# Takes a student's grades, and their feedback page if they have one.
Export = Callable[[Grades, Path | None], None]
ZIP_DATE = (2000, 1, 1, 0, 0, 0)  # the same results make the same zip


@contextmanager
def feedback_zip(path: Path) -> Iterator[Callable[[str, Path], None]]:
    """A function that adds a page under a name. With no pages there is no zip."""
    with ExitStack() as stack:
        archives: list[zipfile.ZipFile] = []

        def add(name: str, page: Path) -> None:
            if not archives:
                archives.append(stack.enter_context(zipfile.ZipFile(path, "w")))
            entry = zipfile.ZipInfo(name, ZIP_DATE)
            archives[0].writestr(entry, page.read_bytes(), zipfile.ZIP_DEFLATED)

        yield add


def as_number(cell: str) -> float | None:
    """A number from an LMS's sheet, whose last point or comma starts the decimals."""
    whole, _, decimals = cell.strip().replace(",", ".").rpartition(".")
    digits = f"{whole.replace('.', '')}.{decimals}" if whole else decimals
    return float(digits) if digits.replace(".", "").isdecimal() else None


def is_overruled(grades: Grades, given: str, ours: float, lms: str, replace: bool) -> bool:
    """Does the sheet already have another grade? It stays, and the instructor is told."""
    theirs = as_number(given)
    if replace or not given.strip() or (theirs is not None and abs(theirs - ours) < 0.006):
        return False
    grades.doubts.append(
        f"The grade {given.strip()} that is already in {lms} is kept, in place of "
        f"{number(round(ours, 2))}. Pass --replace-grades to replace such grades."
    )
    return True
