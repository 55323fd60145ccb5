"""Who is in the class, and which of them each hand-in belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake.owners import Student
from tutorlib.classroom.intake.table import Table, plain, readings

HEADINGS = {
    "name": "student name fullname studentname 姓名",
    "first": "firstname first givenname forename",
    "last": "lastname last surname familyname",
    "id": "id studentid userid idnumber studentnumber sisuserid 学号 學號",
    "login": "username login loginid sisloginid email emailaddress",
    "section": "section",
}
ROLES = {heading: role for role, headings in HEADINGS.items() for heading in headings.split()}
CANVAS_EXTRAS = {"pointspossible", "studenttest", "teststudent"}  # rows that are not people


@dataclass(frozen=True)
class Person:
    name: str
    aliases: tuple[str, ...] = ()  # ids, usernames and addresses
    lms: str = ""
    id: str = ""
    section: str = ""


def read_roster(path: Path) -> list[Person]:
    """A table with headings (a Canvas gradebook will do), or one name a line."""
    tables = list(readings(path))
    headed = [
        (len(ROLES.keys() & set(map(plain, row))), -position, table)
        for table in tables
        for position, row in enumerate(table[:20])
    ]
    known, position, table = max(headed, key=lambda found: found[:2], default=(0, 0, []))
    if known:
        people = _people(table[-position], table[1 - position :])
    elif all(len(row) == 1 for table in tables for row in table):
        people = [Person(_tidy(row[0])) for row in tables[0]]
    else:
        raise GradingError(
            f"{path} has no heading row that says where the students are. Head a column with "
            "one of: student, name, first name and last name, id, username, email."
        )
    if not people:
        raise GradingError(f"{path} lists no students.")
    return list(dict.fromkeys(people))


def _people(header: list[str], rows: Table) -> list[Person]:
    headings = [plain(heading) for heading in header]
    canvas = {"student", "id", "section"} <= set(headings)
    people = []
    for row in rows:
        if [plain(cell) for cell in row] == headings:
            continue
        cells = {heading: _tidy(cell) for heading, cell in zip(headings, row, strict=False)}
        by_role = defaultdict(list)
        for heading, cell in cells.items():
            if cell:
                by_role[ROLES.get(heading)].append(cell)
        aliases = by_role["id"] + by_role["login"]
        names = [*by_role["name"], " ".join(by_role["first"] + by_role["last"]), *aliases]
        names = [name for name in names if name]
        if names and not (canvas and plain(names[0]) in CANVAS_EXTRAS):
            lms, lms_id = ("canvas", cells.get("id", "")) if canvas else ("", "")
            section = cells.get("section", "")
            people.append(Person(names[0], tuple(dict.fromkeys(names[1:])), lms, lms_id, section))
    return people


def _tidy(cell: str) -> str:
    """One space between words, and no ".0" from a spreadsheet that took an id for a number."""
    return re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()))


def match(students: Collection[Student], people: Sequence[Person]) -> dict[Student, Person]:
    """Pair by LMS id where both sides have one, else by a name that fits one person alone."""
    by_id = {(person.lms, person.id): person for person in people if person.id}
    by_spelling = defaultdict(set)
    for person in people:
        for spelling in _spellings(person):
            by_spelling[spelling].add(person)
    systems = {lms for lms, _ in by_id}
    pairs = {}
    for student in students:
        if student.lms in systems:
            fits = {by_id[key]} if (key := (student.lms, student.id)) in by_id else set()
        else:
            fits = by_spelling[plain(student.name) or student.name]
            if len(fits) != 1 and student.lms == "canvas":
                fits = (fits or by_spelling[student.id]) & by_spelling[student.id]
            elif len(fits) > 1:  # Li Wei and Wei Li
                fits = {person for person in fits if person.name == student.name}
        if len(fits) == 1:
            [pairs[student]] = fits
    # Two accounts in an LMS are two people, even when the roster knows only one by that name.
    accounts = Counter(person for student, person in pairs.items() if student.id)
    return {
        student: person
        for student, person in pairs.items()
        if accounts[person] < 2 or (student.lms, student.id) == (person.lms, person.id)
    }


def _spellings(person: Person) -> set[str]:
    """A name may start at any of its words, and an address may lack its domain.

    A name may also come with an id, as in `2027001_Ada Sample`.
    """
    spellings = {plain(person.name + alias) for alias in person.aliases}
    spellings |= {plain(alias + person.name) for alias in person.aliases}
    for name in (person.name, *person.aliases):
        words = name.replace(",", " ").split()
        turns = ["".join(words[cut:] + words[:cut]) for cut in range(len(words))]
        spellings |= {plain(text) or name for text in (*turns, name.partition("@")[0])}
    return spellings
