"""Moodle: the grading worksheet filled in, and a zip for "Upload multiple feedback files"."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tutorlib.classroom.gradebook import Grades
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.members import Member
from tutorlib.classroom.intake.worksheet import Worksheet
from tutorlib.classroom.lms.export import Export, as_number, feedback_zip, is_overruled
from tutorlib.classroom.reports.sheets import Verbatim, sheet


@contextmanager
def moodle_export(folder: Path, most: float, lists: ClassLists) -> Iterator[Export]:
    worksheet = lists.worksheet
    pairs = zip(worksheet.people, worksheet.rows, strict=True) if worksheet else ()
    rows = {person.moodle: row.copy() for person, row in pairs}

    def add(grades: Grades, page: Path | None) -> None:
        member = grades.member
        if grades.total is None:
            return
        if worksheet and not (member.person and member.person.moodle):
            grades.doubts.append("No row of the Moodle worksheet is clearly theirs.")
            return
        if worksheet and member.person:
            row, share = rows[member.person.moodle], grades.total / (most or 1)
            if not _fill(worksheet, row, grades, share, lists.options.replace_grades):
                return
        # Moodle takes what follows the first underscore for the participant's number.
        name = " ".join(re.findall(r"[^\W_]+", member.name))[:60] or "Participant"
        for participant in _participant_numbers(member) if page else ():
            assert page
            attach(f"{name}_{participant}_assignsubmission_file_feedback.html", page)

    with feedback_zip(folder / "moodle-feedback.zip") as attach:
        yield add
    if worksheet:
        with sheet(folder / "moodle.csv") as write:
            write(worksheet.header)
            # Moodle stores any comment that differs. What students wrote it does not read back.
            theirs = worksheet.instructors_columns
            for row in rows.values():
                write([Verbatim(cell) if at in theirs else cell for at, cell in enumerate(row)])


def _fill(
    worksheet: Worksheet, row: list[str], grades: Grades, share: float, replace: bool
) -> bool:
    """Write a grade, and a comment where there is none. False if the row keeps another grade."""
    maximum = row[worksheet.maximum]
    grade = share * (as_number(maximum) or 0)
    if is_overruled(grades, row[worksheet.grade], grade, "Moodle", replace):
        return False
    row[worksheet.grade] = f"{grade:.2f}".replace(".", "," if "," in maximum else ".")
    if worksheet.comments is not None and not row[worksheet.comments].strip():
        row[worksheet.comments] = html.escape(grades.comment, quote=False)  # it is HTML
    return True


def _participant_numbers(member: Member) -> set[str]:
    """With no list at all, a folder's number may be a group's, and so another participant's."""
    if member.person and member.person.moodle:
        return {member.person.moodle}
    accounts = [upload.account for upload in member.uploads if member.person]
    return {account.id for account in accounts if account.lms == "moodle" and account.id}
