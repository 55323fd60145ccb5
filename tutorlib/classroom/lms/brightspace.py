"""Brightspace: a sheet for the gradebook's import, if the roster is that gradebook's export."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tutorlib.classroom.gradebook import Grades
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.intake.table import plain, tidy
from tutorlib.classroom.lms.export import Export, is_overruled
from tutorlib.classroom.reports.sheets import sheet

END = "End-of-Line Indicator"


@contextmanager
def brightspace_export(
    folder: Path, title: str, most: float, lists: ClassLists
) -> Iterator[Export]:
    header = lists.roster.header if lists.roster else []
    headings = [plain(heading) for heading in header]
    if plain(END) not in headings:
        yield lambda grades, page: None
        return
    keys = [at for at, heading in enumerate(headings) if heading in ("orgdefinedid", "username")]
    heading = f"{tidy(title)} Points Grade"
    column = next((at for at, cell in enumerate(header) if tidy(cell).startswith(heading)), None)
    stated = None if column is None else re.search(r"MaxPoints:([\d.]+)", header[column])
    points = float(stated[1]) if stated else most

    def add(grades: Grades, page: Path | None) -> None:
        person = grades.member.person
        if grades.total is None or person not in lists.rows:
            return
        row, total = lists.rows[person], grades.total * points / (most or 1)
        given = "" if column is None else row[column]
        if not is_overruled(grades, given, total, "Brightspace", lists.options.replace_grades):
            write([*(row[at] for at in keys), total, "#"])

    with sheet(folder / "brightspace.csv") as write:
        write([*(header[at] for at in keys), heading, END])
        yield add
