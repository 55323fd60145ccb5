"""Write every output in one pass over the class."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from tutorlib.classroom.desk.records import as_line, student_record
from tutorlib.classroom.gradebook import Grades
from tutorlib.classroom.lms.brightspace import brightspace_export
from tutorlib.classroom.lms.canvas import canvas_export
from tutorlib.classroom.lms.moodle import moodle_export
from tutorlib.classroom.reports.pages import Pages
from tutorlib.classroom.reports.pairs import Pairs
from tutorlib.classroom.reports.sheets import Value, sheet
from tutorlib.classroom.reports.summary import Summary
from tutorlib.classroom.reports.translating import as_read, language_of
from tutorlib.language import speaking


def write_reports(folder: Path, summary: Summary, snapshot: TextIO) -> None:
    pairs = Pairs(summary.intake)
    book, lists, pages = summary.book, summary.intake.lists, Pages(folder)
    with (
        sheet(folder / "grades.csv") as grade_row,
        sheet(folder / "exercises.csv") as exercise_row,
        sheet(folder / "totals.csv") as total_row,
        canvas_export(folder, summary.title, book.max_total, lists) as to_canvas,
        moodle_export(folder, book.max_total, lists) as to_moodle,
        brightspace_export(folder, summary.title, book.max_total, lists) as to_brightspace,
    ):
        grade_row(["student", "lesson", "score", "max_score", "status", "reason"])
        exercise_row(["student", "lesson", "exercise", "score", "max_score", "status", "reason"])
        total_row(["student", "key", "section", "total", "max_total", "comment"])
        for grades in book:
            member = grades.member
            for grade in grades.lessons:
                outcome = [grade.score, grade.key.max_score, grade.status, grade.reason]
                grade_row([member.name, grade.key.name, *outcome])
                if grade.notebook:
                    pairs.add(member.name, grade.key, grade.notebook)
            for row in _exercise_rows(grades):
                exercise_row(row)
            who = [member.name, member.key, member.person.section if member.person else ""]
            page = pages.feedback_path(member.name) if _has_feedback(grades) else ""
            with speaking(language := language_of(grades, summary.intake.course.language)):
                theirs = as_read(grades, language)
                total_row([*who, grades.total, book.max_total, theirs.comment])
                if page:
                    pages.write(page, "feedback.html", grades=theirs, summary=summary)
                for export in (to_canvas, to_moodle, to_brightspace):
                    export(theirs, folder / page if page else None)
            summary.add(grades, page)
            snapshot.write(as_line(student_record(grades, page, summary.intake)))
    summary.outdated = book.decided.outdated(summary.intake.digests)
    summary.pairs = list(pairs)
    pages.write("report.html", "report.html", summary=summary)


def _has_feedback(grades: Grades) -> bool:
    return grades.member.has_files or grades.total is not None or bool(grades.comment)


def _exercise_rows(grades: Grades) -> Iterator[list[Value]]:
    for grade in grades.lessons:
        start = (grades.member.name, grade.key.name)
        for mark in grade.marks:
            decided = " | ".join(filter(None, [*mark.items, mark.comment]))
            found = " ".join(filter(None, [mark.mistake, mark.reason]))
            reason = found if mark.given is None else decided or "The instructor set this score."
            yield [*start, mark.exercise, mark.score, mark.points, mark.status, reason]
        if not grade.marked:
            for name, question in grade.key.questions.items():
                yield [*start, name, None, question["points"], grade.status, grade.reason]
