"""Write every output in one pass over the class."""

from collections.abc import Iterator
from pathlib import Path

from tutorlib.classroom.gradebook import Grades, Member
from tutorlib.classroom.intake.owners import Student
from tutorlib.classroom.intake.roster import Person, match
from tutorlib.classroom.intake.worksheet import Worksheet
from tutorlib.classroom.reports.pages import Pages
from tutorlib.classroom.reports.sheets import Value, sheet
from tutorlib.classroom.reports.summary import Summary


def write_reports(folder: Path, summary: Summary, worksheet: Worksheet | None = None) -> None:
    if hasattr(summary.intake, "lists"):
        worksheet = summary.intake.lists.worksheet
    book, pages = summary.book, Pages(folder)
    on_worksheet = _worksheet_rows(book.members, worksheet) if worksheet else {}
    shares: dict[Person, float] = {}
    with (
        sheet(folder / "grades.csv") as grade_row,
        sheet(folder / "exercises.csv") as exercise_row,
        sheet(folder / "canvas.csv") as canvas_row,
    ):
        grade_row(["student", "lesson", "score", "max_score", "status", "reason"])
        exercise_row(["student", "lesson", "exercise", "score", "max_score", "status", "reason"])
        canvas_row(["Student", "ID", "Section", summary.title])
        canvas_row(["Points Possible", "", "", book.max_total])
        for index, grades in enumerate(book):
            member = grades.member
            for grade in grades.lessons:
                outcome = [grade.score, grade.key.max_score, grade.status, grade.reason]
                grade_row([member.name, grade.key.name, *outcome])
            for row in _exercise_rows(grades):
                exercise_row(row)
            # A blank would wipe out a grade that was given in Canvas by hand.
            if grades.total is not None:
                section = member.person.section if member.person else ""
                canvas_row([member.name, member.id_in("canvas"), section, grades.total])
            if worksheet and grades.total is not None:
                if index in on_worksheet:
                    shares[on_worksheet[index]] = grades.total / (book.max_total or 1)
                else:
                    grades.doubts.append("No row of the Moodle worksheet is clearly theirs.")
            page = pages.feedback_path(member.name) if member.accounts else ""
            if page:
                pages.write(page, "feedback.html", grades=grades, summary=summary)
            summary.add(grades, page)
    if worksheet:
        with sheet(folder / "moodle.csv") as moodle_row:
            for cells in worksheet.filled(shares):
                moodle_row(cells)
    pages.write("report.html", "report.html", summary=summary)


def _exercise_rows(grades: Grades) -> Iterator[list[Value]]:
    for grade in grades.lessons:
        start = (grades.member.name, grade.key.name)
        for mark in grade.marks:
            yield [*start, mark.exercise, mark.score, mark.points, mark.outcome, mark.reason]
        if not grade.marked:
            for name, question in grade.key.questions.items():
                yield [*start, name, None, question["points"], grade.status, grade.reason]


def _worksheet_rows(members: list[Member], worksheet: Worksheet) -> dict[int, Person]:
    """Each member's row, by their position in the class. A row claimed twice goes to neither."""
    guises: dict[int, list[Student]] = {
        index: [*member.accounts, *([] if member.id_in("moodle") else [Student(member.name)])]
        for index, member in enumerate(members)
        if member.accounts
    }
    pairs = match({each for names in guises.values() for each in names}, worksheet.people())
    claims: dict[Person, set[int]] = {}
    for index, names in guises.items():
        if person := next((pairs[name] for name in names if name in pairs), None):
            claims.setdefault(person, set()).add(index)
    return {min(indices): person for person, indices in claims.items() if len(indices) == 1}
