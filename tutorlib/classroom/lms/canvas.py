"""Canvas: a gradebook to import, and a zip of feedback for "Re-Upload Submissions"."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tutorlib.classroom.gradebook import Grades
from tutorlib.classroom.intake.accounts import Upload
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.members import Member
from tutorlib.classroom.intake.roster import Roster
from tutorlib.classroom.intake.table import tidy
from tutorlib.classroom.lms.export import Export, as_number, feedback_zip, is_overruled
from tutorlib.classroom.reports.sheets import sheet


@contextmanager
def canvas_export(folder: Path, title: str, most: float, lists: ClassLists) -> Iterator[Export]:
    roster = lists.roster if lists.roster and lists.roster.is_canvas else None
    column = _column(roster, title) if roster else None
    points = most
    if roster and column is not None:
        # An import sets the assignment's points, so totals are scaled to those it has.
        title = roster.header[column]
        points = as_number("".join(roster.points_row[column : column + 1])) or most

    def add(grades: Grades, page: Path | None) -> None:
        member, person = grades.member, grades.member.person
        # A blank would wipe out a grade that was given in Canvas by hand. And Canvas gives a row
        # with no id to whoever has that name.
        if grades.total is None or not (member.canvas_id or person or not lists.people):
            return
        total = grades.total * points / (most or 1)
        given = lists.rows[person][column] if column is not None and person in lists.rows else ""
        if is_overruled(grades, given, total, "Canvas", lists.options.replace_grades):
            return
        write([member.name, member.canvas_id, person.section if person else "", total])
        for name in _feedback_names(grades) if page else ():
            assert page
            attach(name, page)

    with (
        sheet(folder / "canvas.csv") as write,
        feedback_zip(folder / "canvas-feedback.zip") as attach,
    ):
        write(["Student", "ID", "Section", title])
        write(["Points Possible", "", "", points])
        yield add


def _column(roster: Roster, title: str) -> int | None:
    """Canvas heads an assignment's column "Its name (its id)"."""
    heading = re.compile(rf"{re.escape(tidy(title))}( \(\d+\))?", re.IGNORECASE)
    found = [at for at, cell in enumerate(roster.header) if heading.fullmatch(tidy(cell))]
    return found[0] if len(found) == 1 else None


def _feedback_names(grades: Grades) -> set[str]:
    """Canvas takes the first two numbers between underscores for a user and one of their files."""
    names = set()
    counted = [grade.notebook.upload for grade in grades.lessons if grade.notebook]
    for upload in counted or grades.member.uploads[:1]:  # an unreadable file will do as well
        if not (upload and upload.number and _is_their_account(grades.member, upload)):
            continue
        account = upload.account
        if account.lms == "canvas":
            name = re.sub(r"[\d_]", "", account.name) or "student"
            names.add(f"{name}_{account.id}_{upload.number}_feedback.html")
        else:
            names.add(f"{account.name}_{upload.number}_feedback.html")
    return names


def _is_their_account(member: Member, upload: Upload) -> bool:
    """A page sent to the account that uploaded someone else's work would reach the wrong person."""
    return upload.account.id == member.canvas_id or upload in member.uploads
